"""Figures of a table's samples, which the book and a user's report share."""

from collections.abc import Iterable
from itertools import takewhile
from typing import Any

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


def correlation_map(data: Dataset, seed: int) -> alt.LayerChart:
    """The correlation of each two samples' log counts, with a strip along two edges that marks the groups."""
    shown = prepare(data, subsample=MOST_IN_MAP, seed=seed)
    labels = short_names(shown.groups.index)
    samples = pd.DataFrame({"row": labels, "column": labels, "group": shown.groups})
    order = list(samples["row"][samples["group"] == data.baseline]) + list(
        samples["row"][samples["group"] == data.other]
    )
    matrix = log_counts(shown).corr().rename_axis(index="sample", columns="other")
    pairs = matrix.unstack().round(4).rename("correlation").reset_index().query("sample != other")
    pairs = pairs.assign(row=pairs["sample"].map(labels), column=pairs["other"].map(labels))
    scale = alt.Scale(domain=order)
    across = alt.X("column:N", title=None, scale=scale).axis(labelAngle=-90, labelOverlap=False)
    down = alt.Y("row:N", title=None, scale=scale).axis(labelOverlap=False)
    shade = alt.Color("correlation:Q", title="Correlation").scale(range=["#f4f4f6", "#4b3f8f"], zero=False)
    cells = alt.Chart(pairs).mark_rect().encode(across, down, shade, tooltip=["sample:N", "other:N", "correlation:Q"])
    strips = alt.Chart(samples).encode(alt.Fill("group:N", title=None).scale(domain=list(data.group_sizes)))
    edge: Any = {"x": alt.ExprRef("width + 3"), "x2": alt.ExprRef("width + 11")}
    subset = f"A seeded choice of at most {MOST_IN_MAP} per group is shown." if len(labels) < len(data.groups) else ""
    title = alt.Title("Correlation between samples", subtitle=f"The strips mark the groups. {subset}")
    side = min(40 * len(order), 400)
    layers = cells, strips.mark_rect(y=-11, y2=-3).encode(across), strips.mark_rect(**edge).encode(down)
    return alt.LayerChart(layer=layers, title=title, width=side, height=side)
