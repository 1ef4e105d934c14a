"""edgeR robust: the GLM with outlying counts weighted down (Zhou et al. 2014)."""

import numpy as np

from debench.methods.comparison import Normalized
from debench.methods.edger.dispersion import (
    binned_trend,
    fit_bins,
    fit_tagwise_dispersions,
    informative_genes,
    smoothed_likelihood_trend,
    unweighted_bins,
)
from debench.methods.edger.estimates import abundance
from debench.methods.edger.glm import compare_likelihoods
from debench.methods.edger.ql import quasi_dispersions
from debench.methods.result import Result
from debench.stats.arrays import Floats
from debench.stats.compiled import kernel
from debench.stats.empirical_bayes import fit_prior

_ROUNDS = 6
_HUBER_LIMIT = 1.345


def robust_test(table: Normalized, *, prior_df: float | None = 10) -> Result:
    """Without `prior_df`, it is estimated as `estimateDisp` does."""
    prior_df = _estimate_prior_df(table) if prior_df is None else prior_df
    weights, bins = None, unweighted_bins(table)
    trend = binned_trend(bins, spline=False)
    dispersion = fit_tagwise_dispersions(table, trend, prior_df)
    for _ in range(_ROUNDS):
        weights = _huber_weights(table.counts, table.fit(dispersion, weights).means(), dispersion)
        bins = fit_bins(table, abundance(table, trend.dispersion, weights), weights, bins)
        trend = binned_trend(bins, spline=False)
        dispersion = fit_tagwise_dispersions(table, trend, prior_df, weights)
    return compare_likelihoods(table, dispersion, weights)


@kernel
def _huber_weights(counts: Floats, means: Floats, dispersion: Floats) -> Floats:
    """1 for a Pearson residual within the limit, and the limit over the residual beyond it. Overwrites `means`."""
    for j in range(len(counts)):
        y, row = counts[j], means[j]
        for g in range(len(y)):
            limit, miss = _HUBER_LIMIT * np.sqrt(row[g] * (1.0 + dispersion[g] * row[g])), abs(y[g] - row[g])
            row[g] = limit / miss if miss > limit else 1.0
    return means


def _estimate_prior_df(table: Normalized) -> float:
    trend, used = smoothed_likelihood_trend(table), informative_genes(table)
    variance, df = quasi_dispersions(table.fit(trend.dispersion))
    return min(float(fit_prior(variance[used], df[used], trend.abundance[used]).df), 1e6)
