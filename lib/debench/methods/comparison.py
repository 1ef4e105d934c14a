"""What a method takes: the counts of two groups, their design, and the same after a normalizer."""

from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property, wraps
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from debench.data.covariates import design_matrix
from debench.data.readers.names import listing
from debench.errors import DebenchError
from debench.methods.memo import Memo
from debench.models.design import model_for
from debench.models.model import Dispersion, Fit, Model
from debench.models.one_way import OneWay
from debench.normalize import get_normalizer
from debench.normalize.counts import expressed_counts
from debench.normalize.expression_filter import is_expressed
from debench.stats.arrays import Floats, Integers, Mask, geometric_mean, take_genes

FEWEST_GENES = 10
T = TypeVar("T")


@dataclass(eq=False)
class Normalized:
    """Two groups after a normalizer: samples × genes, the baseline group's samples first."""

    values: Floats
    size_factors: Floats
    in_other_group: Mask
    model: Model
    seed: int
    survivors: Mask | None  # if the values are a new matrix: which genes it did not round away
    memo: Memo = field(repr=False)

    @property
    def transformed(self) -> bool:
        return self.survivors is not None

    @cached_property
    def counts(self) -> Floats:
        return np.rint(self.values) if self.transformed else self.values

    @cached_property
    def library_sizes(self) -> Floats:
        """The size factors on the scale of reads: edgeR's effective library sizes."""
        totals = self.counts.sum(axis=1)
        depth = totals.mean() if self.transformed else geometric_mean(totals)
        return self.size_factors * depth / geometric_mean(self.size_factors)

    @property
    def groups(self) -> tuple[slice, slice]:
        first_other = int(self.in_other_group.argmax())
        return slice(0, first_other), slice(first_other, len(self.values))

    def of_genes(self, genes: Integers | Mask) -> "Normalized":
        """A copy of some of the genes, in libraries of the same size."""
        part = replace(self, values=take_genes(self.values, genes), memo=Memo(self.memo))
        part.counts, part.library_sizes = take_genes(self.counts, genes), self.library_sizes
        return part

    def scaled(self) -> Floats:
        return self.values / self.size_factors[:, None]

    def fit(self, dispersion: Dispersion, weights: Floats | None = None) -> Fit:
        """The model's negative binomial fit, on library sizes."""
        return self.model.fit(self.counts, self.library_sizes, dispersion, weights)

    def fold_change_of_means(self) -> Floats:
        """For methods without a fold change of their own: log2 ratio of the normalized group means, each plus 0.5."""
        inverse = 1 / self.size_factors
        baseline, other = (inverse[group] @ self.values[group] / len(inverse[group]) for group in self.groups)
        return np.log2((other + 0.5) / (baseline + 0.5))


def shared(step: Callable[[Normalized], T]) -> Callable[[Normalized], T]:
    """Compute a step once for a table, however many pipelines need it. Callers must not change the result."""

    @wraps(step)
    def remembered(table: Normalized) -> T:
        return table.memo.once(step, lambda: step(table))

    return remembered


class Comparison:
    """A genes × samples count table with two groups. Pipelines run on one `Comparison` share their intermediates.

    `covariates` has a row for each sample, in order.
    """

    def __init__(
        self,
        counts: Any,
        in_other_group: Any,
        seed: int = 0,
        genes: Sequence[Any] | None = None,
        samples: Sequence[Any] | None = None,
        group_names: Sequence[str] = ("baseline", "other"),
        covariates: pd.DataFrame | None = None,
    ) -> None:
        in_other_group = np.asarray(in_other_group, dtype=bool)
        table, self.expressed = expressed_counts(counts, genes, samples)
        if in_other_group.shape != (len(table),):
            raise DebenchError(f"There are {len(table)} samples but {in_other_group.size} group labels.")
        for name, size in zip(group_names, np.bincount(in_other_group, minlength=2), strict=True):
            if size < 2:
                raise DebenchError(f"Too few replicates: group {name!r} has {size}, and each group needs at least 2.")
        if table.shape[1] < FEWEST_GENES:
            raise DebenchError(
                f"Only {table.shape[1]} genes have a read. The methods learn from all genes, and need {FEWEST_GENES}."
            )
        order = np.argsort(in_other_group, kind="stable")
        self.in_other_group = in_other_group[order]
        self.counts = table if (self.in_other_group == in_other_group).all() else table[order]
        self.covariates = covariates.iloc[order] if covariates is not None and covariates.size else None
        self.model: Model = OneWay.of_groups(self.in_other_group)
        if self.covariates is not None:
            self.model = model_for(*design_matrix(self.covariates, self.in_other_group))
        self.genes = np.flatnonzero(self.expressed) if genes is None else np.asarray(genes)[self.expressed]
        self.samples = order if samples is None else np.asarray(samples)[order]
        self.seed, self.group_names = seed, group_names
        self.memo = Memo()

    def check_adjustable(self, pipeline: str, adjusts: bool) -> None:
        if self.covariates is not None and not adjusts:
            raise DebenchError(
                f"{pipeline} cannot adjust for {listing(self.covariates.columns)}. "
                "Choose a pipeline that can, such as limma_voom_filtered, or adjust for nothing."
            )

    @cached_property
    def filtered(self) -> "Comparison":
        """The same without the genes of low count. Its `expressed` says which of this one's genes it has."""
        kept = is_expressed(self.counts, np.bincount(self.in_other_group).min())
        part = copy(self)
        part.counts, part.genes, part.expressed = take_genes(self.counts, kept), self.genes[kept], kept
        part.memo = Memo(self.memo)
        if kept.sum() < FEWEST_GENES or not part.counts.any(axis=1).all():
            raise DebenchError(
                f"The low-count filter leaves {kept.sum()} genes, too few to analyse in every sample. "
                "Choose a pipeline without it, such as limma_voom."
            )
        return part

    def normalized(self, normalizer: str | None) -> Normalized:
        """The table after a normalizer; `None` leaves it as it is, for methods that bring their own."""
        return self.memo.once(normalizer, lambda: self._normalize(normalizer))

    def _normalize(self, normalizer: str | None) -> Normalized:
        untouched = self.counts, np.ones(len(self.counts))
        values, factors = get_normalizer(normalizer).apply(self.counts, self.seed) if normalizer else untouched
        survivors = None
        if values is not self.counts:
            survivors = values.max(axis=0) > 0.5
            values = values if survivors.all() else take_genes(values, survivors)
        return Normalized(values, factors, self.in_other_group, self.model, self.seed, survivors, Memo(self.memo))
