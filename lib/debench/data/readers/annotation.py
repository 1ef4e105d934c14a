"""Biotypes and symbols, from the columns of a count table or from a file of their own."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from debench.data.biotypes import classify_biotypes, without_version
from debench.data.readers.grid import full_rows, open_text, read_grid, reading, table_below
from debench.data.readers.names import find_columns, listing, tidy
from debench.errors import DebenchError

ID_KEYS = ("geneid", "ensemblgeneid", "genestableid", "ensemblid", "ensembl", "ensgene", "gene", "id")
BIOTYPE_KEYS = ("biotype", "genebiotype", "genetype")
SYMBOL_KEYS = ("symbol", "genesymbol", "genename", "externalgenename", "hgncsymbol")


def gene_facts(table: pd.DataFrame) -> pd.DataFrame:
    """The biotype and symbol columns of a table indexed by gene, as far as it has them."""
    facts = pd.DataFrame(index=table.index)
    for name, keys in (("biotype", BIOTYPE_KEYS), ("symbol", SYMBOL_KEYS)):
        if headings := find_columns(table.columns, keys):
            column = table.iloc[:, table.columns.tolist().index(headings[0])]
            facts[name] = pd.Series([tidy(cell) or None for cell in column], table.index, dtype=object)
    if "biotype" in facts:
        facts["biotype"] = classify_biotypes(facts["biotype"])
    return facts[~facts.index.duplicated()]


def annotate(genes: pd.DataFrame, annotation: Any, notes: list[str]) -> pd.DataFrame:
    """Add to `genes` what an annotation (a table, a GTF file or a DataFrame) says, by id or else by symbol."""
    table = _read_annotation(annotation, notes)
    facts = gene_facts(table)
    if facts.columns.empty:
        raise DebenchError(f"The annotation needs a column named biotype or symbol; it has {listing(table.columns)}.")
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


def _read_annotation(annotation: Any, notes: list[str]) -> pd.DataFrame:
    if isinstance(annotation, pd.DataFrame):
        table = (
            annotation
            if isinstance(annotation.index, pd.RangeIndex)
            else annotation.rename_axis("gene_id").reset_index(allow_duplicates=True)
        )
    elif ".gtf" in (path := Path(annotation).expanduser()).suffixes:
        table = _read_gtf(path)
    else:
        grid = read_grid(path, notes)
        table = table_below(grid, full_rows(grid).index[0], path)
    headings = list(map(tidy, table.columns))
    ids = table.iloc[:, headings.index((find_columns(headings, ID_KEYS) or headings)[0])]
    return table.set_axis(headings, axis=1).set_axis(pd.Index(list(map(tidy, ids))))


def _read_gtf(path: Path) -> pd.DataFrame:
    with reading(path), open_text(path) as file:
        genes = [dict(re.findall(r'(gene_\w+) "([^"]*)"', line)) for line in file if "\tgene\t" in line]
    if not genes:
        raise DebenchError(f"{path} has no lines of the feature 'gene'.")
    return pd.DataFrame(genes)
