"""baySeq: posterior probabilities under empirical priors (Hardcastle and Kelly 2010).

Each sampled gene's fitted means and dispersion are one point of the prior. A gene's likelihood under a model is its
negative binomial likelihood averaged over those points.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse, special
from scipy.optimize import brentq

from debench.methods.comparison import Normalized
from debench.methods.result import Result
from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import exp, log, summing_kernel
from debench.stats.fdr import bayesian_fdr
from debench.stats.negative_binomial import POISSON, fit_rates, gamma_terms

_MOST_PRIORS = 5000
_PRIORS_AT_ONCE, _GENES_AT_ONCE = 128, 1024


class _Priors(NamedTuple):
    rates: Floats  # baseline, other, both × points
    dispersion: Floats
    log_weights: Floats


def posterior_test(table: Normalized) -> Result:
    """`stat` is the posterior probability of DE. baySeq has no fold change; `lfc` is that of the group means."""
    baseline, other, both = _marginal_likelihoods(table, _fit_priors(table))
    evidence = baseline + other - both
    # The prior share of DE genes is the share for which BIC prefers the extra mean.
    preferring = np.sum(2 * evidence > np.log(len(table.counts)))
    de, not_de = np.maximum([preferring, len(evidence) - preferring], 1 / len(evidence))
    posterior = special.expit(evidence + np.log(de / not_de))
    return Result.without_p(table.fold_change_of_means(), posterior, bayesian_fdr(posterior))


def _sample_genes(table: Normalized) -> tuple[Integers, Floats]:
    """Genes for the prior, and how many each stands for: all distinct ones, or a sample stratified by abundance."""
    _, distinct, copies = np.unique(table.counts.T, axis=0, return_index=True, return_counts=True)
    if len(distinct) <= _MOST_PRIORS:
        return distinct, copies.astype(float)
    rng, abundance = np.random.default_rng(table.seed), (1 / table.library_sizes) @ table.counts / len(table.counts)
    limits = np.quantile(abundance, np.arange(1000, len(abundance) + 1, 1000) / len(abundance))
    breaks = limits[:-1][np.diff(limits) > 0.1 / table.library_sizes.max()]
    stratum = breaks.searchsorted(abundance)
    strata = [np.flatnonzero(stratum == k) for k in np.unique(stratum)]
    chosen = [rng.permutation(genes)[: -(-_MOST_PRIORS // len(strata))] for genes in strata]
    weights = [np.full(len(some), len(genes) / len(some)) for some, genes in zip(chosen, strata, strict=True)]
    return np.concatenate(chosen), np.concatenate(weights)


def _fit_priors(table: Normalized) -> _Priors:
    genes, weights = _sample_genes(table)
    sample, sizes = table.of_genes(genes), table.library_sizes

    # Quasi-likelihood: the dispersion at which the deviance is one less than the number of samples. Bisect its log.
    low, high = np.full(len(genes), np.log(POISSON)), np.full(len(genes), np.log(100))
    for _ in range(28):
        middle = (low + high) / 2
        too_small = sample.fit(np.exp(middle)).deviance > len(sizes) - 1
        low, high = np.where(too_small, middle, low), np.where(too_small, high, middle)
    dispersion = np.exp(high)

    rates = []
    for group in (*table.groups, slice(None)):
        fitted = fit_rates(sample.counts[group], sizes[group], dispersion)
        rates.append(np.where(fitted > 0, fitted, _rate_for_zeros(sizes[group])))
    return _Priors(np.array(rates), dispersion, np.log(weights / weights.sum()))


def _rate_for_zeros(sizes: Floats) -> float:
    """A group without reads gets the rate at which that is as likely as not, at dispersion 1."""
    relative = sizes / sizes.min()
    return brentq(lambda mean: np.log1p(mean * relative).sum() - np.log(2), 0, 1) / sizes.min()


def _marginal_likelihoods(table: Normalized, priors: _Priors) -> Floats:
    """Log marginal likelihoods of the baseline group, the other group and both together: 3 × genes.

    A log-density is a gamma term, looked up by distinct count, plus a part that is linear in the counts.
    """
    samples, genes = table.counts.shape
    totals = np.full((3, genes), -np.inf)
    for start in range(0, genes, _GENES_AT_ONCE):
        counts = np.ascontiguousarray(table.counts[:, start : start + _GENES_AT_ONCE].T)
        distinct, which = np.unique(counts, return_inverse=True)
        which = which.reshape(counts.shape)
        tallies = [_tally(which[:, group], len(distinct)) for group in table.groups]
        for first in range(0, len(priors.dispersion), _PRIORS_AT_ONCE):
            points = slice(first, first + _PRIORS_AT_ONCE)
            dispersion = priors.dispersion[points]
            terms = gamma_terms(distinct, dispersion)
            baseline, other = (tally @ terms for tally in tallies)
            models = zip(
                (*table.groups, slice(samples)), priors.rates, (baseline, other, baseline + other), strict=True
            )
            for total, (group, rates, gamma_part) in zip(totals, models, strict=True):
                means = np.outer(table.library_sizes[group], rates[points])
                log_damping = np.log1p(dispersion * means)
                linear_part = counts[:, group] @ (np.log(means) - log_damping)
                constant = priors.log_weights[points] - log_damping.sum(axis=0) / dispersion
                _accumulate(total[start : start + _GENES_AT_ONCE], gamma_part, linear_part, constant)
    return totals


def _tally(which: Integers, distinct: int) -> sparse.csr_array:
    """Genes × distinct counts: how often each gene has each."""
    starts = np.arange(0, which.size + 1, which.shape[1])
    return sparse.csr_array((np.ones(which.size), which.ravel(), starts), shape=(len(which), distinct))


@summing_kernel
def _accumulate(log_totals: Floats, gamma_part: Floats, linear_part: Floats, constant: Floats) -> None:
    """Add the likelihoods under more points of the prior, on the log scale."""
    for g in range(len(log_totals)):
        logs, gammas, highest = linear_part[g], gamma_part[g], log_totals[g]
        for k in range(len(logs)):
            logs[k] += gammas[k] + constant[k]
        for k in range(len(logs)):
            highest = logs[k] if logs[k] > highest else highest
        total = exp(log_totals[g] - highest)
        for k in range(len(logs)):
            total += exp(logs[k] - highest)
        log_totals[g] = highest + log(total)
