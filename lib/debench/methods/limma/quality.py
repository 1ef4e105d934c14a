"""voom with sample quality weights (Liu et al. 2015)."""

import numpy as np

from debench.methods.comparison import Normalized
from debench.methods.limma.moderated_t import log_cpm, moderated_t_test, precision_weights, voom_weights
from debench.methods.result import Result
from debench.models.model import Model
from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import exp, inlined, summing_kernel

_PRIOR_GENES = 10.0  # the weights start at 1, as firmly as if this many genes had said so
_UNCOUPLED_FROM = 30  # samples with each row of the design


def quality_weighted_test(table: Normalized) -> Result:
    values = log_cpm(table)
    weights = precision_weights(table, _sample_weights(values, table.model, voom_weights(table)))
    weights *= _sample_weights(values, table.model, weights)[:, None]
    return moderated_t_test(values, table.model, weights)


def _sample_weights(values: Floats, model: Model, weights: Floats) -> Floats:
    levels, columns = model.blocks
    order, edges = np.argsort(levels, kind="stable"), np.append(0, np.cumsum(np.bincount(levels)))
    is_coupled = model.replicates.min() < _UNCOUPLED_FROM
    return _score_gene_by_gene(values, weights, order, edges, columns.take(order, axis=1), is_coupled)[order.argsort()]


@inlined
def _project_out(w: Floats, edges: Integers, vectors: Floats, free: Floats) -> None:
    """Leave the residuals of one gene in the last vector, and one minus the leverages in `free`.

    The other vectors are the design's further columns. All are centred within the levels, then made orthogonal.
    """
    for level in range(len(edges) - 1):
        first, end = np.uintp(edges[level]), np.uintp(edges[level + 1])
        for k in range(len(vectors)):
            total = weighted_sum = 0.0
            for j in range(first, end):
                total += w[j]
                weighted_sum += w[j] * vectors[k, j]
            for j in range(first, end):
                vectors[k, j] -= weighted_sum / total
                free[j] = 1.0 - w[j] / total
    for k in range(len(vectors) - 1):
        length = 0.0
        for j in range(len(w)):
            length += w[j] * vectors[k, j] ** 2
        for j in range(len(w)):
            free[j] -= w[j] * vectors[k, j] ** 2 / length
        for later in range(k + 1, len(vectors)):
            product = 0.0
            for j in range(len(w)):
                product += w[j] * vectors[k, j] * vectors[later, j]
            for j in range(len(w)):
                vectors[later, j] -= product / length * vectors[k, j]


@summing_kernel
def _score_gene_by_gene(
    values: Floats, weights: Floats, order: Integers, edges: Integers, columns: Floats, is_coupled: bool
) -> Floats:
    """One scoring step on the samples' log variances for each gene in turn (Ritchie et al. 2006).

    The information is a diagonal matrix less a small coupling, which comes from leverages that differ between samples.
    A few Jacobi sweeps therefore solve each step, where limma inverts the matrix. The coupling falls as the square of
    the group size, and is left out once it is below a thousandth.
    """
    samples, genes = values.shape
    coupled = samples if is_coupled else 0
    log_variance, quality = np.zeros(samples), np.ones(samples)
    diagonal, coupling = np.full(samples, _PRIOR_GENES), np.zeros((coupled, coupled))
    work = np.empty((5, samples))
    w, free, score, pull, step = work[0], work[1], work[2], work[3], work[4]
    vectors, df = np.empty((len(columns) + 1, samples)), samples - len(columns) - len(edges) + 1.0
    residuals = vectors[-1]
    for g in range(genes):
        for j in range(samples):
            w[j], residuals[j] = quality[j] * weights[np.uintp(order[j]), g], values[np.uintp(order[j]), g]
        for k in range(len(columns)):
            for j in range(samples):
                vectors[k, j] = columns[k, j]
        _project_out(w, edges, vectors, free)
        squares = 0.0
        for j in range(samples):
            score[j] = w[j] * residuals[j] ** 2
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
