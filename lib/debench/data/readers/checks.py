"""Make sure that the rows of a table are distinct genes."""

import re

import numpy as np
import pandas as pd

from debench.data.readers.layouts import LAYOUTS
from debench.data.readers.names import column_key, listing, tidy
from debench.errors import DebenchError

_SUMMARY_ROWS = frozenset(name for layout in LAYOUTS for name in layout.summary_rows)
# People add rows above or below the genes. Looking only there is quick, and spares most genes with such a name.
EDGE = 12
_ADDED_ROW = re.compile(
    r"(grand|col|column)?(totals?|sums?)(of)?(mapped|assigned)?(reads|counts?)?|(lib|library)sizes?|(size|norm)factors?"
    r"|(un)?(mapped|aligned|assigned)(reads)?|unassigned[a-z]+|n?(nofeature|ambiguous|multimapping|unmapped)"
    r"|mean|median|average|(sequencing)?depth|groups?|condition|treatment|genotype|class|label|batch|replicate"
    r"|sex|gender|age|patient|subject|donor|time(point)?|sample(id|name)?|gene(id)?"
)
# What spreadsheets make of MARCH1, SEPT2, DEC1 and OCT4.
_MONTH = "(?:feb|mar|apr|sep|oct|nov|dec)t?"
_DATE = re.compile(rf"\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{{2,4}}", re.I)


def drop_summary_rows(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows that are no genes: a tool's tallies of other reads, and totals or facts about the samples."""
    if table.index.dtype.kind in "OU":
        ids = table.index.tolist()
        names = _SUMMARY_ROWS.intersection(ids).union(filter(_is_added_row, ids[:EDGE] + ids[-EDGE:]))
        if names:
            table = drop_rows(table, table.index.isin(names), notes)
    return drop_rows(table, _is_sum_of_the_rest(table), notes)


def drop_rows(table: pd.DataFrame, is_no_gene: np.ndarray, notes: list[str]) -> pd.DataFrame:
    if not is_no_gene.any():
        return table
    notes.append(f"Summary rows, which are not genes, were dropped: {listing(table.index[is_no_gene])}.")
    return table[~is_no_gene]


def check_gene_ids(ids: pd.Index, source: str) -> None:
    ids = ids.to_flat_index()
    if ids.empty:
        raise DebenchError(f"There are no genes in {source}.")
    if ids.hasnans or (ids.dtype.kind in "OU" and "" in ids):
        row = list(map(tidy, ids)).index("")
        raise DebenchError(f"In {source}, {f'the gene after {ids[row - 1]}' if row else 'the first gene'} has no id.")
    if ids.has_duplicates:
        repeated = ids[ids.duplicated()].unique()
        advice = (
            "A spreadsheet probably made dates of names such as MARCH1 and MARC1; go back to the original file."
            if any(map(_DATE.fullmatch, map(str, repeated)))
            else "Give each row its own id, or add up the rows of one gene."
        )
        raise DebenchError(f"In {source}, a gene id is repeated: {listing(repeated)}. {advice}")


def note_dates(ids: pd.Index, notes: list[str]) -> None:
    if dates := list(filter(_DATE.fullmatch, ids)):
        notes.append(f"A spreadsheet probably made dates of some gene names, which were kept so: {listing(dates)}.")


def _is_added_row(name: object) -> bool:
    return isinstance(name, str) and (name.startswith("__") or bool(_ADDED_ROW.fullmatch(column_key(name))))


def _is_sum_of_the_rest(table: pd.DataFrame) -> np.ndarray:
    """A row of totals, whatever it is called, has half of every column. Among a few genes, one may do so by chance."""
    is_sum = np.zeros(len(table), dtype=bool)
    if len(table) > EDGE and table.shape[1] > 1 and (first := table.iloc[:, 0].to_numpy()).dtype.kind in "iuf":
        row = first.argmax()
        if first[row] > 0 and abs(2.0 * first[row] / first.sum() - 1) < 1e-4:
            numbers = table.select_dtypes("number").to_numpy(dtype=float, na_value=np.nan)
            is_sum[row] = np.allclose(2 * numbers[row], numbers.sum(axis=0), rtol=1e-4)
    return is_sum
