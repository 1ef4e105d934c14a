"""Names of samples, genes and columns: tidy them, compare them and list them in messages."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from typing import Any

import pandas as pd

LISTED = 6


def tidy(name: object) -> str:
    """A name as one line of text, without stray spaces; empty if it is missing.

    >>> tidy(" Sample  1 "), tidy(None)
    ('Sample 1', '')
    """
    if not isinstance(name, str):
        name = "" if pd.isna(name) is True else str(name)
    return " ".join(unicodedata.normalize("NFC", name).split())


def tidy_index(names: pd.Index | pd.Series) -> pd.Index:
    """Every name tidy. Most lists of genes already are, which one look at them all can tell."""
    texts = names.tolist()
    is_tidy = all(isinstance(text, str) for text in texts) and re.fullmatch("[!-~]*", "".join(texts))
    return pd.Index(texts if is_tidy else list(map(tidy, texts)), dtype=object, name=names.name)


def column_key(heading: object) -> str:
    """A column heading without its case and punctuation.

    >>> column_key("Sample.ID")
    'sampleid'
    """
    return re.sub(r"[\W_]", "", tidy(heading).casefold())


def find_columns(headings: Iterable[str], keys: Iterable[str]) -> list[str]:
    """The headings that have one of the keys, in the order of the keys."""
    by_key = {column_key(heading): heading for heading in reversed(list(headings))}
    return [by_key[key] for key in keys if key in by_key]


def relabelled(table: pd.DataFrame, *, index: Any = None, columns: Any = None) -> pd.DataFrame:
    """The same cells under other names. Before pandas 3, `set_axis` copies them."""
    table = table.copy(deep=False)
    table.index = table.index if index is None else index
    table.columns = table.columns if columns is None else columns
    return table


def listing(names: Sequence[object] | pd.Index) -> str:
    """The first few names, for a message.

    >>> listing(list("abcdefgh"))
    'a, b, c, d, e, f and 2 more'
    """
    shown = ", ".join(f"{tidy(name):.100}" for name in list(names)[:LISTED])
    return f"{shown} and {len(names) - LISTED:,} more" if len(names) > LISTED else shown
