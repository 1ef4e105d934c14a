"""Cells of text as numbers, whichever way a table writes decimals and thousands."""

import re
from collections.abc import Sequence
from contextlib import suppress

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from debench.data.readers.limits import row_blocks
from debench.data.readers.names import tidy
from debench.errors import DebenchError

_GROUPING_SPACES = str.maketrans("", "", " '’")
_GROUPING = {".": ",", ",": "."}
_NUMBER = {
    decimal: re.compile(
        rf"[+-]?(?:(?:\d+|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+)(?:[{decimal}]\d*)?|[{decimal}]\d+)"
        r"(?:[eE][+-]?\d+)?"
    )
    for decimal, grouping in _GROUPING.items()
}


def to_numbers(cells: pd.DataFrame, source: str, notes: list[str], *, is_from_tool: bool = False) -> pd.DataFrame:
    """A genes × samples table as floats. Any cell that is not a number is refused, by gene and sample.

    Tools never group thousands, so their 64.000 is not ambiguous.
    """
    if all(is_numeric_dtype(dtype) and not is_bool_dtype(dtype) for dtype in set(cells.dtypes)):
        values = cells.to_numpy(dtype=float, na_value=np.nan)
    else:
        values = _read_cells(cells.to_numpy(dtype=object), source, is_from_tool, notes)
    if not np.isfinite(values).all():
        row, column = np.argwhere(~np.isfinite(values))[0]
        text = tidy(cells.iat[row, column])
        fault = f"is not a number: {text[:40]!r}" if text else "is empty"
        raise DebenchError(
            f"In {source}, the count of gene {cells.index[row]} in sample {cells.columns[column]} {fault}. "
            "Write 0 where there were no reads."
        )
    return pd.DataFrame(values, cells.index, cells.columns, copy=False)


def is_number(text: str) -> bool:
    return any(pattern.fullmatch(tidy(text)) for pattern in _NUMBER.values())


def _read_cells(cells: np.ndarray, source: str, is_from_tool: bool, notes: list[str]) -> np.ndarray:
    """Counts repeat, so each distinct text of a block is read once. Until then the result holds the text's position."""
    values = np.empty(cells.shape)
    texts: list[str] = []
    for rows in row_blocks(cells.shape):
        codes, distinct = pd.factorize(cells[rows].ravel(), use_na_sentinel=False)
        values[rows] = codes.reshape(-1, cells.shape[1]) + len(texts)
        texts += map(str, distinct)
    numbers = _read_texts(texts, source, is_from_tool, notes)
    for rows in row_blocks(cells.shape):
        values[rows] = numbers[values[rows].astype(int)]
    return values


def _read_texts(texts: Sequence[str], source: str, is_from_tool: bool, notes: list[str]) -> np.ndarray:
    # Python's own reading will do if there are no marks, or if a point stands where it cannot group thousands.
    decimal_points = ("." in text and not _NUMBER[","].fullmatch(tidy(text)) for text in texts)
    if is_from_tool or all(map(str.isdecimal, texts)) or any(decimal_points):
        with suppress(ValueError):
            return np.fromiter(map(float, texts), float, len(texts))
    texts = list(map(tidy, texts))
    with_point, with_comma = _read_with(texts, "."), _read_with(texts, ",")
    unread_with_point, unread_with_comma = np.isnan(with_point).sum(), np.isnan(with_comma).sum()
    if unread_with_point != unread_with_comma:
        return with_point if unread_with_point < unread_with_comma else with_comma
    differing = np.flatnonzero(np.abs(with_point - with_comma) > 0)
    if not differing.size:
        return with_point
    # Every mark has three digits after it, as in 1,234. It groups thousands if it stands in exactly the large counts.
    example = texts[differing[0]]
    plain = [int(text) for text in texts if text.isdecimal()]
    if not 0 < max(plain, default=0) < 1000 or ("." in example) != all("," not in text for text in texts):
        raise DebenchError(
            f"In {source}, {example!r} could be a decimal or a count in thousands. debench needs raw counts, not "
            "normalized or logged values, saved without thousands separators."
        )
    grouped = np.maximum(with_point, with_comma)
    notes.append(f"Numbers such as {example} were read as counts in thousands: {grouped[differing[0]]:.0f}.")
    return grouped


def _read_with(texts: Sequence[str], decimal: str) -> np.ndarray:
    """The numbers if `decimal` is the decimal mark, and NaN for what cannot be read so."""
    is_readable = _NUMBER[decimal].fullmatch
    to_plain = {**_GROUPING_SPACES, ord(_GROUPING[decimal]): None, ord(decimal): "."}
    return np.fromiter((float(text.translate(to_plain)) if is_readable(text) else np.nan for text in texts), float)
