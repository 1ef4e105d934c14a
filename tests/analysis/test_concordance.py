import numpy as np
import pandas as pd
import pytest
from scipy import stats

from debench import DebenchError, normalized_counts
from debench.analysis.concordance import cluster, jaccard, plain_fold_change
from debench.analysis.genes import groups_with_reads, prepare, strata
from debench.data import Dataset

MISSING = np.full(3, np.nan)


@pytest.fixture(scope="module")
def page(defined_in):
    return defined_in("concordance")


def test_the_plain_fold_change_is_that_of_the_normalized_means(cohort):
    means = normalized_counts(cohort.counts, "tmm").T.groupby(cohort.groups).mean() + 0.5
    np.testing.assert_allclose(plain_fold_change(cohort), np.log2(means.loc["high_risk"] / means.loc["low_risk"]))


def test_outputs_are_made_comparable_by_the_stated_rules(page):
    lfc, pi = page.comparable(np.array([np.inf, -2, 1]), np.array([0.1, 0.0, 0.02]), MISSING, MISSING)
    np.testing.assert_allclose(lfc, [10, -2, 1])
    np.testing.assert_allclose(pi, [10, 4, -np.log10(0.02)])
    _, from_q = page.comparable(MISSING, MISSING, np.array([0.1, 0.01, 1]), np.array([1.0, 2, 3]))
    np.testing.assert_allclose(from_q, [1, 4, 0])


def test_two_empty_lists_have_no_overlap_to_speak_of():
    assert np.isnan(jaccard(pd.DataFrame({"a": [False], "b": [False]})).loc["a", "b"])


def test_agreement_matches_a_direct_calculation(cohort, page):
    data = prepare(cohort, subsample=12, max_genes=600)
    answers = page.run_methods(data, ["limma_voom", "limma_qn"])
    genes = strata(data)["mRNA"]
    row = page.agreement(answers, 0.2, {"mRNA": genes}).iloc[0]
    first, second = (set(answers.q.index[genes & (answers.q[name] <= 0.2)]) for name in answers.q)
    assert row.overlap == pytest.approx(len(first & second) / len(first | second))
    assert row.ranking == pytest.approx(stats.spearmanr(answers.pi_score[genes]).statistic)
    assert row.fold_change == pytest.approx(np.corrcoef(answers.lfc[genes].T)[0, 1])


def test_a_tool_that_fails_is_named_and_left_out(cohort, register, page):
    register("refuses", lambda counts, groups: None)
    data = prepare(cohort, subsample=3, max_genes=100)
    answers = page.run_methods(data, ["limma_voom", "refuses", "limma_qn"])
    assert (list(answers.q), list(answers.failures)) == (["limma_voom", "limma_qn"], ["refuses"])
    with pytest.raises(DebenchError, match="needs two methods"):
        page.run_methods(data, ["limma_voom", "refuses"])


def test_clustering_finds_planted_groups():
    planted = pd.Series([1, 2, 3, 1, 2, 3], list("abcdef"))
    leaves, branches = cluster(pd.DataFrame({"x": planted * 10 + np.arange(6) / 10}))
    assert set(leaves.groupby("cluster").pipeline.agg(frozenset)) == set(map(frozenset, ("ad", "be", "cf")))
    assert len(branches) == 3 * 5


def test_awkward_genes_are_recognised_and_the_filter_drops_on_off_ones(page):
    rows = [[100] * 6] * 9 + [[10, 10, 900, 10, 10, 10], [0, 0, 0, 40, 50, 60], [0] * 6]
    data = Dataset.assemble("tiny", pd.DataFrame(rows).rename(index=str, columns=str), list("aaabbb"), baseline="a")
    assert list(np.flatnonzero(page.has_outlier(data))) == [9]
    assert list(groups_with_reads(data)[-3:]) == [2, 1, 0]
    assert (len(prepare(data).counts), len(prepare(data, read_in_each_group=True).counts)) == (11, 10)
    assert prepare(data, subsample=2).group_sizes == {"a": 2, "b": 2}
