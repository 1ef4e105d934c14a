import numpy as np
import pytest

from debench.stats.local_regression import gamma_likelihood, local_means, local_quadratic
from debench.stats.lowess import lowess_fitted, weighted_lowess_fitted
from debench.stats.smoothing_spline import smooth_spline_fitted
from debench.stats.splines import broken_line, fit_natural_spline, interpolating_spline, maximize_interpolant

X = np.random.default_rng(0).uniform(0, 6, 3000)


def test_lowess_keeps_a_line_and_ignores_outliers():
    y = 2 * X + np.random.default_rng(1).normal(0, 0.01, len(X)) + 100 * (np.arange(len(X)) % 50 == 0)
    np.testing.assert_allclose(lowess_fitted(X, y, 0.3), 2 * X, atol=0.01)


def test_weighted_lowess_ignores_points_without_weight():
    wrong = np.arange(len(X)) % 3 == 0
    np.testing.assert_allclose(weighted_lowess_fitted(X, X + 9 * wrong, np.where(wrong, 1e-9, 1), 0.3), X, atol=1e-6)


def test_local_quadratic_keeps_a_parabola_beyond_the_data():
    at = np.linspace(-3, 9, 25)
    np.testing.assert_allclose(local_quadratic(X, X**2 - X)(at), at**2 - at, atol=1e-8)


def test_local_gamma_fit_finds_the_mean_and_not_the_mean_log():
    y = np.exp(X) * np.random.default_rng(1).exponential(size=len(X))
    np.testing.assert_allclose(local_quadratic(X, y, fit=gamma_likelihood)(X), X, atol=0.2)


def test_local_means_keep_a_constant():
    np.testing.assert_allclose(local_means(X, np.full((2, len(X)), 7.0), 0.3), 7)


def test_smoothing_spline_recovers_a_curve_from_noise():
    fitted = smooth_spline_fitted(X, np.sin(2 * X) + np.random.default_rng(1).normal(0, 0.3, len(X)))
    assert np.abs(fitted - np.sin(2 * X)).mean() < 0.03


def test_natural_spline_is_straight_outside_its_knots():
    outside = fit_natural_spline(X, np.sin(X), np.array([0, 2, 4, 6.0]))(np.array([7.0, 8, 9]))
    assert np.diff(outside, 2) == pytest.approx(0, abs=1e-9)


def test_interpolants_keep_a_cubic_and_find_its_peak():
    grid = np.linspace(-1, 3, 9)
    np.testing.assert_allclose(interpolating_spline(grid, grid**3)(X), X**3, atol=1e-8)
    heights = np.column_stack([2 * grid - grid**3 / 3, grid, -((grid - 0.2) ** 2)])
    np.testing.assert_allclose(maximize_interpolant(grid, heights), [np.sqrt(2), 3, 0.2])


def test_broken_line_is_numpys_interpolation():
    knots = np.sort(X[:40])
    np.testing.assert_allclose(broken_line(knots, np.cos(knots))(3 * X - 6), np.interp(3 * X - 6, knots, np.cos(knots)))
