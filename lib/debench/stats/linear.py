"""Weighted least squares for two groups: two means and a pooled variance."""

from typing import NamedTuple

import numpy as np

from debench.stats.arrays import Floats


class LinearFit(NamedTuple):
    means: Floats  # 2 × genes
    variance: Floats  # residual, of an observation with weight 1
    df: int
    unscaled_error: Floats  # standard error of the difference of means when the variance is 1

    @property
    def difference(self) -> Floats:
        return self.means[1] - self.means[0]


def fit_two_means(values: Floats, n_baseline: int, weights: Floats | None = None) -> LinearFit:
    """Fit samples × genes values. Weights have that shape too, or one column."""
    means, squares, unscaled_variance = [], np.zeros(values.shape[1]), np.zeros(values.shape[1])
    for group in (slice(n_baseline), slice(n_baseline, None)):
        y = values[group]
        w = np.broadcast_to(1.0 if weights is None else weights[group], y.shape)
        total = len(y) if weights is None else weights[group].sum(axis=0)
        means.append(np.einsum("sg,sg->g", w, y) / total)
        residuals = y - means[-1]
        squares += np.einsum("sg,sg,sg->g", w, residuals, residuals)
        unscaled_variance += 1 / total
    df = len(values) - 2
    return LinearFit(np.array(means), squares / df, df, np.sqrt(unscaled_variance))
