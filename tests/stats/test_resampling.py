import numpy as np
import pytest
from scipy import stats

from debench.stats.permutation import permuted_labels
from debench.stats.resampling import draw_keys, mean_resampled_ranks


@pytest.mark.parametrize("mean", [0.02, 1.49, 7.4, 25.9, 47.9, 48.0, 900.0, 2e9])
def test_draws_are_poisson(mean):
    draws = (draw_keys(np.array([[mean]]), 200_000, np.uint64(1)).ravel() >> np.uint64(26)).astype(
        float
    )  # the key's top
    limits = np.unique(stats.poisson.ppf([0.0005, *np.linspace(0.02, 0.98, 25), 0.9995], mean))
    observed = np.bincount(limits.searchsorted(draws), minlength=len(limits) + 1)
    expected = len(draws) * np.diff(stats.poisson.cdf(limits, mean), prepend=0, append=1)
    assert stats.chisquare(observed, expected).pvalue > 1e-3


def test_ranks_follow_the_means_and_ties_favour_no_sample():
    ranks = mean_resampled_ranks(np.tile([[1e4], [0], [0], [100]], 2000), 20, np.random.default_rng(0))
    np.testing.assert_allclose(ranks.mean(axis=1), [4, 1.5, 1.5, 3], atol=0.01)


def test_permutations_are_those_of_r():
    # Rscript -e 'set.seed(10); sample(10)' starts 9, 7, 8, 6, 3.
    places = [permuted_labels(np.arange(1, 11) == k, 1, 10)[0].argmax() for k in (9, 7, 8, 6, 3)]
    assert places == [0, 1, 2, 3, 4]
