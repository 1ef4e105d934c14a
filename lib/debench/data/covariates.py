"""Covariates as a design matrix, and whether the groups can still be compared under it."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from debench.data.readers.names import listing
from debench.errors import DebenchError


class Design(NamedTuple):
    matrix: np.ndarray  # samples × coefficients: the levels of the largest factor, the intercept, others, the group
    n_levels: int


def is_slope(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def design_matrix(covariates: pd.DataFrame, in_other_group: np.ndarray) -> Design:
    """A numeric column is a slope, and any other a factor. Columns that the others already span are left out.

    >>> design_matrix(pd.DataFrame({"pair": list("abab")}), np.array([0, 0, 1, 1])).matrix.tolist()
    [[0.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 1.0], [1.0, 1.0, 1.0]]
    """
    terms = {name: _encode(name, column) for name, column in covariates.items()}
    if fault := _fault(list(terms.values()), in_other_group):
        alone = [name for name, term in terms.items() if _fault([term], in_other_group)]
        fault = _fault([terms[alone[0]]], in_other_group) if alone else fault
        names = f"{alone[0]}: it" if alone else f"{listing(list(terms))} together: that"
        raise DebenchError(f"The comparison cannot be adjusted for {names} {fault}.")
    factors = [name for name in terms if not is_slope(covariates[name])]
    largest = (
        terms.pop(max(factors, key=lambda name: terms[name].shape[1])) if factors else np.empty((len(covariates), 0))
    )
    nuisance = _independent([largest, np.ones(len(covariates)), *terms.values()])
    return Design(np.column_stack([nuisance, in_other_group]), largest.shape[1])


def _encode(name: object, column: pd.Series) -> np.ndarray:
    unusable = ~np.isfinite(column.to_numpy(float, na_value=np.nan)) if is_slope(column) else column.isna().to_numpy()
    if unusable.any():
        raise DebenchError(f"The covariate {name} has no value for {listing(column.index[unusable])}.")
    if is_slope(column):
        values = column.to_numpy(float)
        # R's fits are damped and bounded in the units given, so they go astray on years or library sizes.
        is_tame = 0.01 < values.std() < 100 and abs(values.mean()) < 20 * values.std()
        return (values if is_tame else (values - values.mean()) / (np.ptp(values) or 1))[:, None]
    # As in R, the first level in sorted order is the reference.
    codes, levels = pd.factorize(column if column.dtype == "category" else column.astype(str), sort=True)
    return (codes[:, None] == np.arange(1, len(levels))).astype(float)


def _fault(terms: list[np.ndarray], in_other_group: np.ndarray) -> str | None:
    nuisance = _independent([np.ones(len(in_other_group)), *terms])
    if _independent([nuisance, in_other_group]).shape == nuisance.shape:
        return "is confounded with the groups, so that its effect cannot be told from theirs"
    if nuisance.shape[1] + 1 >= len(nuisance):
        return "leaves no residual degrees of freedom, so that the noise cannot be estimated"
    return None


def _independent(columns: list[np.ndarray]) -> np.ndarray:
    """Side by side, without the columns that those before them span."""
    matrix = np.column_stack(columns).astype(float)
    basis, kept = np.empty(matrix.shape[::-1]), []
    for number, column in enumerate(matrix.T):
        rest = column - basis[: len(kept)] @ column @ basis[: len(kept)]
        if (length := np.linalg.norm(rest)) > 1e-7 * np.linalg.norm(column):
            basis[len(kept)] = rest / length
            kept.append(number)
    return matrix[:, kept]
