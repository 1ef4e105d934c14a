"""Descriptions of a count table: how deep its samples are, and how much its replicates vary."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from debench.data import Dataset
from debench.models.plain_fit import common_dispersion
from debench.normalize import normalized_counts, size_factors

_GENES_FOR_BCV = 4000


def log_counts(data: Dataset) -> pd.DataFrame:
    """log2(TMM-normalized count + 1) of the genes that have reads."""
    return np.log2(normalized_counts(data.counts, "tmm")[data.counts.any(axis=1)] + 1)


def overview(data: Dataset) -> pd.DataFrame:
    """One row a group: its size and median depth, the median correlation of its replicates, and its biological CV.

    The biological CV is the square root of the dispersion common to genes with a mean of at least 5 reads.
    """
    logged, sizes = log_counts(data), size_factors(data.counts, "tmm")
    rows = []
    for group, samples in data.group_sizes.items():
        members = (data.groups == group).to_numpy()
        counts = data.counts.to_numpy()[:, members]
        means = counts.mean(axis=1)
        counted = _spread(counts[means >= min(5, np.quantile(means[means > 0], 0.75))], _GENES_FOR_BCV)
        correlation = np.median(above_diagonal(np.corrcoef(logged.to_numpy()[:, members].T)))
        bcv = np.sqrt(common_dispersion(counted, sizes.to_numpy()[members]))
        rows.append((group, samples, len(logged), int(np.median(counts.sum(axis=0))), correlation, bcv))
    return pd.DataFrame(rows, columns=["group", "samples", "genes", "median_depth", "correlation", "bcv"])


def bcv_by_abundance(data: Dataset, kinds: Mapping[str, np.ndarray], bins: int = 12) -> pd.DataFrame:
    """The biological CV within groups, for each kind of gene in bins of ``mean`` normalized count from 1 up."""
    counts, sizes = data.counts.to_numpy(), size_factors(data.counts, "tmm").to_numpy()
    in_other, means = (data.groups == data.other).to_numpy(), (counts / sizes).mean(axis=1)
    rows = []
    for kind, mask in kinds.items():
        genes = np.flatnonzero(mask & (means >= 1))
        genes = _spread(genes[np.argsort(means[genes])], _GENES_FOR_BCV)
        for part in np.array_split(genes, np.clip(len(genes) // 30, 1, bins)):
            if len(part):
                rows.append((kind, np.median(means[part]), np.sqrt(common_dispersion(counts[part], sizes, in_other))))
    return pd.DataFrame(rows, columns=["genes", "mean", "bcv"])


def above_diagonal(matrix: np.ndarray) -> np.ndarray:
    return matrix[np.triu_indices(len(matrix), 1)]


def _spread(rows: np.ndarray, about: int) -> np.ndarray:
    return rows[:: max(1, len(rows) // about)]
