"""Ranks with ties, and the Wilcoxon rank-sum test."""

from functools import cache

import numpy as np
from scipy import special

from debench.stats.arrays import Floats, Integers, Mask
from debench.stats.compiled import kernel


def average_ranks(values: Floats) -> Floats:
    """Ranks from 1 along the last axis; tied values share their mean rank.

    >>> average_ranks(np.array([5.0, 1.0, 5.0]))
    array([2.5, 1. , 2.5])
    """
    rows = np.ascontiguousarray(np.atleast_2d(values), dtype=float)
    ranks = np.empty_like(rows)
    _rank_rows(rows, np.argsort(rows), ranks)
    return ranks.reshape(values.shape)


@kernel
def _rank_rows(rows: Floats, order: Integers, ranks: Floats) -> None:
    size = rows.shape[1]
    for row in range(len(rows)):
        first = 0
        for end in range(1, size + 1):
            if end == size or rows[row, order[row, end]] != rows[row, order[row, first]]:
                for tied in range(first, end):
                    ranks[row, order[row, tied]] = (first + end + 1) / 2
                first = end


def rank_sum_test(values: Floats, in_other_group: Mask, *, exact: bool) -> tuple[Floats, Floats]:
    """Centred rank sum of the other group, and its two-sided p-value, for each row of genes × samples.

    The p-value is normal, corrected for ties and continuity. With `exact`, rows without ties get the exact one while
    both groups have fewer than 50 samples, as in R's `wilcox.test`.
    """
    size, other = len(in_other_group), int(in_other_group.sum())
    pairs = other * (size - other)
    ranks = average_ranks(values)
    ranks -= (size + 1) / 2
    rank_sum = ranks @ in_other_group.astype(float)
    squares = np.einsum("gs,gs->g", ranks, ranks)
    variance = np.maximum(squares * pairs / (size * (size - 1)), 1e-300)
    p = 2 * special.ndtr(-np.maximum(np.abs(rank_sum) - 0.5, 0) / np.sqrt(variance))
    if exact and max(other, size - other) < 50:
        untied = squares == size * (size**2 - 1) / 12
        smaller_tail = np.rint(pairs / 2 - np.abs(rank_sum[untied])).astype(int)
        p[untied] = np.minimum(1, 2 * _mann_whitney_distribution(other, size - other)[smaller_tail])
    return rank_sum, p


def wilcoxon_p(values: Floats, in_other_group: Mask) -> Floats:
    """Two-sided p-value of each row of genes × samples, by the normal approximation."""
    return rank_sum_test(values, np.asarray(in_other_group), exact=False)[1]


@cache
def _mann_whitney_distribution(first: int, second: int) -> Floats:
    """P(U ≤ u): choose which of the ranks go to the first group, one rank at a time."""
    lowest = first * (first + 1) // 2
    ways = np.zeros((first + 1, lowest + first * second + 1))
    ways[0, 0] = 1
    for rank in range(1, first + second + 1):
        ways[1:, rank:] += ways[:-1, :-rank].copy()
    return np.cumsum(ways[first, lowest:]) / ways[first, lowest:].sum()
