"""A folder with one file a sample: HTSeq, STAR, the GDC's STAR files, featureCounts, Salmon, kallisto or RSEM."""

import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from debench.data.readers.annotation import gene_facts
from debench.data.readers.checks import check_gene_ids, drop_summary_rows
from debench.data.readers.grid import full_rows, read_grid, reading, table_below, without_remarks
from debench.data.readers.headings import DESCRIPTIVE_KEYS
from debench.data.readers.layouts import LAYOUTS, SIDE_FILES, SIDE_FOLDERS, STAR_COLUMNS, Layout, recognise
from debench.data.readers.limits import MAX_TRANSCRIPTS, check_size
from debench.data.readers.matrix import Cells
from debench.data.readers.names import column_key, find_columns, listing, tidy, tidy_index
from debench.data.readers.numbers import is_number, to_numbers
from debench.data.readers.sheet import Sheet
from debench.errors import DebenchError, unknown_name

COUNT_KEYS = (
    *(layout.counts for layout in LAYOUTS if layout.counts),
    *("count", "counts", "rawcount", "readcount"),
)
_NORMALIZED = re.compile(r"(?<![a-z])([fr]pkm|[tcr]pm|coverage|normali[sz]ed)(?![a-z])", re.IGNORECASE)
# A stranded library has nearly all its reads on one strand, and an unstranded one half.
STRANDED_SHARE = 0.8


def read_folder(folder: Path, sheet: Sheet, counts_column: str | None, transcripts: bool, notes: list[str]) -> Cells:
    """Read each sample's file. Where a tool wrote both genes and transcripts, `transcripts` chooses."""
    files = _count_files(folder, sheet, transcripts)
    owners, unlisted = sheet.locate(list(map(tidy, files)), f"the folder {folder}", notes)
    if unlisted:
        notes.append(f"Files that are not in the sample sheet were left out: {listing(unlisted)}.")

    paths, samples = [folder / files[position] for position in owners], list(owners.values())
    first, layout = _read_sample(paths[0], notes)
    headings = _count_columns(first, counts_column, paths[0])
    weights = find_columns(first.columns, layout.weights) if transcripts else []
    check_size((len(first), len(paths)), folder, max_rows=MAX_TRANSCRIPTS)
    values = [np.empty((len(paths), len(first))) for _ in headings + weights]
    for row, path in enumerate(tqdm(paths, desc="Reading", unit="file", delay=2, leave=False)):
        table, own_layout = _read_sample(path, notes) if row else (first, layout)
        # featureCounts heads its one column of counts with the name of the alignment file.
        own_headings = _count_columns(table, counts_column, path)
        if table.shape[1] != first.shape[1] or len(own_headings) != len(headings) or own_layout != layout:
            raise DebenchError(f"{path} does not have the same columns as {paths[0]}.")
        if not table.index.equals(first.index) and (odd := table.index.symmetric_difference(first.index)).size:
            raise DebenchError(f"{path} and {paths[0]} do not list the same genes: only one has {listing(odd)}.")
        cells = table[own_headings + find_columns(table.columns, layout.weights)[: len(weights)]].reindex(first.index)
        cells = cells.set_axis([samples[row]] * len(values), axis=1)
        numbers = to_numbers(cells, str(path), notes, is_from_tool=bool(layout.counts))
        for matrix, column in zip(values, numbers.to_numpy().T, strict=True):
            matrix[row] = column

    tables = [pd.DataFrame(matrix.T, first.index, samples, copy=False) for matrix in values]
    chosen = 0
    if len(headings) > 1:
        chosen = _choose_strand(pd.DataFrame(np.transpose([t.sum() for t in tables]), samples, STAR_COLUMNS), notes)
    elif first.shape[1] > 1 and column_key(headings[0]) in COUNT_KEYS:
        notes.append(f"The counts were taken from the column {headings[0]} of files such as {paths[0].name}.")
    return Cells(tables[chosen], gene_facts(first), layout, *tables[len(headings) :])


def _count_files(folder: Path, sheet: Sheet, transcripts: bool) -> list[str]:
    """The one kind of file that fits the sheet best: a known tool's, or else any that is not a side file."""
    with reading(folder):
        files = sorted(path.relative_to(folder).as_posix() for path in _walk(folder, frozenset()))
    if not files:
        raise DebenchError(f"The folder {folder} has no count files.")
    layouts = sorted(LAYOUTS, key=lambda layout: (bool(layout.refusal), bool(layout.weights) != transcripts))
    kinds = [list(filter(layout.is_its_file, files)) for layout in layouts]
    # A name that ends in .out is a job's log, unless nothing else fits.
    kinds += [[name for name in files if not name.endswith(".out")], files]
    return max(filter(None, kinds), key=lambda kind: sheet.fit(list(map(tidy, kind))))


def _walk(folder: Path, above: frozenset[Path]) -> Iterator[Path]:
    """Follow links to folders, as workflow managers make them, but not round in a circle."""
    above |= {folder.resolve()}
    for path in folder.iterdir():
        if (SIDE_FOLDERS if path.is_dir() else SIDE_FILES).fullmatch(path.name):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not any(parent.is_relative_to(path.resolve()) for parent in above):
            yield from _walk(path, above)


def _read_sample(path: Path, notes: list[str]) -> tuple[pd.DataFrame, Layout]:
    """One sample's file as text cells by gene, with headings also if the file has none."""
    grid = read_grid(path, notes)
    layout = recognise(grid, path)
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
        numeric = table.iloc[:10, 1:].map(is_number)
        if numeric.shape[1] == len(STAR_COLUMNS) and numeric.any().all():
            table = table.set_axis(["gene", *STAR_COLUMNS], axis=1)
        elif numeric.shape[1] and not numeric.iloc[:, :-1].all().any():
            # htseq-count puts any further attributes of a gene, usually its name, before the count.
            table = table.set_axis(["gene", *["symbol"] * (numeric.shape[1] - 1), "count"], axis=1)
        else:
            raise DebenchError(f"{path} has no header, and its columns are not those of HTSeq or STAR.")
    ids = tidy_index(table.iloc[:, 0])
    table = drop_summary_rows(table.iloc[:, 1:].set_axis(ids), notes)
    check_gene_ids(table.index, str(path))
    return table, layout


def _count_columns(table: pd.DataFrame, wanted: str | None, path: Path) -> list[str]:
    """The column that has the counts, or STAR's three if the strand is still to be chosen."""
    if wanted is None and table.columns.tolist() == STAR_COLUMNS:
        return STAR_COLUMNS
    found = find_columns(table.columns, COUNT_KEYS if wanted is None else [column_key(wanted)])[:1]
    if wanted is not None and not found:
        raise unknown_name("counts column", wanted, table.columns)
    found = found or [heading for heading in table if column_key(heading) not in DESCRIPTIVE_KEYS]
    if found and all(_NORMALIZED.search(heading) and not heading.endswith(".bam") for heading in found):
        raise DebenchError(f"The column {found[0]} of {path} is already normalized. The methods need raw read counts.")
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
