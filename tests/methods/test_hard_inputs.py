"""Every pipeline gives a right answer or names the cause: never a silent NaN, a hang or a traceback."""

import numpy as np
import pandas as pd
import pytest

import debench
from debench import DebenchError, DebenchWarning
from debench.methods.registry import BUILT_IN

PIPELINES = [*BUILT_IN, "uq+ql", "uq_pgq2+exact", "quantile+wald", "samseq+wald"]
BY_RLE = {"deseq", "deseq2", "deseq2_filtered", "deseq2_no_cooks", "limma_vst"}


def run_all(counts, groups, refusing=(), cause=""):
    """Results by pipeline. Exactly the `refusing` ones must refuse, and for that cause."""
    results = {}
    for name in PIPELINES:
        if name in refusing:
            with pytest.raises(DebenchError, match=cause):
                debench.compare(counts, groups, name)
            continue
        results[name] = result = debench.compare(counts, groups, name)
        scored = result[result.note == ""]
        assert scored[["lfc", "stat", "q"]].notna().all(axis=None), name
        assert scored.q.between(0, 1).all(), name
    return results


def assert_changes_rank_first(results, changed):
    for name, result in results.items():
        assert result.q[:changed].median() < result.q[changed:].median(), name
        assert result.lfc[: changed // 2].median() > 1, name


def test_one_group_all_zero(draw):
    counts, groups = draw()
    counts.iloc[:20, :4] = 0
    results = run_all(counts, groups)
    assert_changes_rank_first(results, 40)
    assert all((result.lfc[:20] > 3).all() for result in results.values())


def test_a_zero_in_every_gene(draw):
    counts, groups = draw()
    counts = counts.mask(np.arange(400)[:, None] % 8 == np.arange(8), 0)
    run_all(counts, groups, refusing=BY_RLE, cause="Every gene has a zero")


def test_an_upper_quartile_of_zero(draw):
    counts, groups = draw()
    counts.iloc[80:, 0] = 0
    by_depth = {"poissonseq", "poissonseq_filtered", "samseq", "samseq+wald"}
    run_all(counts, groups, refusing={"uq+ql", "uq_pgq2+exact", *by_depth}, cause="quartile is zero|Too few reads")


def test_constant_genes(draw):
    counts, groups = draw(depths=np.ones(8))
    counts.iloc[-30:] = np.arange(1, 31)[:, None]
    for name, result in run_all(counts, groups).items():
        assert (result.lfc[-30:].dropna().abs() < 1).mean() > 0.8, name
        if name not in ("quasiseq_ql", "wilcoxon"):  # without shrinkage, size factors alone set such genes apart
            assert not (result.q[-30:] < 0.05).any(), name


@pytest.mark.filterwarnings("ignore::debench.DebenchWarning")
@pytest.mark.parametrize("name", PIPELINES)
def test_no_gene_varies_at_all(name, draw):
    counts, groups = draw()
    copies = pd.DataFrame(dict.fromkeys(counts, counts.s0))
    try:
        assert (debench.compare(copies, groups, name).q < 0.05).mean() < 0.02
    except DebenchError as error:
        assert "vary" in str(error) or "varies" in str(error)


def test_twenty_genes(draw):
    results = run_all(*draw(20), refusing={"poissonseq", "poissonseq_filtered"}, cause="needs 50")
    assert_changes_rank_first(results, 2)


@pytest.mark.parametrize(("baseline", "other"), [(2, 2), (3, 30), (250, 250)])
def test_extreme_designs(baseline, other, draw):
    assert_changes_rank_first(run_all(*draw(220, baseline, other)), 22)


def test_counts_near_two_to_the_31(draw):
    counts, groups = draw()
    counts = (counts * ((2**31 - 1) // counts.max(axis=None))).astype(np.int32)
    counts.iloc[-1] = 2**31 - 1
    assert_changes_rank_first(run_all(counts, groups), 40)


def test_depths_a_hundredfold_apart(draw):
    results = run_all(*draw(depths=np.tile([0.2, 20], 4)))
    assert_changes_rank_first(results, 40)
    assert all(abs(result.lfc[40:].median()) < 0.3 for result in results.values())


def test_a_duplicated_sample_warns(draw):
    counts, groups = draw()
    with pytest.warns(DebenchWarning, match="s1 and s6 have identical counts"):
        debench.compare(counts.assign(s6=counts.s1), groups)
