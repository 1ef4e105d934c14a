"""Covariates as a design matrix, and whether the groups can still be compared under it."""

from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from debench.data.readers.headings import design_role
from debench.data.readers.names import listing
from debench.errors import Caution, DebenchError


class Design(NamedTuple):
    matrix: np.ndarray  # samples × coefficients: the levels of the largest factor, the intercept, others, the group
    n_levels: int


def is_slope(column: pd.Series) -> bool:
    return is_numeric_dtype(column) and not is_bool_dtype(column)


def pairs_in(covariates: pd.DataFrame) -> pd.Series | None:
    """The first factor with a level for about every two samples, as pairs have."""
    factors = (column for _, column in covariates.items() if not is_slope(column))
    return next((column for column in factors if column.nunique() > len(column) / 3 and column.nunique() > 2), None)


def covariates_by_sample(covariates: Any, samples: pd.Index, notes: list[str]) -> pd.DataFrame | None:
    """Covariates that are given in Python, joined to the samples by name."""
    if not isinstance(covariates, pd.DataFrame | pd.Series | None):
        raise DebenchError("covariates must be a DataFrame with a row for each sample, such as data.covariates.")
    if covariates is None or (table := pd.DataFrame(covariates)).columns.empty:
        return None
    table = table.set_axis(table.index.map(str))
    if not (table.index.is_unique and table.columns.is_unique):
        raise DebenchError("The covariates name a sample or a column twice.")
    if (absent := samples[~samples.map(str).isin(table.index)]).size:
        raise DebenchError(
            f'The covariates have no row named {listing(absent)}. Index them by sample, as with set_index("sample").'
        )
    table = table.loc[samples.map(str)].set_axis(samples)
    for name, column in table.items():
        if design_role(name) and is_slope(column) and column.nunique() > 2:
            notes.append(Caution(f"{name} is numeric, so it is a slope. If its numbers are labels, use astype(str)."))
    return table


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
    basis = np.empty(matrix.shape[::-1])
    kept: list[int] = []
    for number, column in enumerate(matrix.T):
        rest = column - basis[: len(kept)] @ column @ basis[: len(kept)]
        if (length := np.linalg.norm(rest)) > 1e-7 * np.linalg.norm(column):
            basis[len(kept)] = rest / length
            kept.append(number)
    return matrix[:, kept]
