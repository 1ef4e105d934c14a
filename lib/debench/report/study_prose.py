"""The phrases and notes that the study pages share."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from debench.data import Dataset
from debench.report.prose import note, say
from debench.report.tables import table
from debench.study import SweepResults


def with_interval(row: Any, name: str, number_format: str = ".1%") -> str:
    """An estimate with its interval.

    >>> with_interval({"fdr": 0.062, "fdr_low": 0.04, "fdr_high": 0.084}, "fdr")
    '6.2% (4.0% to 8.4%)'
    """
    estimate, low, high = (row[f"{name}{end}"] for end in ("", "_low", "_high"))
    if pd.isna(estimate):
        return "n/a"
    ends = "" if pd.isna(low) else f" ({low:{number_format}} to {high:{number_format}})"
    return f"{estimate:{number_format}}{ends}"


def describe_sweep(results: SweepResults) -> None:
    """Say how large the sweep was and where it came from, and list its failures, which no average includes."""
    say("{summary} Whiskers and ranges in brackets are 95% Monte Carlo intervals.", summary=results.summary)
    if len(failures := results.failures()):
        note("A failed analysis is left out of every rate; it is not scored as finding nothing.", kind="warning")
        by_cause = failures.groupby(["label", "failure"], sort=False)["failures"].sum().reset_index()
        table(by_cause.set_axis(["pipeline", "cause", "failures"], axis=1), "failures", rows=8)


def with_parts(rates: pd.DataFrame) -> pd.DataFrame:
    """The table with each ``NORMALIZER+TEST`` name split into ``normalizer`` and ``test``."""
    is_pair = rates["pipeline"].str.contains("+", regex=False)
    parts = rates["pipeline"].str.partition("+").reindex(columns=[0, 2])
    return rates.assign(normalizer=parts[0].where(is_pair, "built in"), test=parts[2].where(is_pair, rates["label"]))


def describe_calls(results: SweepResults, nominal: float, group_sizes: Mapping[str, int]) -> None:
    """Say which samples and genes the tables were drawn from, and what counts as a call."""
    plan = results.plan
    groups = plan.selection.source_groups or group_sizes
    genes = results.outcomes(nominal)["genes"].max()
    say(
        "The samples are drawn from {groups}. A table has {genes:,} genes{subset}. A call needs q ≤ {nominal:g}{rule}.",
        groups=[f"the {group_sizes[group]} of group {group}" for group in groups],
        genes=genes,
        subset=", a random subset drawn afresh each time" if genes == plan.scenarios[0].max_genes else "",
        nominal=nominal,
        rule=f" and at least a {2**plan.scoring.min_lfc:.3g}-fold change" if plan.scoring.min_lfc else "",
    )


def describe_table(whole: Dataset, used: Dataset) -> None:
    """Say how much of a dataset a page analyses, and what was assumed in reading it."""
    say(
        "This page uses {genes:,} of the table's {total:,} genes, and {groups}{subset}.",
        genes=len(used.counts),
        total=len(whole.counts),
        groups=[f"{size} {group} samples" for group, size in used.group_sizes.items()],
        subset=f", a seeded choice from {len(whole.groups)}" if len(used.groups) < len(whole.groups) else "",
    )
    for assumption in whole.notes:
        note("{assumption}", assumption=assumption)
