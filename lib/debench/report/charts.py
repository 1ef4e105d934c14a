"""Encodings and layers that the book's figures share."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from textwrap import wrap
from typing import Any, Literal

import altair as alt
import pandas as pd

from debench.methods import get_pipeline
from debench.report.theme import FAMILY_COLORS, INK

_SHAPES = ["circle", "square", "triangle-up", "diamond", "cross", "triangle-down", "triangle-right", "triangle-left"]
_DASHES = [[1, 0], [6, 3], [2, 2], [8, 3, 2, 3], [12, 3], [1, 4], [4, 6], [8, 2, 2, 2, 2, 2]]


def figure(chart: Any, name: str, caption: str) -> None:
    """Show a chart with a caption that follows its title. In the book, ``#figure-NAME`` links to it."""
    title = chart.title if isinstance(chart.title, alt.Title) else alt.Title(chart.title, subtitle="")
    title = alt.Title(title.text, subtitle=wrap(f"{title.subtitle} {caption}".strip(), 95, break_on_hyphens=False))
    chart.properties(title=title, usermeta={"name": name}).display()


def with_pipelines(frame: pd.DataFrame, column: str = "pipeline") -> pd.DataFrame:
    """The table with each pipeline's `label` and `family` added."""
    names = frame[column].astype(str)
    known = {name: get_pipeline(name) for name in names.unique()}
    return frame.assign(
        label=names.map({name: pipeline.label for name, pipeline in known.items()}),
        family=names.map({name: pipeline.family for name, pipeline in known.items()}),
    )


def _families(names: Iterable[str]) -> dict[str, str]:
    return {pipeline.label: pipeline.family for pipeline in map(get_pipeline, names)}


def _side_by_side(families: Mapping[str, str]) -> dict[str, str]:
    return dict(sorted(families.items(), key=lambda member: list(FAMILY_COLORS).index(member[1])))


def _within_family(families: Mapping[str, str], styles: Sequence[Any]) -> alt.Scale:
    families = _side_by_side(families)
    seen: Counter[str] = Counter()
    chosen = []
    for family in families.values():
        chosen.append(styles[seen[family] % len(styles)])
        seen[family] += 1
    return alt.Scale(domain=list(families), range=chosen)


def label_color(
    families: Mapping[str, str], field: str = "label", *, title: str | None = None, **options: Any
) -> alt.Color:
    """Each label in the colour of the family that it maps to."""
    families = _side_by_side(families)
    scale = alt.Scale(domain=list(families), range=[FAMILY_COLORS[family] for family in families.values()])
    return alt.Color(f"{field}:N", scale=scale, title=title, **options)


def label_shape(
    families: Mapping[str, str], field: str = "label", *, title: str | None = None, **options: Any
) -> alt.Shape:
    return alt.Shape(f"{field}:N", scale=_within_family(families, _SHAPES), title=title, **options)


def pipeline_color(names: Iterable[str], field: str = "label", **options: Any) -> alt.Color:
    """Each pipeline in the colour of its family."""
    return label_color(_families(names), field, **options)


def pipeline_shape(names: Iterable[str], field: str = "label", **options: Any) -> alt.Shape:
    """Point shapes that tell the members of a family apart."""
    return label_shape(_families(names), field, **options)


def pipeline_dash(
    names: Iterable[str], field: str = "label", *, title: str | None = None, **options: Any
) -> alt.StrokeDash:
    """Line dashes that tell the members of a family apart."""
    return alt.StrokeDash(f"{field}:N", scale=_within_family(_families(names), _DASHES), title=title, **options)


def family_color(
    field: str = "family", families: Iterable[str] = FAMILY_COLORS, *, title: str | None = None, **options: Any
) -> alt.Color:
    """The colour of each family; `families` keeps those that are absent out of the legend."""
    present = set(families)
    colors = {family: color for family, color in FAMILY_COLORS.items() if family in present}
    scale = alt.Scale(domain=list(colors), range=list(colors.values()))
    return alt.Color(f"{field}:N", scale=scale, title=title, **options)


def nominal_line(level: float | str, axis: Literal["x", "y"] = "y") -> alt.Chart:
    """A dashed rule at the promised error rate, or at the value of the control of that name.

    It takes its data from the chart it is layered on.
    """
    # Aggregated, to give one rule a panel and not one a row.
    rule = alt.Chart().transform_aggregate(rows="count()").mark_rule(strokeDash=[5, 4], color=INK, strokeWidth=1.5)
    position: dict[str, Any] = {axis: "level:Q" if isinstance(level, str) else alt.datum(level, type="quantitative")}
    return rule.transform_calculate(level=str(level)).encode(**position)


def intervals(base: alt.Chart, low: str, high: str, axis: Literal["x", "y"] = "y") -> alt.Chart:
    """Whiskers from column `low` to column `high`, placed and coloured as the marks of `base` are."""
    whiskers = base.mark_rule(strokeWidth=1.5, opacity=0.6)
    whiskers.encoding = whiskers.encoding.copy()
    whiskers.encoding.shape = whiskers.encoding.strokeDash = alt.Undefined
    if (start := whiskers.encoding[axis]) is alt.Undefined:
        start = f"{low}:Q"
    else:
        # Layers share their axis, so keep the title and scale that the base gave it.
        start = start.copy()
        start.shorthand = f"{low}:Q"
    ends: dict[str, Any] = {axis: start, f"{axis}2": f"{high}:Q"}
    return whiskers.encode(**ends)


def legend_focus(field: str = "label") -> tuple[alt.Parameter, Any]:
    """A selection made by clicking the legend, and the opacity that fades all else."""
    chosen = alt.selection_point("focus", fields=[field], bind="legend")
    return chosen, alt.condition(chosen, alt.value(1), alt.value(0.12))
