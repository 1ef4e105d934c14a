"""Which of a user's samples deserve a second look."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from debench.advice.labels import misplaced
from debench.analysis.quality import log_counts
from debench.data import Dataset
from debench.data.covariates import pairs_in
from debench.methods.compare import TINY_LIBRARY
from debench.stats.arrays import Floats, Mask

COMPARED_GENES = 2000
COUNTED = 10
# Each is a ratio to what is typical of the dataset. They are rules of thumb, set to flag only what is plain to see.
SHALLOW, DUPLICATE, OUTLIER = 0.2, 0.25, 2.0
SAME_LIBRARY = 1.5
INDIVIDUALS = 0.4
"""Replicates further apart than this are different people. Closer ones can be alike just by sharing a day."""
_MEDIAN_OF_CHI_SQUARED = 0.455
Finding = tuple[str, str, str]


def suspects(data: Dataset) -> pd.DataFrame:
    """One row for each ``sample`` and ``suspicion``, with the ``evidence`` for it."""
    reads = data.counts.sum()
    depth = reads / reads.median()
    found: list[Finding] = [
        (name, "few reads", f"It has {reads[name]:,} reads, where the median sample has {reads.median():,.0f}.")
        for name in depth.index[depth < SHALLOW]
    ]
    # A nearly empty library is unlike everything, and would blur the comparisons of the others.
    is_usable = depth >= TINY_LIBRARY
    if is_usable.groupby(data.groups).sum().min() >= 2:
        data = data.select(samples=is_usable.to_numpy())
    logged = log_counts(data)
    means = logged.T.groupby(data.groups).mean().max()
    wrong = misplaced(data, logged[means >= min(np.log2(COUNTED), means.median())])
    for name in wrong.index:
        other = data.other if data.groups[name] == data.baseline else data.baseline
        found.append((name, "wrong group", f"On the genes that best separate the groups, it looks like {other}."))
    between = _distances(logged)
    found += [finding for finding in _outliers(data, between) if finding[0] not in wrong.index]
    return pd.DataFrame([*found, *_duplicates(data, between)], columns=["sample", "suspicion", "evidence"])


def _distances(logged: pd.DataFrame) -> Floats:
    """The root mean square log2 fold change of the most abundant genes between each two distinct samples."""
    profiles = logged.loc[logged.mean(axis=1).nlargest(COMPARED_GENES).index]
    between = squareform(pdist(profiles.T)) / np.sqrt(len(profiles))
    np.fill_diagonal(between, np.nan)
    return between


def _outliers(data: Dataset, between: Floats) -> list[Finding]:
    found = []
    for i, (name, group) in enumerate(data.groups.items()):
        others = (data.groups != group).to_numpy()
        replicates = ~others & (data.groups.index != name)
        if replicates.sum() > 1:
            distance, usual = np.median(between[i, replicates]), max(_usual_distances(between, replicates, others))
            if distance > OUTLIER * usual:
                found.append(
                    (name, "outlier", f"It is {distance:.2f} from its replicates, where {usual:.2f} is usual.")
                )
    return found


def _duplicates(data: Dataset, between: Floats) -> list[Finding]:
    """Both twins are named, since nothing in the counts says which is the copy."""
    in_other = (data.groups == data.other).to_numpy()
    steadiest, noisiest = sorted(_usual_distances(between, in_other, ~in_other))
    found = []
    for i, j in np.argwhere(between <= DUPLICATE * noisiest):
        name, twin = data.groups.index[[i, j]]
        if data.counts[name].equals(data.counts[twin]):
            found.append((name, "duplicate", f"It has the same counts as {twin}."))
        elif between[i, j] >= DUPLICATE * steadiest:
            continue
        elif _excess_noise(data.counts[[name, twin]]) < SAME_LIBRARY:
            found.append((name, "duplicate", f"It differs from {twin} by no more than counting noise."))
        elif steadiest > INDIVIDUALS and not _is_pair(data, name, twin):
            found.append((name, "duplicate", f"It is so close to {twin} that both may be from one individual."))
    return found


def _is_pair(data: Dataset, first: str, second: str) -> bool:
    pairs = pairs_in(data.covariates)
    return pairs is not None and pairs[first] == pairs[second] and data.groups[first] != data.groups[second]


def _excess_noise(pair: pd.DataFrame) -> float:
    """The variance of the abundant genes between two samples, as a multiple of that in one library read twice."""
    first, second = pair.loc[pair.sum(axis=1).nlargest(COMPARED_GENES).index].to_numpy(float).T
    total = np.maximum(first + second, 1)
    share = np.median(first / total)
    return float(np.median((first - share * total) ** 2 / (total * share * (1 - share))) / _MEDIAN_OF_CHI_SQUARED)


def _usual_distances(between: Floats, *groups: Mask) -> list[float]:
    """The median distance within each group, judged on at most 100 of its samples."""
    members = [np.flatnonzero(group)[:100] for group in groups]
    return [float(np.nanmedian(between[np.ix_(each, each)])) for each in members]
