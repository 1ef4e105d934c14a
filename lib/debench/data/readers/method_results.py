"""A file in which a method gives its p-value or q-value for each gene."""

from pathlib import Path

import pandas as pd

from debench.data.readers.grid import read_grid, table_below
from debench.data.readers.names import column_key, listing, tidy
from debench.data.readers.text import HEAD
from debench.errors import DebenchError

_COLUMNS = {column_key(name): name for name in ("p", "q", "lfc", "lfc_se", "lfc_low", "lfc_high", "stat")}
_MISSING = {"", "na", "nan", "n/a", "#n/a", "null", "none", "missing"}


def read_method_results(path: Path) -> pd.DataFrame:
    """The columns that can be scored, by gene. The genes are in the column ``gene``, or else in the first."""
    grid = read_grid(path, [])
    is_header = grid.head(HEAD).map(column_key).isin(["p", "q"]).any(axis=1)
    if not is_header.any():
        raise DebenchError(f"{path} needs a column p or q. Its first line has {listing(grid.iloc[0])}.")
    table = table_below(grid, is_header.idxmax(), path)
    keys = list(map(column_key, table.columns))
    if twice := [name for key, name in _COLUMNS.items() if keys.count(key) > 1]:
        raise DebenchError(f"{path} has two columns named {twice[0]}.")
    columns = {_COLUMNS[key]: _numbers(table.iloc[:, i], path) for i, key in enumerate(keys) if key in _COLUMNS}
    genes = table.iloc[:, keys.index("gene") if "gene" in keys else 0]
    return pd.DataFrame(columns).set_axis(pd.Index(list(map(tidy, genes))))


def _numbers(cells: pd.Series, path: Path) -> list[float]:
    """None of these numbers reaches the thousands, so a comma is a decimal mark."""
    numbers = []
    for line, cell in cells.items():
        try:
            numbers.append(
                float("nan" if cell.strip().lower() in _MISSING else cell.replace(",", ".").replace("−", "-"))
            )
        except ValueError:
            raise DebenchError(
                f"Line {line} of {path} has {cell[:40]!r} as {cells.name}, which is no number."
            ) from None
    return numbers
