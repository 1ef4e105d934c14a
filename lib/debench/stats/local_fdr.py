"""Local false discovery rates from p-values, by the modified Grenander estimator of Strimmer (2008)."""

import numpy as np
from scipy.optimize import isotonic_regression


def local_fdr(p: np.ndarray) -> np.ndarray:
    """The probability that each test is null, given its p-value, as R's fdrtool estimates it.

    It is the share of nulls over the density of p-values. The density is assumed only to decrease, so it is
    the slope of the least concave curve above the empirical distribution function.
    """
    nulls = null_share(p)
    knots, ties = np.unique(p, return_counts=True)
    # No mixture with this share of uniform p-values can leave the corridor between these two lines.
    ceiling = 1 - nulls * (1 - knots)
    cdf = np.maximum(np.minimum(np.cumsum(ties) / len(p), ceiling), nulls * knots)
    if knots[-1] < 1:
        knots, cdf = np.append(knots, 1.0), np.append(cdf, 1.0)
    if knots[0] > 0:
        knots, cdf = np.append(0.0, knots), np.append(0.0, cdf)
    # Ending on the upper line makes the last slope equal to the share of nulls, and the local FDR there 1.
    cdf[-2] = 1 - nulls * (1 - knots[-2])

    widths = np.diff(knots)
    density = isotonic_regression(np.diff(cdf) / widths, weights=widths, increasing=False).x
    density_at_p = density[np.minimum(np.searchsorted(knots, p), len(density) - 1)]
    # With no nulls at all the density can vanish too, and then every test is non-null.
    return np.minimum(nulls / density_at_p, 1.0) if nulls else np.zeros(len(p))


def null_share(p: np.ndarray) -> float:
    """The share of true nulls, from the p-values above a cut-off beyond which few non-nulls remain."""
    thresholds = np.arange(19) * 0.05
    rough = float(np.quantile([min(1.0, np.mean(p >= each) / (1 - each)) for each in thresholds], 0.1))

    def missed(width: float) -> float:
        """The false non-discovery rate of accepting the p-values within `width` of 1."""
        accepted = np.mean(1 - p < width)
        return max(0.0, 1 - rough * width / accepted) if accepted else 0.0

    width = float(np.quantile(1 - p, min(0.99, rough)))
    while missed(0.9 * width) < missed(width):
        width *= 0.9
    return min(1.0, float(np.mean(p >= 1 - width)) / width) if width else 1.0
