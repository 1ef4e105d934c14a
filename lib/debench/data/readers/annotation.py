"""Biotypes and symbols, from the columns of a count table or from a file of their own."""

from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from debench.data.biotypes import classify_biotypes, without_version
from debench.data.readers.grid import full_rows, read_grid, table_below, without_remarks
from debench.data.readers.gtf import is_gtf, read_gtf
from debench.data.readers.headings import BIOTYPE_KEYS, ID_KEYS, SYMBOL_KEYS, TRANSCRIPT_KEYS
from debench.data.readers.labels import is_row_numbers
from debench.data.readers.names import column_key, find_columns, listing, relabelled, tidy, tidy_index
from debench.errors import DebenchError


def gene_facts(table: pd.DataFrame) -> pd.DataFrame:
    """The biotype and symbol columns of a table indexed by gene, as far as it has them."""
    facts = pd.DataFrame(index=table.index)
    for name, keys in (("biotype", BIOTYPE_KEYS), ("symbol", SYMBOL_KEYS)):
        if headings := find_columns(table.columns, keys):
            facts[name] = pd.Series([text or None for text in texts_under(table, headings[0])], table.index, object)
    if "biotype" in facts:
        facts["biotype"] = classify_biotypes(facts["biotype"])
    return facts[~facts.index.duplicated()]


def texts_under(table: pd.DataFrame, heading: str) -> pd.Index:
    """The tidy cells of the first column with that heading."""
    return tidy_index(table.iloc[:, table.columns.tolist().index(heading)]).rename(None)


def annotate(genes: pd.DataFrame, annotation: Any, notes: list[str]) -> pd.DataFrame:
    """Add to `genes` what an annotation (a table, a GTF or GFF3 file, or a DataFrame) says, by id or else by symbol."""
    table = read_gene_table(annotation, "gene_id", notes)
    headings = table.columns.tolist()
    facts = gene_facts(table.set_axis(texts_under(table, (find_columns(headings, ID_KEYS) or headings)[0])))
    if facts.columns.empty:
        raise DebenchError(f"The annotation needs a header with biotype or symbol; it has {listing(headings)}.")
    by_id = facts.set_axis(without_version(facts.index))
    lookups = [by_id, *([facts.set_axis(facts["symbol"])] if "symbol" in facts else [])]
    wanted = without_version(genes.index)
    lookup = max(lookups, key=lambda lookup: wanted.isin(lookup.index).sum())
    if not (known := wanted.isin(lookup.index)).any():
        raise DebenchError(
            f"The annotation has none of the genes: it lists {listing(facts.index[:3])}, "
            f"and the counts have {listing(genes.index[:3])}."
        )
    if not known.all():
        notes.append(f"{(~known).sum():,} of {known.size:,} genes are not in the annotation.")
    found = lookup[~lookup.index.duplicated()].reindex(wanted).set_axis(genes.index).reindex(columns=genes.columns)
    return found.astype(object).where(found.notna(), genes)


def read_gene_table(given: Any, index_heading: str, notes: list[str]) -> pd.DataFrame:
    """A DataFrame, a table, or a GTF or GFF3 file, with tidy headings. A file without known headings has none."""
    if isinstance(given, pd.DataFrame) and not given.empty:
        # One missing Entrez id makes floats of the rest.
        given = given.convert_dtypes(convert_string=False)
        # A filtered table keeps its row numbers, which only a column of ids tells from Entrez ids.
        is_numbered = is_row_numbers(given.index) and find_columns(given.columns, ID_KEYS + TRANSCRIPT_KEYS)
        if is_numbered or isinstance(given.index, pd.RangeIndex):
            table = given
        else:
            table = given.reset_index(names=given.index.name or index_heading, allow_duplicates=True)
    elif not isinstance(given, str | PathLike):
        raise DebenchError("annotation and tx2gene must each be a path, or a DataFrame that is not empty.")
    elif is_gtf(path := Path(given).expanduser()):
        table = read_gtf(path)
    else:
        grid = read_grid(path, notes)
        known = {*ID_KEYS, *TRANSCRIPT_KEYS, *BIOTYPE_KEYS, *SYMBOL_KEYS}
        headers = [line for line, row in full_rows(grid).head(3).iterrows() if known & set(map(column_key, row))]
        table = (
            table_below(grid, headers[0], path) if headers else without_remarks(grid.loc[full_rows(grid).index[0] :])
        )
    return relabelled(table, columns=list(map(tidy, table.columns)))
