"""Cells of text as numbers, whichever way a table writes decimals and thousands."""

import re
from collections.abc import Sequence

import numpy as np
import pandas as pd
from pandas.api.types import is_bool_dtype, is_numeric_dtype

from debench.data.readers.names import tidy
from debench.errors import DebenchError

_GROUPING_SPACES = str.maketrans("", "", " '’")


def to_numbers(cells: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    """A genes × samples table as floats. Any cell that is not a number is refused, by gene and sample."""
    if all(is_numeric_dtype(dtype) and not is_bool_dtype(dtype) for dtype in set(cells.dtypes)):
        values = cells.to_numpy(dtype=float, na_value=np.nan)
    else:
        # Counts repeat, so each distinct text is read once.
        codes, distinct = pd.factorize(cells.to_numpy(dtype=object).ravel(), use_na_sentinel=False)
        values = _read_texts([tidy(text) for text in distinct], source, notes)[codes].reshape(cells.shape)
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
    return not np.isnan(_read_with([tidy(text)], ".")[0]) or not np.isnan(_read_with([tidy(text)], ",")[0])


def _read_texts(texts: Sequence[str], source: str, notes: list[str]) -> np.ndarray:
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
    grouping = "," if decimal == "." else "."
    whole = rf"\d+|[1-9]\d{{0,2}}(?:[{grouping} '’]\d{{3}})+"
    is_readable = re.compile(rf"[+-]?(?:(?:{whole})(?:[{decimal}]\d*)?|[{decimal}]\d+)(?:[eE][+-]?\d+)?").fullmatch
    to_plain = {**_GROUPING_SPACES, ord(grouping): None, ord(decimal): "."}
    return np.array([float(text.translate(to_plain)) if is_readable(text) else np.nan for text in texts])
