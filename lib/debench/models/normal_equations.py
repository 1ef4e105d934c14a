"""The kernels of the general model: XᵀWX for many genes at once, its factors, and the fits that iterate on them.

A row of the design is a `level` of one factor (-1 for its reference level) and a few `dense` columns, of which the
first is the intercept and the last is the group. Coefficients are the levels, then the dense ones. The levels' part of
XᵀWX is diagonal, so eliminating them first costs time in proportion to their number.

A `system` is coefficients × (dense + 2) × genes. For each coefficient it holds the entries of XᵀWX in the dense columns
after it, then the diagonal entry, then the right-hand side.
"""

import numpy as np

from debench.stats.arrays import Floats, Integers, Mask
from debench.stats.compiled import exp, inlined, kernel, log, log1p, log_gamma, log_rising

NEAR_POISSON = 1e-4  # below this dispersion edgeR's loss is a series, which can stop its search anywhere
_LANES = 96  # genes in hand at a time
_NEGLIGIBLE = 1e-11  # a pivot this small against its diagonal entry marks a column that the others span
_LOG_LEAST_PIVOT = float(np.log(1e-10))  # as in edgeR
_LAST_NEWTON_GAIN = 2e-4  # a step that promises less is taken unseen: the next would gain about its square

# What `descend` tracks for each gene in hand.
_GENE, _DISPERSION, _IS_NEAR, _LOSS, _NEW_LOSS, _CONSTANT = range(6)
_DAMPING, _SCALE, _GAIN, _STEPS, _REFUSED, _TAKEN, _ENDED = range(6, 13)


@inlined
def _add_row(system: Floats, level: int, dense: Floats, row: int, weight: Floats, right: Floats, width: int) -> None:
    columns = dense.shape[1]
    first_dense = len(system) - columns
    for k in range(-1, columns):
        at, x = (level, 1.0 if level >= 0 else 0.0) if k < 0 else (first_dense + k, dense[row, k])
        if x == 0:
            continue
        for g in range(width):
            system[at, columns, g] += x * x * weight[g]
            system[at, columns + 1, g] += x * right[g]
        for later in range(k + 1, columns):
            product = x * dense[row, later]
            for g in range(width if product else 0):
                system[at, later, g] += product * weight[g]


@inlined
def _predict(coefficients: Floats, level: int, dense: Floats, row: int, out: Floats, width: int) -> None:
    first_dense = len(coefficients) - dense.shape[1]
    for g in range(width):
        out[g] = coefficients[first_dense, g] + (coefficients[level, g] if level >= 0 else 0.0)
    for k in range(1, dense.shape[1]):
        x = dense[row, k]
        for g in range(width if x else 0):
            out[g] += x * coefficients[first_dense + k, g]


@kernel
def _eliminate(system: Floats, inverse_pivots: Floats, width: int) -> None:
    """Gaussian elimination in place. A column that the earlier ones span gets an inverse pivot of zero."""
    columns = system.shape[1] - 2
    first_dense = len(system) - columns
    for at in range(len(system)):
        for g in range(width):
            inverse_pivots[at, g] = _NEGLIGIBLE * system[at, columns, g]
    for at in range(len(system)):
        for g in range(width):
            pivot = system[at, columns, g]
            inverse_pivots[at, g] = 1.0 / pivot if pivot > inverse_pivots[at, g] + 1e-100 else 0.0
        for k in range(max(at - first_dense + 1, 0), columns):
            for entry in range(k + 1, columns + 2):
                source = k if entry == columns else entry
                for g in range(width):
                    system[first_dense + k, entry, g] -= (
                        system[at, k, g] * inverse_pivots[at, g] * system[at, source, g]
                    )


@kernel
def _substitute_back(system: Floats, inverse_pivots: Floats, solution: Floats, width: int) -> None:
    columns = system.shape[1] - 2
    first_dense = len(system) - columns
    for at in range(len(system) - 1, -1, -1):
        for g in range(width):
            solution[at, g] = system[at, columns + 1, g] * inverse_pivots[at, g]
        for k in range(max(at - first_dense + 1, 0), columns):
            for g in range(width):
                solution[at, g] -= system[at, k, g] * inverse_pivots[at, g] * solution[first_dense + k, g]


