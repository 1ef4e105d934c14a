"""voom with sample quality weights (Liu et al. 2015)."""

import numpy as np

from debench.methods.comparison import Normalized, Result
from debench.methods.limma import log_cpm, moderated_t_test, precision_weights, voom_weights
from debench.stats.arrays import Floats
from debench.stats.compiled import exp, summing_kernel

_PRIOR_GENES = 10.0  # the weights start at 1, as firmly as if this many genes had said so
_UNCOUPLED_FROM = 30  # samples in the smaller group


def quality_weighted_test(table: Normalized) -> Result:
    values, n_baseline = log_cpm(table), table.n_baseline
    weights = precision_weights(table, _sample_weights(values, n_baseline, voom_weights(table)))
    weights *= _sample_weights(values, n_baseline, weights)[:, None]
    return moderated_t_test(values, n_baseline, weights)


@summing_kernel
def _sample_weights(values: Floats, n_baseline: int, weights: Floats) -> Floats:
    """One scoring step on the samples' log variances for each gene in turn (Ritchie et al. 2006).

    The information is a diagonal matrix less a small coupling, which comes from leverages that differ between samples.
    A few Jacobi sweeps therefore solve each step, where limma inverts the matrix. The coupling falls as the square of
    the group size, and is left out once it is below a thousandth.
    """
    samples, genes = values.shape
    coupled = samples if min(n_baseline, samples - n_baseline) < _UNCOUPLED_FROM else 0
    log_variance, quality = np.zeros(samples), np.ones(samples)
    diagonal, coupling = np.full(samples, _PRIOR_GENES), np.zeros((coupled, coupled))
    work = np.empty((5, samples))
    w, free, score, pull, step = work[0], work[1], work[2], work[3], work[4]
    df = samples - 2.0
    for g in range(genes):
        squares = 0.0
        for first, end in ((0, n_baseline), (n_baseline, samples)):
            total = weighted_sum = 0.0
            for j in range(first, end):
                w[j] = quality[j] * weights[j, g]
                total += w[j]
                weighted_sum += w[j] * values[j, g]
            for j in range(first, end):
                score[j] = w[j] * (values[j, g] - weighted_sum / total) ** 2
                free[j] = 1.0 - w[j] / total
                squares += score[j]
        if squares < 1e-15 * df:
            continue
        for j in range(samples):
            score[j] = score[j] * (df / squares) - free[j]
            diagonal[j] += free[j]
            free[j] -= df / samples
            pull[j] = score[j]
        for j in range(coupled):
            share = free[j] / df
            for k in range(samples):
                coupling[j, k] += share * free[k]
        for sweeps_left in range(20 if coupled else 0, -1, -1):
            drift = compliance = 0.0  # the log variances must keep summing to zero
            for j in range(samples):
                drift += pull[j] / diagonal[j]
                compliance += 1.0 / diagonal[j]
            change = size = 0.0
            for j in range(samples):
                new_step = (pull[j] - drift / compliance) / diagonal[j]
                change += abs(new_step - step[j])
                size += abs(new_step)
                step[j] = new_step
            if sweeps_left == 0 or (sweeps_left < 20 and change <= 1e-2 * size):
                break
            for j in range(samples):
                total = score[j]
                for k in range(samples):
                    total += coupling[j, k] * step[k]
                pull[j] = total
        for j in range(samples):
            log_variance[j] += step[j]
            quality[j] = exp(-log_variance[j])
    return quality
