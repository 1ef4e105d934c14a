"""A text file or workbook as a grid of text cells, and the table that stands in that grid."""

import csv
import lzma
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import chain
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from debench.data.readers.limits import BLOCK, MARGIN, MAX_CELLS, MAX_LINES, MAX_SAMPLES, too_large
from debench.data.readers.names import column_key, find_columns, relabelled, tidy
from debench.data.readers.text import HEAD, text_rows
from debench.errors import DebenchError

ROW_NAME_KEYS = {"gene", "genes", "geneid", "id", "name", "sample", "sampleid"}
# A workbook's broken XML is a SyntaxError.
_DAMAGE = (OSError, EOFError, ValueError, KeyError, SyntaxError, csv.Error, BadZipFile, zlib.error, lzma.LZMAError)


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report whatever goes wrong in reading a file as one line that names it."""
    try:
        yield
    except DebenchError:
        raise
    except UnicodeError as error:
        raise DebenchError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from error
    except _DAMAGE as error:
        raise DebenchError(f"Cannot read {path}: {tidy(getattr(error, 'strerror', None) or error)}.") from error


def read_grid(
    path: Path, notes: list[str], worksheets: Sequence[str] = (), max_width: int = MAX_SAMPLES
) -> pd.DataFrame:
    """Every cell as text, indexed by line number, without the empty rows and columns.

    `worksheets` are the titles to look for in a workbook.
    """
    with reading(path):
        if path.suffix.lower() in (".xlsx", ".xlsm"):
            grid = _workbook_grid(path, worksheets, max_width, notes)
        else:
            grid = _as_grid(text_rows(path), path, max_width)
    if grid.empty:
        raise DebenchError(f"{path} is empty.")
    return grid


def full_rows(grid: pd.DataFrame) -> pd.DataFrame:
    """The first rows that are about as wide as the table, which titles and comments are not."""
    head = grid.head(HEAD)
    widths = (head.to_numpy() != "").sum(axis=1)
    usual = np.median(widths[len(widths) // 2 :])
    # A header may lack the name of the first column; a row may lack a few values.
    return head[widths >= max(min(usual - 1, 0.8 * usual), min(usual, 2))]


def table_below(grid: pd.DataFrame, header_line: int, path: Path) -> pd.DataFrame:
    """The rows below a header, under its names, without comments and footnotes."""
    header = [tidy(cell) for cell in grid.loc[header_line]]
    body = without_remarks(grid.loc[header_line + 1 :])
    if body.empty:
        raise DebenchError(f"{path} has no rows below its header.")
    width = max(position for position, name in enumerate(header) if name) + 1
    beyond = body.iloc[:, width:].to_numpy() != ""
    # R's write.table leaves out the heading of the row names.
    if header[0] and column_key(header[0]) not in ROW_NAME_KEYS and beyond.size and beyond[:, 0].mean() > 0.5:
        header, width, beyond = ["", *header], width + 1, beyond[:, 1:]
    if beyond.any():
        raise DebenchError(
            f"Line {body.index[beyond.any(axis=1)][0]} of {path} has more cells than the header on line {header_line}."
        )
    return relabelled(body.iloc[:, :width], columns=header[:width])


def without_remarks(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop comment lines, and any lines of prose below the table."""
    filled = rows.to_numpy().astype(bool).sum(axis=1)
    short = rows.iloc[:, 0][filled <= max(1, filled.max(initial=0) / 2)]
    is_prose = rows.index.isin([line for line, text in short.items() if len(text.split()) > 2])
    is_comment = rows.index.isin([line for line, text in short.items() if text.startswith("#")])
    is_footnote = np.logical_and.accumulate(is_prose[::-1])[::-1]
    is_remark = is_footnote | is_comment
    return rows[~is_remark] if is_remark.any() else rows


def _workbook_grid(path: Path, titles: Sequence[str], max_width: int, notes: list[str]) -> pd.DataFrame:
    from openpyxl import load_workbook

    with path.open("rb") as file, closing(load_workbook(file, read_only=True, data_only=True)) as workbook:
        sheets = {sheet.title: sheet for sheet in workbook.worksheets}
        # With no telling title, the first of the longest worksheets is the table, and the others are notes.
        title = next(iter(find_columns(sheets, titles) or sheets))
        if len(sheets) > 1:
            lengths = {name: sum(1 for _ in _worksheet_rows(sheet, path)) for name, sheet in sheets.items()}
            title = title if column_key(title) in titles else max(lengths, key=lengths.__getitem__)
            if sum(map(bool, lengths.values())) > 1:
                notes.append(f"Of the worksheets of {path.name}, {title} was read.")
        return _as_grid(_worksheet_rows(sheets[title], path), path, max_width)


def _worksheet_rows(sheet: Any, path: Path) -> Iterator[tuple[int, list[str]]]:
    # Or else every row is padded to the farthest cell that was ever touched.
    sheet.reset_dimensions()
    size = 0
    for number, row in enumerate(sheet.iter_rows(values_only=True), 1):
        if (size := size + len(row)) > MAX_CELLS or number > MAX_LINES:
            raise too_large(path)
        if row.count(None) < len(row):
            yield number, ["" if cell is None else _as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


def _as_grid(rows: Iterable[tuple[int, list[str]]], path: Path, max_width: int) -> pd.DataFrame:
    widths: dict[int, int] = {}

    def filled_rows() -> Iterator[Iterable[str]]:
        # Counts repeat, so equal cells share one string and each costs only a pointer.
        shared: dict[str, str] = {}
        size = 0
        for number, row in rows:
            while row and not row[-1]:
                row.pop()
            if len(row) > max_width + MARGIN:
                raise DebenchError(f"Line {number} of {path} is too long: it has {len(row):,} cells.")
            if (size := size + len(row)) > MAX_CELLS:
                raise too_large(path)
            if len(shared) > BLOCK // 4:
                shared.clear()
            if row:
                widths[number] = len(row)
                yield map(shared.setdefault, row, row)

    cells = np.fromiter(chain.from_iterable(filled_rows()), dtype=object)
    shape = len(widths), max(widths.values(), default=0)
    if shape[0] * shape[1] > 2 * cells.size + 10 * BLOCK:
        line = max(widths, key=widths.__getitem__)
        raise DebenchError(f"Line {line} of {path} has {shape[1]:,} cells, far more than the other lines.")
    if cells.size < shape[0] * shape[1]:
        ragged, cells = cells, np.full(shape, "", dtype=object)
        cells[np.arange(shape[1]) < np.c_[list(widths.values())]] = ragged
        del ragged
    cells = cells.reshape(shape)
    is_used = np.array([any(column) for column in cells.T], dtype=bool)
    return pd.DataFrame(cells if is_used.all() else cells[:, is_used], list(widths), dtype=object, copy=False)
