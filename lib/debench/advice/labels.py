"""Samples that look like the other group on the genes that best separate the rest."""

from itertools import product

import numpy as np
import pandas as pd

from debench.data import Dataset
from debench.data.covariates import design_matrix
from debench.stats.arrays import Floats, Mask

MARKERS = 50
"""The genes on which a sample is placed."""
ACROSS = 0.7
"""A sample's place runs from 0, its own group's mean, to 1, the other's. Beyond this it is suspect."""
CLEAN = 0.25
"""Unless the other samples typically lie within this of their own group, the groups are too alike to tell."""
FEW = 6
"""In groups up to this size, one wrong label spoils the markers for the sample that it was swapped with."""


def misplaced(data: Dataset, logged: pd.DataFrame) -> pd.Series:
    """The place of each sample that may be in the wrong group. `logged` has the log counts of the counted genes."""
    values, in_other = logged.to_numpy().T, (data.groups == data.other).to_numpy()
    places = _suspect_places(values, in_other)
    if data.covariates.size:
        # Batches can hide a swap. Pairs can too, but adjusting for them hides a swap between two pairs; so try both.
        design = design_matrix(data.covariates, in_other).matrix
        inverse = np.linalg.pinv(design)
        adjusted = values - design[:, :-1] @ (inverse @ values)[:-1]
        is_free = np.einsum("ij,ji->i", design, inverse) < 0.999  # A sample without a partner is fitted exactly.
        places[is_free] = np.fmax(places[is_free], _suspect_places(adjusted[is_free], in_other[is_free]))
    return pd.Series(places, data.groups.index).dropna()


def _suspect_places(values: Floats, in_other: Mask) -> Floats:
    places = np.full(len(values), np.nan)
    smaller, larger = np.sort(np.bincount(in_other, minlength=2))
    if smaller < 3:
        return places
    groups = _Groups(values, in_other)
    if larger > FEW:
        alone = groups.each_alone()
        is_across = alone > ACROSS
        is_clean = max(np.median(alone[side]) for side in (in_other, ~in_other)) < CLEAN
        return np.where(is_across & is_clean, alone, np.nan)

    # Few samples separate by chance in many ways, so a relabelling must also fit every sample, and far better.
    singles = [[sample] for sample in range(len(values))]
    pairs = [[int(i), int(j)] for i, j in product(np.flatnonzero(~in_other), np.flatnonzero(in_other))]
    best = 2 * groups.separation()
    for moved in singles + pairs:
        if (found := groups.places(moved)).min() > ACROSS:
            relabelled = _Groups(values, in_other ^ np.isin(np.arange(len(values)), moved))
            if relabelled.separation() > best and relabelled.each_alone().max() < 0.5:
                best, places[:] = relabelled.separation(), np.nan
                places[moved] = found
    return places


class _Groups:
    """Two groups' sums and sums of squares by gene, from which a few samples can be taken away cheaply."""

    def __init__(self, values: Floats, in_other: Mask) -> None:
        self._values, self._group = values - values.mean(axis=0), in_other.astype(int)
        members = np.eye(2)[self._group].T
        self._sizes, self._sums = members.sum(axis=1), members @ self._values
        self._squares = (self._values**2).sum(axis=0)

    def _contrast(self, without: list[int]) -> tuple[Floats, Floats]:
        """Each group's means, and each gene's squared t with its variance drawn halfway to the typical one."""
        left, members = self._values[without], np.eye(2)[self._group[without]].T
        sizes, sums = self._sizes - members.sum(axis=1), self._sums - members @ left
        means = sums / sizes[:, None]
        variance = (self._squares - (left**2).sum(axis=0) - (sums * means).sum(axis=0)) / (sizes.sum() - 2)
        variance = np.maximum((variance + np.median(variance)) / 2, 1e-12)
        return means, (means[1] - means[0]) ** 2 / (variance * (1 / sizes).sum())

    def separation(self) -> float:
        return float(np.sort(self._contrast([])[1])[-MARKERS:].mean())

    def each_alone(self) -> Floats:
        return np.array([self.places([sample])[0] for sample in range(len(self._values))])

    def places(self, samples: list[int]) -> Floats:
        """Where these samples lie on the markers of the others. The strongest markers have the most say."""
        means, strength = self._contrast(samples)
        markers = np.argpartition(-strength, min(MARKERS, len(strength) - 1))[:MARKERS]
        markers = markers[strength[markers] > 0]
        if not len(markers):
            return np.zeros(len(samples))
        own, other = means[self._group[samples]][:, markers], means[1 - self._group[samples]][:, markers]
        by_gene = ((self._values[samples][:, markers] - own) / (other - own)).clip(-0.5, 1.5)
        return np.average(by_gene, axis=1, weights=strength[markers] ** 2)
