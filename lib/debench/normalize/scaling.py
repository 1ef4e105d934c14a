"""Normalizers that give each sample one size factor. Counts are samples × genes, without all-zero genes."""

import math

import numpy as np

from debench.errors import DebenchError
from debench.stats.arrays import Floats, Mask, geometric_mean, median, quantile, sorted_quantile, take_genes
from debench.stats.compiled import kernel

PSEUDOCOUNT = 0.1  # of the quartile normalizers; it keeps a median of zero from dividing


def _centred(factors: Floats) -> Floats:
    return factors / geometric_mean(factors)


def total_count(counts: Floats) -> Floats:
    return _centred(counts.sum(axis=1))


def nonzero_medians(counts: Floats) -> Floats:
    return np.array([median(sample[sample > 0]) for sample in counts])


def median_count(counts: Floats) -> Floats:
    return _centred(nonzero_medians(counts))


def upper_quartiles(counts: Floats) -> Floats:
    quartiles = quantile(counts, 0.75)
    if not quartiles.all():
        raise DebenchError(
            f"The upper quartile is zero in {np.sum(quartiles == 0)} of {len(counts)} samples, so it says nothing "
            "about depth. Drop the genes that are nearly always zero, or normalize by tmm."
        )
    return quartiles + PSEUDOCOUNT


def upper_quartile(counts: Floats) -> Floats:
    """Bullard et al. (2010)."""
    return _centred(upper_quartiles(counts))


def median_of_ratios(counts: Floats) -> Floats:
    """Median ratio of a sample to the genes' geometric means (Anders and Huber 2010)."""
    logs = take_genes(counts, counts.min(axis=0) > 0)
    if not logs.size:
        raise DebenchError(
            "Every gene has a zero in some sample, so the median of ratios (rle) has no gene to work from. "
            "Use a pipeline that normalizes by tmm, such as tmm+wald."
        )
    np.log(logs, out=logs)
    logs -= logs.mean(axis=0)
    return np.exp(median(logs))


def trimmed_mean_of_m(counts: Floats, reference: int | None = None) -> Floats:
    """Library size times the trimmed, precision-weighted mean log ratio to one sample (Robinson and Oshlack 2010)."""
    totals = counts.sum(axis=1)
    if reference is None:
        quartiles = quantile(counts, 0.75) / totals
        typical = np.abs(quartiles - quartiles.mean()).argmin()
        reference = int(typical if median(quartiles) > 0 else np.sqrt(counts).sum(axis=1).argmax())
    present = counts[reference] > 0
    standard = counts[reference, present]
    log_standard = np.log2(standard / totals[reference])
    log_ratios = np.zeros(len(counts))
    for j, (sample, total) in enumerate(zip(counts, totals, strict=True)):
        ratio, abundance, precision = _compare_genes(sample[present], total, standard, totals[reference], log_standard)
        kept = _middle_ranks(ratio, 0.3) & _middle_ranks(abundance, 0.05)
        if kept.any() and np.abs(ratio).max() >= 1e-6:
            precision *= kept
            log_ratios[j] = precision @ ratio / precision.sum()
    return _centred(totals * 2**log_ratios)


@kernel
def _compare_genes(sample: Floats, total: float, standard: Floats, standard_total: float, logs: Floats) -> Floats:
    """M, A and the precision of M, for the genes that both samples have.

    Rounding decides which ratios tie at the trimming limits, so this keeps to the C library's logarithm, as R does.
    """
    rows = np.empty((3, len(sample)))
    count = 0
    for g in range(len(sample)):
        if sample[g] > 0:
            share = sample[g] / total
            rows[0, count] = math.log2(share / (standard[g] / standard_total))
            rows[1, count] = math.log2(share) + logs[g]
            rows[2, count] = 1 / (1 / sample[g] - 1 / total + 1 / standard[g] - 1 / standard_total)
            count += 1
    return rows[:, :count]


def _middle_ranks(values: Floats, trim: float) -> Mask:
    """Which values rank clear of both tails. Tied values go in or out together, by their mean rank."""
    if not len(values):
        return np.zeros(0, bool)
    ordered, cut = np.sort(values), int(len(values) * trim)
    limits = ordered[[cut, -1 - cut]]
    low_rank, high_rank = (ordered.searchsorted(limits) + ordered.searchsorted(limits, side="right") + 1) / 2
    above = values >= limits[0] if low_rank >= cut + 1 else values > limits[0]
    return above & (values <= limits[1] if high_rank <= len(values) - cut else values < limits[1])


def estimate_depth(counts: Floats) -> tuple[Floats, Mask]:
    """Each sample's share of the reads of the genes that fit a Poisson model middlingly, and those genes.

    Five rounds of Li et al. (2012), on each table of a stack: tables × samples × genes.
    """
    totals = counts.sum(axis=1)
    middling = np.ones(totals.shape, bool)
    for rounds_left in range(5, -1, -1):
        reads = (counts @ middling[:, :, None].astype(float))[:, :, 0]
        shares = reads / reads.sum(axis=1, keepdims=True)
        if rounds_left:
            misfit = poisson_misfit(counts, totals, shares)
            ordered = np.sort(misfit)[:, None]
            # Sparse genes tie at the quartiles, and the order of a sum must not split them.
            low, high = sorted_quantile(ordered, 0.25) * (1 - 1e-12), sorted_quantile(ordered, 0.75) * (1 + 1e-12)
            middling = (misfit >= low) & (misfit <= high)
    return shares, middling


@kernel
def poisson_misfit(counts: Floats, totals: Floats, shares: Floats) -> Floats:
    """Pearson's statistic of each gene in each table of a stack."""
    misfit = np.zeros(totals.shape)
    for table in range(len(counts)):
        gene_misfit, gene_totals = misfit[table], totals[table]
        for j in range(counts.shape[1]):
            sample, share = counts[table, j], shares[table, j]
            for g in range(len(sample)):
                expected = gene_totals[g] * share
                gene_misfit[g] += (sample[g] - expected) ** 2 / (expected + 1e-8)
    return misfit


def goodness_of_fit_depth(counts: Floats) -> Floats:
    """SAMseq's depths, and PoissonSeq's once that has filtered the genes."""
    shares = estimate_depth(counts[None])[0][0] if counts.shape[1] > 2 else np.zeros(1)
    if not shares.all():
        raise DebenchError("Too few reads to estimate depth by goodness of fit: a sample has none in the genes used.")
    return _centred(shares)


def poissonseq_depth(counts: Floats) -> Floats:
    return goodness_of_fit_depth(take_genes(counts, counts.sum(axis=0) > 1))
