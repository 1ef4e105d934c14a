"""False discovery rates from p-values and from posterior probabilities."""

import numpy as np

from debench.stats.arrays import Floats


def benjamini_hochberg(p: Floats, nulls: float | None = None) -> Floats:
    """Adjusted p-values (Benjamini and Hochberg 1995). A missing p-value stays missing and is not counted.

    Given an estimate of the number of true `nulls`, these are Storey's q-values.

    >>> benjamini_hochberg(np.array([0.01, np.nan, 0.04]))
    array([0.02,  nan, 0.04])
    """
    present = np.flatnonzero(~np.isnan(p))
    falling = present[np.argsort(p[present])[::-1]]
    expected_false = p[falling] * (len(present) if nulls is None else nulls)
    q = np.full(len(p), np.nan)
    q[falling] = np.minimum(1, np.minimum.accumulate(expected_false / np.arange(len(present), 0, -1)))
    return q


def count_nulls(p: Floats, bins: int = 20) -> float:
    """Number of true nulls, from where the histogram of p-values levels off (Nettleton et al. 2006)."""
    heights = np.bincount(np.maximum(np.ceil(p * bins).astype(int) - 1, 0), minlength=bins)
    mean_from_here = np.cumsum(heights[::-1])[::-1] / np.arange(bins, 0, -1)
    return float(bins * mean_from_here[np.argmax(heights <= mean_from_here)])


def bayesian_fdr(posterior: Floats) -> Floats:
    """For each gene, the expected share of nulls among the genes that are at least as probably DE."""
    null = np.sort(1 - posterior)
    running_mean = np.cumsum(null) / np.arange(1, len(null) + 1)
    return running_mean[np.searchsorted(null, 1 - posterior, side="right") - 1]
