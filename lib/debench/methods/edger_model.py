"""The negative binomial GLM that edgeR's tests and QuasiSeq share (McCarthy et al. 2012)."""

from typing import NamedTuple

import numpy as np

from debench.methods.comparison import Normalized, shared
from debench.stats.arrays import Floats
from debench.stats.negative_binomial import deviance, fit_rates

Dispersion = Floats | float


class GroupFit(NamedTuple):
    rates: Floats  # 2 × genes
    deviance: Floats


def _rows(weights: Floats | None, group: slice) -> Floats | None:
    return None if weights is None else weights[group]


def group_rates(table: Normalized, dispersion: Dispersion, weights: Floats | None = None) -> Floats:
    counts, sizes = table.counts, table.library_sizes
    return np.array([fit_rates(counts[g], sizes[g], dispersion, _rows(weights, g)) for g in table.groups])


def fitted_means(table: Normalized, rates: Floats) -> Floats:
    means = rates[table.in_other_group.astype(int)]
    means *= table.library_sizes[:, None]
    return means


def group_deviance(table: Normalized, rates: Floats, dispersion: Dispersion, weights: Floats | None = None) -> Floats:
    baseline, other = (
        deviance(table.counts[g], table.library_sizes[g], rate, dispersion, _rows(weights, g))
        for g, rate in zip(table.groups, rates, strict=True)
    )
    return baseline + other


def fit_groups(table: Normalized, dispersion: Dispersion, weights: Floats | None = None) -> GroupFit:
    rates = group_rates(table, dispersion, weights)
    return GroupFit(rates, group_deviance(table, rates, dispersion, weights))


def likelihood_ratio(table: Normalized, fit: GroupFit, dispersion: Dispersion, weights: Floats | None = None) -> Floats:
    """The deviance that a rate for each group saves against one rate for both."""
    counts, sizes = table.counts, table.library_sizes
    pooled = fit_rates(counts, sizes, dispersion, weights)
    return np.maximum(deviance(counts, sizes, pooled, dispersion, weights) - fit.deviance, 0)


def _log2_rates(
    table: Normalized, group: slice, prior: float, dispersion: Dispersion, weights: Floats | None
) -> Floats:
    """Rates after adding a prior count, in proportion to library size, which keeps their logs finite."""
    sizes = table.library_sizes[group]
    added = prior * sizes / table.library_sizes.mean()
    counts = table.counts[group]
    return np.log2(fit_rates(counts, sizes + 2 * added, dispersion, _rows(weights, group), prior_counts=added))


def fold_change(table: Normalized, dispersion: Dispersion, weights: Floats | None = None) -> Floats:
    baseline, other = (_log2_rates(table, group, 0.125, dispersion, weights) for group in table.groups)
    return other - baseline


def abundance(table: Normalized, dispersion: Dispersion = 0.05, weights: Floats | None = None) -> Floats:
    """Average log2 counts per million, the axis of every edgeR trend. Rounded, so that equal genes tie exactly."""
    return np.round(_log2_rates(table, slice(None), 2, dispersion, weights) + np.log2(1e6), 10)


@shared
def gene_totals(table: Normalized) -> Floats:
    return table.counts.sum(axis=0)
