"""NOISeqBIO: a gene's signal against a noise distribution made by resampling (Tarazona et al. 2015)."""

from collections.abc import Iterator

import numpy as np
from scipy.cluster import vq

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.result import Result
from debench.normalize.scaling import trimmed_mean_of_m
from debench.stats.arrays import Floats, by_gene, geometric_mean, quantile
from debench.stats.compiled import kernel
from debench.stats.empirical_bayes import NO_VARIATION
from debench.stats.permutation import permuted_labels

_RESAMPLINGS, _CLUSTERS, _LARGE_CLUSTER = 50, 15, 1000
_PERMUTABLE_FROM = 10  # samples; fewer have too few permutations, so similar genes are pooled


def noise_test(table: Normalized) -> Result:
    """`q` is one minus the probability of DE, a local FDR. TMM is against the first sample; nothing is filtered."""
    rng, totals = np.random.default_rng(table.seed), table.counts.sum(axis=1)
    factors = trimmed_mean_of_m(table.counts, reference=0) * geometric_mean(totals) / totals.mean()
    values = np.where(table.counts > 0, table.counts, 0.5) / factors[:, None]
    centre = values.mean(axis=0)
    if len(values) >= _PERMUTABLE_FROM:
        labellings = permuted_labels(table.in_other_group, _RESAMPLINGS, table.seed)
        noise = np.concatenate([_signal(*_moments(values, centre, labels)) for labels in labellings])
    else:
        noise = _pooled_noise(by_gene(values), table.groups[0].stop, rng)
    means, squared_errors = _moments(values, centre, table.in_other_group.astype(float))
    signal = _signal(means, squared_errors)

    low, high = min(signal.min(), noise.min()), max(signal.max(), noise.max())
    ratio = _density(noise, signal, low, high) / _density(signal, signal, low, high)
    null_share = 1 / max(ratio.max(), 1)
    return Result.without_p(np.log2(means[1] / means[0]), signal, null_share * ratio)


def _moments(values: Floats, centre: Floats, labels: Floats) -> tuple[Floats, Floats]:
    """Each group's mean and its squared standard error, 2 × genes."""
    members = np.array([1 - labels, labels])
    sizes, centred = members.sum(axis=1, keepdims=True), values - centre
    offsets = members @ centred / sizes
    squares = members @ np.square(centred, out=centred)
    return centre + offsets, np.maximum(squares / sizes - offsets**2, 0) / (sizes - 1)


def _signal(means: Floats, squared_errors: Floats, difference_inflation: Floats | float = 1.0) -> Floats:
    """The mean of the log ratio and the difference, each over its standard error plus the 90th percentile of those."""
    ratio_error = np.sqrt((squared_errors / means**2).sum(axis=0)) / np.log(2)
    difference_error = np.sqrt((squared_errors * difference_inflation).sum(axis=0))
    if quantile(ratio_error, 0.9) < 1e-7:
        raise DebenchError(NO_VARIATION)
    ratio = np.log2(means[1] / means[0]) / (ratio_error + quantile(ratio_error, 0.9))
    return (ratio + (means[1] - means[0]) / (difference_error + quantile(difference_error, 0.9))) / 2


def _clusters(genes: Floats, rng: np.random.Generator) -> Iterator[Floats]:
    centres, _ = vq.kmeans(genes, min(_CLUSTERS, len(genes) // 2), iter=25, thresh=1e-3 * genes.std(), seed=rng)
    nearest, _ = vq.vq(genes, centres)
    return (genes[nearest == k] for k in range(len(centres)))


def _pooled_noise(genes: Floats, n_baseline: int, rng: np.random.Generator) -> Floats:
    """Signals between random halves of all the values in a cluster of similar genes."""
    splits = []
    for cluster in _clusters(genes, rng):
        for pool in _clusters(cluster, rng) if len(cluster) >= _LARGE_CLUSTER else [cluster]:
            if len(pool) > 1:
                splits.append(
                    _split_at_random(pool.flatten(), n_baseline * len(pool), min(_RESAMPLINGS * len(pool), 1000), rng)
                )
    means, variances, sizes = np.concatenate(splits, axis=2)
    # For the difference, NOISeq divides a variance by the root of the size, and not by the size.
    return _signal(means, variances / sizes, np.sqrt(sizes))


@kernel
def _split_at_random(values: Floats, first_size: int, repeats: int, rng: np.random.Generator) -> Floats:
    """Mean, variance and size (3) of each part (2) in each repeat."""
    summaries, size = np.empty((3, 2, repeats)), len(values)
    centre = total = total_squares = 0.0
    for value in values:
        centre += value / size
    for value in values:
        total += value - centre
        total_squares += (value - centre) ** 2
    for repeat in range(repeats):
        part = squares = 0.0
        for i in range(first_size):
            pick = i + int(rng.random() * (size - i))
            values[i], values[pick] = values[pick], values[i]
            part += values[i] - centre
            squares += (values[i] - centre) ** 2
        parts = ((first_size, part, squares), (size - first_size, total - part, total_squares - squares))
        for side, (count, offset, square) in enumerate(parts):
            summaries[0, side, repeat] = centre + offset / count
            summaries[1, side, repeat] = max(square - offset * offset / count, 0.0) / (count - 1)
            summaries[2, side, repeat] = count
    return summaries


def _density(sample: Floats, at: Floats, low: float, high: float, points: int = 8192) -> Floats:
    """Gaussian kernel density, at 1.5 times Silverman's bandwidth, by binning and a Fourier transform."""
    spread = min(sample.std(ddof=1), float(quantile(sample, 0.75) - quantile(sample, 0.25)) / 1.34) or sample.std() or 1
    bandwidth = 1.5 * 0.9 * spread * len(sample) ** -0.2
    grid, step = np.linspace(low - 4 * bandwidth, high + 4 * bandwidth, points, retstep=True)
    fraction, cell = np.modf((sample - grid[0]) / step)
    heights = sum(np.bincount(cell.astype(int) + k, share, points) for k, share in enumerate([1 - fraction, fraction]))
    bell = np.exp(-0.5 * (step * np.fft.fftfreq(2 * points, 1 / (2 * points)) / bandwidth) ** 2)
    smooth = np.fft.irfft(np.fft.rfft(heights, 2 * points) * np.fft.rfft(bell / bell.sum()))[:points]
    coarse = np.linspace(low, high, 5000)  # where NOISeq reads the density off
    return np.interp(at, coarse, np.interp(coarse, grid, np.maximum(smooth, 0))) / (len(sample) * step)
