"""DESeq2's handling of outlying counts: Cook's distance, then replacement or no p-value."""

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized
from debench.models.model import Fit
from debench.stats.arrays import Floats, Integers, Mask, by_gene, take_genes, trimmed_mean
from debench.stats.compiled import kernel

JUDGED_FROM, REPLACED_FROM = 3, 7  # samples with the same row of the design


def cooks_cutoff(table: Normalized) -> float:
    return float(special.fdtri(table.model.n_coefficients, table.model.residual_df, 0.99))


def _robust_dispersions(table: Normalized) -> Floats:
    """From trimmed variances, so that an outlier cannot hide behind the dispersion that it causes."""
    variance = np.zeros(table.values.shape[1])
    for row in np.flatnonzero(np.bincount(table.model.rows) >= JUDGED_FROM):
        members = table.model.rows == row
        misses, size = by_gene(table.counts[members] / table.size_factors[members, None]), members.sum()
        trim, consistency = (1 / 3, 2.04) if size == 3 else (1 / 4, 1.86) if size < 24 else (1 / 8, 1.51)
        misses -= trimmed_mean(misses, trim)[:, None]
        variance = np.maximum(variance, consistency * trimmed_mean(np.square(misses, out=misses), trim))
    mean = 1 / table.size_factors @ table.counts / len(table.values)
    return np.maximum((variance - mean) / mean**2, 0.04)


def cooks_distances(table: Normalized, fit: Fit, leverage: Floats) -> Floats:
    """How far each count moves the fit: samples × genes. Overwrites `leverage`."""
    robust, model = _robust_dispersions(table), table.model
    return _cooks_distances(fit.counts, fit.sizes, model.rows, fit.rates, robust, leverage, model.n_coefficients)


@kernel
def _cooks_distances(
    counts: Floats, sizes: Floats, rows: Integers, rates: Floats, robust: Floats, leverage: Floats, coefficients: int
) -> Floats:
    for j in range(len(counts)):
        y, h, rate = counts[j], leverage[j], rates[rows[j]]
        for g in range(len(y)):
            mean = rate[g] * sizes[j]
            h[g] *= (y[g] - mean) ** 2 / (coefficients * mean * (1.0 + robust[g] * mean) * (1.0 - h[g]) ** 2)
    return leverage


def replace_outliers(table: Normalized, distances: Floats) -> tuple[Integers, Normalized]:
    """The genes with an outlier in a large group, and their counts with the trimmed mean in its place."""
    outlying = (distances > cooks_cutoff(table)) & (table.model.replicates >= REPLACED_FROM)[:, None]
    genes = np.flatnonzero(outlying.any(axis=0))
    cleaned, sizes = table.of_genes(genes), table.size_factors[:, None]
    typical = np.floor(trimmed_mean(by_gene(cleaned.counts / sizes), 0.2) * sizes)
    np.copyto(cleaned.counts, typical, where=take_genes(outlying, genes))
    return genes, cleaned


def untestable_genes(table: Normalized, distances: Floats) -> Mask:
    """Genes with an outlier in a group too small to replace it, unless three counts are higher still.

    DESeq2 makes that exception only where the groups are the whole design.
    """
    judged = (table.model.replicates >= JUDGED_FROM) & (table.model.replicates < REPLACED_FROM)
    flagged = distances[judged].max(axis=0, initial=0) > cooks_cutoff(table)
    if table.model.n_coefficients > 2:
        return flagged
    counts = take_genes(table.counts, flagged)
    worst = np.take_along_axis(counts, take_genes(distances, flagged).argmax(axis=0)[None], axis=0)
    flagged[flagged] = (counts > worst).sum(axis=0) < 3
    return flagged
