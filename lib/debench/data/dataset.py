"""The one shape that all counts take inside debench."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

GENE_COLUMNS = ["biotype", "symbol"]


class Caution(str):
    """A note on something that may make the result wrong."""


@dataclass(frozen=True, eq=False, repr=False)
class Dataset:
    """Read counts of two groups of samples.

    Attributes
    ----------
    name
        The catalog name, or the name of the file that was read.
    counts
        Integers, genes × samples, with the samples of the baseline group first.
    groups
        The group of each sample.
    genes
        By gene: `biotype` (mRNA, lncRNA or other) and `symbol`, each None where unknown.
    notes
        One sentence for each assumption made in reading the data. A `Caution` among them is a warning.
    """

    name: str
    counts: pd.DataFrame
    groups: pd.Series
    genes: pd.DataFrame
    notes: list[str] = field(default_factory=list)

    @classmethod
    def assemble(
        cls,
        name: str,
        counts: pd.DataFrame,
        groups: Sequence[str],
        *,
        baseline: str,
        genes: pd.DataFrame | None = None,
        notes: Sequence[str] = (),
    ) -> "Dataset":
        """Bring counts, one group a column and any annotation into the standard order and types."""
        labels = np.asarray(groups, dtype=object)
        order = np.argsort(labels != baseline, kind="stable")
        gene_ids = pd.Index(list(map(str, counts.index)), name="gene")
        samples = pd.Index([str(counts.columns[column]) for column in order], name="sample")
        known = (pd.DataFrame() if genes is None else genes).reindex(index=gene_ids, columns=GENE_COLUMNS)
        return cls(
            name,
            pd.DataFrame(counts.to_numpy()[:, order].astype(np.int64), gene_ids, samples, copy=False),
            pd.Series(list(map(str, labels[order])), samples, name="group"),
            known.astype(object).where(known.notna(), None),
            list(notes),
        )

    @property
    def group_sizes(self) -> dict[str, int]:
        """The number of samples in each group, baseline first."""
        return {label: int((self.groups == label).sum()) for label in self.groups.unique()}

    @property
    def baseline(self) -> str:
        """The group that fold changes are measured from."""
        return self.groups.iloc[0]

    @property
    def other(self) -> str:
        """The group that is compared with the baseline."""
        return self.groups.iloc[-1]

    @property
    def checksum(self) -> str:
        """SHA-256 of all that a result can depend on, the same on every machine and pandas version."""
        biotypes = [biotype if isinstance(biotype, str) else "" for biotype in self.genes["biotype"]]
        labels = [self.counts.index.tolist(), self.counts.columns.tolist(), self.groups.tolist(), biotypes]
        digest = hashlib.sha256(json.dumps(labels).encode())
        digest.update(np.ascontiguousarray(self.counts.to_numpy().T, dtype="<i8").data)
        return digest.hexdigest()

    def select(self, *, genes: Sequence | None = None, samples: Sequence | None = None) -> "Dataset":
        """A part of the dataset, chosen by names or by masks."""
        rows = slice(None) if genes is None else genes
        columns = slice(None) if samples is None else samples
        return replace(
            self, counts=self.counts.loc[rows, columns], groups=self.groups.loc[columns], genes=self.genes.loc[rows]
        )

    def __repr__(self) -> str:
        sizes = " v ".join(f"{size} {label}" for label, size in self.group_sizes.items())
        return f"<Dataset {self.name}: {len(self.counts):,} genes, {sizes}>"
