"""How a user's samples lie to each other, and which of them deserve a second look."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from debench.analysis.quality import log_counts
from debench.data import Dataset

COMPARED_GENES = 2000
# Each is a ratio to what is typical of the dataset. They are rules of thumb, set to flag only what is plain to see.
SHALLOW, DUPLICATE, OUTLIER, SWAPPED = 0.2, 0.25, 2.0, 2 / 3


def distances(data: Dataset) -> np.ndarray:
    """The root mean square log2 fold change of the most abundant genes between each two distinct samples."""
    logged = log_counts(data)
    profiles = logged.loc[logged.mean(axis=1).nlargest(COMPARED_GENES).index]
    between = squareform(pdist(profiles.T)) / np.sqrt(len(profiles))
    np.fill_diagonal(between, np.nan)
    return between


def suspects(data: Dataset) -> pd.DataFrame:
    """One row for each ``sample`` and ``suspicion``, with the ``evidence`` for it."""
    between, names = distances(data), data.groups.index
    in_other = (data.groups == data.other).to_numpy()
    depth = data.counts.sum() / data.counts.sum().median()
    steadiest, noisiest = sorted(np.nanmedian(between[np.ix_(side, side)]) for side in (in_other, ~in_other))

    found = [
        (name, "few reads", f"It has {share:.1%} of the median sample's reads.")
        for name, share in depth.items()
        if share < SHALLOW
    ]
    for i, name in enumerate(names):
        others = in_other != in_other[i]
        replicates = ~others & (names != name)
        to_own, to_other = np.median(between[i, replicates]), np.median(between[i, others])
        if to_other < SWAPPED * to_own:
            found.append(
                (name, "wrong group", f"It is {to_other / to_own:.0%} as far from the other group as from its own.")
            )
        elif replicates.sum() > 1 and (usual := _usual_distance(between, replicates, others)) * OUTLIER < to_own:
            found.append((name, "outlier", f"It is {to_own:.2f} from its replicates, where {usual:.2f} is usual."))
    for i, j in np.argwhere(np.triu(between <= DUPLICATE * noisiest)):
        if data.counts[names[i]].equals(data.counts[names[j]]):
            found.append((names[j], "duplicate", f"It has the same counts as {names[i]}."))
        elif between[i, j] < DUPLICATE * steadiest:
            found.append((names[j], "duplicate", f"It is much closer to {names[i]} than replicates are to each other."))
    return pd.DataFrame(found, columns=["sample", "suspicion", "evidence"])


def _usual_distance(between: np.ndarray, *groups: np.ndarray) -> float:
    """The median distance within the more variable group, judged on at most 100 samples of each."""
    members = [np.flatnonzero(group)[:100] for group in groups]
    return max(np.nanmedian(between[np.ix_(each, each)]) for each in members)
