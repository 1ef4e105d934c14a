"""The negative binomial core: mean = rate × size, variance = mean + dispersion × mean².

With two groups a GLM is one rate a group, so every function here takes the samples of one group. Counts are samples ×
genes. `weights` have that shape, or one row that serves all samples.
"""

import numpy as np

from debench.stats.arrays import Floats
from debench.stats.compiled import BLOCK, inlined, kernel, log, log1p, log_rising

POISSON = 1e-14  # a dispersion too small to matter, where zero would divide


def fit_rates(
    counts: Floats,
    sizes: Floats,
    dispersion: Floats | float,
    weights: Floats | None = None,
    *,
    prior_counts: Floats | None = None,
    reduce_bias: bool = False,
) -> Floats:
    """Maximum likelihood rate of each gene, after adding `prior_counts` to the samples.

    `reduce_bias` adjusts the score as Firth (1993) does, by half the ratio of observed to expected information.

    >>> fit_rates(np.array([[10.0], [30.0]]), np.array([1.0, 3.0]), 0.2)
    array([10.])
    """
    added = np.zeros(len(counts)) if prior_counts is None else prior_counts
    return _fit_rates(counts, sizes, *_by_gene(counts, dispersion, weights), added, 0.5 * reduce_bias)


def deviance(
    counts: Floats, sizes: Floats, rates: Floats, dispersion: Floats | float, weights: Floats | None = None
) -> Floats:
    """Twice the log-likelihood that each gene loses against a perfect fit."""
    return _deviance(counts, sizes, rates, *_by_gene(counts, dispersion, weights))


def cox_reid_likelihood(
    counts: Floats, n_baseline: int, sizes: Floats, dispersion: Floats | float, weights: Floats | None = None
) -> Floats:
    """Each gene's adjusted profile log-likelihood of a dispersion, in two groups, up to a constant.

    The adjustment (Cox and Reid 1987) makes up for the two rates having been fitted to the same counts.
    """
    return _cox_reid_likelihood(counts, n_baseline, sizes, *_by_gene(counts, dispersion, weights))


def _by_gene(counts: Floats, dispersion: Floats | float, weights: Floats | None) -> tuple[Floats, Floats]:
    genes = counts.shape[1]
    if not isinstance(dispersion, np.ndarray):
        dispersion = np.full(genes, dispersion, float)
    return dispersion, np.ones((1, genes)) if weights is None else weights


@kernel
def _fit_rates(
    counts: Floats, sizes: Floats, dispersion: Floats, weights: Floats, added: Floats, bonus: float
) -> Floats:
    """The score is zero where the rate equals a weighted ratio of reads to size, whose weights depend on the rate.

    That ratio barely moves with the rate, so Newton's method on their difference needs two or three steps.
    """
    samples, genes = counts.shape
    rates = np.zeros(genes)
    sums = np.empty((4, BLOCK))
    reads, exposure, reads_slope, exposure_slope = sums[0], sums[1], sums[2], sums[3]
    for start in range(0, genes, BLOCK):
        rate, phi = rates[start : start + BLOCK], dispersion[start : start + BLOCK]
        for step in range(100):
            sums.fill(0.0)
            for j in range(samples):
                y, w = counts[j, start : start + BLOCK], weights[j % len(weights), start : start + BLOCK]
                size, extra = sizes[j], added[j]
                for g in range(len(rate)):
                    damping = 1.0 / (1.0 + phi[g] * size * rate[g])
                    weighted_reads, weighted_size = w[g] * damping * (y[g] + extra), w[g] * damping * size
                    reads[g] += weighted_reads
                    exposure[g] += weighted_size
                    reads_slope[g] += weighted_reads * size * damping
                    exposure_slope[g] += weighted_size * size * damping
            unsettled = 0
            for g in range(len(rate)):
                inverse = 1.0 / exposure[g]
                ratio = reads[g] * inverse
                slope = phi[g] * (ratio * exposure_slope[g] - reads_slope[g]) * inverse
                observed_over_expected = 1.0 + phi[g] * (reads_slope[g] - rate[g] * exposure_slope[g]) * inverse
                gap = ratio + bonus * observed_over_expected * inverse - rate[g]
                change = gap / (1.0 - min(slope, 0.75)) if step else gap
                unsettled += abs(change) > 1e-4 * rate[g]
                rate[g] = max(rate[g] + change, 0.1 * rate[g])
            if not unsettled:
                break
    return rates


