"""Cleveland's (1979) locally weighted regression: lines fitted at anchor points, joined by straight segments."""

import numpy as np

from debench.stats.arrays import Floats, Integers, median
from debench.stats.compiled import kernel, summing_kernel


def lowess(x: Floats, y: Floats, span: float, robustness_rounds: int = 3) -> tuple[Floats, Floats]:
    """The anchors of R's `lowess` and the curve's height there, ready for `np.interp`."""
    order = np.argsort(x)
    x, y = x[order], y[order]
    extent = x[-1] - x[0]
    anchors = _last_points_within(x, 0.01 * extent)
    weights = np.ones(len(x))
    radii = _radii(x, weights, anchors, float(max(2, int(span * len(x) + 1e-7))))
    for rounds_left in range(robustness_rounds, -1, -1):
        heights = _fit_lines(x, y, weights, anchors, radii, (0.001 * extent) ** 2)
        if rounds_left == 0:
            break
        misses = np.abs(y - np.interp(x, x[anchors], heights))
        cutoff = 6 * median(misses)
        if cutoff <= 1e-7 * misses.mean():
            break
        weights = np.maximum(1 - (misses / cutoff) ** 2, 0) ** 2
    return x[anchors], heights


def lowess_fitted(x: Floats, y: Floats, span: float, robustness_rounds: int = 3) -> Floats:
    return np.interp(x, *lowess(x, y, span, robustness_rounds))


def weighted_lowess_fitted(x: Floats, y: Floats, weights: Floats, span: float, most_anchors: int = 200) -> Floats:
    """limma's variant, without robustness rounds: a window holds the share `span` of the total weight."""
    order = np.argsort(x)
    ordered, weights = x[order], weights[order]
    spacing = 0.0
    if len(x) > most_anchors:  # the widest gaps each cost an anchor; spread the others over what remains
        covered = np.cumsum(np.sort(np.diff(ordered)))[-most_anchors:]
        spacing = float(np.min(covered / np.arange(1, most_anchors + 1)))
    chosen = [0]
    while chosen[-1] < len(x) - 1:
        chosen.append(min(int(ordered.searchsorted(ordered[chosen[-1]] + spacing, side="right")), len(x) - 1))
    anchors = np.array(chosen)
    radii = _radii(ordered, weights, anchors, span * weights.sum())
    return np.interp(x, ordered[anchors], _fit_lines(ordered, y[order], weights, anchors, radii, 1e-7 / weights.sum()))


@kernel
def _last_points_within(x: Floats, spacing: float) -> Integers:
    """From each anchor, the next is the farthest point within `spacing`, or failing that the next larger one."""
    anchors = np.zeros(len(x), np.intp)
    count = 1
    for i in range(1, len(x)):
        latest = x[anchors[count - 1]]
        if x[i] > latest and (i == len(x) - 1 or x[i + 1] > latest + spacing):
            anchors[count] = i
            count += 1
    return anchors[:count]


@kernel
def _radii(x: Floats, weights: Floats, anchors: Integers, wanted: float) -> Floats:
    """Least distance from each anchor that takes in the `wanted` weight. The window only ever moves right."""
    radii = np.empty(len(anchors))
    left, right, held = 0, 0, weights[0]
    for a in range(len(anchors)):
        centre = x[anchors[a]]
        while True:
            reach_left, reach_right = centre - x[left], x[right] - centre
            if left < right and reach_left >= reach_right and held - weights[left] >= wanted:
                held -= weights[left]
                left += 1
            elif right < len(x) - 1 and (held < wanted or x[right + 1] - centre < reach_left):
                right += 1
                held += weights[right]
            else:
                break
        radii[a] = max(reach_left, reach_right)
    return radii


@summing_kernel
def _fit_lines(x: Floats, y: Floats, weights: Floats, anchors: Integers, radii: Floats, least_spread: float) -> Floats:
    """Tricube-weighted line at each anchor; a mean where x has no more variance than `least_spread`."""
    heights = np.empty(len(anchors))
    for a in range(len(anchors)):
        centre, inverse_radius = x[anchors[a]], 1.0 / max(radii[a], 1e-100)
        total = sum_d = sum_dd = sum_y = sum_dy = 0.0
        for i in range(len(x)):
            d = x[i] - centre
            u = min(abs(d) * inverse_radius, 1.0)
            closeness = 1.0 - u * u * u
            w = closeness * closeness * closeness * weights[i]
            total += w
            sum_d += w * d
            sum_dd += w * d * d
            sum_y += w * y[i]
            sum_dy += w * d * y[i]
        if total <= 1e-30:
            heights[a] = y[anchors[a]]
            continue
        mean_d, mean_y = sum_d / total, sum_y / total
        spread = sum_dd / total - mean_d * mean_d
        slope = (sum_dy / total - mean_d * mean_y) / spread if spread > least_spread else 0.0
        heights[a] = mean_y - slope * mean_d
    return heights
