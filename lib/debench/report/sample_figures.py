"""Figures of a table's samples, which the book and a user's report share."""

from collections.abc import Iterable
from itertools import takewhile

import altair as alt
import pandas as pd

from debench.analysis.genes import prepare
from debench.analysis.quality import log_counts
from debench.data import Dataset

MOST_IN_MAP = 12
LONGEST_LABEL = 16


def short_names(names: Iterable[str]) -> dict[str, str]:
    """Labels that fit on a chart and still differ: long names lose what they all share, and then their middle.

    >>> short_names(["2024_run7_patient_01_R1.fastq", "2024_run7_patient_12_R1.fastq"]).values()
    dict_values(['…01…', '…12…'])
    """
    names = list(names)
    if max(map(len, names)) <= LONGEST_LABEL:
        return dict(zip(names, names, strict=True))
    start = _shared_letters(names)
    end = _shared_letters([name[start:][::-1] for name in names])
    labels = ["…" * bool(start) + name[start : len(name) - end] + "…" * bool(end) for name in names]
    half = LONGEST_LABEL // 2
    labels = [label if len(label) <= LONGEST_LABEL else f"{label[:half]}…{label[1 - half :]}" for label in labels]
    if len(set(labels)) < len(labels):
        labels = [f"{label} ({number})" for number, label in enumerate(labels, 1)]
    return dict(zip(names, labels, strict=True))


def _shared_letters(names: list[str]) -> int:
    return sum(1 for _ in takewhile(lambda letters: len(set(letters)) == 1, zip(*names, strict=False)))


def correlation_map(data: Dataset, seed: int) -> alt.FacetChart:
    """The correlation of each two samples' log counts, in a block for each two groups."""
    shown = prepare(data, subsample=MOST_IN_MAP, seed=seed)
    matrix = log_counts(shown).corr().rename_axis(index="sample", columns="other")
    pairs = matrix.unstack().round(4).rename("correlation").reset_index().query("sample != other")
    labels = pd.Series(short_names(shown.groups.index))
    pairs = pairs.assign(
        row=pairs["sample"].map(labels),
        column=pairs["other"].map(labels),
        row_group=pairs["sample"].map(shown.groups),
        column_group=pairs["other"].map(shown.groups),
    )
    cells = alt.Chart(pairs).mark_rect()
    cells = cells.encode(
        alt.X("column:N", title=None, sort=list(labels)).axis(labelAngle=-90, labelOverlap=False),
        alt.Y("row:N", title=None, sort=list(labels)).axis(labelOverlap=False),
        alt.Color("correlation:Q", title="Correlation").scale(range=["#f3f8fc", "#1a7fc1"], zero=False),
        tooltip=["sample:N", "other:N", "correlation:Q"],
    )
    step, groups = alt.Step(min(40, 400 // len(labels))), list(data.group_sizes)
    subset = f"A seeded choice of at most {MOST_IN_MAP} per group is shown." if len(labels) < len(data.groups) else ""
    return (
        cells.properties(width=step, height=step)
        .facet(
            row=alt.Row("row_group:N", title=None, sort=groups).header(orient="right"),
            column=alt.Column("column_group:N", title=None, sort=groups),
            spacing=6,
            title=alt.Title("Correlation between samples, by group", subtitle=subset),
        )
        .resolve_scale(x="independent", y="independent")
        .resolve_axis(x="shared", y="shared")
    )
