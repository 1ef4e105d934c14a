"""What must hold for every pipeline, on seeded tables with known truth."""

import numpy as np
import pandas as pd
import pytest

import debench
from debench.methods import Comparison, get_pipeline
from debench.methods.registry import BUILT_IN, TESTS
from debench.normalize import NORMALIZERS

PIPELINES = [
    *BUILT_IN,
    "med+t",
    "quantile+wald",
    "rle+glm",
    "uq_pgq2+wald",
    "uq_pgq2+exact",
    "med_pgq2+ql",
    "poissonseq+voom",
]
RANDOM = {"poissonseq", "poissonseq_filtered", "samseq", "noiseq"}
# As in R, these read the genes in order: the quality weights as they learn, the exact test to break ties.
READ_GENES_IN_ORDER = {"limma_voom_qw", "uq_pgq2+exact"}


@pytest.fixture(scope="module")
def table(draw):
    return draw(600, 5, 6, seed=1)


@pytest.fixture(scope="module", params=PIPELINES)
def run(request, table):
    return request.param, debench.compare(*table, request.param)


def assert_same(first, second, *, within_noise):
    if within_noise:
        calls, other_calls = first.q < 0.05, second.q < 0.05
        assert first.stat.abs().corr(second.stat.abs()) > 0.97
        assert (calls & other_calls).sum() >= 0.75 * (calls | other_calls).sum()
    else:
        for column in ("lfc", "p", "q"):
            np.testing.assert_allclose(first[column], second[column], rtol=2e-3, atol=2e-4, err_msg=column)


def test_finds_the_true_changes_with_their_signs(run):
    name, result = run
    called = (result.q < 0.1).to_numpy()
    assert called[:60].mean() > 0.8
    assert called[60:].mean() < 0.1
    assert (result.lfc[:30] > 0).all()
    assert (result.lfc[30:60] < 0).all()
    if name not in ("limma_qn", "quantile+wald", "limma_vst"):  # these bend the scale
        assert [result.lfc[:30].median(), result.lfc[30:60].median()] == pytest.approx([3, -3], abs=0.5)


def test_sample_order_does_not_matter(run, table):
    (name, result), (counts, groups) = run, table
    shuffled = counts.sample(frac=1, axis=1, random_state=0)
    assert_same(result, debench.compare(shuffled, groups, name), within_noise=name in RANDOM | {"uq_pgq2+exact"})


def test_gene_order_does_not_matter(run, table):
    (name, result), (counts, groups) = run, table
    shuffled = debench.compare(counts.sample(frac=1, random_state=0), groups, name).loc[counts.index]
    assert_same(result, shuffled, within_noise=name in RANDOM | READ_GENES_IN_ORDER)


def test_swapping_the_baseline_flips_lfc_and_keeps_p(run, table):
    name, result = run
    swapped = debench.compare(*table, name, baseline="treated")
    # NOISeq normalizes against the first baseline sample, as in R, so its fold changes all shift a little.
    shift = (swapped.lfc + result.lfc).median() if name == "noiseq" else 0
    assert abs(shift) < 0.1
    np.testing.assert_allclose(swapped.lfc - shift, -result.lfc, atol=0.05 if name == "noiseq" else 1e-3)
    assert_same(result, swapped.assign(lfc=-swapped.lfc), within_noise=name in RANDOM | {"uq_pgq2+exact"})


def test_same_seed_same_result_and_inputs_untouched(run, table):
    name, result = run
    counts, groups = table[0].astype(float), table[1].copy()
    pd.testing.assert_frame_equal(debench.compare(counts, groups, name), result, check_exact=True)
    assert (counts == table[0]).all(axis=None)
    assert groups.equals(table[1])


def test_all_zero_genes_come_back_missing_and_change_nothing(run, table):
    (name, result), (counts, groups) = run, table
    padded = debench.compare(counts.reindex(["zero", *counts.index], fill_value=0), groups, name)
    assert padded.loc["zero", ["lfc", "stat", "p", "q"]].isna().all()
    assert padded.note["zero"] == "all zero"
    pd.testing.assert_frame_equal(padded.iloc[1:], result, check_exact=True)


@pytest.mark.parametrize("name", sorted(RANDOM))
def test_another_seed_draws_anew(name, table):
    assert not debench.compare(*table, name, seed=1).q.equals(debench.compare(*table, name, seed=2).q)


def test_sharing_a_table_changes_no_result(table):
    counts, groups = table
    shared = Comparison(counts, groups == "treated")
    for name in PIPELINES + PIPELINES[::-1]:
        np.testing.assert_array_equal(get_pipeline(name).run(shared).q, debench.compare(counts, groups, name).q, name)


@pytest.mark.parametrize("normalizer", NORMALIZERS)
def test_every_normalizer_pairs_with_every_test(normalizer, table):
    for test in TESTS:
        p = debench.compare(*table, f"{normalizer}+{test}").p
        assert p.nsmallest(15).index.isin(p.index[:60]).mean() > 0.9, test


@pytest.mark.parametrize("name", ["edger_ql", "edger_ql_v4", "limma_voom", "wilcoxon"])
def test_null_p_values_are_near_uniform(name, draw):
    counts, groups = draw(4000, 10, 10, seed=2)
    assert (debench.compare(counts.iloc[400:], groups, name).p < 0.05).mean() == pytest.approx(0.05, abs=0.015)