@kernel
def solve(
    levels: Integers, dense: Floats, totals: Floats, sums: Floats, wanted: tuple[bool, bool]
) -> tuple[Floats, Floats, Floats, Floats]:
    """Weighted least squares from the sums of weights and of weighted values, each rows × genes.

    Gives each row's fitted value and its variance, each if `wanted`, the inverse pivots, and the log determinant.
    """
    rows, genes = totals.shape
    columns, first_dense = dense.shape[1], levels.max() + 1
    size = first_dense + columns
    fitted, variance = np.empty((rows * wanted[0], genes)), np.zeros((rows * wanted[1], genes))
    all_pivots, log_determinant = np.empty((size, genes)), np.zeros(genes)
    system, inverse_pivots = np.empty((size, columns + 2, _LANES)), np.empty((size, _LANES))
    solution, rest = np.empty((size, _LANES)), np.empty((columns, _LANES))
    for start in range(0, genes, _LANES):
        width = min(_LANES, genes - start)
        system.fill(0.0)
        for row in range(rows):
            _add_row(system, levels[row], dense, row, totals[row, start:], sums[row, start:], width)
        _eliminate(system, inverse_pivots, width)
        for at in range(size):
            kept, total = all_pivots[at, start:], log_determinant[start:]
            for g in range(width):
                kept[g] = inverse_pivots[at, g]
                total[g] += max(-log(kept[g]), _LOG_LEAST_PIVOT) if kept[g] else _LOG_LEAST_PIVOT
        if wanted[0]:
            _substitute_back(system, inverse_pivots, solution, width)
        for row in range(len(fitted)):
            _predict(solution, levels[row], dense, row, fitted[row, start:], width)
        for row in range(len(variance)):
            # xᵀ(XᵀWX)⁻¹x, by taking the row x through the same elimination.
            level, total = levels[row], variance[row, start:]
            for k in range(columns):
                rest[k].fill(dense[row, k])
            for k in range(-1 if level >= 0 else 0, columns):
                at = level if k < 0 else first_dense + k
                for g in range(width):
                    x = 1.0 if k < 0 else rest[k, g]
                    total[g] += x * x * inverse_pivots[at, g]
                for later in range(k + 1, columns):
                    for g in range(width):
                        rest[later, g] -= (1.0 if k < 0 else rest[k, g]) * inverse_pivots[at, g] * system[at, later, g]
    return fitted, variance, all_pivots, log_determinant


@kernel
def _evaluate(
    design: tuple[Integers, Floats, Integers, Integers],
    counts: Floats,
    weights: Floats,
    sizes: Floats,
    least_mean: float,
    trial: Floats,
    state: Floats,
    system: Floats,
    work: Floats,
    width: int,
) -> None:
    """The negative log-likelihood at the trial coefficients, and the equations for a scoring step from there.

    Like edgeR's, this loss stops rising below a mean of 1e-8, is the gamma's at huge means, and a series at tiny
    dispersions. That decides which steps are refused, and so where a gene without a clear maximum stops.
    """
    levels, dense, members, edges = design
    log_rate, rate, information, score, shape = work[0], work[1], work[2], work[3], work[4]
    phi, loss, is_near = state[_DISPERSION], state[_NEW_LOSS], state[_IS_NEAR]
    near_poisson = 0.0 if least_mean else NEAR_POISSON
    system.fill(0.0)
    for g in range(width):
        loss[g], shape[g] = 0.0, 1.0 / phi[g]
    for row in range(len(levels)):
        _predict(trial, levels[row], dense, row, log_rate, width)
        for g in range(width):
            rate[g], information[g], score[g] = exp(min(log_rate[g], 200.0)), 0.0, 0.0
        for j in members[edges[row] : edges[row + 1]]:
            size, sample, huge = sizes[j], j % len(weights), 0
            log_floor, log_tiny = log(least_mean / size), log(1e-8 / size)
            for g in range(width):
                y, w = counts[j, g], weights[sample, g]
                mean, floored = max(rate[g] * size, least_mean), max(log_rate[g], log_floor)
                damping = 1.0 / (1.0 + phi[g] * mean)
                damped, observed = w * damping, max((1.0 + phi[g] * y) * damping, 0.05) if is_near[g] else 1.0
                exact = (y + shape[g]) * log1p(phi[g] * mean)
                series = mean - 0.5 * (y - mean) ** 2 * (phi[g] if phi[g] > 1e-13 else 0.0) * (1.0 - phi[g] * y)
                loss[g] += w * ((series if phi[g] < near_poisson else exact) - y * min(max(floored, log_tiny), 200.0))
                information[g] += damped * mean * observed
                score[g] += damped * (y - mean + mean * (floored - log_rate[g]))
                huge += phi[g] * mean > 1e6
            for g in range(width if huge and not least_mean else 0):
                y = counts[j, g] + 1e-8
                gamma_excess = (y + shape[g]) * log1p(shape[g] / y) - shape[g]
                loss[g] += weights[sample, g] * gamma_excess if phi[g] * rate[g] * size > 1e6 else 0.0
        _add_row(system, levels[row], dense, row, information, score, width)


