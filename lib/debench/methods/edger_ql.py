"""edgeR's quasi-likelihood F-test, as it was before edgeR 4 (Lund et al. 2012; Lun et al. 2016)."""

import numpy as np

from debench.methods.comparison import Normalized, Result
from debench.methods.edger_dispersion import smoothed_likelihood_trend
from debench.methods.edger_glm import chi_squared_tail
from debench.methods.edger_model import GroupFit, fit_groups, fold_change, likelihood_ratio
from debench.stats.arrays import Floats
from debench.stats.empirical_bayes import Prior, fit_prior_robustly, two_sided_t
from debench.stats.negative_binomial import POISSON


def quasi_likelihood_test(table: Normalized) -> Result:
    trend = smoothed_likelihood_trend(table)
    fit = fit_groups(table, trend.dispersion)
    variance, df = quasi_dispersions(table, fit)
    prior = fit_prior_robustly(variance, df, trend.abundance)
    statistic, p = f_test(table, likelihood_ratio(table, fit, trend.dispersion), variance, df, prior)

    # Counts cannot vary less than Poisson ones: where the fit says they do, take at least the Poisson p-value.
    smallest_size = np.array([[table.library_sizes[group].min()] for group in table.groups])
    below = prior.shrink(variance, df) * (1 + trend.dispersion * (fit.rates * smallest_size).min(axis=0)) < 1
    poisson_p = chi_squared_tail(likelihood_ratio(table, fit_groups(table, POISSON), POISSON))
    p = np.where(below, np.maximum(p, poisson_p), p)
    return Result.adjusted(fold_change(table, trend.dispersion), statistic, p)


def quasi_dispersions(table: Normalized, fit: GroupFit) -> tuple[Floats, Floats]:
    """Deviance per degree of freedom, and those. A group of zeros is fitted exactly, and lends none."""
    group_df = np.array([table.n_baseline - 1.0, len(table.values) - table.n_baseline - 1.0])
    df = group_df @ (fit.rates > 0)
    return fit.deviance / np.maximum(df, 1), df


def f_test(table: Normalized, ratio: Floats, variance: Floats, df: Floats, prior: Prior) -> tuple[Floats, Floats]:
    """The likelihood ratio over the shrunken quasi-dispersion, and its p-value."""
    statistic = ratio / prior.shrink(variance, df)
    return statistic, two_sided_t(np.sqrt(statistic), np.minimum(df + prior.df, len(df) * table.residual_df))
