"""How far tools agree on one real comparison, where nobody knows the truth (Assefa et al. 2018)."""

import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

import debench
from debench.data import Dataset
from debench.errors import DebenchError
from debench.methods import Comparison, get_pipeline
from debench.simulate import as_list
from debench.study.trial import as_failure

LFC_LIMIT = 10.0


@dataclass(frozen=True)
class Answers:
    """What each tool said. The tables are genes × tools, and hold the tools that ran.

    Attributes
    ----------
    lfc, pi_score
        Made comparable between tools by the rules of `comparable`.
    seconds
        Processor time of each tool on one core, once compiled.
    failures
        Why each of the other tools could not run.
    """

    q: pd.DataFrame
    lfc: pd.DataFrame
    pi_score: pd.DataFrame
    seconds: pd.Series
    failures: dict[str, str]


def run_tools(data: Dataset, pipelines: str | Sequence[str], *, seed: int = 0) -> Answers:
    """Run each tool by itself, sharing nothing, so that its time is its own."""
    counts, in_other = data.counts.to_numpy(), (data.groups == data.other).to_numpy()
    means = debench.normalized_counts(data.counts, "tmm").T.groupby(data.groups).mean() + 0.5
    plain_lfc = np.log2(means.loc[data.other] / means.loc[data.baseline]).to_numpy()
    few_genes = counts[:: max(1, len(counts) // 200)]
    columns, seconds, failures = {}, {}, {}
    with threadpool_limits(1):
        for pipeline in map(get_pipeline, as_list(pipelines)):
            if pipeline.family != "own":
                with suppress(DebenchError):  # Loads the compiled kernels before the clock starts.
                    pipeline.run(Comparison(few_genes, in_other))
            start = time.process_time()
            try:
                result = pipeline.run(Comparison(counts, in_other, seed=seed, genes=data.counts.index))
            except Exception as error:
                failures[pipeline.name] = as_failure(error)
                continue
            seconds[pipeline.name] = time.process_time() - start
            evidence = 1 / np.maximum(np.abs(result.stat), 1) if pipeline.name == "samseq" else result.p
            columns[pipeline.name] = (result.q, *comparable(result.lfc, evidence, result.q, plain_lfc))
    if len(columns) < 2:
        reasons = "".join(f" {name}: {reason}" for name, reason in failures.items())
        raise DebenchError(f"Agreement needs two pipelines that run, and there are {len(columns)}.{reasons}")
    q, lfc, pi_score = (
        pd.DataFrame({name: each[part] for name, each in columns.items()}, data.counts.index) for part in range(3)
    )
    return Answers(q, lfc, pi_score, pd.Series(seconds), failures)


def comparable(lfc: np.ndarray, p: np.ndarray, q: np.ndarray, plain_lfc: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A finite fold change, and the π-score |lfc| × −log10 p of Xiao et al. (2014).

    A tool with no fold changes gets `plain_lfc`, and one with no p-values is ranked by its q-values. Fold changes
    are clipped to ±`LFC_LIMIT`, and a p-value of 0 is raised to half the smallest positive one.
    """
    lfc = np.clip(plain_lfc if np.isnan(lfc).all() else lfc, -LFC_LIMIT, LFC_LIMIT)
    p = q if np.isnan(p).all() else p
    floor = max(np.min(p, where=p > 0, initial=1.0) / 2, np.finfo(float).smallest_subnormal)
    return lfc, np.abs(lfc) * -np.log10(np.maximum(p, floor))


def jaccard(called: pd.DataFrame) -> pd.DataFrame:
    """For each pair of columns, the genes that both call over those that either calls; missing if neither calls any.

    >>> jaccard(pd.DataFrame({"a": [True, True, False], "b": [True, False, False]})).loc["a", "b"].item()
    0.5
    """
    flags = called.to_numpy(dtype=float)
    both = flags.T @ flags
    either = np.add.outer(both.diagonal(), both.diagonal()) - both
    return pd.DataFrame(both / np.where(either > 0, either, np.nan), called.columns, called.columns)


def mean_overlap(called: pd.DataFrame) -> pd.Series:
    """Each column's mean Jaccard index with the others."""
    return jaccard(called).mask(np.eye(called.shape[1], dtype=bool)).mean()


def agreement(answers: Answers, nominal: float, strata: Mapping[str, np.ndarray]) -> pd.DataFrame:
    """One row for each stratum and ordered pair of different tools.

    ``overlap`` is the Jaccard index of their calls, ``ranking`` the Spearman correlation of their π-scores and
    ``fold_change`` the Pearson correlation of their fold changes, both over the genes that all tools score.
    """
    scored = answers.pi_score.notna().all(axis=1).to_numpy()
    parts = []
    for stratum, genes in strata.items():
        measures = {
            "overlap": jaccard(answers.q[genes] <= nominal),
            "ranking": answers.pi_score[genes & scored].rank().corr(),
            "fold_change": answers.lfc[genes & scored].corr(),
        }
        pairs = pd.DataFrame({name: table.unstack() for name, table in measures.items()})
        parts.append(pairs.rename_axis(["pipeline", "other"]).reset_index().assign(stratum=stratum))
    table = pd.concat(parts, ignore_index=True)
    return table[table["pipeline"] != table["other"]].reset_index(drop=True)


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


def rand_index(first: pd.Series, second: pd.Series) -> float:
    """The share of pairs of tools that two clusterings treat alike, both together or both apart."""
    pairs = combinations(first.index, 2)
    return float(np.mean([(first[a] == first[b]) == (second[a] == second[b]) for a, b in pairs]))
