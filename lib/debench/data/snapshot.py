"""A Dataset in one file, so that the pages of a report need not each read and explain the originals."""

import io
import json
from pathlib import Path

import numpy as np
import pandas as pd

from debench.data.dataset import Dataset
from debench.data.readers.grid import reading
from debench.errors import DebenchError

SUFFIX = ".npz"
FORMAT = 2  # format 1 has no sheet


def to_snapshot(data: Dataset) -> bytes:
    """A NumPy archive of `counts`, and of `labels` as JSON. The notes are left out."""
    labels = {
        "format": FORMAT,
        "name": data.name,
        "genes": data.counts.index.tolist(),
        "groups": data.groups.to_dict(),
        "annotation": data.genes.to_dict("list"),
        "sheet": data.sheet.to_dict("list"),
        "adjust_for": data.adjust_for,
    }
    archive = io.BytesIO()
    np.savez_compressed(archive, counts=data.counts.to_numpy(), labels=np.array(json.dumps(labels).encode()))
    return archive.getvalue()


def read_snapshot(path: Path) -> Dataset:
    with reading(path), path.open("rb") as file, np.load(file) as archive:
        labels = json.loads(archive["labels"].item())
        if labels["format"] > FORMAT:
            raise DebenchError(f"{path} was written by a later release of debench.")
        counts = pd.DataFrame(archive["counts"], labels["genes"], list(labels["groups"]))
    groups = list(labels["groups"].values())
    genes = pd.DataFrame(labels["annotation"], counts.index)
    sheet = pd.DataFrame(labels.get("sheet"), counts.columns)
    data = Dataset.assemble(labels["name"], counts, groups, baseline=groups[0], genes=genes, sheet=sheet)
    return data.adjusted_for(labels.get("adjust_for"))
