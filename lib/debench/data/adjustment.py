"""Which columns of a sample sheet a comparison is adjusted for: those asked for, or else its pairs and batches."""

from collections.abc import Sequence
from typing import NamedTuple

import pandas as pd

from debench.data.covariates import design_matrix, is_slope
from debench.data.readers.headings import design_role
from debench.data.readers.names import column_key, find_columns, listing
from debench.data.readers.numbers import is_number, to_numbers
from debench.errors import Caution, DebenchError, unknown_name

NOTHING = "none"
_MISSING = ("", "na", "n/a", "nan", "null", "?", "-")
_CHOOSE = "--adjust-for (adjust_for= in Python)"


class Adjustment(NamedTuple):
    covariates: pd.DataFrame
    notes: list[str]


def as_columns(adjust_for: str | Sequence[str] | None) -> tuple[str, ...] | None:
    """One spelling for each choice: None to detect, and no columns for `NOTHING`."""
    if adjust_for is None:
        return None
    names = (adjust_for,) if isinstance(adjust_for, str) else tuple(map(str, adjust_for))
    return () if [name.casefold() for name in names] == [NOTHING] else names


def without_blanks(sheet: pd.DataFrame) -> pd.DataFrame:
    return sheet.mask(sheet.map(str.casefold).isin(_MISSING))


def choose_adjustment(sheet: pd.DataFrame, groups: pd.Series, adjust_for: Sequence[str] | None) -> Adjustment:
    """`sheet` is text, by sample. A column that was asked for and cannot be estimated is refused."""
    sheet = without_blanks(sheet)
    if adjust_for is None:
        covariates, notes = _detect(sheet, groups)
        advice = f" To choose other columns, or none, use {_CHOOSE}."
    else:
        headings = [_find_column(name, sheet) for name in adjust_for]
        covariates = pd.DataFrame({heading: _typed(sheet[heading]) for heading in headings}, sheet.index)
        notes, advice = [], ""
        design_matrix(covariates, (groups != groups.iloc[0]).to_numpy())
    if covariates.size:
        terms = [
            f"{name} (a slope)" if is_slope(column) else f"{name} ({column.nunique()} levels)"
            for name, column in covariates.items()
        ]
        notes.insert(0, f"The comparison is adjusted for {listing(terms)}.{advice}")
    return Adjustment(covariates, notes)


def _find_column(name: str, sheet: pd.DataFrame) -> str:
    if found := [name] if name in sheet else find_columns(sheet.columns, [column_key(name)]):
        return found[0]
    raise unknown_name("column to adjust for", name, [*sheet.columns, NOTHING])


def _typed(column: pd.Series) -> pd.Series:
    """Numbers are a slope, unless the heading says that they only label batches or pairs."""
    role, given = design_role(str(column.name)), column.dropna()
    if role == "pairing":
        return _with_singles(column)
    is_numeric = given.map(is_number).astype(bool)
    if role or not is_numeric.mean() > 0.5:
        return column
    if not is_numeric.all():
        sample, text = next(iter(given[~is_numeric].items()))
        raise DebenchError(
            f"The column {column.name} has numbers, but {text!r} for {sample}. Correct that, or if the numbers are "
            "only labels, put a letter before them."
        )
    numbers = to_numbers(given.to_frame(), "the sample sheet", [], is_from_tool=True)
    return numbers.iloc[:, 0].reindex(column.index)


def _with_singles(pairs: pd.Series) -> pd.Series:
    """A sample without a partner is often left blank."""
    return pairs.fillna("only " + pairs.index.to_series())


def _detect(sheet: pd.DataFrame, groups: pd.Series) -> Adjustment:
    in_other = groups != groups.iloc[0]
    varying = {name: column for name, column in sheet.items() if 1 < column.nunique() < column.count()}
    roles = {name: design_role(name) or _role_by_layout(column, in_other) for name, column in varying.items()}
    covariates, unused = pd.DataFrame(index=sheet.index), []
    notes: list[str] = []
    # Pairs come first, since they often hold the batches too.
    for name in sorted(varying, key=lambda name: roles[name] != "pairing"):
        role = roles[name]
        column = _with_singles(varying[name]) if role == "pairing" else varying[name]
        is_shared = in_other.groupby(column).transform("nunique") == 2
        if role not in ("pairing", "batch"):
            unused += [name] if is_shared.any() else []
        elif doubt := _doubt(role, is_shared, in_other):
            notes.append(Caution(f"The column {name} looks like {doubt}."))
        else:
            try:
                design_matrix(covariates.assign(**{name: column}), in_other.to_numpy())
                covariates[name] = column
            except DebenchError as error:
                notes.append(Caution(f"The column {name} is left out. {error}"))
    if unused:
        notes.append(f"The comparison is not adjusted for {listing(unused)}. To add such a column, use {_CHOOSE}.")
    return Adjustment(covariates, notes)


def _role_by_layout(column: pd.Series, in_other: pd.Series) -> str | None:
    """Three or more names, each once in each group, are pairs under any heading."""
    table = pd.crosstab(column, in_other)
    is_paired = table.shape == (len(column) / 2, 2) and len(table) > 2 and (table == 1).all(axis=None)
    return "pairing" if is_paired and not column.map(is_number).all() else None


def _doubt(role: str, is_shared: pd.Series, in_other: pd.Series) -> str | None:
    """Why pairs or batches are no covariate. `is_shared` marks the samples whose level is in both groups."""
    if not is_shared.any():
        if role == "batch":
            return "a batch that coincides with the groups, so its effect cannot be told from theirs"
        return "a source that several samples of a group share, so they may not be independent"
    if role == "pairing" and is_shared.groupby(in_other).mean().max() < 0.5:
        # Only the pairs would inform the comparison, and most samples would be lost.
        return (
            f"pairing, but most samples have no partner, so it is left out. To compare the pairs alone, use {_CHOOSE}"
        )
    return None
