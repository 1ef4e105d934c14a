"""AnnData, in memory or in an .h5ad file."""

from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from debench.data.readers.annotation import gene_facts
from debench.data.readers.grid import reading
from debench.data.readers.limits import check_size
from debench.data.readers.matrix import Cells, select_samples
from debench.data.readers.names import find_columns, tidy_index
from debench.data.readers.sheet import Sheet
from debench.errors import DebenchError, unknown_name

LAYER_KEYS = ("counts", "rawcounts", "count", "raw")


def is_anndata(counts: object) -> bool:
    return all(hasattr(counts, attribute) for attribute in ("obs", "var", "layers"))


def open_h5ad(path: Path, max_rows: int) -> Any:
    try:
        import anndata
        import h5py
    except ImportError as error:
        raise DebenchError(f"Reading {path} needs the anndata package: pip install anndata") from error
    with reading(path):
        with h5py.File(path) as file:
            samples, genes = (len(anndata.io.read_elem(file[axis])) for axis in ("obs", "var"))
        check_size((genes, samples), path, max_rows=max_rows)
        return anndata.read_h5ad(path)


def read_anndata(data: Any, sheet: Sheet, layer: str | None, source: str, notes: list[str]) -> Cells:
    """Take the counts from the layer named, or else from a layer called counts, from `raw` or from `X`."""
    if layer is not None and layer != "X" and layer not in data.layers:
        raise unknown_name("layer", layer, ["X", *data.layers])
    holder, matrix = data, data.X
    if layer is None and (named := find_columns(data.layers, LAYER_KEYS)):
        layer = named[0]
        notes.append(f"The counts were taken from the layer {layer}.")
    if layer not in (None, "X"):
        matrix = data.layers[layer]
    elif layer is None and data.raw is not None and not _is_whole(matrix):
        holder, matrix = data.raw, data.raw.X
        notes.append("The counts were taken from raw.X, because X does not hold whole numbers.")
    if matrix is None:
        raise unknown_name("layer", "X", data.layers)
    genes = tidy_index(holder.var_names)
    table = pd.DataFrame(_dense(matrix).T, genes, tidy_index(data.obs_names))
    return Cells(select_samples(table, sheet, source, notes).counts, gene_facts(holder.var.set_axis(genes)))


def _dense(matrix: Any) -> np.ndarray:
    return matrix.toarray() if hasattr(matrix, "toarray") else np.asarray(matrix)


def _is_whole(matrix: Any) -> bool:
    return matrix is not None and not (_dense(matrix) % 1).any()
