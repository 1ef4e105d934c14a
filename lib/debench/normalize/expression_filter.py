"""The low-count filter that the guides of edgeR and limma prescribe (Chen et al. 2016)."""

import numpy as np

from debench.stats.arrays import Floats, Mask

LEAST_READS, LEAST_TOTAL = 10, 15


def is_expressed(counts: Floats, smaller_group: int) -> Mask:
    """As `filterByExpr`: 10 reads at the median depth in as many samples as the smaller group has, and 15 in all.

    Beyond ten samples, 70% of the further ones will do. It knows the group's size, but not who is in it.

    >>> is_expressed(np.array([[10, 30, 500], [10, 0, 530], [0, 0, 540], [0, 0, 540]]), 2)
    array([ True, False,  True])
    """
    depths = counts.sum(axis=1)
    # Per million, as in edgeR, whose rounding decides whether 10 reads in the median sample itself are enough.
    enough = counts * (1e6 / depths)[:, None] >= LEAST_READS / np.median(depths) * 1e6
    needed = min(smaller_group, 10 + 0.7 * (smaller_group - 10))
    return (enough.sum(axis=0) >= needed - 1e-9) & (counts.sum(axis=0) >= LEAST_TOTAL)
