"""The negative binomial core: mean = rate × size, variance = mean + dispersion × mean².

Counts are samples × genes. `weights` have that shape, or one row that serves all samples. `rows` numbers the row of
the design that each sample has, and samples with one row share a rate.
"""

import numpy as np

from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import (
    BLOCK,
    digamma_rest,
    exp,
    gamma_rest,
    inlined,
    kernel,
    log,
    log1p,
    log_ratio,
    log_rising,
)

POISSON = 1e-14  # a dispersion too small to matter, where zero would divide
LEAST_MEAN = 0.5  # DESeq2 raises smaller means to this, so that zeros fit finitely


def fit_rates(
    counts: Floats,
    sizes: Floats,
    dispersion: Floats | float,
    weights: Floats | None = None,
    *,
    prior_counts: Floats | None = None,
    reduce_bias: bool = False,
    rows: Integers | None = None,
) -> Floats:
    """Maximum likelihood rate of each gene, or of each row × gene, after adding `prior_counts` to the samples.

    `reduce_bias` adjusts the score as Firth (1993) does, by half the ratio of observed to expected information.

    >>> fit_rates(np.array([[10.0], [30.0]]), np.array([1.0, 3.0]), 0.2)
    array([10.])
    """
    added = np.zeros(len(counts)) if prior_counts is None else prior_counts
    arguments = counts, sizes, _one_row(counts, rows), *per_gene(counts, dispersion, weights)
    rates = np.zeros((arguments[2].max() + 1, counts.shape[1]))
    _fit_rates(*arguments, added, 0.5 * reduce_bias, rates, 1e-4)
    return rates[0] if rows is None else rates


def deviance(
    counts: Floats,
    sizes: Floats,
    rates: Floats,
    dispersion: Floats | float,
    weights: Floats | None = None,
    *,
    rows: Integers | None = None,
) -> Floats:
    """Twice the log-likelihood that each gene loses against a perfect fit."""
    arguments = counts, sizes, _one_row(counts, rows), *per_gene(counts, dispersion, weights)
    return _deviance(*arguments, np.atleast_2d(rates))


def per_gene(counts: Floats, dispersion: Floats | float, weights: Floats | None) -> tuple[Floats, Floats]:
    """A dispersion and weights in the one shape that kernels take."""
    genes = counts.shape[1]
    if not isinstance(dispersion, np.ndarray):
        dispersion = np.full(genes, dispersion, float)
    return dispersion, np.ones((1, genes)) if weights is None else weights


def _one_row(counts: Floats, rows: Integers | None) -> Integers:
    return np.zeros(len(counts), np.intp) if rows is None else rows


@kernel
def _fit_rates(
    counts: Floats,
    sizes: Floats,
    rows: Integers,
    dispersion: Floats,
    weights: Floats,
    added: Floats,
    bonus: float,
    rates: Floats,
    last_step: float,
) -> None:
    """The score is zero where the rate equals a weighted ratio of reads to size, whose weights depend on the rate.

    That ratio barely moves with the rate, so Newton's method on their difference needs two or three steps.
    It overwrites the `rates` that it starts from, which may be zero. The error is below the square of the `last_step`.
    """
    sums = np.empty((4, BLOCK))
    reads, exposure, reads_slope, exposure_slope = sums[0], sums[1], sums[2], sums[3]
    for row in range(len(rates)):
        members = np.flatnonzero(rows == row)
        for start in range(0, len(dispersion), BLOCK):
            rate, phi = rates[row, start : start + BLOCK], dispersion[start : start + BLOCK]
            for _ in range(100):
                sums.fill(0.0)
                for j in members:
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
                    change = gap / (1.0 - min(slope, 0.75)) if rate[g] else gap
                    unsettled += abs(change) > last_step * rate[g]
                    rate[g] = max(rate[g] + change, 0.1 * rate[g])
                if not unsettled:
                    break


@inlined
def unit_deviance(count: float, mean: float, dispersion: float) -> float:
    excess = log_ratio(1.0 + dispersion * count, 1.0 + dispersion * mean, dispersion * (count - mean))
    return max(2.0 * (count * log(count / max(mean, 1e-100)) - (count + 1.0 / dispersion) * excess), 0.0)


