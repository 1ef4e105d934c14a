"""Each quick route gives what the plain one gives."""

import math

import numpy as np
import pytest
from scipy import special

from debench.stats.arrays import stable_order
from debench.stats.compiled import log_rising
from debench.stats.empirical_bayes import two_sided_t
from debench.stats.negative_binomial import likelihood
from debench.stats.optimize import minimize_near


@pytest.mark.parametrize("df", [2.5, 11.3, 400, 1e5, np.inf])
@pytest.mark.parametrize("largest", [2, 30, 900, 1e6, np.nan])
def test_p_values_of_many_genes(df, largest):
    t = np.append(np.random.default_rng(0).normal(0, 0.5, 3000), np.linspace(0, largest, 500))
    np.testing.assert_allclose(two_sided_t(t, df), 2 * special.stdtr(df, -np.abs(t)), rtol=1e-6)


def test_stable_order():
    values = np.random.default_rng(0).integers(-50, 50, 5000) / 3
    np.testing.assert_array_equal(stable_order(values), np.argsort(values, kind="stable"))


@pytest.mark.parametrize("guess", np.linspace(-1.5, 2.5, 17))
def test_a_minimum_does_not_depend_on_the_guess(guess):
    assert minimize_near(lambda x: math.exp(x) - 2 * x, guess, 0.1) == pytest.approx(math.log(2), abs=1e-4)


@pytest.mark.parametrize("objective", [math.exp, math.cos, lambda x: math.nan])
def test_no_minimum_is_made_up(objective):
    assert minimize_near(objective, 0, 0.1) is None


@pytest.mark.parametrize("phi", [1e-22, 1e-12, 1e-4, 0.2, 300.0])
@pytest.mark.parametrize("weight_rows", [1, 40])
def test_likelihood_is_the_sum_of_its_terms(phi, weight_rows):
    rng = np.random.default_rng(0)
    rates, weights = rng.lognormal(3, 3, (1, 30)), rng.uniform(1e-3, 1, (weight_rows, 30))
    counts = rng.poisson(rates * rng.lognormal(0, 1, (40, 30))).astype(float)
    reads = weights * counts
    terms = np.vectorize(log_rising)(reads, phi / weights) - (reads + weights / phi) * np.log1p(phi * rates)
    found, _ = likelihood(counts, np.ones(40), np.zeros(40, np.intp), np.full(30, phi), weights, rates)
    np.testing.assert_allclose(found, (terms + reads * np.log(rates)).sum(axis=0), rtol=1e-11, atol=1e-8)
