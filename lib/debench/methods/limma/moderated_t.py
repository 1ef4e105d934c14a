"""limma: a moderated t-test on transformed counts (Smyth 2004; Law et al. 2014)."""

from dataclasses import replace

import numpy as np

from debench.methods.comparison import Normalized, shared
from debench.methods.result import Result
from debench.models.model import Model
from debench.normalize.transforms import quantile_normalize
from debench.stats.arrays import Floats
from debench.stats.empirical_bayes import fit_prior, fit_prior_robustly, two_sided_t
from debench.stats.lowess import lowess
from debench.stats.splines import broken_line


def moderated_t_test(
    values: Floats, model: Model, weights: Floats | None = None, *, trend: bool = False, robust: bool = False
) -> Result:
    """A t-test with each gene's variance shrunk toward those of the others."""
    fit, df = model.least_squares(values, weights), model.residual_df
    prior = (fit_prior_robustly if robust else fit_prior)(fit.variance, df, values.mean(axis=0) if trend else None)
    error = fit.unscaled_error * np.sqrt(prior.shrink(fit.variance, df))
    t, total_df = fit.effect / error, np.minimum(df + prior.df, df * len(error))
    return replace(Result.adjusted(fit.effect, t, two_sided_t(t, total_df)), lfc_se=error, df=total_df)


def log_count_test(table: Normalized) -> Result:
    return moderated_t_test(np.log2(table.scaled() + 0.5), table.model)


def quantile_test(table: Normalized) -> Result:
    return moderated_t_test(quantile_normalize(np.log2(table.counts + 1)), table.model)


def trend_test(table: Normalized, *, robust: bool = False) -> Result:
    """limma-trend: log counts per million with a prior count of 3, and a prior variance that follows abundance."""
    sizes = table.library_sizes[:, None]
    prior_count = 3 * sizes / sizes.mean()
    log_cpm = np.log2((table.counts + prior_count) * (1e6 / (sizes + 2 * prior_count)))
    return moderated_t_test(log_cpm, table.model, trend=True, robust=robust)


def voom_test(table: Normalized, *, robust: bool = False) -> Result:
    return moderated_t_test(log_cpm(table), table.model, voom_weights(table), robust=robust)


def _log_millions(table: Normalized) -> Floats:
    return np.log2((table.library_sizes[:, None] + 1) / 1e6)


@shared
def log_cpm(table: Normalized) -> Floats:
    return np.log2(table.counts + 0.5) - _log_millions(table)


def precision_weights(table: Normalized, sample_weights: Floats | None = None) -> Floats:
    """The inverse of the variance that the mean-variance trend predicts at each fitted count."""
    values, depth = log_cpm(table), _log_millions(table)
    weights = None if sample_weights is None else np.repeat(sample_weights[:, None], values.shape[1], axis=1)
    fit = table.model.least_squares(values, weights)
    anchors, root_sd = lowess(values.mean(axis=0) + depth.mean(), fit.variance**0.25, span=0.5)
    fitted_log_counts = fit.fitted[table.model.rows]
    fitted_log_counts += depth
    weights = broken_line(anchors, root_sd)(fitted_log_counts)
    weights *= weights
    weights *= weights
    return np.reciprocal(np.maximum(weights, 1e-40, out=weights), out=weights)


@shared
def voom_weights(table: Normalized) -> Floats:
    return precision_weights(table)
