"""edgeR's classic analysis: conditional likelihood and an exact test (Robinson and Smyth 2007, 2008)."""

import math

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized, shared
from debench.methods.edger.dispersion import TAGWISE_GRID, informative_genes, shrink_to_neighbours
from debench.methods.edger.estimates import abundance, fold_change
from debench.methods.result import Result
from debench.stats.arrays import Floats, geometric_mean, take_genes
from debench.stats.compiled import kernel
from debench.stats.exact import doubled_tail
from debench.stats.negative_binomial import conditional_likelihood, fit_rates
from debench.stats.optimize import minimize, minimize_near
from debench.stats.pseudo_counts import equalize_sizes

_PRIOR_DF = 10
_MANY_READS = 900  # in both groups: edgeR then uses a beta approximation


def exact_test(table: Normalized) -> Result:
    """`stat` is the other group's share of the quantile-adjusted reads, less its share of the samples."""
    dispersion = tagwise_dispersions(table)
    rates, sizes = fit_rates(table.counts, table.library_sizes, dispersion), table.library_sizes
    adjusted = equalize_sizes(table.counts, sizes, geometric_mean(sizes), rates, dispersion)
    sums = np.array([adjusted[group].sum(axis=0) for group in table.groups])
    replicates = np.bincount(table.in_other_group).astype(float)[:, None]

    reads, p = np.maximum(np.rint(sums), 0), np.ones(len(dispersion))
    imbalance = reads[1] * replicates[0] - reads[0] * replicates[1]
    many = reads.min(axis=0) > _MANY_READS
    few = ~many & (imbalance != 0)
    p[few] = doubled_tail(take_genes(reads, few), replicates / dispersion[few], np.zeros(few.sum()), imbalance[few] > 0)
    p[many] = _beta_approximation(sums[:, many], replicates, dispersion[many])
    excess_share = imbalance / (len(sizes) * np.maximum(reads.sum(axis=0), 1))
    return Result.adjusted(fold_change(table, dispersion), excess_share, p)


def _beta_approximation(sums: Floats, replicates: Floats, dispersion: Floats) -> Floats:
    total = sums.sum(axis=0)
    mean = total / replicates.sum()
    shapes = replicates * mean / (1 + dispersion * mean)
    shares, tails = (sums + 0.5) / total, np.ones(sums.shape)
    # The two tails overlap, so one that is below a half is the smaller. Only otherwise is the second needed.
    wanted = sums <= mean * replicates
    for _ in range(2):
        tails[wanted] = special.betainc(shapes[wanted], shapes[::-1][wanted], shares[wanted])
        wanted = ~wanted & (tails.min(axis=0) >= 0.5)
    return np.minimum(1, 2 * tails.min(axis=0))


def _pseudo_counts(table: Normalized, dispersion: float) -> list[Floats]:
    """Each group's counts as if all libraries were of one size."""
    sizes, dispersions = table.library_sizes, np.full(table.counts.shape[1], dispersion)
    return [
        equalize_sizes(table.counts[group], sizes[group], geometric_mean(sizes), rates, dispersions).clip(min=0)
        for group, rates in zip(table.groups, table.fit(dispersion).rates, strict=True)
    ]


def _best_common_dispersion(groups: list[Floats], guess: float | None) -> float:
    def loss(dispersion: float) -> float:
        return -sum(conditional_likelihood(counts, dispersion).sum() for counts in groups)

    if guess and (best := minimize_near(lambda x: loss(math.exp(x)), math.log(guess), 0.02)) is not None:
        return min(max(math.exp(best), 1 / 9999), 100)
    fraction = minimize(lambda fraction: loss(fraction / (1 - fraction)), 1e-4, 100 / 101, 1e-6)
    return fraction / (1 - fraction)


@shared
def common_dispersion(table: Normalized) -> float:
    """The pseudo-counts depend on the dispersion, so the two are estimated in turn, twice."""
    used, dispersion = informative_genes(table, 6), 0.01
    for is_refit in (False, True):
        groups = [take_genes(counts, used) for counts in _pseudo_counts(table, dispersion)]
        dispersion = _best_common_dispersion(groups, dispersion if is_refit else None)
    return dispersion


def tagwise_dispersions(table: Normalized) -> Floats:
    common = common_dispersion(table)
    groups = _pseudo_counts(table, common)
    likelihoods = [sum(conditional_likelihood(counts, common * 2**step) for counts in groups) for step in TAGWISE_GRID]
    prior_weight = _PRIOR_DF / table.model.residual_df
    axis = (
        _tied_abundance(table.counts, table.library_sizes[0], common) if table.transformed else abundance(table, common)
    )
    return common * shrink_to_neighbours(np.array(likelihoods), axis, 0.3, prior_weight)


@kernel
def _tied_abundance(counts: Floats, size: float, dispersion: float) -> Floats:
    """Abundance in libraries of one size, rounded the way edgeR rounds it.

    Genes of equal total then tie, by the dozen after a per-gene normalizer, and rounding error decides which of them
    are whose neighbours. The log mean is already the estimate: the scoring step adds only edgeR's rounding.
    """
    samples, genes = counts.shape
    log_size, axis = math.log(math.exp(math.log(size)) + 4), np.empty(genes)
    for g in range(genes):
        rate = score = 0.0
        for j in range(samples):
            rate += (counts[j, g] + 2) / math.exp(log_size)
        log_rate = math.log(rate / samples)
        mean = math.exp(log_rate + log_size)
        for j in range(samples):
            score += (counts[j, g] + 2 - mean) / (1 + mean * dispersion)
        axis[g] = (log_rate + score * (1 + mean * dispersion) / (samples * mean) + math.log(1e6)) / math.log(2)
    return axis
