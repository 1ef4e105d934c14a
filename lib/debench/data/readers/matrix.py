"""One table with all the samples: plain, featureCounts, GCT, merged Salmon, a workbook or a DataFrame."""

from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

from debench.data.readers.annotation import gene_facts
from debench.data.readers.checks import drop_rows
from debench.data.readers.grid import full_rows, read_grid, table_below
from debench.data.readers.headings import BIOTYPE_KEYS, DESCRIPTIVE_KEYS, ID_KEYS, SYMBOL_KEYS
from debench.data.readers.layouts import UNKNOWN, Layout, recognise
from debench.data.readers.limits import check_file_size
from debench.data.readers.names import column_key, find_columns, listing, relabelled, tidy, tidy_index
from debench.data.readers.numbers import is_number
from debench.data.readers.sheet import Sheet
from debench.errors import DebenchError

# Some tables have a row of groups or of descriptions above the row of sample names.
HEADER_CANDIDATES = 3


class Cells(NamedTuple):
    """Counts as they were found, genes × the sheet's samples, and what stood beside them.

    A sample that was sequenced in several runs has a column for each.
    """

    counts: pd.DataFrame
    genes: pd.DataFrame
    layout: Layout = UNKNOWN
    abundances: pd.DataFrame | None = None
    lengths: pd.DataFrame | None = None


def read_matrix(path: Path, sheet: Sheet, max_rows: int, notes: list[str]) -> Cells:
    # Nested, so that each step frees the table of the one before.
    return select_samples(_with_row_names(_read_table(path, sheet, max_rows, notes), sheet), sheet, str(path), notes)


def read_frame(frame: pd.DataFrame, sheet: Sheet, notes: list[str]) -> Cells:
    table = relabelled(frame, columns=list(map(tidy, frame.columns)))
    has_id_column = find_columns(table.columns, ID_KEYS) or not is_number(tidy(table.iat[0, 0]) or "0")
    if isinstance(table.index, pd.RangeIndex) and has_id_column:
        table = _with_row_names(table, sheet)
    return select_samples(table, sheet, "the counts", notes)


def select_samples(table: pd.DataFrame, sheet: Sheet, source: str, notes: list[str]) -> Cells:
    """Pick the sheet's samples from the columns of a table, or from its rows if that is where they are."""
    table = relabelled(table, index=tidy_index(table.index))
    in_columns = sheet.count_found(table.columns.tolist())
    if in_columns < len(sheet.groups) and sheet.count_found(table.index.tolist()) > in_columns:
        notes.append("The samples were in rows, so the table was transposed.")
        table = table.T
    owners, unknown = sheet.locate(table.columns.tolist(), source, notes)
    if unlisted := [label for label in unknown if label and column_key(label) not in DESCRIPTIVE_KEYS]:
        notes.append(f"Columns that are not in the sample sheet were left out: {listing(unlisted)}.")
    genes = gene_facts(table.loc[:, table.columns.isin(find_columns(unknown, BIOTYPE_KEYS + SYMBOL_KEYS))])
    positions = sorted(owners)
    table = relabelled(table.iloc[:, positions], columns=[owners[position] for position in positions])
    return Cells(drop_rows(table, _repeats_the_sheet(table, sheet), notes), genes)


def _read_table(path: Path, sheet: Sheet, max_rows: int, notes: list[str]) -> pd.DataFrame:
    grid = read_grid(path, notes, ("rawcounts", "counts", "raw"), max_width=max_rows)
    check_file_size(grid.shape, path, max_rows)
    layout = recognise(grid, path)
    if grid.shape[1] <= 2 or layout.counts:
        raise DebenchError(
            f"{path} has too few columns of counts for a table of genes by samples. If each sample has a file of its "
            "own, give the folder."
        )
    candidates = full_rows(grid).head(HEADER_CANDIDATES)
    found = [sheet.count_found(list(map(tidy, row))) for row in candidates.to_numpy()]
    header = found.index(max(found))
    if max(found) < len(sheet.groups) and sheet.count_found(list(map(tidy, grid[0]))) > max(found):
        header = 0
    elif not any(found) and all(map(is_number, candidates.iloc[0, -2:])):
        raise DebenchError(
            f"{path} has no header that names the samples {listing(sheet.groups.index)}: its first row is "
            f"{listing(candidates.iloc[0].tolist())}. Add a line with their names."
        )
    table = table_below(grid, candidates.index[header], path)
    if metadata := layout.metadata_lines(grid):
        notes.append(f"Rows that describe the samples were dropped: {listing(grid[0][metadata].tolist())}.")
        return table.loc[metadata[-1] + 1 :]
    return table


def _repeats_the_sheet(table: pd.DataFrame, sheet: Sheet) -> np.ndarray:
    """Rows named as a column of the sheet, unless they have counts: a sheet may give the status of a gene."""
    repeats = table.index.isin(sheet.runs.columns.drop("", errors="ignore"))
    for row in np.flatnonzero(repeats):
        cells = set(map(tidy, table.iloc[row]))
        repeats[row] = cells <= set(sheet.runs[table.index[row]]) or not any(map(is_number, cells))
    return repeats


def _row_name_column(table: pd.DataFrame, sheet: Sheet) -> int:
    """The first column, unless it is a sample, a description or mere row numbers and another column has ids."""
    headings = table.columns.tolist()
    first = table.iloc[:, 0].astype(str).tolist()
    is_numbering = column_key(headings[0]) in ("", "x", "index", "unnamed0") and all(map(str.isdecimal, first))
    # Entrez ids are numbers too, but far larger than the number of rows.
    if is_numbering and max(map(int, first)) < 10 * len(first) and not is_number(str(table.iat[0, 1])):
        return 1
    is_sample = is_number(first[0]) and sheet.count_found(headings[:1]) > 0
    if is_sample or column_key(headings[0]) in DESCRIPTIVE_KEYS:
        if named := find_columns(headings, ID_KEYS + SYMBOL_KEYS):
            return headings.index(named[0])
        if is_sample:
            raise DebenchError(f"The counts have no gene ids: the first column, {headings[0]}, is a sample.")
    elif headings[0] and is_number(first[0]) and (named := find_columns(headings, ID_KEYS)):
        return headings.index(named[0])
    return 0


def _with_row_names(table: pd.DataFrame, sheet: Sheet) -> pd.DataFrame:
    column = _row_name_column(table, sheet)
    names = pd.Index(table.iloc[:, column].tolist(), name=table.columns[column])
    return relabelled(table.iloc[:, np.arange(table.shape[1]) != column] if column else table.iloc[:, 1:], index=names)
