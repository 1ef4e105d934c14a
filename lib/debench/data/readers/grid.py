"""A text file or workbook as a grid of text cells, and the table that stands in that grid."""

import bz2
import csv
import gzip
import lzma
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, TextIO
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from debench.data.readers.limits import MARGIN, MAX_GENES, check_file_size
from debench.data.readers.names import column_key, find_columns, tidy
from debench.errors import DebenchError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATORS = "\t;,|"
WHITESPACE = r"\s+"
# The separator and the header are looked for in this many lines.
HEAD = 50
ROW_NAME_KEYS = {"gene", "genes", "geneid", "id", "name", "sample", "sampleid"}


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Report whatever goes wrong in reading a file as one line that names it."""
    try:
        yield
    except DebenchError:
        raise
    except UnicodeError as error:
        raise DebenchError(f"{path} is not UTF-8 text. Save it as 'CSV UTF-8' or as .xlsx.") from error
    except (OSError, EOFError, ValueError, KeyError, csv.Error, BadZipFile, zlib.error, lzma.LZMAError) as error:
        raise DebenchError(f"Cannot read {path}: {tidy(getattr(error, 'strerror', None) or error)}.") from error


def open_text(path: Path) -> TextIO:
    return OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig")


def read_grid(path: Path, notes: list[str], worksheets: Sequence[str] = ()) -> pd.DataFrame:
    """Every cell as text, indexed by line number, without the empty rows and columns.

    `worksheets` are the titles to look for in a workbook.
    """
    with reading(path):
        grid = (
            _workbook_grid(path, worksheets, notes) if path.suffix.lower() in (".xlsx", ".xlsm") else _text_grid(path)
        )
    cells = grid.to_numpy(dtype=object)
    filled = cells != ""
    rows, columns = np.flatnonzero(filled.any(axis=1)), np.flatnonzero(filled.any(axis=0))
    if not rows.size:
        raise DebenchError(f"{path} is empty.")
    return pd.DataFrame(cells[np.ix_(rows, columns)], index=rows + 1, dtype=object)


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
    return body.iloc[:, :width].set_axis(header[:width], axis=1)


def without_remarks(rows: pd.DataFrame) -> pd.DataFrame:
    """Drop comment lines, and any lines of prose below the table."""
    filled = (rows.to_numpy() != "").sum(axis=1)
    short = rows.iloc[:, 0][filled <= max(1, filled.max(initial=0) / 2)]
    is_prose = rows.index.isin([line for line, text in short.items() if len(text.split()) > 2])
    is_comment = rows.index.isin([line for line, text in short.items() if text.startswith("#")])
    is_footnote = np.logical_and.accumulate(is_prose[::-1])[::-1]
    return rows[~(is_footnote | is_comment)]


def _workbook_grid(path: Path, titles: Sequence[str], notes: list[str]) -> pd.DataFrame:
    grids = pd.read_excel(
        path, None, engine="openpyxl", header=None, dtype=str, na_filter=False, nrows=MAX_GENES + MARGIN + 1
    )
    # With no telling title, the first of the longest worksheets is the table, and the others are notes.
    title = next(iter(find_columns(grids, titles)), max(grids, key=lambda title: len(grids[title])))
    if sum(grid.size > 0 for grid in grids.values()) > 1:
        notes.append(f"Of the worksheets of {path.name}, {title} was read.")
    check_file_size(grids[title].shape, str(path))
    return grids[title].fillna("")


def _text_grid(path: Path) -> pd.DataFrame:
    with open_text(path) as file:
        separator = _find_separator(list(islice(filter(str.strip, file), HEAD)))
        file.seek(0)
        # One quick pass refuses a huge file before it is parsed, and finds the width that pandas must be told.
        rows, width = 0, 1
        for line in filter(str.strip, file):
            rows += 1
            width = max(width, len(line.split()) if separator == WHITESPACE else line.count(separator) + 1)
            if rows % MARGIN == 0:
                check_file_size((rows, line.count(separator)), str(path))
        file.seek(0)
        if not rows:
            return pd.DataFrame()
        return pd.read_csv(
            file,
            sep=separator,
            names=range(width),
            dtype=object,
            na_filter=False,
            skip_blank_lines=False,
            skipinitialspace=True,
            low_memory=False,
        )


def _find_separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    lines = [line for line in lines if not line.startswith("#")]
    agreement = {}
    for separator in SEPARATORS:
        if 2 * sum(separator in line for line in lines) > len(lines):
            cells = csv.reader((line[:100_000] for line in lines), delimiter=separator, skipinitialspace=True)
            agreement[separator] = max(Counter(len(row) for row in cells if len(row) > 1).values(), default=0)
    return max(agreement, key=agreement.__getitem__) if any(agreement.values()) else WHITESPACE
