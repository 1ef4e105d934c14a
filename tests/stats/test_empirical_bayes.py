import numpy as np
import pytest

from debench.stats.empirical_bayes import fit_prior, fit_prior_by_likelihood, fit_prior_robustly

COVARIATE = np.linspace(0, 10, 20_000)
SCALE = np.exp(-0.2 * COVARIATE)


def variances(df):
    return SCALE * np.random.default_rng(0).f(df, 8, len(SCALE))


@pytest.mark.parametrize("fit", [fit_prior, fit_prior_robustly, fit_prior_by_likelihood])
def test_recovers_the_prior_that_the_variances_were_drawn_from(fit):
    df = np.resize([3.0, 6.0], len(SCALE))
    prior = fit(variances(df), df, COVARIATE)
    assert np.median(prior.df) == pytest.approx(8, rel=0.15)
    np.testing.assert_allclose(prior.scale, SCALE, rtol=0.12)


@pytest.mark.parametrize("fit", [fit_prior_robustly, fit_prior_by_likelihood])
def test_hypervariable_genes_are_shrunk_less_and_spoil_nothing(fit):
    df = np.full(len(SCALE), 6.0)
    variance = variances(df)
    variance[::200] *= 1e4
    prior = fit(variance, df, COVARIATE)
    assert prior.df[::200].max() < 1
    assert np.median(prior.df) > 6 > fit_prior(variance, df, COVARIATE).df


def test_variances_that_spread_less_than_chance_are_pooled():
    variance = np.linspace(0.9, 1.1, 100)
    np.testing.assert_allclose(fit_prior(variance, 4).shrink(variance, 4), 1)
