"""Tables that a page shows, and offers whole for download."""

import re
from collections.abc import Mapping
from html import escape
from typing import Any

import pandas as pd
import pyarrow as pa
from pandas.api.types import is_bool, is_float, is_integer, is_numeric_dtype

from debench.errors import DebenchError
from debench.report import outputs

# A spreadsheet would run such text as a formula. A lone sign, as for a strand, is harmless.
_FORMULA = re.compile(r"\s*[=+@-].", re.DOTALL)
_LONGEST_NAME = 32


def _with_named_index(frame: pd.DataFrame) -> pd.DataFrame:
    if isinstance(frame.columns, pd.MultiIndex):
        frame = frame.set_axis([" ".join(map(str, parts)).strip() for parts in frame.columns], axis="columns")
    named = any(name is not None for name in frame.index.names)
    return frame.reset_index(drop=not named, allow_duplicates=True)


def _defused(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else value


def to_tsv(frame: pd.DataFrame) -> str:
    """The table as tab-separated text. Text that a spreadsheet would run gets a leading apostrophe."""
    frame = _with_named_index(frame)
    for position, dtype in enumerate(frame.dtypes):
        if not is_numeric_dtype(dtype):
            frame.isetitem(position, frame.iloc[:, position].map(_defused))
        elif dtype == "float64":  # the same shortest digits as pandas writes, several times sooner
            digits = pa.array(frame.iloc[:, position], from_pandas=True).cast(pa.string())
            frame.isetitem(position, digits.to_numpy(zero_copy_only=False))
    return frame.rename(columns=_defused).to_csv(sep="\t", index=False, lineterminator="\n")


def _cell_text(value: Any, spec: str | None) -> str:
    if pd.isna(value) is True:
        return "–"
    if is_bool(value):
        return "yes" if value else "no"
    if is_integer(value):
        return format(value, spec or ",")
    if is_float(value):
        return format(value, spec or (",.0f" if 1000 <= abs(value) < 1e12 else ".3g"))
    return str(value)


def _style(column: pd.Series) -> str:
    """Only a column of sentences wraps, so that a narrow screen does not break names in two."""
    if column.dtype.kind in "iuf":
        return ' class="number"'
    return ' class="sentence"' if any(len(str(value)) > _LONGEST_NAME for value in column) else ""


def _html(frame: pd.DataFrame, caption: str, formats: Mapping[str, str], links: Mapping[str, str]) -> str:
    shown = [(i, name) for i, name in enumerate(frame.columns) if name not in links.values()]
    align = [_style(frame.iloc[:, i]) for i in range(frame.shape[1])]
    head = "".join(f"<th{align[i]}>{escape(str(name))}</th>" for i, name in shown)
    # On a phone a table of sentences becomes cards, whose cells carry their own headings.
    labels = [f' data-label="{escape(str(name))}"' for name in frame.columns]
    body = []
    for row in frame.itertuples(index=False, name=None):
        cells = []
        for i, name in shown:
            text = escape(_cell_text(row[i], formats.get(name)))
            if name in links and isinstance(target := row[frame.columns.get_loc(links[name])], str):
                text = f'<a href="{escape(target)}">{text}</a>'
            cells.append(f"<td{align[i]}{labels[i]}>{text}</td>")
        body.append(f"<tr>{''.join(cells)}</tr>")
    title = f"{outputs.CAPTION}{escape(caption)}</p>" if caption else ""
    grid = f"<table><thead><tr>{head}</tr></thead><tbody>{''.join(body)}</tbody></table>"
    return title + (f'<div class="debench-rows">{grid}</div>' if body else "")


def table(
    frame: pd.DataFrame,
    name: str,
    *,
    caption: str = "",
    formats: Mapping[str, str] | None = None,
    rows: int = 20,
    searchable: bool = False,
    compact: bool = False,
    links: Mapping[str, str] | None = None,
) -> None:
    """Show the first `rows` rows; the built page offers them all as ``NAME.tsv``.

    `formats` maps a column to a format such as ``".1%"``. `links` maps a column to the column that holds its targets.
    A `compact` table has tight rows, and stays a grid on a phone.
    """
    from IPython.display import display  # Kept from `debench compare`, which needs only `to_tsv`.

    if not re.fullmatch(r"[\w-]+", name, re.ASCII):
        raise DebenchError(f"The table name {name!r} becomes a file name: use letters, digits, '_' and '-'.")
    top = _with_named_index(frame.head(rows))
    html = _html(top, caption, formats or {}, links or {})
    classes = "debench-table tex2jax_ignore" + " searchable" * searchable + " compact" * compact
    display(
        {"text/html": f'<div class="{classes}">{html}</div>', outputs.DOWNLOAD: to_tsv(frame)},
        metadata={"debench": {"name": name, "rows": len(frame), "shown": len(top)}},
        raw=True,
    )
