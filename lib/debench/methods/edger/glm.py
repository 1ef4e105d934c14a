"""edgeR's GLM: Cox-Reid dispersions and a likelihood ratio test (McCarthy et al. 2012)."""

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized
from debench.methods.edger.dispersion import fit_tagwise_dispersions, glm_trend
from debench.methods.edger.estimates import fold_change
from debench.methods.result import Result
from debench.stats.arrays import Floats


def likelihood_ratio_test(table: Normalized) -> Result:
    return compare_likelihoods(table, fit_tagwise_dispersions(table, glm_trend(table), prior_df=10))


def compare_likelihoods(table: Normalized, dispersion: Floats, weights: Floats | None = None) -> Result:
    statistic = table.fit(dispersion, weights).likelihood_ratio()
    return Result.adjusted(fold_change(table, dispersion, weights), statistic, chi_squared_tail(statistic))


def chi_squared_tail(statistic: Floats) -> Floats:
    """On one degree of freedom."""
    return special.erfc(np.sqrt(statistic / 2))
