"""What is known of each published dataset without loading it."""

import tomllib
from dataclasses import dataclass, field

from debench.errors import unknown_name
from debench.settings import BUNDLED


@dataclass(frozen=True)
class Entry:
    """One dataset of the catalog.

    Attributes
    ----------
    caveat
        What a reader must be told wherever the data appear: a subset, a stand-in, synthetic. Empty if nothing.
    group_sizes
        Samples by group, baseline first.
    biotypes
        The numbers of mRNA and lncRNA genes; empty if the dataset has no annotation.
    covariates
        The columns of its sample sheet.
    checksum
        `Dataset.checksum` of the loaded data.
    """

    name: str
    title: str
    credit: str
    n_genes: int
    group_sizes: dict[str, int]
    checksum: str
    caveat: str = ""
    biotypes: dict[str, int] = field(default_factory=dict)
    covariates: list[str] = field(default_factory=list)
    bundled: bool = False
    synthetic: bool = False

    @property
    def shape(self) -> tuple[int, int]:
        return self.n_genes, sum(self.group_sizes.values())


CATALOG = {
    name: Entry(name, **fields) for name, fields in tomllib.loads((BUNDLED / "catalog.toml").read_text("utf-8")).items()
}


def describe(name: str) -> Entry:
    """The catalog's entry for a dataset. Nothing is loaded or downloaded.

    >>> describe("zhang").shape
    (5000, 172)
    """
    if name not in CATALOG:
        raise unknown_name("dataset", name, CATALOG)
    return CATALOG[name]
