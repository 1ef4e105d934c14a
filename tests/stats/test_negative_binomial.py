import numpy as np
import pytest
from scipy import stats

from debench.stats import negative_binomial as nb

RNG = np.random.default_rng(0)
SIZES = RNG.lognormal(0, 1.5, 9)
COUNTS = RNG.poisson(RNG.lognormal(2, 2, 300) * SIZES[:, None] * RNG.gamma(2, 0.5, (9, 300))).astype(float) + np.eye(
    9, 300
)
COUNTS[[0, 8]] += 1


def log_likelihood(counts, means, dispersion):
    return stats.nbinom.logpmf(counts, 1 / dispersion, 1 / (1 + dispersion * means)).sum(axis=0)


@pytest.mark.parametrize("dispersion", [nb.POISSON, 0.01, 1.0, 100.0])
def test_fitted_rates_make_the_score_zero(dispersion):
    weights = np.random.default_rng(1).uniform(0.05, 1, COUNTS.shape)
    means = np.outer(SIZES, nb.fit_rates(COUNTS, SIZES, dispersion, weights))
    damped = weights / (1 + dispersion * means)
    np.testing.assert_allclose((damped * COUNTS).sum(axis=0), (damped * means).sum(axis=0), rtol=1e-6)


def test_a_group_of_zeros_has_rate_and_deviance_zero():
    zeros = np.zeros((9, 1))
    assert nb.fit_rates(zeros, SIZES, 0.1) == 0
    assert nb.deviance(zeros, SIZES, np.zeros(1), 0.1) == 0


def test_deviance_is_twice_the_lost_likelihood():
    rates = nb.fit_rates(COUNTS, SIZES, 0.2)
    lost = log_likelihood(COUNTS, COUNTS, 0.2) - log_likelihood(COUNTS, np.outer(SIZES, rates), 0.2)
    np.testing.assert_allclose(nb.deviance(COUNTS, SIZES, rates, 0.2), 2 * lost, rtol=1e-7, atol=1e-7)
