"""DESeq2's handling of outlying counts: Cook's distance, then replacement or no p-value."""

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized
from debench.stats.arrays import Floats, Integers, Mask, by_gene, take_genes, trimmed_mean
from debench.stats.compiled import kernel
from debench.stats.posterior_dispersion import LEAST_MEAN

JUDGED_FROM, REPLACED_FROM = 3, 7  # replicates in a group


def replicates(table: Normalized) -> Integers:
    """For each sample, the size of its group."""
    return np.where(table.in_other_group, len(table.values) - table.n_baseline, table.n_baseline)


def cooks_cutoff(table: Normalized) -> float:
    return float(special.fdtri(2, table.residual_df, 0.99))


def _robust_dispersions(table: Normalized) -> Floats:
    """From trimmed variances, so that an outlier cannot hide behind the dispersion that it causes."""
    variance, total = np.zeros(table.values.shape[1]), np.zeros(table.values.shape[1])
    for group in table.groups:
        scaled = table.counts[group] / table.size_factors[group, None]
        total += scaled.sum(axis=0)
        if (size := len(scaled)) >= JUDGED_FROM:
            trim, consistency = (1 / 3, 2.04) if size == 3 else (1 / 4, 1.86) if size < 24 else (1 / 8, 1.51)
            misses = by_gene(scaled)
            misses -= trimmed_mean(misses, trim)[:, None]
            variance = np.maximum(variance, consistency * trimmed_mean(np.square(misses, out=misses), trim))
    mean = total / len(table.values)
    return np.maximum((variance - mean) / mean**2, 0.04)


def cooks_distances(table: Normalized, rates: Floats, information: Floats, dispersion: Floats) -> Floats:
    """How far each count moves the fit: samples × genes."""
    robust = _robust_dispersions(table)
    return _cooks_distances(table.counts, table.n_baseline, table.size_factors, rates, information, dispersion, robust)


@kernel
def _cooks_distances(
    counts: Floats,
    n_baseline: int,
    sizes: Floats,
    rates: Floats,
    information: Floats,
    dispersion: Floats,
    robust: Floats,
) -> Floats:
    distances = np.empty(counts.shape)
    for j in range(len(counts)):
        y, distance, size = counts[j], distances[j], sizes[j]
        rate, total = rates[int(j >= n_baseline)], information[int(j >= n_baseline)]
        for g in range(len(y)):
            mean = rate[g] * size
            leverage = 1.0 / ((1.0 / max(mean, LEAST_MEAN) + dispersion[g]) * total[g])
            distance[g] = (
                (y[g] - mean) ** 2 * leverage / (2.0 * mean * (1.0 + robust[g] * mean) * (1.0 - leverage) ** 2)
            )
    return distances


def replace_outliers(table: Normalized, distances: Floats) -> tuple[Integers, Normalized]:
    """The genes with an outlier in a large group, and their counts with the trimmed mean in its place."""
    outlying = (distances > cooks_cutoff(table)) & (replicates(table) >= REPLACED_FROM)[:, None]
    genes = np.flatnonzero(outlying.any(axis=0))
    cleaned, sizes = table.of_genes(genes), table.size_factors[:, None]
    typical = np.floor(trimmed_mean(by_gene(cleaned.counts / sizes), 0.2) * sizes)
    np.copyto(cleaned.counts, typical, where=take_genes(outlying, genes))
    return genes, cleaned


def untestable_genes(table: Normalized, distances: Floats) -> Mask:
    """Genes with an outlier in a group too small to replace it, unless three counts are higher still."""
    judged = (replicates(table) >= JUDGED_FROM) & (replicates(table) < REPLACED_FROM)
    flagged = distances[judged].max(axis=0, initial=0) > cooks_cutoff(table)
    counts = take_genes(table.counts, flagged)
    worst = np.take_along_axis(counts, take_genes(distances, flagged).argmax(axis=0)[None], axis=0)
    flagged[flagged] = (counts > worst).sum(axis=0) < 3
    return flagged
