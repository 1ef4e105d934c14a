"""What the record says of each method on samples like a user's."""

from collections.abc import Collection, Mapping

import numpy as np
import pandas as pd

from debench.advice.workflows import pooled_outcomes
from debench.data import Dataset
from debench.data.covariates import pairs_in
from debench.methods import DEFAULT_PIPELINE
from debench.study import SweepResults
from debench.study.estimates import summarise
from debench.study.record import recorded_table
from debench.study.verdicts import judge_sources

ALIKE = 2.0
"""A source is like a user's samples if its biological CV is within this factor of theirs."""
FEWEST_SOURCES = 2
DESIGNS = {"pairs": "nivolumab", "batches": "hapmap"}
"""The recorded studies with covariates, which count as one more source for a design that has them."""


def tabulate_evidence(sweeps: Mapping[str, SweepResults], bcv: pd.Series) -> pd.DataFrame:
    """By source, level, band and pipeline: the verdict, and the paired ``gain`` in power over the default.

    The record keeps this table, so that advice need not read every cell. `bcv` is by source.
    """
    keys = ["source", "level", "band", "pipeline"]
    outcomes = pd.concat(pooled_outcomes({name: each}, each.levels) for name, each in sweeps.items())
    if "adjusted" in outcomes:
        outcomes = outcomes[outcomes["adjusted"].ne(False)]
    power = outcomes.groupby([*keys, "repetition"])["tpp"].mean()
    gains = (power - power.xs(DEFAULT_PIPELINE, level="pipeline")).rename("gain").reset_index()
    sizes = outcomes.groupby(keys[:3])["n_per_group"].min().reset_index()
    table = judge_sources(outcomes, ["band"]).merge(summarise(gains, keys, {"gain": "gain"}), on=keys).merge(sizes)
    columns = [*keys, "label", "n_per_group", "control", "fdr", "fdr_low", "fdr_high", "tpr", "gain", "gain_low"]
    return table[columns].assign(bcv=table["source"].map(bcv))


def evidence_for(data: Dataset, bcv: float, nominal: float, without: Collection[str] = ()) -> pd.DataFrame:
    """The rows of `tabulate_evidence` for the sources like these data, each at its nearest group size and level."""
    table = recorded_table("choice/default", "evidence")
    table = table[table["level"] == min(table["level"].unique(), key=lambda level: abs(np.log(level / nominal)))]
    sources = table[~table["source"].isin(without)].groupby("source")["bcv"].first().dropna()
    distance = np.abs(np.log(sources / bcv)).sort_values()
    alike = list(distance.index[: max(FEWEST_SOURCES, (distance <= np.log(ALIKE)).sum())])
    if data.covariates.size:
        alike.append("batches" if pairs_in(data.covariates) is None else "pairs")
    table = table.set_index("source").loc[alike].reset_index()
    sizes = table.groupby("source")["n_per_group"]
    within_reach = table[table["n_per_group"] <= sizes.transform("min").clip(lower=min(data.group_sizes.values()))]
    return within_reach[within_reach["n_per_group"] == within_reach.groupby("source")["n_per_group"].transform("max")]


def across_sources(evidence: pd.DataFrame) -> pd.DataFrame:
    """By pipeline, for those that every source tried: its worst verdict and FDR, and its mean and least gain."""
    by_pipeline = evidence.groupby("pipeline", sort=False)
    methods = by_pipeline.agg(
        label=("label", "first"),
        holds=("control", lambda verdicts: (verdicts == "holds").all()),
        fails=("control", lambda verdicts: (verdicts == "fails").any()),
        fdr=("fdr", "max"),
        tpr=("tpr", "mean"),
        gain=("gain", "mean"),
        least_gain=("gain_low", "min"),
    )
    return methods[by_pipeline.size() == evidence["source"].nunique()]
