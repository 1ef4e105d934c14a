"""Normalizers that give a new matrix. Counts are samples × genes, without all-zero genes."""

import numpy as np

from debench.normalize.scaling import PSEUDOCOUNT, goodness_of_fit_depth, nonzero_medians, upper_quartiles
from debench.stats.arrays import Floats, by_gene, median
from debench.stats.ranks import average_ranks


def quantile_normalize(values: Floats) -> Floats:
    """Give every sample the mean distribution (Bolstad et al. 2003). Ties take the value at their mean rank."""
    target = np.sort(values).mean(axis=0)
    at_half_ranks = np.interp(np.arange(2 * len(target) + 1) / 2, np.arange(1, len(target) + 1), target)
    return at_half_ranks.take((2 * average_ranks(values)).astype(np.intp))


def resample_to_common_depth(counts: Floats, seed: int) -> Floats:
    """One Poisson resampling to the geometric mean depth (Li and Tibshirani 2013)."""
    return np.random.default_rng(seed).poisson(counts / goodness_of_fit_depth(counts)[:, None]).astype(float)


def _per_gene_median(counts: Floats, depths: Floats) -> Floats:
    """Scale the samples, then move each gene's median to 100 (Li et al. 2017)."""
    scaled = (counts + PSEUDOCOUNT) / depths[:, None]
    medians = median(by_gene(scaled))
    scaled *= 100
    scaled /= medians
    return scaled


def uq_pgq2(counts: Floats) -> Floats:
    return _per_gene_median(counts, upper_quartiles(counts))


def med_pgq2(counts: Floats) -> Floats:
    return _per_gene_median(counts, nonzero_medians(counts) + PSEUDOCOUNT)
