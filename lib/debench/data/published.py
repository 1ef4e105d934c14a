"""Load a dataset of the catalog by name."""

import numpy as np
import pandas as pd

from debench.data.catalog import Entry, describe
from debench.data.cohort import make_cohort
from debench.data.dataset import GENE_COLUMNS, Dataset
from debench.errors import DebenchError
from debench.settings import BUNDLED


def load_published(name: str) -> Dataset:
    entry = describe(name)
    if entry.bundled:
        return {"airway": _read_airway, "cohort": make_cohort}[name]()
    from debench.data.cache import cached_table

    table = cached_table(f"{name}-{entry.checksum[:16]}", lambda: _parse_and_check(entry))
    groups = np.repeat(list(entry.group_sizes), list(entry.group_sizes.values())).tolist()
    return Dataset.assemble(
        name, table.drop(columns=GENE_COLUMNS), groups, baseline=groups[0], genes=table[GENE_COLUMNS]
    )


def load_taqman() -> pd.DataFrame:
    """The MAQC Consortium's TaqMan assays (2006, GSE5350), the truth for `seqc` and `abrf`.

    Returns
    -------
    One row an assay: `symbol`, `entrez`, and expression in four replicates each of universal human reference RNA
    (`A1` to `A4`) and of brain (`B1` to `B4`). A few genes have more than one assay.
    """
    from debench.data import download, sources

    return sources.taqman(download.fetch("taqman"))


def parse_published(entry: Entry) -> Dataset:
    """A dataset straight from its source files, with no cache and no check against the catalog."""
    from debench.data import download, sources

    counts, groups, genes = sources.PARSERS[entry.name](download.fetch(entry.name))
    return Dataset.assemble(entry.name, counts, groups, baseline=next(iter(entry.group_sizes)), genes=genes)


def _parse_and_check(entry: Entry) -> pd.DataFrame:
    data = parse_published(entry)
    if data.checksum != entry.checksum:
        raise DebenchError(
            f"The files of {entry.name} were read as a table with checksum {data.checksum}, "
            f"but the catalog has {entry.checksum or 'none'}."
        )
    return data.counts.join(data.genes)


def _read_airway() -> Dataset:
    counts = pd.read_csv(BUNDLED / "airway.counts.tsv.gz", sep="\t", index_col=0)
    groups = pd.read_csv(BUNDLED / "airway.samples.tsv", sep="\t", index_col=0)["group"]
    genes = pd.read_csv(BUNDLED / "airway.genes.tsv.gz", sep="\t", index_col=0)
    return Dataset.assemble("airway", counts, groups[counts.columns], baseline="control", genes=genes)
