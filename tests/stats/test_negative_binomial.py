import numpy as np
import pytest
from scipy import stats

from debench.stats import negative_binomial as nb
from debench.stats.posterior_dispersion import Posterior, climb, evaluate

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


def test_cox_reid_likelihood_against_the_textbook_formula():
    def textbook(dispersion):
        total = 0
        for group in (slice(4), slice(4, None)):
            means = np.outer(SIZES[group], nb.fit_rates(COUNTS[group], SIZES[group], dispersion))
            information = (means / (1 + dispersion * means)).sum(axis=0)
            total += log_likelihood(COUNTS[group], means, dispersion) - np.log(information) / 2
        return total

    ours = nb.cox_reid_likelihood(COUNTS, 4, SIZES, 0.7) - nb.cox_reid_likelihood(COUNTS, 4, SIZES, 0.05)
    np.testing.assert_allclose(ours, textbook(0.7) - textbook(0.05), rtol=1e-6, atol=1e-6)


def test_posterior_slope_is_its_numerical_derivative_and_the_ascent_ends_at_the_top():
    rates = np.array([COUNTS[:4].sum(axis=0) / SIZES[:4].sum(), COUNTS[4:].sum(axis=0) / SIZES[4:].sum()])
    posterior, genes = Posterior(COUNTS, 4, SIZES, rates, np.full(300, -1.0), 2.0), np.arange(300)
    at = np.linspace(-6, 2, 300)
    numerical = (evaluate(posterior, genes, at + 1e-4)[0] - evaluate(posterior, genes, at - 1e-4)[0]) / 2e-4
    np.testing.assert_allclose(evaluate(posterior, genes, at)[1], numerical, rtol=1e-4, atol=1e-4)
    assert np.quantile(np.abs(evaluate(posterior, genes, climb(posterior, at)[0])[1]), 0.95) < 0.02
