"""The sums that weighted least squares is made of, over the samples that share a row of the design.

Values are samples × genes. `weights` have that shape, or one row that serves all samples.
"""

import numpy as np

from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import kernel


@kernel
def row_sums(values: Floats, weights: Floats, rows: Integers) -> tuple[Floats, Floats]:
    """The sums of the weights and of the weighted values, each rows × genes."""
    totals, sums = np.zeros((2, rows.max() + 1, values.shape[1]))
    for j in range(len(values)):
        y, w, total, weighted = values[j], weights[j % len(weights)], totals[rows[j]], sums[rows[j]]
        for g in range(len(y)):
            total[g] += w[g]
            weighted[g] += w[g] * y[g]
    return totals, sums


@kernel
def residual_squares(values: Floats, weights: Floats, rows: Integers, fitted: Floats) -> Floats:
    squares = np.zeros(values.shape[1])
    for j in range(len(values)):
        y, w, centre = values[j], weights[j % len(weights)], fitted[rows[j]]
        for g in range(len(y)):
            squares[g] += w[g] * (y[g] - centre[g]) ** 2
    return squares
