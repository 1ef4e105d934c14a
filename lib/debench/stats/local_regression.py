"""Local polynomial fits as R's locfit makes them (Loader 1999): fitted at a few vertices, interpolated between."""

from collections.abc import Callable, Iterable

import numpy as np

from debench.errors import DebenchError
from debench.stats.arrays import Floats
from debench.stats.splines import Curve, hermite_curve

# Takes centred x, y and weights; gives the height, slope and half the curvature at zero.
QuadraticFit = Callable[[Floats, Floats, Floats], Floats]


def _radius(x: Floats, centre: float, span: float) -> float:
    neighbours = min(max(int(len(x) * span + 1e-12), 1), len(x))
    return float(np.partition(np.abs(x - centre), neighbours - 1)[neighbours - 1])


def _tricube(x: Floats, centre: float, radius: float) -> Floats:
    distance = np.minimum(np.abs(x - centre) / max(radius, 1e-100), 1)
    closeness = 1 - distance * distance * distance
    return closeness * closeness * closeness


def _vertices(x: Floats, span: float) -> dict[float, float]:
    """Vertices in order, with their radii. An interval is halved until it is narrow against the radii at its ends."""
    low, high = float(x.min()), float(x.max())
    radii = {end: _radius(x, end, span) for end in (low, high)}
    intervals = [(low, high)]
    while intervals:
        left, right = intervals.pop()
        narrowest = min((radii[end] for end in (left, right) if radii[end] > 0), default=(high - low) / 2)
        if right - left > max(0.8 * narrowest, 1e-4 * (high - low)):
            middle = (left + right) / 2
            radii[middle] = _radius(x, middle, span)
            intervals += [(left, middle), (middle, right)]
    return dict(sorted(radii.items()))


def local_means(x: Floats, rows: Floats, span: float) -> Floats:
    """Smooth each row against x by a local constant."""
    radii = _vertices(x, span)
    weights = np.array([_tricube(x, centre, radius * (1 + 1e-12)) for centre, radius in radii.items()])
    heights = rows @ weights.T / weights.sum(axis=1)
    place = np.interp(x, list(radii), np.arange(len(radii)))
    return heights @ np.maximum(1 - np.abs(place - np.arange(len(radii))[:, None]), 0)


def least_squares(x: Floats, y: Floats, weights: Floats) -> Floats:
    powers = np.array([np.ones(len(x)), x, x * x])
    weighted = powers * weights
    return np.linalg.lstsq(weighted @ powers.T, weighted @ y)[0]


def gamma_likelihood(x: Floats, y: Floats, weights: Floats) -> Floats:
    """A quadratic for the log of the mean of y, by Newton's method with halved steps."""
    powers = np.array([np.ones(len(x)), x, x * x])
    positive = y > 1e-20
    coefficients = least_squares(x, np.log(np.maximum(y, 1e-20)), weights * positive)
    target, weighted_y = powers @ weights, weights * y
    step, lowest = np.zeros(3), np.inf
    for _ in range(100):
        trial = coefficients + step
        ratios = weighted_y * np.exp(np.minimum(-(trial @ powers), 300))
        loss = ratios.sum() + target @ trial
        if loss > lowest:
            step /= 2
            continue
        coefficients, lowest = trial, loss
        weighted = powers * ratios
        step = np.linalg.lstsq(weighted @ powers.T, weighted.sum(axis=1) - target)[0]
        if np.abs(step).max() < 1e-4:
            break
    return coefficients + step


def local_quadratic(
    x: Floats,
    y: Floats,
    *,
    span: float = 0.7,
    weights: Floats | None = None,
    fit: QuadraticFit = least_squares,
    vertices: Iterable[float] | None = None,
) -> Curve:
    """A local quadratic curve. Beyond the data it bends as one quadratic through all of them does."""
    if len(np.unique(x[:1000])) < 5 and len(np.unique(x)) < 5:
        raise DebenchError("Too few genes differ in mean count to fit a trend of variance against the mean.")
    weights = np.ones(len(x)) if weights is None else weights
    radii = _vertices(x, span) if vertices is None else {centre: _radius(x, centre, span) for centre in vertices}
    fits = []
    for centre, radius in radii.items():
        near = np.flatnonzero(np.abs(x - centre) <= radius)
        local_x = x[near]
        fits.append(fit(local_x - centre, y[near], weights[near] * _tricube(local_x, centre, radius)))
    knots, (heights, slopes, _) = np.array(list(radii)), np.array(fits).T
    within, bend = hermite_curve(knots, heights, slopes), fit(x - x.mean(), y, weights)[2]

    def curve(at: Floats) -> Floats:
        nearest = np.clip(at, knots[0], knots[-1])
        beyond = at - nearest
        return within(nearest) + beyond * (np.where(beyond < 0, slopes[0], slopes[-1]) + bend * beyond)

    return curve