@kernel
def _deviance(
    counts: Floats, sizes: Floats, rows: Integers, dispersion: Floats, weights: Floats, rates: Floats
) -> Floats:
    total = np.zeros(counts.shape[1])
    for j in range(len(counts)):
        y, w, size, rate = counts[j], weights[j % len(weights)], sizes[j], rates[rows[j]]
        for g in range(len(y)):
            total[g] += w[g] * unit_deviance(y[g], rate[g] * size, dispersion[g])
    return total


@inlined
def _log_excess(count: float, shape: float, overdispersion: float) -> float:
    """The one logarithm that a count costs: that of its gamma function, less that of variance over mean."""
    start = shape + 6.0
    return log_ratio(start + count, start + start * overdispersion, count - start * overdispersion)


@kernel
def _shape_terms(reads: Floats, shape: Floats, weights: Floats, samples: int) -> Floats:
    """What `_log_excess` and `gamma_rest` leave of the log-likelihood. `reads` are summed to the rows of `weights`."""
    total, rest, product = np.zeros(len(shape)), np.zeros(len(shape)), np.ones(len(shape))
    for j in range(len(weights)):
        y, w = reads[j], weights[j]
        for g in range(len(y)):
            total[g] += w[g] * y[g] * (log_ratio(w[g] * shape[g] + 6.0, w[g] * shape[g], 6.0) - 1.0)
        for g in range(len(y)):
            value, product[g] = gamma_rest(w[g] * shape[g], product[g])
            rest[g] += value
    for g in range(len(total)):
        total[g] -= samples / len(weights) * (rest[g] + 0.5 * log(product[g]))
    return total


@kernel
def likelihood(
    counts: Floats, sizes: Floats, rows: Integers, dispersion: Floats, weights: Floats, rates: Floats
) -> tuple[Floats, Floats]:
    """Each gene's log-likelihood up to a constant, and the information about the log rates, rows × genes.

    As in edgeR, an observation of weight w counts as w y reads with dispersion phi / w. Several short loops run
    faster than one long one.
    """
    total, reads, information = np.zeros(len(dispersion)), np.zeros(rates.shape), np.zeros(rates.shape)
    shape, product, all_reads = 1.0 / dispersion, np.ones(len(total)), np.zeros((1, len(total)))
    for j in range(len(counts)):
        y, w, size, summed = counts[j], weights[j % len(weights)], sizes[j], all_reads[0]
        rate, row_reads, row_information = rates[rows[j]], reads[rows[j]], information[rows[j]]
        for g in range(len(y)):
            mean = rate[g] * size
            total[g] += w[g] * (y[g] + shape[g]) * _log_excess(w[g] * y[g], w[g] * shape[g], dispersion[g] * mean)
            row_information[g] += w[g] * mean / (1.0 + dispersion[g] * mean)
        for g in range(len(y)):
            value, product[g] = gamma_rest(w[g] * (y[g] + shape[g]), product[g])
            total[g] += value
        for g in range(len(y)):
            row_reads[g] += w[g] * y[g]
            summed[g] += y[g]
    for row in range(len(rates)):
        rate, row_reads = rates[row], reads[row]
        for g in range(len(total)):
            total[g] += row_reads[g] * log(rate[g])
    others = _shape_terms(counts if len(weights) > 1 else all_reads, shape, weights, len(counts))
    for g in range(len(total)):
        total[g] += others[g] + 0.5 * log(product[g])
    return total, information


@kernel
def one_way_cox_reid(
    counts: Floats, sizes: Floats, rows: Integers, weights: Floats, rates: Floats, dispersion: Floats
) -> Floats:
    """`likelihood` at a fitted rate for each row, less half the log of the information about each.

    The fit starts from `rates` and overwrites them, so that the next dispersion starts close.
    """
    _fit_rates(counts, sizes, rows, dispersion, weights, np.zeros(len(sizes)), 0.0, rates, 5e-3)
    total, information = likelihood(counts, sizes, rows, dispersion, weights, rates)
    for row in range(len(rates)):
        row_information = information[row]
        for g in range(len(total)):
            total[g] -= 0.5 * log(row_information[g]) if row_information[g] > 0 else 0.0
    return total


