"""Shrinking gene-wise variances toward a prior that all genes inform.

A variance on d degrees of freedom, over the prior's scale, follows F(d, prior df). Each `fit_prior*` estimates that
scale and those degrees of freedom. `covariate` lets the scale follow a trend in abundance.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from scipy import special

from debench.errors import DebenchError
from debench.stats.arrays import Floats, median, quantile, trimmed_mean
from debench.stats.fdr import benjamini_hochberg
from debench.stats.lowess import lowess_fitted, weighted_lowess_fitted
from debench.stats.optimize import minimize
from debench.stats.ranks import average_ranks
from debench.stats.splines import Curve, fit_natural_spline, interpolating_spline, quantile_knots

_AS_GOOD_AS_INFINITE = 1e9  # degrees of freedom
_WINSOR_TAILS = np.array([0.05, 0.1])
NO_VARIATION = "Most genes do not vary within groups, so no variance can be estimated. Are replicates copies?"


class Prior(NamedTuple):
    scale: Floats | float
    df: Floats | float

    def shrink(self, variance: Floats, df: Floats | float) -> Floats:
        """Posterior variances: prior and gene, each weighted by its degrees of freedom."""
        return self.scale + (variance - self.scale) * df / (df + self.df)


def two_sided_t(t: Floats, df: Floats | float) -> Floats:
    if np.ndim(df) == 0:
        return _tabulated(lambda at: 2 * special.stdtr(df, -at), np.abs(t))
    df, p = np.asarray(df), np.empty(len(t))
    is_usual = df == median(df)
    p[is_usual] = two_sided_t(t[is_usual], median(df))
    p[~is_usual] = 2 * special.stdtr(df[~is_usual], -np.abs(t[~is_usual]))
    return p


def _tabulated(tail: Curve, at: Floats) -> Floats:
    """For many genes, the log of a tail probability is interpolated: good to six digits, and several times quicker."""
    position = np.arcsinh(at)
    if position.size > 1500 and 1 < (top := position.max()) < 8:
        grid = np.linspace(0, 1.02 * top, 400)
        if (tails := tail(np.sinh(grid)))[-1] > 1e-250:
            return np.exp(np.minimum(interpolating_spline(grid, np.log(tails))(position), 0))
    return tail(at)


def trigamma(x: Floats | float) -> Floats:
    return special.zeta(2, x)


def log_bias(df: Floats | float) -> Floats:
    """Expected log of a chi-squared variable over its degrees of freedom."""
    return special.digamma(df / 2) - np.log(df / 2)


def df_for_log_variance(variance: float) -> float:
    """The degrees of freedom at which the log of a chi-squared variable has this variance."""
    if variance <= 2 / _AS_GOOD_AS_INFINITE:
        return np.inf
    half = 0.5 + 1 / variance
    for _ in range(12):  # Newton's method on 1 / trigamma, which is nearly straight; SciPy's is slow to import
        height = float(trigamma(half))
        half += height * (height / variance - 1) / (2 * special.zeta(3, half))
    return 2 * float(half)


def fit_prior(variance: Floats, df: Floats | float, covariate: Floats | None = None) -> Prior:
    """Match the mean and variance of the log variances (Smyth 2004)."""
    df = np.broadcast_to(df, variance.shape)
    usable = df > 0
    distinct_df, which = (df[:1], 0) if np.ptp(df) == 0 else np.unique(df[usable], return_inverse=True)
    typical = median(variance[usable]) if usable.sum() > 1 else 0
    if typical <= 1e-25:
        raise DebenchError(NO_VARIATION)
    floored = np.maximum(variance[usable], 1e-5 * typical)
    logs = np.log(floored) - log_bias(distinct_df)[which]
    terms = 1
    centre = np.full(len(variance), logs.mean())
    if covariate is not None:
        terms = min(1 + sum(len(logs) >= n for n in (3, 6, 30)), len(np.unique(covariate[usable])))
        centre = fit_natural_spline(covariate[usable], logs, quantile_knots(covariate[usable], terms))(covariate)
    spread = np.sum((logs - centre[usable]) ** 2) / (len(logs) - terms)
    prior_df = df_for_log_variance(spread - np.mean(trigamma(distinct_df / 2)[which]))
    if np.isfinite(prior_df):
        return Prior(np.exp(centre + log_bias(prior_df)), prior_df)
    return Prior(np.exp(centre) if terms > 1 else np.full(len(variance), floored.mean()), prior_df)


def fit_prior_robustly(variance: Floats, df: Floats | float, covariate: Floats | None = None) -> Prior:
    """Match Winsorized moments, and shrink hypervariable genes less (Phipson et al. 2016)."""
    df = np.broadcast_to(df, variance.shape)
    usable = df > 0
    x = None if covariate is None else covariate[usable]
    log_scale, bulk_df, gene_df = _fit_winsorized(variance[usable], df[usable], x)
    prior_df, scale = np.full(len(df), bulk_df), np.full(len(df), np.exp(log_scale[0]))
    prior_df[usable], scale[usable] = gene_df, np.exp(log_scale)
    if covariate is not None and not usable.all():
        order = np.argsort(covariate[usable])
        scale[~usable] = np.exp(np.interp(covariate[~usable], covariate[usable][order], log_scale[order]))
    return Prior(scale, prior_df)


def _fit_winsorized(variance: Floats, df: Floats, covariate: Floats | None) -> tuple[Floats, float, Floats | float]:
    """Log scale, the prior df of the bulk, and that of each gene."""
    plain = fit_prior(variance, df, covariate)
    plain_df, most_df = float(plain.df), float(df.max())
    if len(variance) < 1 / _WINSOR_TAILS.max():
        return np.log(plain.scale), plain_df, plain_df
    ratio = np.maximum(variance, 1e-12 * median(variance)) / plain.scale
    fewer = df < most_df
    ratio[fewer] = _same_f_quantile(ratio[fewer], df[fewer], most_df, plain_df)
    logs = np.log(ratio * plain.scale)
    trend = trimmed_mean(logs, _WINSOR_TAILS[1]) if covariate is None else lowess_fitted(covariate, logs, 0.4)
    residuals = logs - trend
    winsorized = np.clip(residuals, quantile(residuals, _WINSOR_TAILS[0]), quantile(residuals, 1 - _WINSOR_TAILS[1]))
    spread = winsorized.var(ddof=1)

    def excess_spread(inverse_df: float) -> float:
        return float(spread - _winsorized_log_f_moments(most_df, 1 / inverse_df)[1])

    if excess_spread(1 / _AS_GOOD_AS_INFINITE) <= 0:
        bulk_df = np.inf
    elif np.isinf(plain_df):
        return np.log(plain.scale), plain_df, plain_df
    elif excess_spread(1 / plain_df) >= 0:
        bulk_df = plain_df
    else:
        from scipy.optimize import brentq  # slow to import, and the plain fit does without

        bulk_df = 1 / brentq(excess_spread, 1 / _AS_GOOD_AS_INFINITE, 1 / plain_df)
    log_scale = np.broadcast_to(trend + winsorized.mean() - _winsorized_log_f_moments(most_df, bulk_df)[0], logs.shape)
    ratio = np.exp(logs - log_scale)
    tail = _tabulated(lambda root: _f_tail(root**2, most_df, bulk_df), np.sqrt(ratio))
    return log_scale, bulk_df, _discount_outliers(ratio, df=most_df, tail=tail, bulk=bulk_df)


def _f_tail(ratio: Floats, df: Floats | float, prior_df: float) -> Floats:
    return special.chdtrc(df, ratio * df) if np.isinf(prior_df) else special.fdtrc(df, prior_df, ratio)


def _same_f_quantile(ratio: Floats, df: Floats, new_df: float, prior_df: float) -> Floats:
    """Carry F statistics to other numerator degrees of freedom, through whichever tail keeps precision."""
    prior_df = min(prior_df, _AS_GOOD_AS_INFINITE)
    upper = np.maximum(special.fdtrc(df, prior_df, ratio), 1e-300)
    high = upper < 0.5
    moved = np.empty(len(ratio))
    moved[high] = 1 / special.fdtri(prior_df, new_df, upper[high])
    moved[~high] = special.fdtri(new_df, prior_df, np.maximum(special.fdtr(df[~high], prior_df, ratio[~high]), 1e-300))
    return moved


@cache
def _gauss_legendre() -> tuple[Floats, Floats]:
    return np.polynomial.legendre.leggauss(48)


def _winsorized_log_f_moments(df: float, prior_df: float) -> tuple[float, float]:
    prior_df = min(prior_df, _AS_GOOD_AS_INFINITE)
    limits = np.log(special.fdtri(df, prior_df, [_WINSOR_TAILS[0], 1 - _WINSOR_TAILS[1]]))
    nodes, weights = _gauss_legendre()
    inner = limits.mean() + nodes * (limits[1] - limits[0]) / 2
    log_density = df / 2 * inner - (df + prior_df) / 2 * np.log1p(df / prior_df * np.exp(inner))
    mass = weights * np.exp(log_density - log_density.max())
    mass = np.concatenate([mass * (1 - _WINSOR_TAILS.sum()) / mass.sum(), _WINSOR_TAILS])
    values = np.concatenate([inner, limits])
    mean = float(mass @ values)
    return mean, float(mass @ (values - mean) ** 2)


def _discount_outliers(ratio: Floats, df: Floats | float, tail: Floats, bulk: float) -> Floats | float:
    """Prior df by gene: lower where a variance is farther out in the tail than its rank explains."""
    genes = len(ratio)
    ordinary = np.minimum(tail * genes / (genes - average_ranks(ratio) + 0.5), 1)
    if ordinary.min() == 1:
        return bulk
    order = np.argsort(tail)
    if np.isinf(bulk):
        ordered = np.where(ordinary < 1, ordinary * genes * df, np.inf)[order]
    else:
        # An outlier's df would make the most extreme gene a median one: two rescalings toward that.
        extreme, outlier_df = order[0], 0.0
        if tail[extreme] > 0:
            outlier_df = bulk * np.log(0.5) / np.log(tail[extreme])
            new_tail = _f_tail(ratio[extreme], np.broadcast_to(df, genes)[extreme], outlier_df)
            outlier_df *= np.log(0.5) / np.log(new_tail)
        ordered = (outlier_df + ordinary * (bulk - outlier_df))[order]
        running_mean = np.cumsum(ordered) / np.arange(1, genes + 1)
        ordered[: running_mean.argmin() + 1] = running_mean.min()
    gene_df = np.empty(genes)
    gene_df[order] = np.maximum.accumulate(ordered)
    return gene_df


def fit_prior_by_likelihood(variance: Floats, df: Floats, covariate: Floats) -> Prior:
    """The robust fit that edgeR 4 uses, for fractional degrees of freedom that differ by gene (Chen et al. 2025)."""
    informative = df >= 0.01
    df = np.where(informative, df, 1)
    first = _maximize_f_likelihood(variance, df, covariate, informative.astype(float))
    ratio = variance / first.scale
    tail = _f_tail(ratio, df, float(first.df))
    other_tail = np.where(tail < 0.999, 1 - tail, 0)
    other_tail[tail >= 0.999] = special.fdtr(df[tail >= 0.999], first.df, ratio[tail >= 0.999])
    surprise = benjamini_hochberg(2 * np.minimum(tail, other_tail))
    if surprise.min() > 0.3:
        return first
    second = _maximize_f_likelihood(variance, df, covariate, np.where(surprise > 0.3, 1, surprise))
    return Prior(second.scale, _discount_outliers(ratio, df, tail, float(second.df)))


def _maximize_f_likelihood(variance: Floats, df: Floats, covariate: Floats, weights: Floats) -> Prior:
    positive = variance[(variance > 0) & (weights > 0)]
    if len(positive) < 3 or median(positive) <= 1e-10:
        raise DebenchError(NO_VARIATION)
    variance, half = np.maximum(variance, 1e-12 * median(positive)), df / 2
    precision = weights / trigamma(half)
    precision = np.clip(precision / max(float(quantile(precision, 0.75)), 1e-300), 1e-8, 100)
    span = min(0.3 + 0.7 * (500 / len(df)) ** (1 / 3), 1)
    centre = weighted_lowess_fitted(covariate, np.log(variance) - log_bias(df), precision, span)
    squares = half * variance / np.exp(centre)

    def deviance(fraction: float) -> float:
        prior_half = fraction / (1 - fraction)
        prior_squares = prior_half * np.exp(log_bias(2 * prior_half))
        shape = special.gammaln(half + prior_half) - special.gammaln(prior_half) - half * np.log(prior_squares)
        return float(weights @ ((half + prior_half) * np.log1p(squares / prior_squares) - shape))

    fraction = minimize(deviance, 0.5, 0.9998)
    prior_df = 2 * fraction / (1 - fraction)
    return Prior(np.exp(centre + log_bias(prior_df)), prior_df)
