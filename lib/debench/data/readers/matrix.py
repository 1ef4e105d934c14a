"""One table with all the samples: plain, featureCounts, GCT, merged Salmon, a workbook or a DataFrame."""

from pathlib import Path
from typing import NamedTuple

import pandas as pd

from debench.data.readers.annotation import BIOTYPE_KEYS, ID_KEYS, SYMBOL_KEYS, gene_facts
from debench.data.readers.grid import full_rows, read_grid, table_below
from debench.data.readers.limits import MARGIN, check_size
from debench.data.readers.names import column_key, find_columns, listing, tidy
from debench.data.readers.numbers import is_number
from debench.data.readers.sheet import Sheet
from debench.errors import DebenchError

DESCRIPTIVE_KEYS = {
    "chr",
    "start",
    "end",
    "strand",
    "length",
    "description",
    "transcriptids",
    *BIOTYPE_KEYS,
    *SYMBOL_KEYS,
}
# Some tables have a row of groups or of descriptions above the row of sample names.
HEADER_CANDIDATES = 3


class Cells(NamedTuple):
    """Counts as they were found, genes × the sheet's samples, and what stood beside them of the genes."""

    counts: pd.DataFrame
    genes: pd.DataFrame


def read_matrix(path: Path, sheet: Sheet, notes: list[str]) -> Cells:
    grid = read_grid(path, notes, ("rawcounts", "counts", "raw"))
    if grid.shape[1] <= 2:
        raise DebenchError(
            f"{path} has too few columns for a table of genes by samples. If each sample has a file of its own, "
            "give the folder."
        )
    candidates = full_rows(grid).head(HEADER_CANDIDATES)
    found = [sheet.count_found(list(map(tidy, row))) for row in candidates.to_numpy()]
    header = found.index(max(found))
    if sheet.count_found(list(map(tidy, grid[0]))) > max(found):
        header = 0
    table = table_below(grid, candidates.index[header], path)
    row_names = _row_name_column(table, sheet)
    if (broken := table.iloc[:, row_names].str.strip().str.contains("\n")).any():
        raise DebenchError(
            f"The name on line {broken.idxmax()} of {path} has a line break or an unclosed quotation mark."
        )
    return select_samples(_with_row_names(table, row_names), sheet, str(path), notes)


def read_frame(frame: pd.DataFrame, sheet: Sheet, notes: list[str]) -> Cells:
    table = frame.set_axis(list(map(tidy, frame.columns)), axis=1)
    has_id_column = find_columns(table.columns, ID_KEYS) or not is_number(tidy(table.iat[0, 0]) or "0")
    if isinstance(table.index, pd.RangeIndex) and has_id_column:
        table = _with_row_names(table, _row_name_column(table, sheet))
    return select_samples(table, sheet, "the counts", notes)


def select_samples(table: pd.DataFrame, sheet: Sheet, source: str, notes: list[str]) -> Cells:
    """Pick the sheet's samples from the columns of a table, or from its rows if that is where they are."""
    table = table.set_axis(pd.Index(list(map(tidy, table.index))))
    in_columns = sheet.count_found(table.columns.tolist())
    if in_columns < len(sheet.groups) and sheet.count_found(table.index.tolist()) > in_columns:
        notes.append("The samples were in rows, so the table was transposed.")
        table = table.drop(columns=[heading for heading in sheet.headings if heading and heading in table]).T
    check_size(table.shape, source, margin=MARGIN)
    positions, unknown = sheet.locate(table.columns.tolist(), source, notes)
    if unlisted := [label for label in unknown if label and column_key(label) not in DESCRIPTIVE_KEYS]:
        notes.append(f"Columns that are not in the sample sheet were left out: {listing(unlisted)}.")
    in_table_order = sorted(zip(positions, sheet.groups.index, strict=True))
    counts = table.iloc[:, [position for position, _ in in_table_order]]
    beside = table.loc[:, table.columns.isin(unknown)]
    return Cells(counts.set_axis([name for _, name in in_table_order], axis=1), gene_facts(beside))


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


def _with_row_names(table: pd.DataFrame, column: int) -> pd.DataFrame:
    others = [position for position in range(table.shape[1]) if position != column]
    return table.iloc[:, others].set_axis(table.iloc[:, column].tolist())
