"""PoissonSeq: a power transform to Poisson variance, a score statistic and a permutation FDR (Li et al. 2012)."""

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.result import LOW_COUNT, Result
from debench.normalize.scaling import estimate_depth, goodness_of_fit_depth, poisson_misfit
from debench.stats.arrays import Floats, Integers, sorted_quantile, take_genes
from debench.stats.permutation import permuted_labels
from debench.stats.splines import fit_natural_spline, quantile_knots

_BINS, _PERMUTATIONS, _FEWEST_GENES = 10, 100, 50
_SEED_IN_R = 10


def score_test(table: Normalized, *, least_sum: float = 1, least_mean: float = 0.01) -> Result:
    """`stat` has no sign. Genes must exceed both limits to be tested."""
    totals = table.counts.sum(axis=0)
    tested = totals > max(least_sum, least_mean * len(table.counts))
    if tested.sum() < _FEWEST_GENES:
        raise DebenchError(
            f"PoissonSeq fits its transform in {_BINS} bins of genes and needs {_FEWEST_GENES} that pass its filter; "
            f"there are {tested.sum()}."
        )
    counts = take_genes(table.counts, tested)
    inverse_depth = 1 / goodness_of_fit_depth(counts)
    baseline, other = (inverse_depth[group] @ counts[group] / len(counts[group]) for group in table.groups)

    labels = permuted_labels(table.in_other_group, _PERMUTATIONS, _SEED_IN_R + table.seed)
    scores = _score_statistics(_power_transform(counts, totals[tested]), np.vstack([table.in_other_group, labels]))
    with np.errstate(divide="ignore"):
        return Result(np.log2(other / baseline), scores[0], *_plug_in_fdr(scores[0], scores[1:])).among(
            tested, LOW_COUNT
        )


def _power_transform(counts: Floats, totals: Floats) -> Floats:
    """Take each gene to the root that removes the overdispersion of genes as abundant as it. Overwrites `counts`."""
    binned = np.argsort(-totals, kind="stable")[: len(totals) // _BINS * _BINS].reshape(_BINS, -1)
    with np.errstate(divide="ignore"):
        logs = np.log([take_genes(counts, genes) for genes in binned])
    centres = np.log(totals[binned]).mean(axis=1)
    roots = fit_natural_spline(centres, _search_roots(logs), quantile_knots(centres, 4))(np.log(totals))
    return np.power(counts, 1 / np.maximum(roots, 0.1), out=counts)


def _overdispersion(logs: Floats, roots: Floats) -> Floats:
    """For each bin (bins × samples × genes), Pearson's statistic of its middle half less what Poisson counts give."""
    transformed = logs / roots[:, None, None]
    np.exp(transformed, out=transformed)
    shares, middling = estimate_depth(transformed)
    _, samples, genes = logs.shape
    misfit = poisson_misfit(transformed, transformed.sum(axis=1), shares)
    return (misfit * middling).sum(axis=1) - (genes - 1) * (samples - 1) / 2


def _search_roots(logs: Floats) -> Floats:
    """Four rounds, each keeping the first fifth of the range in which overdispersion turns negative; else 1."""
    bins, width = np.arange(len(logs)), 5.0
    low, best = np.full(len(logs), 0.5), np.ones(len(logs))
    at_ends, found = [_overdispersion(logs, low), _overdispersion(logs, low + width)], np.ones(len(logs), bool)
    for _ in range(4):
        width /= 5
        values = np.array([at_ends[0], *(_overdispersion(logs, low + k * width) for k in range(1, 5)), at_ends[1]])
        turns = (values[:-1] >= 0) & (values[1:] <= 0)
        fifth, found = turns.argmax(axis=0), found & turns.any(axis=0)
        low, at_ends = low + fifth * width, [values[fifth, bins], values[fifth + 1, bins]]
        best = np.where(found, low + width * (at_ends[0] + at_ends[1] >= 0), best)
    return best


def _score_statistics(values: Floats, labels: Floats) -> Floats:
    """For each labelling, Pearson's statistic of the two groups' sums against their shares of the depth."""
    totals, shares = values.sum(axis=0), estimate_depth(values[None])[0][0]
    other_share = (labels @ shares)[:, None]
    scores = ((labels - other_share) / np.sqrt(other_share * (1 - other_share) + 1e-12)) @ values
    scores *= scores
    scores /= totals
    return scores


def _sorted_pool(permuted: Floats, genes: Integers) -> Floats:
    pool = take_genes(permuted, np.sort(genes)).ravel()  # in memory order, which is several times quicker
    pool.sort()
    return pool


def _plug_in_fdr(observed: Floats, permuted: Floats) -> tuple[Floats, Floats]:
    """p and q. The null is the permuted scores of only those genes that look null, since DE genes would widen it."""
    genes, falling = len(observed), np.argsort(-observed)
    null_median = sorted_quantile(_sorted_pool(permuted, falling[genes // 4 : genes * 3 // 4]), 0.5)
    null_share = min(2 * np.mean(observed <= null_median + 1e-12), 1)
    null_genes = falling[min(int(genes * (1 - null_share)), genes - 1) :]
    null = _sorted_pool(permuted, null_genes)
    thresholds = observed[falling] * (1 - 1e-12) - 1e-8  # a permutation that repeats the labels ties with them
    expected_false = (len(null) - null.searchsorted(thresholds)) / len(permuted)
    p, q = np.empty((2, genes))
    p[falling] = expected_false / len(null_genes)
    q[falling] = np.minimum(np.minimum.accumulate((expected_false / np.arange(1, genes + 1))[::-1])[::-1], 1)
    return p, q
