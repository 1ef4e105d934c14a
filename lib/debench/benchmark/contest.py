"""Who wins between two methods that saw the same tables."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from debench.study.estimates import summarise
from debench.study.verdicts import judge_sources

NEGLIGIBLE = 0.001
"""A smaller difference in a rate counts as none, however sure we are of it."""
TABLE = ["source", "simulator", "n_per_group", "de_share", "repetition"]


def averaged(table: pd.DataFrame, by: Sequence[str], values: dict[str, str]) -> pd.DataFrame:
    """Means with their intervals. The tables of one repetition are averaged first, so that each counts once."""
    means = table.groupby([*by, "repetition"], sort=False)[list(values)].mean().reset_index()
    return summarise(means, list(by), values)


def differences(table: pd.DataFrame, method: str, by: Sequence[str], values: dict[str, str]) -> pd.DataFrame:
    """The method minus each other pipeline, over the tables that both analysed. `by` includes the pipeline."""
    same = [name for name in (*TABLE, "stratum", "level", "measure") if name in table]
    own = table.loc[table["pipeline"] == method, [*same, *values]]
    pairs = table[table["pipeline"] != method].merge(own, on=same, suffixes=("", "_own"))
    return averaged(pairs.assign(**{name: pairs[f"{name}_own"] - pairs[name] for name in values}), by, values)


def contest(outcomes: pd.DataFrame, method: str) -> pd.DataFrame:
    """By source and rival: the ``fdr`` and ``tpr`` of the method minus the rival's, and the ``result``.

    A method loses if it fails the FDR, with clearly more false calls than a rival that does not fail; and wins the
    other way round. If both fail, neither wins. Otherwise a clear difference in power decides.
    """
    gaps = differences(outcomes, method, ["source", "pipeline", "label", "family"], {"fdp": "fdr", "tpp": "tpr"})
    fails = judge_sources(outcomes).set_index(["source", "pipeline"])["control"] == "fails"
    own = fails.xs(method, level="pipeline")[gaps["source"]].to_numpy()
    theirs = fails[pd.MultiIndex.from_frame(gaps[["source", "pipeline"]])].to_numpy()
    higher, lower = (
        {rate: (sign * gaps[f"{rate}_{end}"] > 0) & (sign * gaps[rate] > NEGLIGIBLE) for rate in ("fdr", "tpr")}
        for sign, end in ((1, "low"), (-1, "high"))
    )
    cases = [
        (~(higher["fdr"] | lower["fdr"] | higher["tpr"] | lower["tpr"]), "indistinguishable"),
        (own & theirs, "both fail"),
        (own & higher["fdr"], "loses"),
        (theirs & lower["fdr"], "wins"),
        (higher["tpr"], "wins"),
        (lower["tpr"], "loses"),
    ]
    return gaps.assign(result=np.select([case for case, _ in cases], [result for _, result in cases], "draws"))
