"""How far tools agree on one real comparison, where nobody knows the truth (Assefa et al. 2018)."""

import numpy as np
import pandas as pd
from scipy.spatial.distance import pdist, squareform

from debench.data import Dataset
from debench.methods import Comparison

LFC_LIMIT = 10.0


def plain_fold_change(data: Dataset) -> np.ndarray:
    """What stands in for the fold change of a method that gives none: that of the TMM-normalized group means."""
    comparison, lfc = Comparison(data.counts, data.groups == data.other), np.zeros(len(data.counts))
    lfc[comparison.expressed] = comparison.normalized("tmm").fold_change_of_means()
    return lfc


def jaccard(called: pd.DataFrame) -> pd.DataFrame:
    """For each pair of columns, the genes that both call over those that either calls; missing if neither calls any.

    >>> jaccard(pd.DataFrame({"a": [True, True, False], "b": [True, False, False]})).loc["a", "b"].item()
    0.5
    """
    overlap = pd.DataFrame(1 - squareform(pdist(called.T.to_numpy(bool), "jaccard")), called.columns, called.columns)
    return overlap.where(np.logical_or.outer(called.any().to_numpy(), called.any().to_numpy()))


def profiles(pairs: pd.DataFrame, calls: pd.Series) -> pd.DataFrame:
    """Tools × measures: the number of calls and the mean agreement with the other tools, each as a z-score."""
    table = pairs.groupby("pipeline")[["overlap", "ranking", "fold_change"]].mean().reindex(calls.index)
    table.insert(0, "calls", calls)
    return ((table - table.mean()) / table.std()).fillna(0.0)


def cluster(profile: pd.DataFrame, clusters: int = 3) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Cluster the rows by Ward's method.

    Returns the leaves in drawing order (``pipeline``, ``position``, ``cluster``) and the tree's line segments
    (``position``, ``height``, ``position_to``, ``height_to``).
    """
    from scipy.cluster.hierarchy import dendrogram, fcluster, linkage

    merges = linkage(profile.to_numpy(), "ward")
    tree = dendrogram(merges, no_plot=True)
    order = tree["leaves"]
    numbers = pd.factorize(fcluster(merges, clusters, "maxclust")[order])[0] + 1
    leaves = pd.DataFrame({"pipeline": profile.index[order], "position": range(len(order)), "cluster": numbers})
    # SciPy puts leaf i at 10 i + 5, and gives each merge as a path of four corners.
    segments = [
        ((across[corner] - 5) / 10, up[corner], (across[corner + 1] - 5) / 10, up[corner + 1])
        for across, up in zip(tree["icoord"], tree["dcoord"], strict=True)
        for corner in range(3)
    ]
    return leaves, pd.DataFrame(segments, columns=["position", "height", "position_to", "height_to"])
