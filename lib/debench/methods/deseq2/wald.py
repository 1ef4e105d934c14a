"""DESeq2: a Wald test on a negative binomial GLM with shrunken dispersions (Love et al. 2014)."""

from typing import NamedTuple

import numpy as np
from scipy import special

from debench.methods.comparison import Normalized, shared
from debench.methods.deseq2.dispersion import fit_dispersion_prior, fit_gene_dispersions, shrink_dispersions
from debench.methods.deseq2.outliers import (
    JUDGED_FROM,
    cooks_distances,
    replace_outliers,
    untestable_genes,
)
from debench.methods.result import LOW_COUNT, Result
from debench.models.model import Fit
from debench.stats.arrays import Floats, Mask, sorted_quantile
from debench.stats.compiled import kernel
from debench.stats.fdr import benjamini_hochberg
from debench.stats.lowess import lowess_fitted
from debench.stats.negative_binomial import LEAST_MEAN


class _WaldFit(NamedTuple):
    lfc: Floats
    error: Floats
    mean: Floats
    untestable: Mask
    stalled: Mask | np.bool_


def wald_test(table: Normalized, *, cooks_cutoff: bool = True, independent_filtering: bool = False) -> Result:
    fit = _fit(table)
    outlier = fit.untestable & cooks_cutoff
    z = fit.lfc / np.maximum(fit.error, 1e-300)
    p = np.where(outlier, np.nan, 2 * special.ndtr(-np.abs(z)))
    filtered = fit.mean < (_filter_threshold(fit.mean, p) if independent_filtering else 0)
    q = benjamini_hochberg(np.where(filtered, np.nan, p))
    result = Result(fit.lfc, z, p, q, lfc_se=fit.error).noted(fit.stalled, "not converged")
    return result.noted(filtered, LOW_COUNT).noted(outlier, "outlier")


@shared
def _fit(table: Normalized) -> _WaldFit:
    genes = fit_gene_dispersions(table)
    prior = fit_dispersion_prior(genes, table.model.residual_df)
    dispersion = shrink_dispersions(genes, prior)
    fit, weights = _fit_coefficients(table, dispersion)
    lfc, error = _lfc_and_error(fit, weights)
    if table.model.replicates.max() < JUDGED_FROM:
        return _WaldFit(lfc, error, genes.mean, np.zeros(len(lfc), bool), fit.stalled)

    distances = cooks_distances(table, fit, table.model.leverage(weights))
    changed, cleaned = replace_outliers(table, distances)
    lfc[changed] = error[changed] = genes.mean[changed] = 0  # stands for the genes whose only reads were outliers
    has_reads = cleaned.counts.max(axis=0) > 0
    if has_reads.any():
        changed, cleaned = changed[has_reads], cleaned.of_genes(has_reads)
        refitted = fit_gene_dispersions(cleaned)
        lfc[changed], error[changed] = _lfc_and_error(*_fit_coefficients(cleaned, shrink_dispersions(refitted, prior)))
        genes.mean[changed] = refitted.mean
    return _WaldFit(lfc, error, genes.mean, untestable_genes(table, distances) & (genes.mean > 0), fit.stalled)


def _lfc_and_error(fit: Fit, weights: Floats) -> tuple[Floats, Floats]:
    return fit.lfc, np.sqrt(fit.model.contrast_variance(weights)) / np.log(2)


def _fit_coefficients(table: Normalized, dispersion: Floats) -> tuple[Fit, Floats]:
    """The fit, and its working weights."""
    fit = table.model.fit_floored(table.counts, table.size_factors, dispersion)
    return fit, _working_weights(fit.means(), dispersion, LEAST_MEAN)


@kernel
def _working_weights(means: Floats, dispersion: Floats, least_mean: float) -> Floats:
    """Overwrites `means`."""
    for j in range(len(means)):
        row = means[j]
        for g in range(len(row)):
            row[g] = max(row[g], least_mean) / (1.0 + dispersion[g] * max(row[g], least_mean))
    return means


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
