import numpy as np
import pytest
from scipy import stats

from debench.stats.fdr import bayesian_fdr, benjamini_hochberg, count_nulls
from debench.stats.ranks import rank_sum_test, wilcoxon_p

OTHER = np.arange(13) >= 5


def test_wilcoxon_with_ties():
    values = np.random.default_rng(0).poisson(2, (200, 13)).astype(float)
    expected = stats.mannwhitneyu(values[:, OTHER], values[:, ~OTHER], axis=1, method="asymptotic").pvalue
    np.testing.assert_allclose(wilcoxon_p(values, OTHER), expected)
    assert wilcoxon_p(np.ones((1, 13)), OTHER) == 1


def test_wilcoxon_without_ties_is_exact():
    values = np.random.default_rng(0).normal(OTHER, size=(200, 13))
    expected = stats.mannwhitneyu(values[:, OTHER], values[:, ~OTHER], axis=1, method="exact").pvalue
    np.testing.assert_allclose(rank_sum_test(values, OTHER, exact=True)[1], expected)


def test_benjamini_hochberg_and_the_count_of_nulls():
    p = np.random.default_rng(0).uniform(size=10_000) ** np.where(np.arange(10_000) < 2000, 30, 1)
    np.testing.assert_allclose(benjamini_hochberg(p), stats.false_discovery_control(p))
    assert count_nulls(p) == pytest.approx(8000, rel=0.05)


def test_bayesian_fdr_gives_tied_genes_one_value():
    np.testing.assert_allclose(bayesian_fdr(np.array([0.7, 1.0, 0.7, 0.2])), [0.2, 0, 0.2, 0.35])
