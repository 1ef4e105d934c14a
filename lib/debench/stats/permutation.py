"""Relabellings of samples, as a matrix: all permuted group sums are then one matrix product."""

from itertools import permutations
from math import factorial

import numpy as np

from debench.stats.arrays import Floats, Mask


def permuted_labels(in_other_group: Mask, count: int, rng: np.random.Generator) -> Floats:
    """Permutations × samples, 1 for the other group. All of them, if there are no more than `count`."""
    labels = in_other_group.astype(float)
    if factorial(len(labels)) <= count:
        return np.array(list(permutations(labels)))
    return rng.permuted(np.tile(labels, (count, 1)), axis=1)
