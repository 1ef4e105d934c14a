"""The exact test of edgeR and DESeq: how a gene's reads split between two groups, given their total."""

import numpy as np

from debench.stats.arrays import Floats, Mask
from debench.stats.compiled import exp, inlined, kernel, log, log_rising

_NEGLIGIBLE = 1e-9
_STRIDE = 48  # terms that cost as much, one by one, as a quadrature panel


@kernel
def doubled_tail(reads: Floats, shapes: Floats, log_odds_ratio: Floats, first_is_low: Mask) -> Floats:
    """Twice the probability of a split at least as lopsided, on the side observed.

    `reads` and `shapes` are 2 × genes: each group's sum, and the shape (1 / dispersion) of its negative binomial.
    `log_odds_ratio` is the log of mean / (mean + shape) in the first group over that in the second.
    """
    p = np.empty(reads.shape[1])
    for g in range(len(p)):
        first, second = reads[0, g], reads[1, g]
        above = _sum_above(first, second, shapes[0, g], shapes[1, g], log_odds_ratio[g])
        below = _sum_above(second, first, shapes[1, g], shapes[0, g], -log_odds_ratio[g])
        p[g] = min(1.0, 2.0 * (1.0 + (below if first_is_low[g] else above)) / (1.0 + above + below))
    return p


@inlined
def _log_ways(count: float, shape: float) -> float:
    """log Γ(count + shape) - log Γ(count + 1)."""
    return log_rising(shape - 1.0, 1.0 / (count + 1.0)) + (shape - 1.0) * log(count + 1.0)


@kernel
def _log_terms(
    ours: float, theirs: float, shapes: tuple[float, float], tilt: float, moves: Floats, out: Floats
) -> None:
    for i in range(len(moves)):
        out[i] = _log_ways(ours + moves[i], shapes[0]) + _log_ways(theirs - moves[i], shapes[1]) + tilt * moves[i]


@kernel
def _sum_above(ours: float, theirs: float, our_shape: float, their_shape: float, tilt: float) -> float:
    """Probability of the splits that give our group more reads than it has, relative to the observed split.

    Neighbouring terms have a simple ratio. Where they change slowly, a whole run of them is summed by Gauss's
    three-point rule for sums, so the work grows with the log of the counts. It stops when the rest cannot matter.
    """
    odds, total, term = np.exp(tilt), 0.0, 1.0
    log_concave = min(our_shape, their_shape) >= 1.0
    moves, logs = np.zeros(8), np.empty(8)
    while theirs > 0 and total < 1e290:
        ratio = odds * (ours + our_shape) * theirs / ((ours + 1.0) * (theirs - 1.0 + their_shape))
        if ratio < 1.0:
            rest = term / (1.0 - ratio) if log_concave else term * theirs * theirs / min(their_shape, 1.0)
            if rest < _NEGLIGIBLE * (1.0 + total):
                break
        bend = abs(our_shape - 1.0) / ((ours + 1.0) * (ours + our_shape))
        bend += abs(their_shape - 1.0) / (theirs * (theirs + their_shape))
        run = np.floor(min(min(1.5 / abs(ratio - 1.0), 1.0 / np.sqrt(bend)), min(0.6 * ours, 0.35 * theirs)))
        if run < _STRIDE:
            for _ in range(int(min(_STRIDE / 2, theirs))):
                term *= odds * (ours + our_shape) * theirs / ((ours + 1.0) * (theirs - 1.0 + their_shape))
                total += term
                ours, theirs = ours + 1.0, theirs - 1.0
            continue
        middle, reach = (run + 1.0) / 2.0, np.sqrt((3.0 * run * run - 7.0) / 20.0)
        moves[1], moves[2], moves[3], moves[4] = middle - reach, middle, middle + reach, run
        _log_terms(ours, theirs, (our_shape, their_shape), tilt, moves, logs)
        outer = 5.0 * run * (run * run - 1.0) / (6.0 * (3.0 * run * run - 7.0))
        sides = exp(logs[1] - logs[0]) + exp(logs[3] - logs[0])
        total += term * (outer * sides + (run - 2.0 * outer) * exp(logs[2] - logs[0]))
        term *= exp(logs[4] - logs[0])
        ours, theirs = ours + run, theirs - run
    return total
