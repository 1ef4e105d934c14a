"""The one shape that all counts take inside debench."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from debench.data.adjustment import Adjustment, as_columns, choose_adjustment
from debench.errors import DebenchError

GENE_COLUMNS = ["biotype", "symbol"]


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
    sheet
        The other columns of the sample sheet, as text by sample.
    adjust_for
        Those of them that were asked for as `covariates`, or None if pairs and batches are to be recognised.
    """

    name: str
    counts: pd.DataFrame
    groups: pd.Series
    genes: pd.DataFrame
    notes: list[str] = field(default_factory=list)
    sheet: pd.DataFrame = field(default_factory=pd.DataFrame)
    adjust_for: tuple[str, ...] | None = None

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
        sheet: pd.DataFrame | None = None,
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
            pd.DataFrame(index=samples) if sheet is None else sheet.loc[samples].rename_axis("sample"),
        )

    @cached_property
    def adjustment(self) -> Adjustment:
        return choose_adjustment(self.sheet.reindex(self.groups.index), self.groups, self.adjust_for)

    @property
    def covariates(self) -> pd.DataFrame:
        """By sample, what a comparison is adjusted for. A numeric column is a slope, and any other a factor."""
        return self.adjustment.covariates

    @property
    def reading_notes(self) -> list[str]:
        """The `notes` that are not about the covariates."""
        return [note for note in self.notes if note not in self.adjustment.notes]

    def adjusted_for(self, columns: str | Sequence[str] | None) -> "Dataset":
        """The same data with other covariates, as `debench.load` takes them."""
        return self._changed(adjust_for=as_columns(columns))

    def _changed(self, **changes: Any) -> "Dataset":
        data = replace(self, notes=self.reading_notes, **changes)
        groups = data.groups.copy()
        groups.attrs = {"covariates": list(data.covariates)}  # so that `compare` can tell when they were left behind
        return replace(data, groups=groups, notes=[*data.notes, *data.adjustment.notes])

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
        """SHA-256 of the counts, names, groups and biotypes, the same on every machine and pandas version."""
        biotypes = [biotype if isinstance(biotype, str) else "" for biotype in self.genes["biotype"]]
        labels = [self.counts.index.tolist(), self.counts.columns.tolist(), self.groups.tolist(), biotypes]
        digest = hashlib.sha256(json.dumps(labels).encode())
        digest.update(np.ascontiguousarray(self.counts.to_numpy().T, dtype="<i8").data)
        return digest.hexdigest()

    def select(self, *, genes: Sequence | None = None, samples: Sequence | None = None) -> "Dataset":
        """A part of the dataset, chosen by names or by masks. The baseline stays the baseline, and comes first."""
        try:
            known = self.genes.loc[slice(None) if genes is None else genes]
            groups = self.groups.loc[slice(None) if samples is None else samples]
        except (KeyError, IndexError, pd.errors.IndexingError) as error:
            raise DebenchError(f"That selection does not fit {self.name}: {error}.") from None
        if not (groups.index.is_unique and known.index.is_unique):
            raise DebenchError("That selection names a sample or a gene twice.")
        if groups.nunique() < 2:
            raise DebenchError(f"A selection must keep samples of both {self.baseline} and {self.other}.")
        groups = groups.sort_values(key=lambda labels: labels != self.baseline, kind="stable")
        counts = self.counts.loc[slice(None) if genes is None else genes, groups.index]
        return self._changed(counts=counts, groups=groups, genes=known, sheet=self.sheet.reindex(groups.index))

    def __repr__(self) -> str:
        sizes = " v ".join(f"{size} {label}" for label, size in self.group_sizes.items())
        return f"<Dataset {self.name}: {len(self.counts):,} genes, {sizes}>"