@kernel
def pooled_one_way_cox_reid(
    counts: Floats, sizes: Floats, rows: Integers, weights: Floats, rates: Floats, dispersion: float
) -> float:
    """The sum over genes, at one dispersion. Trends call this thousands of times, so it stays in compiled code."""
    return one_way_cox_reid(counts, sizes, rows, weights, rates, np.full(counts.shape[1], dispersion)).sum()


@kernel
def fixed_mean_likelihood(
    counts: Floats, sizes: Floats, rows: Integers, rates: Floats, genes: Integers, log_dispersion: Floats
) -> tuple[Floats, Floats, Floats, Floats]:
    """For the listed genes, each at its own log dispersion and with no mean below `LEAST_MEAN`: the log-likelihood,
    its derivative, the information (rows × genes), and how fast that falls with the log dispersion."""
    heights, slopes = np.zeros(len(genes)), np.zeros(len(genes))
    informations, falls = np.zeros((len(rates), len(genes))), np.zeros((len(rates), len(genes)))
    work = np.empty((6, BLOCK))
    y, rate, phi, shape, product, reads = work[0], work[1], work[2], work[3], work[4], work[5]
    for start in range(0, len(genes), BLOCK):
        chosen, position = genes[start : start + BLOCK], log_dispersion[start : start + BLOCK]
        height, slope, width = heights[start : start + BLOCK], slopes[start : start + BLOCK], len(chosen)
        for i in range(width):
            phi[i], product[i], reads[i] = exp(position[i]), 1.0, 0.0
            shape[i] = 1.0 / phi[i]
            slope[i] = len(counts) * shape[i] * digamma_rest(shape[i])
        for j in range(len(counts)):
            row, size = rows[j], sizes[j]
            information, fall = informations[row, start : start + BLOCK], falls[row, start : start + BLOCK]
            for i in range(width if j == 0 or row != rows[j - 1] else 0):
                rate[i] = rates[row, np.uintp(chosen[i])]
            for i in range(width):
                y[i] = counts[j, np.uintp(chosen[i])]
                reads[i] += y[i]
            for i in range(width):
                mean = max(rate[i] * size, LEAST_MEAN)
                excess, damping = _log_excess(y[i], shape[i], phi[i] * mean), 1.0 / (1.0 + phi[i] * mean)
                height[i] += (y[i] + shape[i]) * excess
                slope[i] += (y[i] - mean) * damping - shape[i] * excess
                information[i] += mean * damping
                fall[i] += phi[i] * (mean * damping) ** 2
            for i in range(width):
                value, product[i] = gamma_rest(y[i] + shape[i], product[i])
                height[i] += value
                slope[i] -= shape[i] * digamma_rest(y[i] + shape[i])
        others = _shape_terms(reads[:width].reshape(1, width), shape[:width], np.ones((1, width)), len(counts))
        for i in range(width):
            height[i] += others[i] + 0.5 * log(product[i])
    return heights, slopes, informations, falls


@kernel
def conditional_likelihood(counts: Floats, dispersion: float) -> Floats:
    """Each gene's log-likelihood of a dispersion given the group's total, up to a constant. Sizes must be equal."""
    samples, genes = counts.shape
    likelihood, totals, product, shape = np.zeros(genes), np.zeros(genes), np.ones(genes), 1.0 / dispersion
    for j in range(samples):
        y = counts[j]
        for g in range(genes):
            likelihood[g] += (y[g] + shape) * _log_excess(y[g], shape, 0.0)
            totals[g] += y[g]
        for g in range(genes):
            value, product[g] = gamma_rest(y[g] + shape, product[g])
            likelihood[g] += value
    per_read, (value, mantissa) = log1p(6.0 * dispersion) - 1.0, gamma_rest(shape, 1.0)
    for g in range(genes):
        likelihood[g] += 0.5 * log(product[g]) + totals[g] * per_read - samples * (value + 0.5 * log(mantissa))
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
