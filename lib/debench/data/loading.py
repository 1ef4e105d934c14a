"""`debench.load`: one door for catalog names, files, folders and tables in memory."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from debench.data.catalog import CATALOG
from debench.data.dataset import Dataset
from debench.data.published import load_published
from debench.data.readers.annotated_matrix import is_anndata, open_h5ad, read_anndata
from debench.data.readers.annotation import annotate
from debench.data.readers.checks import as_raw_counts, check_gene_ids, drop_summary_rows
from debench.data.readers.folder import read_folder
from debench.data.readers.limits import check_file_size, check_size
from debench.data.readers.matrix import read_frame, read_matrix
from debench.data.readers.numbers import to_numbers
from debench.data.readers.sheet import read_sheet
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
        The group that fold changes are measured from. By default the first in the sheet.
    annotation
        A table, GTF file or DataFrame with the biotypes or symbols of the genes.
    counts_column
        For a folder, the column of each file that has the counts. STAR's are unstranded, forward and reverse.
    layer
        For AnnData, the layer that has the counts, or "X".

    Returns
    -------
    The counts, groups and annotation. Its `notes` state every assumption that was made.

    Examples
    --------
    >>> load("airway")
    <Dataset airway: 33,469 genes, 4 control v 4 dexamethasone>
    """
    notes: list[str] = []
    choice = {"group_column": group_column, "groups": groups, "baseline": baseline}
    if data := _ready_made(counts, samples):
        notes += data.notes
        if samples is not None or any(value is not None for value in choice.values()):
            own = _load_own(data.counts, data.groups if samples is None else samples, choice, None, None, notes)
            data = replace(own, name=data.name, genes=data.genes)
    else:
        data = _load_own(counts, samples, choice, counts_column, layer, notes)
    if annotation is not None:
        genes = annotate(data.genes, annotation, notes)
        data = replace(data, genes=genes.where(genes.notna(), None))
    return replace(data, notes=list(dict.fromkeys(notes)))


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
    counts: Any, samples: Any, choice: dict[str, Any], counts_column: str | None, layer: str | None, notes: list[str]
) -> Dataset:
    name, source = "counts", "the counts"
    if isinstance(counts, str | PathLike):
        counts = _existing_path(counts, may_be_name=samples is None)
        name, source = counts.resolve().name, str(counts)
        if counts.suffix.lower() == ".h5ad":
            counts = open_h5ad(counts)
    elif not is_anndata(counts):
        counts = _as_frame(counts, samples)
    if is_anndata(counts):
        check_size((counts.n_vars, counts.n_obs), source)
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
        cells = read_folder(counts, sheet, counts_column, notes)
    else:
        cells = read_matrix(counts, sheet, notes)

    table = drop_summary_rows(cells.counts, notes)
    check_size(table.shape, source)
    check_gene_ids(table.index, source)
    table = as_raw_counts(to_numbers(table, source, notes), source, notes)
    labels = sheet.groups[table.columns].tolist()
    return Dataset.assemble(name, table, labels, baseline=sheet.baseline, genes=cells.genes)


def _existing_path(counts: str | PathLike, *, may_be_name: bool) -> Path:
    path = Path(counts).expanduser()
    if path.exists():
        return path
    if may_be_name and not path.suffix and len(path.parts) == 1:
        raise unknown_name("dataset", str(counts), CATALOG)
    raise DebenchError(f"There is no file or folder {path}.")


def _as_frame(counts: Any, samples: Any) -> pd.DataFrame:
    if np.ndim(counts) != 2 or 0 in np.shape(counts):
        raise DebenchError("counts must be a name, a path, an AnnData, or a DataFrame or array of genes × samples.")
    check_file_size(np.shape(counts), "The table of counts")
    if isinstance(counts, pd.DataFrame):
        return counts
    frame = pd.DataFrame(counts.toarray() if hasattr(counts, "toarray") else counts)
    frame = frame.rename(index=lambda row: f"gene{row + 1}", columns=lambda column: f"sample{column + 1}")
    # An array has no names, so its columns are the samples of a Series or dict in that order.
    is_named = isinstance(samples, dict | pd.Series) and len(samples) == frame.shape[1]
    return frame.set_axis(list(samples.keys()), axis=1) if is_named else frame


def _sample_sheet(counts: Any, samples: Any, source: str) -> Any:
    """The sheet that was given, or the one that AnnData's `obs` or a list of groups amounts to."""
    if samples is None and is_anndata(counts):
        return counts.obs
    if samples is None:
        raise DebenchError(
            f"A sample sheet must say which group each sample of {source} is in: give --samples (samples= in Python)."
        )
    is_unnamed = isinstance(samples, pd.Series) and isinstance(samples.index, pd.RangeIndex)
    if isinstance(counts, Path) or not (is_unnamed or isinstance(samples, list | tuple | np.ndarray | pd.Categorical)):
        return samples
    names = counts.obs_names if is_anndata(counts) else counts.columns
    if len(samples) != len(names):
        raise DebenchError(f"There are {len(samples)} groups for {len(names)} columns; give one a sample, in order.")
    return pd.Series(list(samples), names)
