"""Array types, and order statistics that are quicker than NumPy's general ones."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating]
Integers = NDArray[np.intp]
Mask = NDArray[np.bool_]


def sorted_quantile(ordered: Floats, probability: float) -> Floats:
    """R's default quantile along the last axis, which must be sorted. A tie gives back the tied value exactly."""
    position = probability * (ordered.shape[-1] - 1)
    below, above = ordered[..., int(position)], ordered[..., int(np.ceil(position))]
    return below + (position - int(position)) * (above - below)


def quantile(values: Floats, probability: float) -> Floats:
    """Quantile along the last axis. NumPy's vectorised sort beats its selection at these sizes.

    >>> float(quantile(np.array([4.0, 1.0, 2.0, 3.0]), 0.5))
    2.5
    """
    return sorted_quantile(np.sort(values), probability)


def median(values: Floats) -> Floats:
    return quantile(values, 0.5)


def trimmed_mean(values: Floats, share: float) -> Floats:
    """Mean along the last axis without the lowest and the highest `share` of the values."""
    size = values.shape[-1]
    cut = int(size * share)
    return np.sort(values)[..., cut : size - cut].mean(axis=-1)


def stable_order(values: Floats) -> Integers:
    """A stable `argsort`, from two vectorised sorts. `values` must not be missing.

    >>> stable_order(np.array([2.0, 1.0, 2.0, 1.0]))
    array([1, 3, 0, 2])
    """
    order = np.argsort(values)
    ordered = values[order]
    order[1:] += np.cumsum(ordered[1:] != ordered[:-1]) << 32
    order.sort()
    return order & (2**32 - 1)


def by_gene(table: Floats) -> Floats:
    """A samples × genes table as genes × samples, contiguous, for sorting within genes."""
    return np.ascontiguousarray(table.T)


def take_genes(table: NDArray[Any], genes: Integers | Mask) -> NDArray[Any]:
    """Columns of a table. Plain indexing would return them in column order, which kernels cannot vectorise."""
    return table.take(np.flatnonzero(genes) if genes.dtype == bool else genes, axis=-1)


def geometric_mean(values: Floats) -> float:
    return float(np.exp(np.log(values).mean()))
