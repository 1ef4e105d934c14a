"""`debench.load`: one door for catalog names, files, folders and tables in memory."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.extensions import ExtensionArray

from debench.data.catalog import CATALOG
from debench.data.dataset import Dataset
from debench.data.published import load_published
from debench.data.readers.annotated_matrix import is_anndata, open_h5ad, read_anndata
from debench.data.readers.annotation import annotate
from debench.data.readers.checks import check_gene_ids, drop_summary_rows, note_dates
from debench.data.readers.folder import read_folder
from debench.data.readers.limits import MAX_GENES, MAX_TRANSCRIPTS, check_file_size, check_size
from debench.data.readers.matrix import read_frame, read_matrix
from debench.data.readers.numbers import to_numbers
from debench.data.readers.runs import sum_runs
from debench.data.readers.sheet import read_sheet
from debench.data.readers.transcripts import KEEP, as_genes, wants_genes
from debench.data.readers.values import as_whole_counts, check_not_processed, check_range
from debench.data.snapshot import SUFFIX, read_snapshot
from debench.errors import DebenchError, unknown_name


def load(
    counts: Any,
    *,
    samples: Any = None,
    group_column: str | None = None,
    groups: Sequence[str] | None = None,
    baseline: str | None = None,
    annotation: Any = None,
    counts_column: str | None = None,
    layer: str | None = None,
    tx2gene: Any = None,
    adjust_for: str | Sequence[str] | None = None,
) -> Dataset:
    """Load a dataset of the catalog, or your own counts.

    Parameters
    ----------
    counts
        A catalog name; the path of a table (text, .xlsx or .h5ad) or of a folder with one file a sample; a DataFrame
        or array of genes × samples; an AnnData; or a Dataset, to regroup or annotate it.
    samples
        The sample sheet: a path, a DataFrame, or a Series or dict from sample to group. With counts in memory, also a
        list with the group of each sample. AnnData brings its own in `obs`.
    group_column
        The column of the sheet that holds the groups, where that is not plain.
    groups
        The two groups to compare, out of several, baseline first.
    baseline
        The group that fold changes are measured from. By default the first in the sheet, or the first category of an
        ordered Categorical.
    annotation
        A table, a GTF or GFF3 file, or a DataFrame with the biotypes or symbols of the genes.
    counts_column
        For a folder, the column of each file that has the counts. STAR's are unstranded, forward and reverse.
    layer
        For AnnData, the layer that has the counts, or "X".
    tx2gene
        For counts of transcripts, the gene of each: a table, a GTF or GFF3 file, or a DataFrame. Folders of Salmon,
        kallisto and RSEM files then give tximport's lengthScaledTPM counts. "none" keeps the rows as they are.
    adjust_for
        The columns of the sheet to adjust a comparison for, or [] for none. By default, those that are recognisably
        pairs or batches and can be estimated.

    Returns
    -------
    The counts, groups, covariates and annotation. Its `notes` state every assumption that was made.

    Examples
    --------
    >>> load("airway")
    <Dataset airway: 33,469 genes, 4 control v 4 dexamethasone>
    """
    notes: list[str] = []
    choice = {"group_column": group_column, "groups": groups, "baseline": baseline}
    try:
        if data := _ready_made(counts, samples):
            notes += data.reading_notes
            if samples is not None or any(value is not None for value in (*choice.values(), tx2gene)):
                sheet, mapping = data.groups if samples is None else samples, KEEP if tx2gene is None else tx2gene
                own = _load_own(data.counts, sheet, choice, None, None, mapping, notes)
                known = own.genes if wants_genes(tx2gene) else data.genes.reindex(own.genes.index)
                if own.sheet.columns.empty:  # only the groups are new, so the covariates stay
                    sheet = data.sheet.reindex(own.groups.index, fill_value="")
                    own = replace(own, sheet=sheet, adjust_for=data.adjust_for)
                data = replace(own, name=data.name, genes=known)
        else:
            data = _load_own(counts, samples, choice, counts_column, layer, tx2gene, notes)
        if annotation is not None:
            genes = annotate(data.genes, annotation, notes)
            data = replace(data, genes=genes.where(genes.notna(), None))
    except MemoryError:
        what = counts if isinstance(counts, str | PathLike) else "the counts"
        raise DebenchError(f"There is not enough memory to read {what} and the files that go with it.") from None
    return replace(data, notes=list(dict.fromkeys(notes))).adjusted_for(
        data.adjust_for if adjust_for is None else adjust_for
    )


def _ready_made(counts: Any, samples: Any) -> Dataset | None:
    """What brings its own groups: a Dataset, a report's snapshot of one, or a catalog name."""
    if isinstance(counts, Dataset):
        return counts
    if isinstance(counts, str) and counts in CATALOG and not (samples is not None and Path(counts).exists()):
        return load_published(counts)
    if isinstance(counts, str | PathLike) and Path(counts).suffix == SUFFIX:
        return read_snapshot(Path(counts).expanduser())
    return None