@inlined
def unit_deviance(count: float, mean: float, dispersion: float) -> float:
    excess = log1p(dispersion * (count - mean) / (1.0 + dispersion * mean))
    return max(2.0 * (count * log(count / max(mean, 1e-100)) - (count + 1.0 / dispersion) * excess), 0.0)


@kernel
def _deviance(counts: Floats, sizes: Floats, rates: Floats, dispersion: Floats, weights: Floats) -> Floats:
    total = np.zeros(counts.shape[1])
    for j in range(len(counts)):
        y, w, size = counts[j], weights[j % len(weights)], sizes[j]
        for g in range(len(y)):
            total[g] += w[g] * unit_deviance(y[g], rates[g] * size, dispersion[g])
    return total


@kernel
def _cox_reid_likelihood(counts: Floats, n_baseline: int, sizes: Floats, dispersion: Floats, weights: Floats) -> Floats:
    samples, genes = counts.shape
    likelihood = np.zeros(genes)
    for first, end in ((0, n_baseline), (n_baseline, samples)):
        group_weights = weights if len(weights) == 1 else weights[first:end]
        rates = _fit_rates(counts[first:end], sizes[first:end], dispersion, group_weights, np.zeros(samples), 0.0)
        reads, information = np.zeros(genes), np.zeros(genes)
        for j in range(first, end):
            y, w, size = counts[j], weights[j % len(weights)], sizes[j]
            for g in range(genes):
                # As in edgeR, an observation of weight w counts as w y reads with dispersion phi / w.
                mean, phi, weighted = rates[g] * size, dispersion[g], w[g] * y[g]
                likelihood[g] += log_rising(weighted, phi / w[g]) - (weighted + w[g] / phi) * log1p(phi * mean)
                reads[g] += weighted
                information[g] += w[g] * mean / (1.0 + phi * mean)
        for g in range(genes):
            likelihood[g] += reads[g] * log(rates[g]) - 0.5 * log(information[g]) if reads[g] > 0 else 0.0
    return likelihood


@kernel
def pooled_cox_reid_likelihood(
    counts: Floats, n_baseline: int, sizes: Floats, dispersion: float, weights: Floats
) -> float:
    """The sum over genes, at one dispersion. Trends call this thousands of times, so it stays in compiled code."""
    return _cox_reid_likelihood(counts, n_baseline, sizes, np.full(counts.shape[1], dispersion), weights).sum()


@kernel
def conditional_likelihood(counts: Floats, dispersion: float) -> Floats:
    """Each gene's log-likelihood of a dispersion given the group's total, up to a constant. Sizes must be equal."""
    samples, genes = counts.shape
    likelihood, totals = np.zeros(genes), np.zeros(genes)
    for j in range(samples):
        y = counts[j]
        for g in range(genes):
            likelihood[g] += log_rising(y[g], dispersion)
            totals[g] += y[g]
    for g in range(genes):
        likelihood[g] -= log_rising(totals[g], dispersion / samples)
    return likelihood


@kernel
def gamma_terms(counts: Floats, dispersions: Floats) -> Floats:
    """The gamma functions of the log-density, for each of a list of counts under each of a list of dispersions."""
    terms = np.empty((len(counts), len(dispersions)))
    for i in range(len(counts)):
        row, count = terms[i], counts[i]
        for k in range(len(dispersions)):
            row[k] = log_rising(count, dispersions[k])
    return terms


@kernel
def deviance_moments(means: Floats, dispersion: float, support: Floats, log_weights: Floats) -> tuple[Floats, Floats]:
    """Mean and variance of the unit deviance at each mean, summed over `support`.

    `log_weights` hold the part of the log-density that is free of the mean, and how many counts a point stands for.
    """
    expected, variance = np.empty(len(means)), np.empty(len(means))
    for i in range(len(means)):
        mean, total, first, second = means[i], 0.0, 0.0, 0.0
        log_damping = log1p(dispersion * mean)
        log_odds, log_zero = log(mean) - log_damping, -log_damping / dispersion
        for k in range(len(support)):
            log_mass = log_weights[k] + support[k] * log_odds + log_zero
            if log_mass > -60.0:
                mass, unit = np.exp(log_mass), unit_deviance(support[k], mean, dispersion)
                total += mass
                first += mass * unit
                second += mass * unit * unit
        expected[i] = first / total
        variance[i] = second / total - expected[i] ** 2
    return expected, variance
