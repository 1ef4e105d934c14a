"""Descriptions of a count table, to compare datasets with each other and simulated tables with their source."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

import debench
from debench.data import Dataset
from debench.simulate import SimulatedTable
from debench.simulate.model_fit import common_dispersion, gene_dispersions

_GENES_FOR_BCV = 4000


def log_counts(data: Dataset) -> pd.DataFrame:
    """log2(TMM-normalized count + 1) of the genes that have reads."""
    return np.log2(debench.normalized_counts(data.counts, "tmm")[data.counts.any(axis=1)] + 1)


def overview(data: Dataset) -> pd.DataFrame:
    """One row a group: its size and median depth, the median correlation of its replicates, and its biological CV.

    The biological CV is the square root of the dispersion common to genes with a mean of at least 5 reads.
    """
    logged, sizes = log_counts(data), debench.size_factors(data.counts, "tmm")
    rows = []
    for group, samples in data.group_sizes.items():
        members = (data.groups == group).to_numpy()
        counts = data.counts.to_numpy()[:, members]
        means = counts.mean(axis=1)
        counted = _spread(counts[means >= min(5, np.quantile(means[means > 0], 0.75))], _GENES_FOR_BCV)
        correlation = np.median(_above_diagonal(np.corrcoef(logged.to_numpy()[:, members].T)))
        bcv = np.sqrt(common_dispersion(counted, sizes.to_numpy()[members]))
        rows.append((group, samples, len(logged), int(np.median(counts.sum(axis=0))), correlation, bcv))
    return pd.DataFrame(rows, columns=["group", "samples", "genes", "median_depth", "correlation", "bcv"])


def bcv_by_abundance(data: Dataset, kinds: Mapping[str, np.ndarray], bins: int = 12) -> pd.DataFrame:
    """The biological CV within groups, for each kind of gene in bins of ``mean`` normalized count from 1 up."""
    counts, sizes = data.counts.to_numpy(), debench.size_factors(data.counts, "tmm").to_numpy()
    in_other, means = (data.groups == data.other).to_numpy(), (counts / sizes).mean(axis=1)
    rows = []
    for kind, mask in kinds.items():
        genes = np.flatnonzero(mask & (means >= 1))
        genes = _spread(genes[np.argsort(means[genes])], _GENES_FOR_BCV)
        for part in np.array_split(genes, np.clip(len(genes) // 30, 1, bins)):
            if len(part):
                rows.append((kind, np.median(means[part]), np.sqrt(common_dispersion(counts[part], sizes, in_other))))
    return pd.DataFrame(rows, columns=["genes", "mean", "bcv"])


def characteristics(table: SimulatedTable, *, seed: int = 0) -> dict[str, np.ndarray]:
    """The traits by which Soneson and Robinson (2018) judge a simulation, each as a sample of values.

    Variances and correlations between genes are taken within arms, so that they describe noise and not signal.
    """
    counts = table.counts[table.counts.any(axis=1)]
    sizes = debench.size_factors(pd.DataFrame(counts), "tmm").to_numpy()
    scaled = counts / sizes
    logged, means = np.log2(scaled + 1), scaled.mean(axis=1)
    variances = np.mean([arm.var(axis=1, ddof=1) for arm in np.hsplit(scaled, 2)], axis=0)
    residuals = np.hstack([arm - arm.mean(axis=1, keepdims=True) for arm in np.hsplit(logged, 2)])
    varying = np.random.default_rng(seed).permutation(np.flatnonzero(variances > 0))[:300]
    return {
        "log10 mean": np.log10(means),
        "biological CV": np.sqrt(gene_dispersions(counts, sizes, table.in_other)),
        "log10 variance / mean": np.log10(variances[variances > 0] / means[variances > 0]),
        "share of zeros": (counts == 0).mean(axis=1),
        "sample correlation": np.concatenate([_above_diagonal(np.corrcoef(arm.T)) for arm in np.hsplit(logged, 2)]),
        "gene correlation": _above_diagonal(np.corrcoef(residuals[varying])),
    }


def ks_distance(first: np.ndarray, second: np.ndarray) -> float:
    """The largest gap between two empirical distribution functions.

    >>> ks_distance(np.array([1, 2, 3, 4]), np.array([3, 4, 5, 6]))
    0.5
    """
    both = np.append(first, second)
    below_first, below_second = (np.searchsorted(np.sort(each), both, "right") / len(each) for each in (first, second))
    return float(np.abs(below_first - below_second).max())


def _above_diagonal(matrix: np.ndarray) -> np.ndarray:
    return matrix[np.triu_indices(len(matrix), 1)]


def _spread(rows: np.ndarray, about: int) -> np.ndarray:
    return rows[:: max(1, len(rows) // about)]
