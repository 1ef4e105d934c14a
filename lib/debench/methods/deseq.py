"""The first DESeq: the larger of a moment dispersion and its local fit, and an exact test (Anders and Huber 2010)."""

from functools import cache

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.result import Result
from debench.stats.arrays import Floats, median
from debench.stats.empirical_bayes import NO_VARIATION
from debench.stats.exact import doubled_tail
from debench.stats.local_regression import gamma_likelihood, local_quadratic
from debench.stats.splines import Curve


def exact_test(table: Normalized) -> Result:
    """`stat` is the other group's share of the reads, less its share of the size factors."""
    scaled = table.scaled()
    fit, mean = table.model.least_squares(scaled), scaled.mean(axis=0)
    trend = fit_dispersion_trend(table, mean, fit.variance)
    dispersion = np.maximum(trend(mean), moment_dispersion(table.size_factors, mean, fit.variance))

    # A group's sum is taken as negative binomial, with the mean and variance of a sum of its samples.
    reads = np.array([table.counts[group].sum(axis=0) for group in table.groups])
    depth, squares = (np.array([[np.sum(table.size_factors[g] ** power)] for g in table.groups]) for power in (1, 2))
    expected = depth * mean
    shapes = 1 / np.maximum(dispersion * squares / depth**2, 1e-8 / expected)
    log_odds = -np.log1p(shapes / expected)
    excess_share = reads[1] / reads.sum(axis=0) - depth[1] / depth.sum()
    p = doubled_tail(reads, shapes, log_odds[0] - log_odds[1], excess_share > 0)
    with np.errstate(divide="ignore"):
        return Result.adjusted(np.log2(fit.fitted[1] / fit.fitted[0]), excess_share, p)


def moment_dispersion(size_factors: Floats, mean: Floats, variance: Floats) -> Floats:
    """The variance of normalized counts beyond Poisson noise, over their squared mean."""
    return (variance - np.mean(1 / size_factors) * mean) / mean**2


def fit_dispersion_trend(table: Normalized, mean: Floats, variance: Floats) -> Curve:
    """Dispersion as a function of the mean, from a local gamma regression of the variances."""
    if median(variance / mean**2) < 1e-20:
        raise DebenchError(NO_VARIATION)
    log_variance, samples = local_quadratic(np.log(mean), variance, fit=gamma_likelihood), len(table.values)

    def trend(at: Floats) -> Floats:
        fitted_variance = np.exp(np.minimum(log_variance(np.log(at)), 300))
        raw = np.maximum(moment_dispersion(table.size_factors, at, fitted_variance), 1e-8)
        return raw if samples > 15 else np.where(raw > 0.02, np.maximum(_unbiased(samples)(raw), 1e-8 * raw), raw)

    return trend


@cache
def _unbiased(samples: int) -> Curve:
    """True dispersion against its moment estimate, which runs low in few samples.

    DESeq smooths simulated estimates; this smooths their expectation, n φ / (n + φ), at the same points.
    """
    true = np.concatenate([np.linspace(0, 2, 100)[1:], np.linspace(2, 10, 20)[1:]])
    return local_quadratic(samples * true / (samples + true), true, span=0.2)
