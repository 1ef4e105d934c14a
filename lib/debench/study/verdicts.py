"""The rules behind every verdict: whether the FDR is controlled, which method to use, and whether a claim reproduces.

They were fixed before the recorded sweeps were run. Do not adjust them to a result.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from debench.stats.intervals import wilson_interval
from debench.study.estimates import summarise

TOLERANCE = 1.5
"""An error rate up to this multiple of the nominal level counts as held: Bradley's (1978) liberal criterion."""
CEILING = 2.0
"""And only if its interval ends below this multiple."""
LEAST_POWER = 0.02
BANDS = {2: "2 to 4", 5: "5 to 9", 10: "10 to 19", 20: "20 or more"}
"""The bands of group size, by their smallest."""
DIRECTIONS = {True: "reproduced", False: "contradicted", None: "unclear"}
"""The verdict on a paper's claim, by the outcome of its one primary statement."""


def band_of(n_per_group: int) -> str:
    return BANDS[max(least for least in BANDS if least <= n_per_group)]


def fdr_control(rates: pd.DataFrame, tolerance: float = TOLERANCE) -> Any:
    """For each row with a ``level`` and an ``fdr`` with its interval: "holds", "fails" or "unclear"."""
    limit = tolerance * rates["level"]
    holds = (rates["fdr"] <= limit) & (rates["fdr_high"] < CEILING * rates["level"])
    return np.select([holds, rates["fdr_low"] > limit], ["holds", "fails"], "unclear")


def with_fdr_interval(rates: pd.DataFrame, tables: pd.Series) -> pd.DataFrame:
    """Tables without a false call have no spread, yet do not prove an FDR of 0. It is at most the chance of any."""
    high = rates["fdr_high"].mask(rates["fdr"] == 0, wilson_interval(rates["fdr"] * 0, tables)[1])
    return rates.assign(fdr_low=rates["fdr_low"].clip(0), fdr_high=high.clip(upper=1))


def judge_sources(outcomes: pd.DataFrame, by: Sequence[str] = (), tolerance: float = TOLERANCE) -> pd.DataFrame:
    """Each pipeline's ``fdr``, ``control`` and ``tpr`` on each source, averaged over its scenarios.

    `outcomes` are those of `SweepResults.outcomes`, with a column ``source``. In a scenario where nothing differs, the
    FDR is the chance of any call. Each combination of the columns `by` is judged on its own.
    """
    keys = [*by, "level", "source", "pipeline", "label", "family"]
    repetitions = outcomes.groupby([*keys, "repetition"], sort=False)
    means = repetitions[["fdp", "tpp"]].mean().assign(tables=repetitions.size()).reset_index()
    rates = summarise(means, keys, {"fdp": "fdr", "tpp": "tpr"})
    rates = with_fdr_interval(rates, means.groupby(keys, sort=False)["tables"].sum().reset_index(drop=True))
    return rates.assign(control=fdr_control(rates, tolerance))


def judge_methods(outcomes: pd.DataFrame, by: Sequence[str] = (), tolerance: float = TOLERANCE) -> pd.DataFrame:
    """One row a pipeline, most powerful first, from the arguments of `judge_sources`.

    A pipeline is ``safe`` if it holds the FDR on some source and fails on none. ``named`` marks the most powerful safe
    one and those within chance of it, unless it finds less than `LEAST_POWER`. ``tpr`` gives each source the same say,
    and ``fdr`` and ``source`` are those of the source where the FDR is highest.
    """
    case = [*by, "level"]
    keys = [*case, "pipeline"]
    sources = judge_sources(outcomes, by, tolerance)
    worst = sources.sort_values("fdr").groupby(keys).tail(1).set_index(keys)
    seen = pd.get_dummies(sources.set_index(keys)["control"]).reindex(columns=["holds", "fails"], fill_value=False)
    seen = seen.groupby(keys).any()
    power = outcomes.groupby([*keys, "repetition", "source"])["tpp"].mean().groupby([*keys, "repetition"]).mean()
    methods = worst.drop(columns=["tpr", "tpr_low", "tpr_high", "control"]).assign(safe=seen["holds"] & ~seen["fails"])
    methods["control"] = np.select([methods["safe"], seen["fails"][methods.index]], ["holds", "fails"], "unclear")
    methods = methods.reset_index().merge(summarise(power.reset_index(), keys, {"tpp": "tpr"}).iloc[:, :-1])
    methods = methods.sort_values(["tpr", "fdr"], ascending=[False, True], ignore_index=True)

    leaders = methods[methods["safe"] & (methods["tpr"] >= LEAST_POWER)].drop_duplicates(case)[keys]
    runs = power.reset_index()
    pairs = runs.merge(runs.merge(leaders).drop(columns="pipeline"), on=[*case, "repetition"], suffixes=("", "_best"))
    gaps = summarise(pairs.assign(gap=pairs["tpp_best"] - pairs["tpp"]), keys, {"gap": "gap"})
    return methods.assign(named=methods["safe"] & (methods.merge(gaps, how="left", on=keys)["gap_low"] <= 0))


def answer(methods: pd.DataFrame) -> str:
    """One case of `judge_methods` in words."""
    if methods["named"].any():
        return " or ".join(methods["label"][methods["named"]].str.replace(r", (.+)", r" (\1)", regex=True))
    return "No method finds much" if methods["safe"].any() else "No method is safe"
