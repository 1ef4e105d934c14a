"""The quasi-likelihood F-test of edgeR 4, with deviances that are unbiased at small counts (Chen et al. 2025)."""

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized
from debench.methods.edger.dispersion import fit_common_dispersion, informative_genes, smoothed_likelihood_trend
from debench.methods.edger.estimates import abundance, fold_change
from debench.methods.edger.ql import f_test
from debench.methods.result import Result
from debench.models.model import Fit
from debench.stats.arrays import Floats, Integers, quantile, stable_order
from debench.stats.empirical_bayes import fit_prior_by_likelihood
from debench.stats.lowess import lowess_fitted
from debench.stats.negative_binomial import deviance, deviance_moments, gamma_terms
from debench.stats.splines import interpolating_spline

_LOG_MEANS = np.linspace(-30, 9, 157)  # beyond these the df are as good as zero, or have settled


def quasi_likelihood_test(table: Normalized, *, from_trend: bool = True) -> Result:
    """The one dispersion is that of the most abundant genes: the mean of their trend, or else their common one."""
    if from_trend:
        axis, trend = smoothed_likelihood_trend(table)
        adjuster = _DevianceAdjuster(float(trend[_most_abundant(axis, 0.1)].mean()))
    else:
        axis = abundance(table)
        share = 0.02 + 0.98 * (20 / (len(axis) * np.sqrt(table.model.residual_df))) ** (1 / 3)
        genes = _most_abundant(axis, share)
        adjuster = _DevianceAdjuster(fit_common_dispersion(table, genes[informative_genes(table)[genes]]))

    fit, typical = table.fit(adjuster.dispersion), 1.0
    for _ in range(2):
        variance, df = adjuster.quasi_dispersions(fit, typical)
        roots = lowess_fitted(axis[df > 1e-8], variance[df > 1e-8] ** 0.25, 0.5)
        typical = max(float(quantile(roots, 0.9)), 1) ** 4

    dispersion = adjuster.dispersion / typical
    fit = table.fit(dispersion)
    variance, df = adjuster.quasi_dispersions(fit, typical)
    prior = fit_prior_by_likelihood(variance, df, axis)
    statistic, p = f_test(fit, variance, df, prior)
    return Result.adjusted(fold_change(table, dispersion), statistic, p)


def _most_abundant(axis: Floats, share: float) -> Integers:
    return stable_order(-axis)[: int(np.ceil(share * len(axis)))]


class _DevianceAdjuster:
    """At small means a unit deviance is not χ² on 1 df. A multiple of it has the moments of a χ² on other df."""

    def __init__(self, dispersion: float) -> None:
        self.dispersion = dispersion
        # Every count up to 199, then blocks of counts that widen geometrically, each stood for by its midpoint.
        edges = np.concatenate([np.arange(-0.5, 199), 199.5 * 1.005 ** np.arange(2000)])
        support = (edges[1:] + edges[:-1]) / 2
        log_weights = gamma_terms(support, np.array([dispersion]))[:, 0] - special.gammaln(support + 1)
        mean, variance = deviance_moments(np.exp(_LOG_MEANS), dispersion, support, log_weights + np.log(np.diff(edges)))
        self.multiple = interpolating_spline(_LOG_MEANS, 2 * mean / variance)
        self.unit_df = interpolating_spline(_LOG_MEANS, 2 * mean**2 / variance)

    def quasi_dispersions(self, fit: Fit, typical: float) -> tuple[Floats, Floats]:
        """Adjusted deviance per adjusted degree of freedom, and those, when the typical quasi-dispersion is given."""
        means, dispersion = np.maximum(fit.means(), 1e-100), self.dispersion / typical
        residual_share = 1 - fit.model.leverage(1 / (1 / means + dispersion))
        residual_share[(residual_share < 1e-4) | (means == 1e-100)] = 0
        log_means = np.clip(np.log(means / typical, out=means), _LOG_MEANS[0], _LOG_MEANS[-1], out=means)
        df = np.einsum("sg,sg->g", residual_share, self.unit_df(log_means))
        weights = self.multiple(log_means)
        weights *= residual_share > 0
        total = deviance(fit.counts, fit.sizes, fit.rates, dispersion, weights, rows=fit.model.rows)
        return np.where(df < 1e-4, 0, total / np.maximum(df, 1e-4)), df
