"""The dispersion that maximizes a Cox-Reid likelihood with fixed means, times a log-normal prior if there is one.

This is DESeq2's search: gradient ascent on the log dispersion, with backtracking. Where that search stalls (on a flat
likelihood near zero, mostly) decides which genes inform the trend, so a better optimizer would give other answers.
"""

from typing import NamedTuple

import numpy as np

from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import BLOCK, digamma, exp, kernel, log, log1p, log_rising

LEAST_MEAN = 0.5
LEAST_DISPERSION = 1e-8
MOST_STEPS = 100


class Posterior(NamedTuple):
    counts: Floats  # samples × genes
    n_baseline: int
    sizes: Floats
    rates: Floats  # 2 × genes
    prior_centre: Floats  # log dispersion, by gene
    prior_precision: float  # zero for the likelihood alone


@kernel
def evaluate(posterior: Posterior, genes: Integers, log_dispersion: Floats) -> tuple[Floats, Floats]:
    """Log posterior of the listed genes, each at its own log dispersion, and its derivative."""
    counts, n_baseline, sizes, rates, prior_centre, prior_precision = posterior
    heights, slopes = np.zeros(len(genes)), np.zeros(len(genes))
    work = np.empty((7, BLOCK))
    y, rate, phi, shape, digammas, information, squares = work[0], work[1], work[2], work[3], work[4], work[5], work[6]
    for start in range(0, len(genes), BLOCK):
        chosen, position = genes[start : start + BLOCK], log_dispersion[start : start + BLOCK]
        height, slope, width = heights[start : start + BLOCK], slopes[start : start + BLOCK], len(chosen)
        for i in range(width):
            phi[i] = exp(position[i])
            shape[i] = 1.0 / phi[i]
            digammas[i] = digamma(shape[i])
        for group in range(2):
            for i in range(width):
                rate[i], information[i], squares[i] = rates[group, chosen[i]], 0.0, 0.0
            for j in range(n_baseline * group, len(counts) if group else n_baseline):
                size = sizes[j]
                for i in range(width):
                    y[i] = counts[j, chosen[i]]
                for i in range(width):
                    mean = max(rate[i] * size, LEAST_MEAN)
                    log_damping, damping = log1p(phi[i] * mean), 1.0 / (1.0 + phi[i] * mean)
                    height[i] += log_rising(y[i], phi[i]) - (y[i] + shape[i]) * log_damping
                    slope[i] += (
                        shape[i] * (digammas[i] - digamma(y[i] + shape[i]) + log_damping) + (y[i] - mean) * damping
                    )
                    information[i] += mean * damping
                    squares[i] += (mean * damping) ** 2
            for i in range(width):
                height[i] -= 0.5 * log(information[i])
                slope[i] += 0.5 * phi[i] * squares[i] / information[i]
        for i in range(width):
            offset = position[i] - prior_centre[chosen[i]]
            height[i] -= 0.5 * prior_precision * offset * offset
            slope[i] -= prior_precision * offset
    return heights, slopes


@kernel
def climb(posterior: Posterior, start: Floats) -> tuple[Floats, Floats, Floats, Integers]:
    """Where each gene's ascent from `start` ends, its first and last height, and how many steps it tried."""
    size = len(start)
    climbing, position, proposals = np.arange(size), start.copy(), np.empty(size)
    height, slope = evaluate(posterior, climbing, position)
    first_height, stride = height.copy(), np.ones(size)
    tried, taken = np.zeros(size, np.intp), np.zeros(size, np.intp)
    for _ in range(MOST_STEPS):
        for i in range(size):
            g = climbing[i]
            unbounded = position[g] + stride[g] * slope[g]
            proposals[i] = min(max(unbounded, -30.0), 10.0)
            if proposals[i] != unbounded:
                stride[g] = (proposals[i] - position[g]) / slope[g]
        new_height, new_slope = evaluate(posterior, climbing[:size], proposals[:size])
        remaining = 0
        for i in range(size):
            g = climbing[i]
            tried[g] += 1
            gain = new_height[i] - height[g]
            if gain >= 1e-4 * stride[g] * slope[g] ** 2:
                position[g], height[g], slope[g] = proposals[i], new_height[i], new_slope[i]
                if gain < 1e-6 or position[g] < np.log(LEAST_DISPERSION / 10):
                    continue
                taken[g] += 1
                stride[g] = min(1.1 * stride[g], 1.0) / (1 if taken[g] % 5 else 2)
            else:
                stride[g] /= 2
            climbing[remaining] = g
            remaining += 1
        size = remaining
    return position, first_height, height, tried


def search_grid(posterior: Posterior, genes: Integers, highest: float) -> Floats:
    """The best log dispersion of the listed genes on a coarse grid, then on a fine one around it."""
    coarse = np.linspace(np.log(LEAST_DISPERSION), np.log(highest), 20)
    best = np.zeros(len(genes))
    for offsets in (coarse, np.linspace(-1, 1, 20) * (coarse[1] - coarse[0])):
        heights, _ = evaluate(posterior, np.repeat(genes, 20), (best[:, None] + offsets).ravel())
        best += offsets[heights.reshape(-1, 20).argmax(axis=1)]
    return best
