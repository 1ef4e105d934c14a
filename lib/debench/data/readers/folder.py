"""A folder with one file a sample: HTSeq, STAR, the GDC's STAR files, featureCounts, Salmon, kallisto or RSEM."""

import re
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from debench.data.readers.annotation import gene_facts
from debench.data.readers.checks import check_gene_ids, drop_summary_rows
from debench.data.readers.grid import full_rows, read_grid, table_below, without_remarks
from debench.data.readers.matrix import DESCRIPTIVE_KEYS, Cells
from debench.data.readers.names import column_key, find_columns, listing, tidy
from debench.data.readers.numbers import is_number, to_numbers
from debench.data.readers.sheet import Sheet
from debench.errors import DebenchError, unknown_name

STAR_COLUMNS = ["unstranded", "forward", "reverse"]
COUNT_KEYS = ("unstranded", "numreads", "estcounts", "expectedcount", "count", "counts", "rawcount", "readcount")
# What tools leave beside their counts, and hidden files.
_NOT_COUNTS = re.compile(
    r"(^|/)\.|(\.(bam|bai|sam|log|out|summary|json|parcel|h5)|SJ\.out\.tab|isoforms\.results|MANIFEST\.txt"
    r"|annotations\.txt)$|(^|/)(logs|aux_info|libParams)/"
)
# A stranded library has nearly all its reads on one strand, and an unstranded one half.
STRANDED_SHARE = 0.8


def read_folder(folder: Path, sheet: Sheet, counts_column: str | None, notes: list[str]) -> Cells:
    files = sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())
    files = [name for name in files if not _NOT_COUNTS.search(name)]
    if not files:
        raise DebenchError(f"The folder {folder} has no count files.")
    positions, unlisted = sheet.locate(list(map(tidy, files)), f"the folder {folder}", notes)
    if unlisted:
        notes.append(f"Files that are not in the sample sheet were left out: {listing(unlisted)}.")

    paths = [folder / files[position] for position in positions]
    first = _read_sample(paths[0], notes)
    headings = _count_columns(first, counts_column, paths[0])
    by_sample = {}
    progress = tqdm(paths, desc="Reading", unit="file", delay=2, leave=False)
    for sample, path in zip(sheet.groups.index, progress, strict=True):
        table = _read_sample(path, notes)
        # featureCounts heads its one column of counts with the name of the alignment file.
        own_headings = _count_columns(table, counts_column, path)
        if table.shape[1] != first.shape[1] or len(own_headings) != len(headings):
            raise DebenchError(f"{path} does not have the same columns as {paths[0]}.")
        if not table.index.equals(first.index) and (odd := table.index.symmetric_difference(first.index)).size:
            raise DebenchError(f"{path} and {paths[0]} do not list the same genes: only one has {listing(odd)}.")
        cells = table[own_headings].reindex(first.index).set_axis([sample] * len(headings), axis=1)
        by_sample[sample] = to_numbers(cells, str(path), notes).to_numpy()

    counts = np.stack(list(by_sample.values()), axis=1)
    chosen = 0
    if len(headings) > 1:
        chosen = _choose_strand(pd.DataFrame(counts.sum(axis=0), list(by_sample), STAR_COLUMNS), notes)
    elif first.shape[1] > 1 and column_key(headings[0]) in COUNT_KEYS:
        notes.append(f"The counts were taken from the column {headings[0]}.")
    return Cells(pd.DataFrame(counts[:, :, chosen], first.index, list(by_sample)), gene_facts(first))


def _read_sample(path: Path, notes: list[str]) -> pd.DataFrame:
    """One sample's file as text cells by gene, with headings also if the file has none."""
    grid = read_grid(path, notes)
    rows = full_rows(grid)
    if grid.shape[1] < 2:
        raise DebenchError(f"{path} needs a column of genes and a column of counts.")
    # Below any title, a file begins with either a header or a gene.
    is_gene = rows.iloc[:, 1:].map(is_number).any(axis=1)
    above = rows.loc[: is_gene.idxmax() - 1]
    if len(above) and not above.iat[-1, 0].startswith("# "):
        table = table_below(grid, above.index[-1], path)
    else:
        table = without_remarks(grid.loc[is_gene.idxmax() :])
        table = table.loc[:, (table != "").any()]
        is_star = table.shape[1] == 4 and table.iloc[:10, 1:].map(is_number).any().all()
        known = {2: ["gene", "count"], 3: ["gene", "symbol", "count"]}
        headings = ["gene", *STAR_COLUMNS] if is_star else known.get(table.shape[1])
        if headings is None or (table.shape[1] == 3 and table.iloc[:10, 1].map(is_number).all()):
            raise DebenchError(f"{path} has no header, and its columns are not those of HTSeq or STAR.")
        table = table.set_axis(headings, axis=1)
    table = drop_summary_rows(table.iloc[:, 1:].set_axis(list(map(tidy, table.iloc[:, 0]))), notes)
    check_gene_ids(table.index, str(path))
    return table


def _count_columns(table: pd.DataFrame, wanted: str | None, path: Path) -> list[str]:
    """The column that has the counts, or STAR's three if the strand is still to be chosen."""
    if wanted is not None:
        if not (found := find_columns(table.columns, [column_key(wanted)])):
            raise unknown_name("counts column", wanted, table.columns)
        return found
    if table.columns.tolist() == STAR_COLUMNS:
        return STAR_COLUMNS
    found = find_columns(table.columns, COUNT_KEYS)[:1]
    found = found or [heading for heading in table if column_key(heading) not in DESCRIPTIVE_KEYS]
    if len(found) != 1:
        raise DebenchError(
            f"Cannot tell which column of {path} has the counts: {listing(table.columns)}. "
            "Name it with --counts-column (counts_column= in Python)."
        )
    return found


def _choose_strand(totals: pd.DataFrame, notes: list[str]) -> int:
    """Which of STAR's three columns fits the libraries, judged by the reads that fall in genes."""
    forward = (totals["forward"] / (totals["forward"] + totals["reverse"])).dropna()
    strands = pd.cut(forward, [-1, 1 - STRANDED_SHARE, STRANDED_SHARE, 1], labels=["reverse", "unstranded", "forward"])
    if strands.nunique() > 1:
        kinds = "; ".join(f"{kind}: {listing(part.index)}" for kind, part in strands.groupby(strands, observed=True))
        raise DebenchError(
            f"The libraries differ in strandedness ({kinds}). "
            "Choose one column for all with --counts-column (counts_column= in Python)."
        )
    strand = next(iter(strands), "unstranded")
    column = STAR_COLUMNS.index(strand)
    notes.append(
        f"Of STAR's three counts, the {strand} one (column {column + 2}) was used: "
        f"{1 - forward.mean():.0%} of the stranded reads are on the reverse strand."
    )
    return column
