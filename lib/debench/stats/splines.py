"""Cubic splines: natural ones for regression, and interpolating ones."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.linalg import solve_banded

from debench.stats.arrays import Floats, Integers, sorted_quantile
from debench.stats.compiled import kernel

Curve = Callable[[Floats], Floats]


def quantile_knots(x: Floats, count: int) -> Floats:
    """`count` knots at evenly spaced quantiles, the two ends among them, as R's `ns` places them."""
    ordered = np.sort(x)
    return np.array([sorted_quantile(ordered, share) for share in np.linspace(0, 1, count)])


def fit_natural_spline(x: Floats, y: Floats, knots: Floats) -> Curve:
    """Least-squares cubic spline that is straight beyond the outer knots. It has one coefficient a knot."""
    knots = np.unique(knots)

    def basis(at: Floats) -> Floats:
        beyond = np.maximum(at[:, None] - knots, 0)
        cubes = beyond * beyond * beyond
        bends = (cubes[:, :-1] - cubes[:, -1:]) / (knots[-1] - knots[:-1])
        return np.column_stack([np.ones(len(at)), at - knots[0], bends[:, :-1] - bends[:, -1:]])

    coefficients = np.linalg.lstsq(basis(x), y)[0]
    return lambda at: basis(at) @ coefficients


def hermite_curve(knots: Floats, heights: Floats, slopes: Floats) -> Curve:
    """The piecewise cubic with these heights and slopes. The outer pieces continue beyond the knots."""
    width = np.diff(knots)
    chord = np.diff(heights) / width
    quadratic = (3 * chord - 2 * slopes[:-1] - slopes[1:]) / width
    cubic = (slopes[:-1] + slopes[1:] - 2 * chord) / width**2
    return _piecewise(knots, np.column_stack([heights[:-1], slopes[:-1], quadratic, cubic]))


def broken_line(knots: Floats, heights: Floats) -> Curve:
    """`np.interp` as a curve, several times quicker on a whole table of unsorted points."""
    knots, heights = np.concatenate([[knots[0] - 1], knots, [knots[-1] + 1]]), np.pad(heights, 1, "edge")
    pieces = np.zeros((len(knots) - 1, 4))
    pieces[:, 0], pieces[:, 1] = heights[:-1], np.diff(heights) / np.diff(knots)
    return _piecewise(knots, pieces)


def _piecewise(knots: Floats, pieces: Floats) -> Curve:
    # A fine, even grid remembers which piece each of its cells starts in, which saves a search for every point.
    cell_starts = np.linspace(knots[0], knots[-1], 16 * len(knots), endpoint=False)
    piece_of_cell = knots.searchsorted(cell_starts, side="right") - 1
    return lambda at: _evaluate_pieces(knots, pieces, piece_of_cell, at.ravel()).reshape(at.shape)


@kernel
def _evaluate_pieces(knots: Floats, pieces: Floats, piece_of_cell: Integers, at: Floats) -> Floats:
    values = np.empty(len(at))
    density = len(piece_of_cell) / (knots[-1] - knots[0])
    for i in range(len(at)):
        piece = piece_of_cell[min(max(int((at[i] - knots[0]) * density), 0), len(piece_of_cell) - 1)]
        while piece < len(pieces) - 1 and at[i] >= knots[piece + 1]:
            piece += 1
        d = at[i] - knots[piece]
        values[i] = pieces[piece, 0] + d * (pieces[piece, 1] + d * (pieces[piece, 2] + d * pieces[piece, 3]))
    return values


def _interpolant_slopes(x: Floats, y: Floats) -> Floats:
    """Slopes at x of the cubic spline through each column of y, with the ends of Forsythe, Malcolm and Moler (1977).

    Each end piece takes its third derivative from the cubic through the four outermost points.
    """
    width = np.diff(x)
    chord = np.diff(y, axis=0) / width[:, None]
    second = np.diff(chord, axis=0) / (x[2:] - x[:-2])[:, None]
    third = np.diff(second, axis=0) / (x[3:] - x[:-3])[:, None]
    bands = np.ones((3, len(x)))
    bands[0, 2:], bands[1, 1:-1], bands[2, :-2] = width[:-1], 2 * (width[:-1] + width[1:]), width[1:]
    smooth_joins = 3 * (width[1:, None] * chord[:-1] + width[:-1, None] * chord[1:])
    first, last = (2 * chord[end] + third[end] * width[end] ** 2 for end in (0, -1))
    return solve_banded((1, 1), bands, np.vstack([first, smooth_joins, last]))


def interpolating_spline(x: Floats, y: Floats) -> Curve:
    """The spline of R's `splinefun`."""
    return hermite_curve(x, y, _interpolant_slopes(x, y[:, None])[:, 0])


def maximize_interpolant(grid: Floats, heights: Floats) -> Floats:
    """Where the spline through each column of heights (grid × genes) peaks. The grid is evenly spaced."""
    return grid[0] + (grid[1] - grid[0]) * _peaks(heights, _slope_operator(len(grid)) @ (heights - heights[0]))


@cache
def _slope_operator(points: int) -> Floats:
    return _interpolant_slopes(np.arange(float(points)), np.eye(points))


@kernel
def _peaks(heights: Floats, slopes: Floats) -> Floats:
    points, genes = heights.shape
    peaks = np.empty(genes)
    for g in range(genes):
        top = 0
        for k in range(points):
            top = k if heights[k, g] > heights[top, g] else top
        peaks[g], highest = top, heights[top, g]
        for k in range(max(top - 1, 0), min(top + 1, points - 1)):
            chord, slope = heights[k + 1, g] - heights[k, g], slopes[k, g]
            quadratic, cubic = 3 * chord - 2 * slope - slopes[k + 1, g], slope + slopes[k + 1, g] - 2 * chord
            d = slope / (np.sqrt(quadratic * quadratic - 3 * cubic * slope) - quadratic)  # NaN without a peak
            height = heights[k, g] + d * (slope + d * (quadratic + d * cubic))
            if 0 < d < 1 and height > highest:
                peaks[g], highest = k + d, height
    return peaks
