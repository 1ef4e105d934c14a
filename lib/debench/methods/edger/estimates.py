"""The fold change and the abundance that edgeR's tests share (McCarthy et al. 2012)."""

import numpy as np

from debench.methods.comparison import Normalized, shared
from debench.models.model import Dispersion
from debench.stats.arrays import Floats
from debench.stats.negative_binomial import fit_rates


def with_prior_count(table: Normalized, prior: float) -> tuple[Floats, Floats]:
    """What to add to each sample's counts, in proportion to its library size, and the library sizes then."""
    added = prior * table.library_sizes / table.library_sizes.mean()
    return added, table.library_sizes + 2 * added


def fold_change(table: Normalized, dispersion: Dispersion, weights: Floats | None = None) -> Floats:
    """After adding a prior count, which keeps it finite."""
    added, sizes = with_prior_count(table, 0.125)
    return table.model.fit(table.counts, sizes, dispersion, weights, added).lfc


def abundance(table: Normalized, dispersion: Dispersion = 0.05, weights: Floats | None = None) -> Floats:
    """Average log2 counts per million, the axis of every edgeR trend. Rounded, so that equal genes tie exactly."""
    added, sizes = with_prior_count(table, 2)
    rates = fit_rates(table.counts, sizes, dispersion, weights, prior_counts=added)
    return np.round(np.log2(rates) + np.log2(1e6), 10)


@shared
def gene_totals(table: Normalized) -> Floats:
    return table.counts.sum(axis=0)