@inlined
def _judge_damped(state: Floats, system: Floats, g: int, tolerance: float) -> None:
    """Marquardt's rule, with edgeR's constants: damp more until a step does no harm, and less after an easy one."""
    if state[_STEPS, g] == 0:
        for at in range(len(system)):
            state[_SCALE, g] = max(state[_SCALE, g], system[at, -2, g])
        state[_DAMPING, g] = max(1e-6 * state[_SCALE, g], 1e-13)
    elif state[_NEW_LOSS, g] <= state[_LOSS, g] + 1e-13 * abs(state[_LOSS, g]):
        state[_ENDED, g] = state[_GAIN, g] < tolerance or state[_STEPS, g] == 250
        state[_DAMPING, g] /= 1.0 if state[_REFUSED, g] else 10.0
        state[_REFUSED, g] = 0.0
    else:
        state[_DAMPING, g] *= 2.0
        state[_TAKEN, g], state[_REFUSED, g] = 0.0, 1.0
        state[_ENDED, g] = not state[_DAMPING, g] <= 1e13 * state[_SCALE, g]


@inlined
def _judge_plain(state: Floats, trial: Floats, g: int, tolerance: float, bound: float) -> bool:
    """DESeq2's rule: take every step, until the deviance settles. Says whether the gene has failed."""
    largest = 0.0
    for at in range(len(trial)):
        largest = max(largest, abs(trial[at, g]))
    change = abs(state[_NEW_LOSS, g] - state[_LOSS, g]) / (abs(state[_NEW_LOSS, g] - state[_CONSTANT, g]) + 0.05)
    failed = state[_STEPS, g] == 100 or (state[_STEPS, g] > 0 and largest > bound)
    state[_ENDED, g] = failed or (state[_STEPS, g] > 1 and change < tolerance)
    return failed


