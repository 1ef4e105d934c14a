"""DESeq2's search for a dispersion: gradient ascent on its log, with backtracking.

Where that search stalls (on a flat likelihood near zero, mostly) decides which genes inform the trend, so a better
optimizer would give other answers.
"""

from collections.abc import Callable

import numpy as np

from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import kernel

LEAST_DISPERSION = 1e-8
MOST_STEPS = 100

# Takes some genes and a log dispersion for each; gives the heights there, and their derivatives.
Objective = Callable[[Integers, Floats], tuple[Floats, Floats]]


def climb(objective: Objective, start: Floats) -> tuple[Floats, Floats, Floats, Floats]:
    """Where each gene's ascent from `start` ends, its first and last height, and how many steps it tried."""
    climbing, proposals, state = np.arange(len(start)), start.copy(), np.zeros((7, len(start)))
    while len(climbing):
        remaining = _advance(state, climbing, proposals, *objective(climbing, proposals))
        climbing, proposals = climbing[:remaining], proposals[:remaining]
    return state[0], state[1], state[2], state[3]


@kernel
def _advance(state: Floats, climbing: Integers, proposals: Floats, heights: Floats, slopes: Floats) -> int:
    """Take or refuse each proposal. The genes that climb on move to the front, with their next one."""
    position, first_height, height, tried = state[0], state[1], state[2], state[3]
    slope, stride, taken = state[4], state[5], state[6]
    remaining = 0
    for i in range(len(climbing)):
        g = climbing[i]
        is_first, gain = stride[g] == 0, heights[i] - height[g]
        tried[g] += not is_first
        # As a sum, so that at the very top the least gain rounds away, and the search ends.
        if is_first or heights[i] >= height[g] + 1e-4 * stride[g] * slope[g] ** 2:
            position[g], height[g], slope[g] = proposals[i], heights[i], slopes[i]
            if is_first:
                first_height[g], stride[g] = height[g], 1.0
            elif gain < 1e-6 or position[g] < np.log(LEAST_DISPERSION / 10):
                continue
            else:
                taken[g] += 1
                stride[g] = min(1.1 * stride[g], 1.0) / (1 if int(taken[g]) % 5 else 2)
        else:
            stride[g] /= 2
        unbounded = position[g] + stride[g] * slope[g]
        climbing[remaining], proposals[remaining] = g, min(max(unbounded, -30.0), 10.0)
        if proposals[remaining] != unbounded:
            stride[g] = (proposals[remaining] - position[g]) / slope[g]
        remaining += tried[g] < MOST_STEPS and stride[g] != 0
    return remaining


def search_grid(objective: Objective, genes: Integers, highest: float) -> Floats:
    """The best log dispersion of the listed genes on a coarse grid, then on a fine one around it."""
    coarse = np.linspace(np.log(LEAST_DISPERSION), np.log(highest), 20)
    best = np.zeros(len(genes))
    for offsets in (coarse, np.linspace(-1, 1, 20) * (coarse[1] - coarse[0])):
        heights, _ = objective(np.repeat(genes, 20), (best[:, None] + offsets).ravel())
        best += offsets[heights.reshape(-1, 20).argmax(axis=1)]
    return best
