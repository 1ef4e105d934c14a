"""DESeq2: a Wald test on a negative binomial GLM with shrunken dispersions (Love et al. 2014)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized, Result, shared
from debench.methods.deseq2_dispersion import fit_dispersion_prior, fit_gene_dispersions, shrink_dispersions
from debench.methods.deseq2_outliers import (
    JUDGED_FROM,
    cooks_distances,
    replace_outliers,
    replicates,
    untestable_genes,
)
from debench.stats.arrays import Floats, Mask, sorted_quantile, take_genes
from debench.stats.compiled import BLOCK, exp, kernel, log
from debench.stats.fdr import benjamini_hochberg
from debench.stats.lowess import lowess_fitted
from debench.stats.negative_binomial import fit_rates
from debench.stats.posterior_dispersion import LEAST_MEAN

_RIDGE = 1e-6 / np.log(2) ** 2  # precision of DESeq2's very wide prior on each coefficient
_DIVERGED = 30.0


class _WaldFit(NamedTuple):
    lfc: Floats
    z: Floats
    mean: Floats
    untestable: Mask


def wald_test(table: Normalized, *, cooks_cutoff: bool = True, independent_filtering: bool = False) -> Result:
    fit = _fit(table)
    outlier = fit.untestable & cooks_cutoff
    p = np.where(outlier, np.nan, 2 * special.ndtr(-np.abs(fit.z)))
    filtered = fit.mean < (_filter_threshold(fit.mean, p) if independent_filtering else 0)
    q = benjamini_hochberg(np.where(filtered, np.nan, p))
    return Result(fit.lfc, fit.z, p, q).noted(filtered, "filtered").noted(outlier, "outlier")


@shared
def _fit(table: Normalized) -> _WaldFit:
    genes = fit_gene_dispersions(table)
    prior = fit_dispersion_prior(genes, table.residual_df)
    dispersion = shrink_dispersions(genes, prior)
    log_rates, information = _fit_coefficients(table, dispersion)
    lfc, z = _wald_statistics(log_rates, information)
    if replicates(table).max() < JUDGED_FROM:
        return _WaldFit(lfc, z, genes.mean, np.zeros(len(z), bool))

    distances = cooks_distances(table, np.exp(log_rates), information, dispersion)
    changed, cleaned = replace_outliers(table, distances)
    lfc[changed] = z[changed] = genes.mean[changed] = 0  # stands for the genes whose only reads were outliers
    has_reads = cleaned.counts.max(axis=0) > 0
    if has_reads.any():
        changed, cleaned = changed[has_reads], cleaned.of_genes(has_reads)
        refitted = fit_gene_dispersions(cleaned)
        lfc[changed], z[changed] = _wald_statistics(*_fit_coefficients(cleaned, shrink_dispersions(refitted, prior)))
        genes.mean[changed] = refitted.mean
    return _WaldFit(lfc, z, genes.mean, untestable_genes(table, distances) & (genes.mean > 0))


def _wald_statistics(log_rates: Floats, information: Floats) -> tuple[Floats, Floats]:
    difference = log_rates[1] - log_rates[0]
    return difference / np.log(2), difference / np.sqrt((1 / information).sum(axis=0))


def _fit_coefficients(table: Normalized, dispersion: Floats) -> tuple[Floats, Floats]:
    """Log rates and their information, each 2 × genes."""
    groups = [(table.counts[group], table.size_factors[group]) for group in table.groups]
    log_rates = np.array([_reweighted_least_squares(counts, sizes, dispersion) for counts, sizes in groups])
    failed = ~(np.abs(log_rates) <= _DIVERGED).all(axis=0)
    if failed.any():
        log_rates[:, failed] = _maximize_directly([(take_genes(c, failed), s) for c, s in groups], dispersion[failed])
    information = [
        (1 / (1 / np.maximum(np.outer(sizes, np.exp(log_rate)), LEAST_MEAN) + dispersion)).sum(axis=0)
        for (_, sizes), log_rate in zip(groups, log_rates, strict=True)
    ]
    return log_rates, np.array(information)


@kernel
def _reweighted_least_squares(counts: Floats, sizes: Floats, dispersion: Floats) -> Floats:
    """One group's log rates, with means held at 0.5 or more so that zeros fit finitely. Infinite where this fails."""
    samples, genes = counts.shape
    log_rates, work = np.zeros(genes), np.empty((4, BLOCK))
    rate, response, total, change = work[0], work[1], work[2], work[3]
    for start in range(0, genes, BLOCK):
        log_rate, phi = log_rates[start : start + BLOCK], dispersion[start : start + BLOCK]
        for j in range(samples):
            y, size = counts[j, start : start + BLOCK], sizes[j]
            for g in range(len(y)):
                log_rate[g] += log(y[g] / size + 0.1) / samples
        for _ in range(100):
            for g in range(len(phi)):
                rate[g], response[g], total[g] = exp(log_rate[g]), 0.0, 0.0
            for j in range(samples):
                y, size, log_floor = counts[j, start : start + BLOCK], sizes[j], log(LEAST_MEAN / sizes[j])
                for g in range(len(y)):
                    mean = max(rate[g] * size, LEAST_MEAN)
                    damping = 1.0 / (1.0 + phi[g] * mean)
                    response[g] += damping * (mean * max(log_rate[g], log_floor) + y[g] - mean)
                    total[g] += damping * mean
            unsettled = 0
            for g in range(len(phi)):
                updated = response[g] / total[g] if log_rate[g] <= _DIVERGED else log_rate[g]
                change[g] = abs(updated - log_rate[g])
                log_rate[g] = updated
                unsettled += change[g] > 1e-5
            if not unsettled:
                break
        for g in range(len(phi)):
            log_rate[g] = np.inf if change[g] > 1e-3 else log_rate[g]
    return log_rates


def _maximize_directly(groups: list[tuple[Floats, Floats]], dispersion: Floats) -> Floats:
    """Maximum likelihood without the floor on means. Only the wide prior then stops a group of zeros."""
    rates = np.array([fit_rates(counts, sizes, dispersion) for counts, sizes in groups])
    log_rates, depths = np.log(np.maximum(rates, 1e-6)), np.array([[sizes.sum()] for _, sizes in groups])
    for _ in range(5):
        pull = _RIDGE * np.array([log_rates[1] - 2 * log_rates[0], log_rates[0] - log_rates[1]])
        log_rates = np.where(rates > 0, log_rates, np.log(np.maximum(pull, _RIDGE) / depths))
    return log_rates


def _filter_threshold(mean: Floats, p: Floats) -> float:
    """The lowest mean at which filtering gives about the most discoveries at 10% (Bourgon et al. 2010)."""
    shares, ordered = np.linspace(np.mean(mean == 0), 0.95, 50), np.sort(mean)
    thresholds = np.array([sorted_quantile(ordered, share) for share in shares])
    found = np.array([np.sum(benjamini_hochberg(p[mean >= threshold]) < 0.1) for threshold in thresholds], float)
    if found.max() <= 10:
        return float(thresholds[0])
    smooth = lowess_fitted(shares, found, 0.2)
    noise = np.sqrt(np.mean((found - smooth)[found > 0] ** 2))
    return float(thresholds[np.argmax(found > smooth.max() - noise)])
