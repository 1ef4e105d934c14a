"""Repeated Poisson draws for every count, reduced to ranks.

NumPy sets its sampler up anew for each draw. Here a count's draws share one set-up, and the generator is inlined.
"""

import math

import numpy as np
from numpy.typing import NDArray

from debench.stats.arrays import Floats, Integers, by_gene
from debench.stats.compiled import inlined, kernel, log_ratio, stirling_remainder

_Keys = NDArray[np.uint64]
_SAMPLE_BITS, _TIE_BITS = 14, 12  # a sort key is the draw, then random bits that break ties, then the sample
_KEYS_AT_ONCE = 2**15
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)
_TABULATED_BELOW = 48.0
_BATCH = 24
MOST_SAMPLES = 2**_SAMPLE_BITS


def mean_resampled_ranks(means: Floats, draws: int, rng: np.random.Generator) -> Floats:
    """Ranks within genes, averaged over Poisson draws from samples × genes means. Ties break at random."""
    samples, genes = means.shape
    means, rank_sums = by_gene(means), np.zeros((genes, samples))
    chunk = max(_KEYS_AT_ONCE // (draws * samples), 1)
    starts = range(0, genes, chunk)
    for start, seed in zip(starts, rng.integers(2**64, size=len(starts), dtype=np.uint64), strict=True):
        keys = draw_keys(means[start : start + chunk], draws, seed)
        keys.sort()
        _add_ranks(keys, rank_sums[start : start + chunk])
    return rank_sums.T / draws


@inlined
def _scramble(state: np.uint64) -> np.uint64:
    """SplitMix64 (Steele et al. 2014): random bits from a counter that advances by `_GOLDEN_STEP`."""
    state = (state ^ (state >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    state = (state ^ (state >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return state ^ (state >> np.uint64(31))


@inlined
def _uniform(bits: np.uint64, skipped: int, used: int) -> float:
    return (np.int64((bits >> np.uint64(skipped)) & np.uint64((1 << used) - 1)) + 0.5) / (1 << used)


@inlined
def _key(draw: float, bits: np.uint64, sample: int) -> np.uint64:
    tie_breaker = np.int64(bits & np.uint64(2**_TIE_BITS - 1))
    return np.uint64((np.int64(draw) << (_SAMPLE_BITS + _TIE_BITS)) | (tie_breaker << _SAMPLE_BITS) | sample)


@kernel
def draw_keys(means: Floats, draws: int, state: np.uint64) -> _Keys:
    """Sort keys, genes × draws × samples: by inversion at small means, else by rejection (Hörmann 1993).

    Random numbers come from a counter, so a batch of them is worked on as a vector, and the unused ones are used again.
    """
    genes, samples = means.shape
    keys, batch, accepted = (
        np.empty((genes, draws, samples), np.uint64),
        np.empty(_BATCH, np.uint64),
        np.ones(_BATCH, np.int64),
    )
    for g in range(genes):
        for j in range(samples):
            mean, d = means[g, j], 0
            while d < draws:
                if mean < _TABULATED_BELOW:
                    _invert(mean, state, j, batch, accepted)
                else:
                    _propose(mean, state, j, batch, accepted)
                for i in range(_BATCH):
                    keys[g, d, j] = batch[i]
                    d += accepted[i]
                    state += _GOLDEN_STEP
                    if d == draws:
                        break
    return keys


@inlined
def _bits(state: np.uint64, ahead: int) -> np.uint64:
    return _scramble(state + np.uint64(ahead + 1) * _GOLDEN_STEP)


@inlined
def _invert(mean: float, state: np.uint64, sample: int, batch: _Keys, accepted: Integers) -> None:
    """A draw is the number of cumulative probabilities below its uniform number."""
    uniforms, highest = accepted, 0  # in whole units of 2^-52; the array is free until the end
    for i in range(len(batch)):
        bits = _bits(state, i)
        uniforms[i], batch[i] = bits >> np.uint64(_TIE_BITS), _key(0.0, bits, sample)
        highest = max(highest, uniforms[i])
    mass = total = math.exp(-mean) * 2.0 ** (64 - _TIE_BITS)
    for k in range(1, 128):
        cumulative = np.int64(total)
        if cumulative >= highest:
            break
        for i in range(len(batch)):
            batch[i] += np.uint64(cumulative < uniforms[i]) << np.uint64(_SAMPLE_BITS + _TIE_BITS)
        mass *= mean / k
        total += mass
    accepted[:] = 1


@inlined
def _propose(mean: float, state: np.uint64, sample: int, batch: _Keys, accepted: Integers) -> None:
    b = 0.931 + 2.53 * math.sqrt(mean)
    a, squeeze = -0.059 + 0.02483 * b, 0.9277 - 3.6224 / (b - 2.0)
    envelope = 1.1239 + 1.1328 / (b - 3.4)
    for i in range(len(batch)):
        bits = _bits(state, i)
        u, v = _uniform(bits, 34, 30) - 0.5, _uniform(bits, _TIE_BITS, 22)
        edge = 0.5 - abs(u)
        draw = max(np.floor((2.0 * a / edge + b) * u + mean + 0.43), 0.0)
        batch[i] = _key(draw, bits, sample)
        # Stirling's formula serves, because a draw near zero is refused in any case.
        over, under = v * envelope * edge * edge, a + b * edge * edge
        over *= over * 2 * np.pi * (draw + 1.0)
        log_density = (
            (draw + 1.0 - mean)
            - draw * log_ratio(draw + 1.0, mean, draw + 1.0 - mean)
            - stirling_remainder(1.0 / (draw + 1.0))
        )
        is_below = 0.5 * log_ratio(over, under * under, over - under * under) <= log_density
        accepted[i] = ((edge >= 0.07) & (v <= squeeze)) | (((edge >= 0.013) | (v <= edge)) & is_below)


@kernel
def _add_ranks(keys: _Keys, rank_sums: Floats) -> None:
    for g in range(len(keys)):
        for d in range(keys.shape[1]):
            for place in range(keys.shape[2]):
                rank_sums[g, keys[g, d, place] & np.uint64(MOST_SAMPLES - 1)] += place + 1
