"""SAMseq: a Wilcoxon statistic on counts resampled to one depth, with SAM's FDR (Li and Tibshirani 2013)."""

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.result import Result
from debench.normalize.scaling import goodness_of_fit_depth
from debench.stats.arrays import Floats, by_gene, median, sorted_quantile, stable_order
from debench.stats.compiled import kernel
from debench.stats.permutation import permuted_labels
from debench.stats.resampling import MOST_SAMPLES, mean_resampled_ranks

_RESAMPLINGS, _PERMUTATIONS = 20, 100


def resampled_rank_test(table: Normalized) -> Result:
    samples = len(table.counts)
    if samples > MOST_SAMPLES:
        raise DebenchError(f"SAMseq takes at most {MOST_SAMPLES} samples, and there are {samples}.")
    rng = np.random.default_rng(table.seed)
    depth = goodness_of_fit_depth(table.counts)
    scaled = table.counts / depth[:, None]
    baseline, other = (median(by_gene(scaled[group])) * depth.mean() + 1e-8 for group in table.groups)
    ranks = mean_resampled_ranks(scaled, _RESAMPLINGS, rng)
    ranks -= (samples + 1) / 2
    labels = np.vstack([table.in_other_group, permuted_labels(table.in_other_group, _PERMUTATIONS, table.seed)])
    # Scores are whole multiples of half a rank over the resamplings. Rounding to those keeps ties exact.
    scores = labels @ ranks
    scores = np.rint(scores * (2 * _RESAMPLINGS), out=scores).astype(np.int32)
    return Result.without_p(
        np.log2(other / baseline), scores[0] / (2 * _RESAMPLINGS), sam_q(scores[0].astype(float), scores[1:])
    )


def sam_q(observed: Floats, permuted: Floats) -> Floats:
    """SAM's q-values (Tusher et al. 2001). Sorts `permuted` in place.

    A threshold calls, on each side, every gene beyond the first whose score departs from its expected order statistic
    by more than it. Its FDR is the null share times the median number of permuted scores beyond those two cuts, over
    the number called.
    """
    order = stable_order(observed)
    scores = observed[order]
    permuted.sort()
    expected, pooled = permuted.mean(axis=0), np.sort(permuted, axis=None)
    null_share = 2 * np.mean((scores > sorted_quantile(pooled, 0.25)) & (scores < sorted_quantile(pooled, 0.75)))

    # Each side is read from the centre outward, with the lower one mirrored.
    sides = [
        (scores[expected > 0], expected[expected > 0]),
        (-scores[expected < 0][::-1], -expected[expected < 0][::-1]),
    ]
    records = [np.maximum.accumulate(side - side_expected) for side, side_expected in sides]
    thresholds = np.unique(np.concatenate(records))
    thresholds = thresholds[thresholds > 1e-8]
    q = np.ones(len(scores))
    if not len(thresholds):
        return q
    firsts = [record.searchsorted(thresholds) for record in records]
    cuts = [np.append(side, 1e15)[first] for (side, _), first in zip(sides, firsts, strict=True)]
    called = sum(len(record) - first for record, first in zip(records, firsts, strict=True))
    fdr = null_share * median(_count_beyond(permuted, cuts[0], cuts[1])) / called

    start = np.flatnonzero(fdr >= 1).max(initial=0)
    upper, lower = (
        _fdr_at_nearest_cut(side[first[start] :], cut[start:], fdr[start:])
        for (side, _), first, cut in zip(sides, firsts, cuts, strict=True)
    )
    q[order[len(q) - len(upper) :]] = np.minimum.accumulate(upper)
    q[order[: len(lower)]] = np.maximum.accumulate(lower[::-1])
    return np.minimum(q, 1)


def _fdr_at_nearest_cut(scores: Floats, cuts: Floats, fdr: Floats) -> Floats:
    """Of equally near cuts, the one with the highest threshold."""
    last_of_each = np.flatnonzero(np.diff(cuts, append=np.inf))
    distinct = cuts[last_of_each]
    return fdr[last_of_each[((distinct[1:] + distinct[:-1]) / 2).searchsorted(scores, side="right")]]


@kernel
def _count_beyond(permuted: Floats, upper: Floats, lower: Floats) -> Floats:
    """Cuts × permutations: how many of a row's sorted scores reach `upper` or `-lower`. Both cuts only rise."""
    counts, genes = np.empty((len(upper), len(permuted))), permuted.shape[1]
    for k in range(len(permuted)):
        row, below_upper, within_lower = permuted[k], 0, genes
        for i in range(len(upper)):
            while below_upper < genes and row[below_upper] < upper[i]:
                below_upper += 1
            while within_lower > 0 and row[within_lower - 1] > -lower[i]:
                within_lower -= 1
            counts[i, k] = genes - below_upper + within_lower
    return counts
