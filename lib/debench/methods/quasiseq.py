"""QuasiSeq: a quasi-negative-binomial F-test on edgeR's dispersion trend (Lund et al. 2012)."""

from typing import Literal

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.edger.dispersion import glm_trend
from debench.methods.edger.estimates import gene_totals
from debench.methods.result import Result
from debench.models.model import Fit
from debench.stats.arrays import Floats, median
from debench.stats.empirical_bayes import NO_VARIATION, Prior, df_for_log_variance, log_bias, trigamma, two_sided_t
from debench.stats.fdr import benjamini_hochberg, count_nulls
from debench.stats.negative_binomial import fit_rates
from debench.stats.smoothing_spline import smooth_spline_fitted

_TOLERATED_BIAS = np.log(1.1)
_EXACT_FIT = 1e-12  # a deviance below this is rounding error


def quasi_likelihood_test(table: Normalized, *, shrinkage: Literal["spline", "common"] | None = "spline") -> Result:
    """`shrinkage` chooses among QLSpline, QLShrink and QL."""
    dispersion, df = glm_trend(table).dispersion, table.model.residual_df
    fit = table.fit(dispersion)
    if median(fit.deviance) < _EXACT_FIT:
        raise DebenchError(NO_VARIATION)
    variance = np.maximum(fit.deviance, _EXACT_FIT) / df
    prior = Prior(0.0, 0.0)
    if shrinkage == "common":
        prior = _fit_prior(np.log(variance), 0.0, df)
    elif shrinkage == "spline":
        prior = _fit_prior(np.log(variance), smooth_spline_fitted(np.log(gene_totals(table)), np.log(variance)), df)
    statistic = fit.likelihood_ratio() / prior.shrink(variance, df)
    p = two_sided_t(np.sqrt(statistic), df + prior.df)
    return Result(_fold_change(table, fit), statistic, p, benjamini_hochberg(p, count_nulls(p)))


def _fit_prior(logs: Floats, trend: Floats | float, df: int) -> Prior:
    """Moments of the log variances around a trend. Unlike limma's fit, this floors nothing and charges no df for it."""
    residuals = logs - trend
    prior_df = df_for_log_variance(float(residuals.var(ddof=1) - trigamma(df / 2)))
    correction = log_bias(prior_df) - log_bias(df) if np.isfinite(prior_df) else 0
    return Prior(np.exp(trend + residuals.mean() + correction), prior_df)


def _fold_change(table: Normalized, fit: Fit) -> Floats:
    """By maximum likelihood, or bias-reduced where the first-order bias of a mean would pass 10%."""
    weights = fit.means()
    weights /= 1 + fit.dispersion * weights
    information = np.minimum(*(weights[group].sum(axis=0) for group in table.groups))
    reduced = fit_rates(fit.counts, fit.sizes, fit.dispersion, reduce_bias=True, rows=fit.model.rows)
    baseline, other = np.where(2 * information * _TOLERATED_BIAS < 1, reduced, fit.rates)
    return np.log2(other / baseline)
