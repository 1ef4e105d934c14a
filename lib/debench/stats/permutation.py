"""Relabellings of samples, as a matrix: all permuted group sums are then one matrix product."""

from collections.abc import Iterator
from itertools import accumulate, permutations
from math import factorial

import numpy as np

from debench.stats.arrays import Floats, Mask


def permuted_labels(in_other_group: Mask, count: int, seed: int) -> Floats:
    """Permutations × samples, 1 for the other group. All of them, if there are no more than `count`.

    They are the ones that R's `sample` draws after `set.seed(seed)`. PoissonSeq fixes its seed, so its q-values can
    then be matched gene by gene.
    """
    labels = in_other_group.astype(float).tolist()
    if factorial(len(labels)) <= count:
        return np.array(list(permutations(labels)))
    words, drawn = _sixteen_random_bits(seed), []
    for _ in range(count):
        urn = labels.copy()
        while urn:
            mask = (1 << (len(urn) - 1).bit_length()) - 1
            while (pick := next(words) & mask) >= len(urn):
                pass
            urn[pick], urn[-1] = urn[-1], urn[pick]
            drawn.append(urn.pop())
    return np.reshape(drawn, (count, -1))


def _sixteen_random_bits(seed: int) -> Iterator[int]:
    """The Mersenne Twister, with its state filled from a congruential generator, as R fills it."""
    scrambled = list(accumulate(range(675), lambda value, _: (69069 * value + 1) % 2**32, initial=int(seed) % 2**32))
    twister = np.random.MT19937(0)
    twister.state = {"bit_generator": "MT19937", "state": {"key": np.array(scrambled[-624:], np.uint32), "pos": 624}}
    while True:
        yield from (twister.random_raw(4096) >> np.uint64(16)).tolist()
