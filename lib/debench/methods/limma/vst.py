"""limma on the first DESeq's variance-stabilizing transform (Soneson and Delorenzi 2013)."""

import numpy as np

from debench.methods.comparison import Normalized
from debench.methods.deseq import fit_dispersion_trend
from debench.methods.limma.moderated_t import moderated_t_test
from debench.methods.result import Result
from debench.stats.arrays import Floats, quantile
from debench.stats.splines import interpolating_spline


def vst_test(table: Normalized) -> Result:
    return moderated_t_test(stabilize_variance(table), table.model)


def stabilize_variance(table: Normalized) -> Floats:
    """The integral of 1 / SD along the fitted trend, blind to the groups, scaled to match log2 at high counts."""
    scaled = table.scaled()
    mean = scaled.mean(axis=0)
    trend = fit_dispersion_trend(table, mean, scaled.var(axis=0, ddof=1))
    grid = np.sinh(np.linspace(0, np.arcsinh(scaled.max()), 1000)[1:])
    inverse_sd = 1 / np.sqrt(trend(grid) * grid**2 + np.mean(1 / table.size_factors) * grid)
    integral = np.cumsum(np.diff(grid) * (inverse_sd[1:] + inverse_sd[:-1]) / 2)
    transform = interpolating_spline(np.arcsinh((grid[1:] + grid[:-1]) / 2), integral)

    high = np.array([quantile(mean, 0.95), quantile(mean, 0.999)])
    if high[1] <= high[0] * (1 + 1e-9):  # the top genes tie, and two points are needed for a slope
        high[0] = high[1] / 2
    anchors = transform(np.arcsinh(high))
    values = transform(np.arcsinh(scaled, out=scaled))
    values -= anchors[0]
    values *= np.log2(high[1] / high[0]) / (anchors[1] - anchors[0])
    return np.add(values, np.log2(high[0]), out=values)
