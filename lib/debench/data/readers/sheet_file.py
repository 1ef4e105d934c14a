"""The table in the file of a sample sheet, which may have a title above it, and may have no header."""

from pathlib import Path

import pandas as pd

from debench.data.readers.grid import full_rows, read_grid, table_below, without_remarks
from debench.data.readers.headings import SAMPLE_KEYS, SHEET_KEYS
from debench.data.readers.names import column_key
from debench.data.readers.text import HEAD
from debench.errors import DebenchError


def read_sheet_file(path: Path, notes: list[str]) -> pd.DataFrame:
    grid = read_grid(path, notes, ("samples", "samplesheet", "metadata", "coldata", "design"))
    if grid.shape[1] < 2:
        raise DebenchError(f"The sample sheet {path} needs two columns, one of samples and one of groups.")
    rows = full_rows(grid)
    keys = grid.head(HEAD).map(column_key)
    has_digit = keys[0].str.contains(r"\d")
    # Beside a name such as S1, a cell that comes again in its column is a value, even the word "treatment".
    recurs = keys.apply(lambda column: column.duplicated(keep=False)) & (keys != "")
    is_known = keys.isin(SHEET_KEYS)
    is_known.loc[has_digit] &= ~recurs
    hits = is_known.sum(axis=1)
    # A title may hold one such word; a header holds more, or is as wide as the table.
    hits = hits[(hits > 1) | (hits.index.isin(rows.index[:3]) & (hits > 0))]
    if hits.size:
        return table_below(grid, hits.idxmax(), path)
    # Over a single column of groups, R and pandas write a header of one word.
    above = grid.loc[: rows.index[0] - 1].tail(1)
    words = " ".join(above.to_numpy().ravel()).split()
    if grid.shape[1] == 2 and len(words) == 1 and words[0].isidentifier() and column_key(words[0]) not in SAMPLE_KEYS:
        return table_below(grid, above.index[0], path)
    first = rows.index[0]
    is_like_the_rest = keys.at[first, 0] and (has_digit[first] or not has_digit[rows.index[1:]].all())
    if not (is_like_the_rest and recurs.loc[first].any()):
        return table_below(grid, first, path)
    body = without_remarks(grid.loc[first:])
    grouping = [column for column in body.columns[1:] if body[column].duplicated().any()]
    if len(grouping) != 1:
        raise DebenchError(f"The sample sheet {path} has no header. Add a line that names its columns.")
    notes.append(f"{path.name} has no header, so its columns were taken as sample and group.")
    return body.rename(columns=lambda column: {0: "sample", grouping[0]: "group"}.get(column, f"column {column + 1}"))
