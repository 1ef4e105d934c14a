"""The real counts that simulators draw from, with what they need to know about them worked out once."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from debench.data import Dataset
from debench.data.adjustment import without_blanks
from debench.data.covariates import design_matrix
from debench.errors import DebenchError, unknown_name
from debench.models.design import model_for
from debench.models.plain_fit import fit_genes, gene_dispersions
from debench.normalize import size_factors
from debench.stats.ranks import wilcoxon_p


@dataclass(frozen=True)
class Selection:
    """Which samples and genes of a dataset become the source.

    Parameters
    ----------
    source_groups
        Use only these groups, pooled as the baseline. By default both groups keep their roles.
    biotypes
        Keep only genes of these biotypes. By default all, annotated or not.
    max_zeros
        The most zero counts that a gene may have in the baseline group and in the other.
    max_zero_share
        The largest share of the source's samples in which a gene may be zero.
    source_baseline
        The group that plays the baseline. By default the dataset's own.
    covariate, levels
        The column of the sample sheet that holds pairs or batches, and which of them to use. By default all.
    with_design
        Keep the dataset's own covariates, for the simulators that follow its design.
    """

    source_groups: tuple[str, ...] = ()
    biotypes: tuple[str, ...] = ()
    max_zeros: tuple[int, ...] | None = None
    max_zero_share: float = 1.0
    source_baseline: str | None = None
    covariate: str | None = None
    levels: tuple[str, ...] = ()
    with_design: bool = False

    def __post_init__(self) -> None:
        # One spelling for each selection, because it is part of the store's key.
        for name in ("source_groups", "biotypes", "levels"):
            value = getattr(self, name) or ()
            names = [value] if isinstance(value, str | int) else value
            object.__setattr__(self, name, tuple(sorted({str(each) for each in names})))
        object.__setattr__(self, "max_zeros", tuple(map(int, self.max_zeros)) if self.max_zeros else None)
        object.__setattr__(self, "max_zero_share", float(self.max_zero_share))

    @property
    def key(self) -> dict[str, Any]:
        """Its part of the store's key. The last four count only when set, so that stores without them still serve."""
        optional = ("source_baseline", "covariate", "levels", "with_design")
        return {name: value for name, value in asdict(self).items() if value or name not in optional}

    def available(self, group_sizes: Mapping[str, int]) -> tuple[int, int]:
        """The numbers of baseline and of other samples, given a dataset's group sizes with the baseline first."""
        for group in filter(None, (*self.source_groups, self.source_baseline)):
            if group not in group_sizes:
                raise unknown_name("group", group, group_sizes)
        if self.source_groups:
            return sum(group_sizes[group] for group in self.source_groups), 0
        baseline, other = (group_sizes[group] for group in sorted(group_sizes, key=lambda g: g != self.source_baseline))
        return baseline, other

    def labels(self, dataset: Dataset) -> pd.Series | None:
        """Each sample's level of the `covariate`. It is missing where the sample is not to be used."""
        if not self.covariate:
            return None
        if self.covariate not in dataset.sheet:
            raise unknown_name("column of the sample sheet", self.covariate, list(dataset.sheet) or ["none"])
        column = without_blanks(dataset.sheet)[self.covariate]
        for level in set(self.levels) - set(column):
            raise unknown_name(f"level of {self.covariate}", level, column.dropna().unique())
        return column.where(column.isin(self.levels or column))


class Source:
    """A dataset prepared for simulation.

    Attributes
    ----------
    counts
        Genes × samples, without the genes that are zero everywhere.
    baseline, other
        The column numbers of each group.
    genes, biotypes
        Name and biotype of each row.
    covariate
        The pair or batch of each column, if the selection names one.
    design
        The dataset's covariates by column, if the selection keeps them; otherwise no columns.
    """

    def __init__(self, dataset: Dataset, selection: Selection | None = None) -> None:
        selection = selection or Selection()
        groups = dataset.groups
        selection.available(dataset.group_sizes)
        if selection.source_groups:
            groups = groups[groups.isin(selection.source_groups)]
        self.covariate = selection.labels(dataset)
        if self.covariate is not None:
            groups = groups[self.covariate[groups.index].notna()]
            self.covariate = self.covariate[groups.index]
        in_other = ~groups.isin(selection.source_groups or [selection.source_baseline or dataset.baseline]).to_numpy()
        counts = dataset.counts[groups.index].to_numpy()
        biotypes = dataset.genes["biotype"].astype(object).fillna("").to_numpy(dtype=str)

        zeros = counts == 0
        keep = ~zeros.all(axis=1) & (zeros.mean(axis=1) <= selection.max_zero_share)
        if selection.biotypes:
            keep &= np.isin(biotypes, selection.biotypes)
        if selection.max_zeros:
            for columns, most in zip((~in_other, in_other), selection.max_zeros, strict=True):
                keep &= zeros[:, columns].sum(axis=1) <= most
        if not keep.any():
            raise DebenchError(f"No gene of {dataset.name} is left by biotypes, max_zeros and max_zero_share.")

        self.design = dataset.covariates.loc[groups.index] if selection.with_design else pd.DataFrame()
        self.name = dataset.name
        # Column-major, because every table is a choice of columns.
        self.counts = np.asfortranarray(counts[keep], dtype=np.int64)
        self.genes = dataset.counts.index[keep].to_numpy()
        self.biotypes = biotypes[keep]
        self.in_other = in_other
        self.baseline, self.other = np.flatnonzero(~in_other), np.flatnonzero(in_other)

    @cached_property
    def sizes(self) -> np.ndarray:
        """TMM size factor of each sample."""
        return size_factors(pd.DataFrame(self.counts), "tmm").to_numpy()

    @cached_property
    def means(self) -> np.ndarray:
        """Mean normalized count of each gene."""
        return (self.counts / self.sizes).mean(axis=1)

    @cached_property
    def de_weights(self) -> np.ndarray:
        """SimSeq's weight of each gene: the probability that it differs between the two groups."""
        return de_weights(self.counts, self.sizes, self.in_other)

    @cached_property
    def negative_binomial(self) -> tuple[np.ndarray, np.ndarray]:
        """Mean and dispersion of each gene in the baseline group. What a `design` explains is not dispersion."""
        mean, dispersion = fit_genes(self.counts[:, self.baseline], self.sizes[self.baseline])
        if self.design.size:
            model = model_for(*design_matrix(self.design, self.in_other))
            dispersion = gene_dispersions(self.counts, self.sizes, model)
        return mean, dispersion


def de_weights(counts: np.ndarray, sizes: np.ndarray, in_other: np.ndarray) -> np.ndarray:
    """One minus the local FDR of each gene's Wilcoxon test on log((count + 1) / size)."""
    from debench.stats.local_fdr import local_fdr  # SciPy's optimizers are slow to import

    p = np.nan_to_num(wilcoxon_p(np.log((counts + 1) / sizes), in_other), nan=1.0)
    weights = 1 - local_fdr(p)
    # Rounding must not make a gene with a local FDR of 1 a candidate.
    return np.where(weights > 1e-9, weights, 0.0)
