"""Repeated Poisson draws for every count, reduced to ranks.

NumPy sets its sampler up anew for each draw. Here a count's draws share one set-up, and the generator is inlined.
"""

import math

import numpy as np
from numpy.typing import NDArray

from debench.stats.arrays import Floats, by_gene
from debench.stats.compiled import inlined, kernel

_Keys = NDArray[np.uint64]
_SAMPLE_BITS, _TIE_BITS = 14, 12  # a sort key is the draw, then random bits that break ties, then the sample
_KEYS_AT_ONCE = 2**15
_GOLDEN_STEP = np.uint64(0x9E3779B97F4A7C15)
_TABULATED_BELOW = 48.0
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
    """Sort keys, genes × draws × samples: by inversion at small means, else by rejection (Hörmann 1993)."""
    genes, samples = means.shape
    keys = np.empty((genes, draws, samples), np.uint64)
    cumulative, reciprocals = np.ones(128), 1.0 / np.arange(1.0, 129.0)
    for g in range(genes):
        for j in range(samples):
            mean = means[g, j]
            if mean < _TABULATED_BELOW:
                mass = total = math.exp(-mean)
                reach = 16 if mean < 1.5 else 32 if mean < 7.5 else 64 if mean < 26 else 128
                for k in range(reach):
                    cumulative[k] = total
                    mass *= mean * reciprocals[k]
                    total += mass
                for d in range(draws):
                    state += _GOLDEN_STEP
                    bits = _scramble(state)
                    u, draw, step = _uniform(bits, _TIE_BITS, 52), np.uint64(0), np.uint64(reach // 2)
                    while step:
                        draw += step * np.uint64(cumulative[draw + step - np.uint64(1)] < u)
                        step >>= np.uint64(1)
                    keys[g, d, j] = _key(draw, bits, j)
                continue
            b = 0.931 + 2.53 * math.sqrt(mean)
            a, squeeze = -0.059 + 0.02483 * b, 0.9277 - 3.6224 / (b - 2.0)
            envelope, log_mean = 1.1239 + 1.1328 / (b - 3.4), math.log(mean)
            d = 0
            while d < draws:
                state += _GOLDEN_STEP
                bits = _scramble(state)
                u, v = _uniform(bits, 34, 30) - 0.5, _uniform(bits, _TIE_BITS, 22)
                edge = 0.5 - abs(u)
                candidate = np.floor((2.0 * a / edge + b) * u + mean + 0.43)
                keys[g, d, j] = _key(max(candidate, 0.0), bits, j)
                if edge >= 0.07 and v <= squeeze:
                    d += 1
                elif candidate >= 0 and (edge >= 0.013 or v <= edge):
                    log_density = candidate * log_mean - mean - math.lgamma(candidate + 1.0)
                    d += math.log(v * envelope / (a / (edge * edge) + b)) <= log_density
    return keys


@kernel
def _add_ranks(keys: _Keys, rank_sums: Floats) -> None:
    for g in range(len(keys)):
        for d in range(keys.shape[1]):
            for place in range(keys.shape[2]):
                rank_sums[g, keys[g, d, place] & np.uint64(MOST_SAMPLES - 1)] += place + 1
