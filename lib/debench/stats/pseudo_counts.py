"""Quantile-adjusted counts: what each count would have been in a library of the common size.

A count keeps its tail probability. As in Robinson and Smyth (2008) and edgeR, the negative binomial is stood in for by
the normal and the gamma distribution of the same mean and variance, and their two answers are averaged.
"""

import numpy as np

from debench.stats.arrays import Floats, Integers
from debench.stats.compiled import BLOCK, exp, inlined, kernel, log, log1p, log_gamma

_LARGE_SHAPE = 40.0  # from here the saddlepoint formula is good to about 1e-7


def equalize_sizes(counts: Floats, sizes: Floats, common_size: float, rates: Floats, dispersion: Floats) -> Floats:
    """Move samples × genes counts to the common size. The normal half can make small counts negative."""
    ratios = sizes / common_size
    if np.allclose(ratios, 1, rtol=1e-12, atol=0):
        return counts.copy()
    return _equalize(counts, ratios, rates * common_size, dispersion)


@kernel
def _equalize(counts: Floats, ratios: Floats, common_means: Floats, dispersion: Floats) -> Floats:
    """Counts wait in one of two queues, by which formula suits them, so that a full queue runs as vectors."""
    samples, genes = counts.shape
    moved = np.zeros((samples, genes))
    flat = moved.reshape(-1)
    queues, places, waiting = np.empty((2, 4, BLOCK)), np.empty((2, BLOCK), np.intp), np.zeros(2, np.intp)
    for j in range(samples):
        for g in range(genes):
            count, phi, new_mean = counts[j, g], dispersion[g], common_means[g]
            mean = new_mean * ratios[j]
            scale, new_scale = 1.0 + phi * mean, 1.0 + phi * new_mean
            moved[j, g] = 0.5 * (new_mean + (count - mean) * np.sqrt(new_scale / (scale * ratios[j])))
            shape, new_shape = mean / scale, new_mean / new_scale
            large = 1 if min(shape, new_shape) > _LARGE_SHAPE else 0
            slot = waiting[large]
            queues[large, 0, slot], queues[large, 1, slot] = shape, new_shape
            queues[large, 2, slot], queues[large, 3, slot] = count / scale, new_scale
            places[large, slot] = j * genes + g
            waiting[large] += count > 0  # zero is the gamma's lowest quantile at any shape
            if waiting[large] == BLOCK:
                _add_gamma_halves(queues[large], places[large], BLOCK, large, flat)
                waiting[large] = 0
    for large in range(2):
        _add_gamma_halves(queues[large], places[large], waiting[large], large, flat)
    return moved


@kernel
def _add_gamma_halves(queue: Floats, places: Integers, size: int, large: int, flat: Floats) -> None:
    """Halley's method on the log of the quantile, to match a score that rises with the tail probability."""
    shape, new_shape, value, new_scale = queue[0, :size], queue[1, :size], queue[2, :size], queue[3, :size]
    work = np.empty((6, size))
    position, target, score, slope, bend, log_gammas = work[0], work[1], work[2], work[3], work[4], work[5]
    for i in range(size):
        position[i] = log(value[i])
    for step in range(200):
        current_shape = new_shape if step else shape
        if large:
            _normal_scores(current_shape, position, score, slope, bend)
        else:
            for i in range(size if step < 2 else 0):
                log_gammas[i] = log_gamma(current_shape[i])
            _log_odds(current_shape, log_gammas, position, score, slope, bend)
        if step == 0:
            for i in range(size):  # start from equal standard scores of the cube roots, nearly
                old, new = shape[i] + 0.5, new_shape[i] + 0.5
                root = exp((position[i] - log(old)) / 3.0)
                position[i] = log(new) + 3.0 * log(max(1.0 + (root - 1.0) * np.sqrt(old / new), 0.3 * root))
                target[i] = score[i]
            continue
        unsettled = 0
        for i in range(size):
            newton = (target[i] - score[i]) / slope[i]
            change = min(newton / min(max(1.0 + 0.5 * newton * bend[i], 0.5), 2.0), 2.0)
            position[i] += change
            unsettled += (abs(change) * max(slope[i], 1.0) > 5e-3) & (position[i] > -30.0)
        if not unsettled:
            break
    for i in range(size):
        score[i] = 0.5 * new_scale[i] * exp(position[i])
    for i in range(size):
        flat[places[i]] += score[i]


@inlined
def _saddlepoint(shape: float, log_ratio: float) -> tuple[float, float]:
    """Normal score of a gamma variable at exp(log_ratio) times its mean, by Temme's (1992) expansion, and its slope."""
    v = log_ratio
    near = abs(v) < 2e-3
    excess = exp(v) - 1.0
    eta = v * np.sqrt(1.0 + v * (1 / 3 + v * (1 / 12 + v / 60)) if near else 2.0 * (excess - v) / (v * v))
    stretch = 1.0 + eta * (1 / 3 + eta / 36) if near else excess / eta
    first = 1 / 3 - eta / 36 if near else log(stretch) / eta
    return np.sqrt(shape) * (eta + (first - 13 / 1620 / shape) / shape), np.sqrt(shape) * stretch


@kernel
def _normal_scores(shape: Floats, position: Floats, score: Floats, slope: Floats, bend: Floats) -> None:
    for i in range(len(shape)):
        score[i], rise = _saddlepoint(shape[i], position[i] - log(shape[i]))
        slope[i] = rise * (1.0 - 1.0 / (36.0 * shape[i]))
    bend.fill(1 / 3)


@kernel
def _log_odds(shape: Floats, log_gammas: Floats, position: Floats, score: Floats, slope: Floats, bend: Floats) -> None:
    """Log odds of the gamma distribution function at exp(position), its slope, and the slope of the slope's log.

    Each tail is a continued fraction (Euler's below the bulk, Legendre's above), evaluated from its far end.
    """
    size = len(shape)
    value, fraction = bend, slope  # each is read for the last time before the result overwrites it
    for i in range(size):
        value[i] = exp(position[i])
    deepest = 0
    for i in range(size):
        deepest = max(deepest, int(min(shape[i], 4.0 * value[i])))
        fraction[i] = 1e300
    for level in range(14 + int(4.5 * np.sqrt(deepest)), -1, -1):
        k, past_first = float(level), float(min(level, 1))
        for i in range(size):
            a, x = shape[i], value[i]
            upper = x > a + 2.0
            denominator = x + 2.0 * k + 1.0 - a if upper else a + k + x * past_first
            numerator = (k + 1.0) * (k + 1.0 - a) if upper else (a + k) * x
            fraction[i] = denominator - numerator / fraction[i]
    for i in range(size):
        a, x = shape[i], value[i]
        log_tail = a * position[i] - x - log_gammas[i] - log(fraction[i])
        tail = min(exp(log_tail), 1.0 - 1e-16)
        sign = -1.0 if x > a + 2.0 else 1.0
        rise = fraction[i] / (1.0 - tail)
        score[i], slope[i] = sign * (log_tail - log1p(-tail)), rise
        bend[i] = a - x - sign * rise * (1.0 - 2.0 * tail)