def _load_own(
    counts: Any,
    samples: Any,
    choice: dict[str, Any],
    counts_column: str | None,
    layer: str | None,
    tx2gene: Any,
    notes: list[str],
) -> Dataset:
    name, source = "counts", "the counts"
    max_rows = MAX_TRANSCRIPTS if wants_genes(tx2gene) else MAX_GENES
    if isinstance(counts, str | PathLike):
        counts = _existing_path(counts, may_be_name=samples is None)
        name, source = counts.resolve().name, str(counts)
        if counts.suffix.lower() == ".h5ad":
            counts = open_h5ad(counts, max_rows)
    elif not is_anndata(counts):
        counts, samples = _as_frame(counts, samples, max_rows)
    if is_anndata(counts):
        check_size((counts.n_vars, counts.n_obs), source, max_rows=max_rows)
    elif layer is not None:
        raise DebenchError("layer applies only to AnnData.")
    if counts_column is not None and not (isinstance(counts, Path) and counts.is_dir()):
        raise DebenchError("counts_column applies only to a folder with one file a sample.")

    sheet = read_sheet(_sample_sheet(counts, samples, source), **choice, notes=notes)
    if isinstance(counts, pd.DataFrame):
        cells = read_frame(counts, sheet, notes)
    elif not isinstance(counts, Path):
        cells = read_anndata(counts, sheet, layer, source, notes)
    elif counts.is_dir():
        cells = read_folder(counts, sheet, counts_column, tx2gene is not None, notes)
    else:
        cells = read_matrix(counts, sheet, max_rows, notes)

    # Each step replaces the counts, so that no more than two tables are in memory at a time.
    cells = cells._replace(counts=drop_summary_rows(cells.counts, notes))
    cells = cells._replace(counts=to_numbers(cells.counts, source, notes))
    # Only as numbers do totals under an unknown name show what they are.
    cells = cells._replace(counts=drop_summary_rows(cells.counts, notes))
    check_gene_ids(cells.counts.index, source)
    if not cells.layout.counts:
        check_not_processed(cells.counts, source)
    check_range(cells.counts, source)
    cells = as_genes(cells, tx2gene, source, notes)
    check_size(cells.counts.shape, source)
    cells = cells._replace(counts=as_whole_counts(sum_runs(cells.counts, notes), source, notes))
    note_dates(cells.counts.index, notes)
    labels = sheet.groups[cells.counts.columns].tolist()
    return Dataset.assemble(name, cells.counts, labels, baseline=sheet.baseline, genes=cells.genes, sheet=sheet.facts)


def _existing_path(counts: str | PathLike, *, may_be_name: bool) -> Path:
    path = Path(counts).expanduser()
    if path.exists():
        return path
    if may_be_name and not path.suffix and len(path.parts) == 1:
        raise unknown_name("dataset", str(counts), CATALOG)
    raise DebenchError(f"There is no file or folder {path}.")


def _as_frame(counts: Any, samples: Any, max_rows: int) -> tuple[pd.DataFrame, Any]:
    """The counts with names for their rows and columns, and the samples under those names."""
    if np.ndim(counts) != 2 or 0 in np.shape(counts):
        raise DebenchError("counts must be a name, a path, an AnnData, or a DataFrame or array of genes × samples.")
    check_file_size(np.shape(counts), "The table of counts", max_rows)
    if isinstance(counts, pd.DataFrame):
        return counts, samples
    frame = pd.DataFrame(counts.toarray() if hasattr(counts, "toarray") else counts)
    names = {column: f"sample{column + 1}" for column in frame}
    if isinstance(samples, dict) and len(samples) == len(names) and samples.keys() != names.keys():
        names = dict(zip(names, samples, strict=True))
    elif isinstance(samples, dict | pd.Series):
        samples = pd.Series(samples)
        if set(samples.index) == names.keys():
            samples = samples.rename(names)
        elif not samples.index.isin(names.values()).all():
            raise DebenchError("An array has no sample names to join the groups by. Give a list, one group a column.")
    return frame.rename(index=lambda row: f"gene{row + 1}", columns=names), samples


def _sample_sheet(counts: Any, samples: Any, source: str) -> Any:
    """The sheet that was given, or the one that AnnData's `obs` or a list of groups amounts to."""
    if samples is None and is_anndata(counts):
        return counts.obs
    if samples is None:
        raise DebenchError(
            f"A sample sheet must say which group each sample of {source} is in: give --samples (samples= in Python)."
        )
    if isinstance(counts, Path) or not isinstance(samples, list | tuple | np.ndarray | pd.Index | ExtensionArray):
        return samples
    names = counts.obs_names if is_anndata(counts) else counts.columns
    if np.ndim(samples) != 1 or len(samples) != len(names):
        raise DebenchError(f"There are {len(samples)} groups for {len(names)} columns; give one a sample, in order.")
    return pd.Series(samples, names.map(str))
