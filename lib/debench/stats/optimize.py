"""One-dimensional minima.

SciPy finds them too, but this runs thousands of times a table on objectives that cost microseconds, less than SciPy's
own bookkeeping.
"""

import math
from collections.abc import Callable, Generator, Iterable
from functools import cache

_GOLDEN = (3 - math.sqrt(5)) / 2


def minimize(objective: Callable[[float], float], low: float, high: float, tolerance: float = 2**-13) -> float:
    """A local minimum by Brent's (1973) mix of parabolas and golden sections.

    >>> round(minimize(lambda x: (x - 2) ** 2, 0, 5), 4)
    2.0
    """
    return minimize_each(lambda trials: map(objective, trials.values()), 1, low, high, tolerance)[0]


def minimize_each(
    objective: Callable[[dict[int, float]], Iterable[float]], count: int, low: float, high: float, tolerance: float
) -> list[float]:
    """Many such searches in step. `objective` takes the next trial of each that is still going, by its number."""
    searches, minima = [_brent(low, high, tolerance) for _ in range(count)], [math.nan] * count
    trials = dict(enumerate(map(next, searches)))
    while trials:
        for i, height in zip(list(trials), list(objective(trials)), strict=True):
            try:
                trials[i] = searches[i].send(height)
            except StopIteration as end:
                minima[i] = end.value
                del trials[i]
    return minima


def _brent(low: float, high: float, tolerance: float) -> Generator[float, float, float]:
    """Yields each trial, and is sent its height."""
    best = low + _GOLDEN * (high - low)
    (x1, f1) = (x2, f2) = (x3, f3) = (best, (yield best))  # the three lowest points, lowest first
    step = earlier_step = 0.0
    while True:
        middle, resolution = (low + high) / 2, 1.5e-8 * abs(x1) + tolerance / 3
        if max(x1 - low, high - x1) <= 2 * resolution:
            return x1
        via_second, via_third = (x1 - x2) * (f1 - f3), (x1 - x3) * (f1 - f2)
        to_vertex = math.inf
        if via_second != via_third and abs(earlier_step) > resolution:
            to_vertex = ((x1 - x3) * via_third - (x1 - x2) * via_second) / (2 * (via_second - via_third))
        if abs(to_vertex) < abs(earlier_step) / 2 and low < x1 + to_vertex < high:
            earlier_step, step = step, to_vertex
            if min(x1 + step - low, high - x1 - step) < 2 * resolution:
                step = math.copysign(resolution, middle - x1)
        else:
            earlier_step = (high if x1 < middle else low) - x1
            step = _GOLDEN * earlier_step
        x = x1 + math.copysign(max(abs(step), resolution), step)
        f = yield x
        if f <= f1:
            low, high = (low, x1) if x < x1 else (x1, high)
            x1, f1, x2, f2, x3, f3 = x, f, x1, f1, x2, f2
            continue
        low, high = (x, high) if x < x1 else (low, x)
        if f <= f2 or x2 == x1:
            x2, f2, x3, f3 = x, f, x2, f2
        elif f <= f3 or x3 in (x1, x2):
            x3, f3 = x, f


def minimize_near(objective: Callable[[float], float], guess: float, spacing: float) -> float | None:
    """The minimum of a smooth function, from a cubic through four evenly spaced points around it.

    A good guess needs no other points. The error is about a twentieth of `spacing` cubed, for a function that changes
    its shape over one unit. None if the function is not convex there, or a few jumps do not reach the minimum.

    >>> round(minimize_near(lambda x: math.exp(x) - 2 * x, 0.4, 0.1), 3)
    0.693
    """
    height, k = cache(lambda k: objective(guess + k * spacing)), 0
    for _ in range(5):
        slope, bend = (height(k + 1) - height(k - 1)) / 2, height(k + 1) - 2 * height(k) + height(k - 1)
        if not bend > 0:
            return None
        if abs(slope) > bend:
            k -= round(min(max(slope / bend, -10), 10))
            continue
        side = -1 if slope > 0 else 1
        twist = side * (height(k + 2 * side) - 2 * height(k + side) + height(k) - bend)
        slope -= twist / 6
        if abs(twist) > bend / 3:
            return None
        return guess + spacing * (k - 2 * slope / (bend + math.sqrt(bend * bend - 2 * twist * slope)))
    return None
