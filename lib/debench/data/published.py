"""Load a dataset of the catalog by name."""

from functools import cache

import numpy as np
import pandas as pd

from debench.data.catalog import Entry, describe
from debench.data.cohort import make_cohort
from debench.data.dataset import GENE_COLUMNS, Dataset
from debench.errors import DebenchError
from debench.settings import BUNDLED, cache_folder


def load_published(name: str) -> Dataset:
    entry = describe(name)
    if entry.bundled:
        return {"airway": _read_airway, "cohort": make_cohort}[name]()
    from debench.data.cache import cached_table

    parsed, key = cache(lambda: _parse_and_check(entry)), _cache_key(entry)
    table = cached_table(key, lambda: parsed().counts.join(parsed().genes))
    sheet = cached_table(f"{key}-sheet", lambda: parsed().sheet) if entry.covariates else None
    groups = np.repeat(list(entry.group_sizes), list(entry.group_sizes.values())).tolist()
    counts = table.drop(columns=GENE_COLUMNS)
    return Dataset.assemble(name, counts, groups, baseline=groups[0], genes=table[GENE_COLUMNS], sheet=sheet)


def is_cached(entry: Entry) -> bool:
    return any(cache_folder().glob(f"tables/{_cache_key(entry)}*"))


def _cache_key(entry: Entry) -> str:
    return f"{entry.name}-{entry.checksum[:16]}"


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

    counts, groups, genes, sheet = sources.PARSERS[entry.name](download.fetch(entry.name))
    return Dataset.assemble(
        entry.name, counts, groups, baseline=next(iter(entry.group_sizes)), genes=genes, sheet=sheet
    )


def _parse_and_check(entry: Entry) -> Dataset:
    data = parse_published(entry)
    if data.checksum != entry.checksum:
        raise DebenchError(
            f"The files of {entry.name} were read as a table with checksum {data.checksum}, "
            f"but the catalog has {entry.checksum or 'none'}."
        )
    return data


def _read_airway() -> Dataset:
    counts = pd.read_csv(BUNDLED / "airway.counts.tsv.gz", sep="\t", index_col=0)
    sheet = pd.read_csv(BUNDLED / "airway.samples.tsv", sep="\t", index_col=0)
    genes = pd.read_csv(BUNDLED / "airway.genes.tsv.gz", sep="\t", index_col=0)
    return Dataset.assemble(
        "airway", counts, sheet.pop("group")[counts.columns], baseline="control", genes=genes, sheet=sheet
    )