@kernel
def descend(
    design: tuple[Integers, Floats, Integers, Integers],
    counts: Floats,
    sizes: Floats,
    dispersion: Floats,
    weights: Floats,
    coefficients: Floats,
    is_near: Mask,
    tolerance: float,
    ridge: float,
    least_mean: float,
    bound: float,
) -> Mask:
    """Fisher scoring from `coefficients`, which it overwrites. Steps are damped, unless means have a floor.

    A gene that `is_near` a finite maximum takes Newton's steps instead, and needs two or three.
    `design` is the levels, the dense columns, the samples in order of row, and where each row's samples begin.
    A gene that ends hands its lane to the next, so that slow genes hold up no others. Gives the genes that failed.
    """
    (samples, genes), size, columns = counts.shape, len(coefficients), design[1].shape[1]
    edges = np.cumsum(np.array([0, 13, samples, len(weights), size, size, size * (columns + 2)]))
    lanes = np.ones((edges[-1], _LANES))
    state, y, w = lanes[: edges[1]], lanes[edges[1] : edges[2]], lanes[edges[2] : edges[3]]
    kept, trial = lanes[edges[3] : edges[4]], lanes[edges[4] : edges[5]]
    kept_system = lanes[edges[5] :].reshape((size, columns + 2, _LANES))
    system, inverse_pivots = np.empty((size, columns + 2, _LANES)), np.empty((size, _LANES))
    step, work, failed = np.empty((size, _LANES)), np.empty((5, _LANES)), np.zeros(genes, np.bool_)
    active = loaded = 0
    while True:
        for g in range(active - 1, -1, -1):
            if state[_ENDED, g]:
                for at in range(size):
                    coefficients[at, int(state[_GENE, g])] = kept[at, g]
        g = 0
        while g < active or (loaded < genes and g < _LANES):
            if g < active and not state[_ENDED, g]:
                g += 1
            elif loaded < genes:
                for entry in range(len(state)):
                    state[entry, g] = 0.0
                state[_GENE, g], state[_DISPERSION, g], state[_IS_NEAR, g] = loaded, dispersion[loaded], is_near[loaded]
                for j in range(samples):
                    y[j, g] = counts[j, loaded]
                for j in range(len(weights)):
                    w[j, g] = weights[j, loaded]
                for at in range(size):
                    trial[at, g] = coefficients[at, loaded]
                for j in range(samples if least_mean else 0):
                    count = y[j, g]
                    state[_CONSTANT, g] += log_rising(count, dispersion[loaded]) - log_gamma(count + 1.0)
                    state[_CONSTANT, g] += count * log(sizes[j])
                loaded, active = loaded + 1, max(active, g + 1)
            else:
                active -= 1
                for entry in range(len(lanes)):
                    lanes[entry, g] = lanes[entry, active]
        if not active:
            return failed
        width = min((active + 7) // 8 * 8, _LANES)  # whole vectors; what the spare lanes compute is ignored

        _evaluate(design, y, w, sizes, least_mean, trial, state, system, work, width)
        for at in range(size if ridge else 0):
            for g in range(width):
                system[at, columns, g] += ridge
                system[at, columns + 1, g] -= ridge * trial[at, g]
                state[_NEW_LOSS, g] += 0.0 if least_mean else 0.5 * ridge * trial[at, g] ** 2
        for g in range(active):
            state[_TAKEN, g] = 1.0
            if least_mean:
                failed[int(state[_GENE, g])] = _judge_plain(state, trial, g, tolerance, bound)
            else:
                _judge_damped(state, system, g, tolerance)
            state[_LOSS, g] = state[_NEW_LOSS, g] if state[_TAKEN, g] else state[_LOSS, g]
            state[_STEPS, g] += state[_TAKEN, g]
            state[_GAIN, g] = 0.0

        taken, damping, gain = state[_TAKEN], state[_DAMPING], state[_GAIN]
        for at in range(size):
            for g in range(width):
                kept[at, g] = trial[at, g] if taken[g] else kept[at, g]
            for entry in range(max(at - size + columns + 1, 0), columns + 2):
                for g in range(width):
                    kept_system[at, entry, g] = system[at, entry, g] if taken[g] else kept_system[at, entry, g]
                    system[at, entry, g] = kept_system[at, entry, g] + (damping[g] if entry == columns else 0.0)
        _eliminate(system, inverse_pivots, width)
        _substitute_back(system, inverse_pivots, step, width)
        for at in range(size):
            for g in range(width):
                trial[at, g] = kept[at, g] + step[at, g]
                gain[g] += step[at, g] * kept_system[at, columns + 1, g]
        for g in range(active):
            if state[_IS_NEAR, g] and taken[g] and gain[g] < _LAST_NEWTON_GAIN and damping[g] < 1e-5 * state[_SCALE, g]:
                state[_ENDED, g] = 1.0
                for at in range(size):
                    kept[at, g] = trial[at, g]


@kernel
def rates_of(levels: Integers, dense: Floats, coefficients: Floats) -> Floats:
    """Rows × genes."""
    rates = np.empty((len(levels), coefficients.shape[1]))
    for row in range(len(levels)):
        rate = rates[row]
        _predict(coefficients, levels[row], dense, row, rate, len(rate))
        for g in range(len(rate)):
            rate[g] = exp(min(max(rate[g], -200.0), 200.0))
    return rates


@kernel
def common_log_rate(counts: Floats, sizes: Floats, dispersion: Floats, weights: Floats) -> Floats:
    """Where edgeR starts: a weighted mean of counts over sizes, as if no coefficient but the intercept mattered."""
    reads, exposure = np.zeros(len(dispersion)), np.zeros(len(dispersion))
    for j in range(len(counts)):
        y, w, size = counts[j], weights[j % len(weights)], sizes[j]
        for g in range(len(y)):
            damped = w[g] / (1.0 + dispersion[g] * size)
            reads[g] += damped * y[g]
            exposure[g] += damped * size
    return np.log(reads / exposure)
