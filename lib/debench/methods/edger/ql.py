"""edgeR's quasi-likelihood F-test, as it was before edgeR 4 (Lund et al. 2012; Lun et al. 2016)."""

import numpy as np

from debench.methods.comparison import Normalized
from debench.methods.edger.dispersion import smoothed_likelihood_trend
from debench.methods.edger.estimates import fold_change
from debench.methods.edger.glm import chi_squared_tail
from debench.methods.result import Result
from debench.models.model import Fit
from debench.stats.arrays import Floats
from debench.stats.empirical_bayes import Prior, fit_prior_robustly, two_sided_t
from debench.stats.negative_binomial import POISSON


def quasi_likelihood_test(table: Normalized) -> Result:
    trend = smoothed_likelihood_trend(table)
    fit = table.fit(trend.dispersion)
    variance, df = quasi_dispersions(fit)
    prior = fit_prior_robustly(variance, df, trend.abundance)
    statistic, p = f_test(fit, variance, df, prior)

    # Counts cannot vary less than Poisson ones: where the fit says they do, take at least the Poisson p-value.
    below = prior.shrink(variance, df) * (1 + trend.dispersion * fit.means().min(axis=0)) < 1
    p[below] = np.maximum(p[below], chi_squared_tail(table.of_genes(below).fit(POISSON).likelihood_ratio()))
    return Result.adjusted(fold_change(table, trend.dispersion), statistic, p)


def quasi_dispersions(fit: Fit) -> tuple[Floats, Floats]:
    """Deviance per degree of freedom, and those. Zeros that are fitted exactly lend none."""
    df = fit.model.residual_df_among(fit.nonzero())
    return np.where(df > 0, fit.deviance / np.maximum(df, 1), 0), df


def f_test(fit: Fit, variance: Floats, df: Floats, prior: Prior) -> tuple[Floats, Floats]:
    """The likelihood ratio over the shrunken quasi-dispersion, and its p-value."""
    statistic = fit.likelihood_ratio() / prior.shrink(variance, df)
    return statistic, two_sided_t(np.sqrt(statistic), np.minimum(df + prior.df, len(df) * fit.model.residual_df))
