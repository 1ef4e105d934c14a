"""The kinds of figure that the study pages share.

Each takes a long table. `panels` names a column to split it by; `menus` maps columns to the value shown first,
and gives the reader a drop-down list of the others. Columns ``<value>_low`` and ``<value>_high`` become whiskers.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import altair as alt
import pandas as pd

from debench.report import charts
from debench.report.figure_parts import MOST_LINES, WIDTH, Figure, Menus, distinct, snug
from debench.report.theme import INK


def rate_lines(
    table: pd.DataFrame,
    x: str,
    y: str,
    title: str,
    *,
    series: str = "label",
    panels: str | None = None,
    menus: Menus | None = None,
    nominal: float | None = None,
    titles: Mapping[str, str] | None = None,
    percent: bool = True,
    log_x: bool = False,
    highlight: Sequence[str] = (),
) -> alt.TopLevelMixin:
    """`y` against `x`, one line for each value of `series`. A click on the legend picks one out.

    With `highlight`, the other series are grey. Without, many series get a panel each, and `panels` becomes a menu.
    """
    is_crowded = not highlight and table[series].nunique() > MOST_LINES
    if is_crowded and panels:
        menus, panels = {**(menus or {}), panels: table[panels].iloc[0]}, None
    shown = list(highlight) or distinct(table[series])
    # Series are set a little apart, so that their whiskers do not hide each other.
    place = pd.Index(shown).get_indexer(table[series]) - (len(shown) - 1) / 2
    table = table.assign(dodge=0 if is_crowded else place * min(3, 14 / max(len(shown), 1)))
    dodge: Any = alt.ExprRef("datum.dodge")
    figure = Figure(table, y, [x, series], panels, menus, titles, percent)
    axes = alt.Chart().encode(x=figure.position(x, log=log_x), y=figure.value_axis(alt.Y))
    grey = axes.mark_line(color=INK, strokeWidth=1, opacity=0.3).encode(detail=f"{series}:N")
    base = axes.encode(color=figure.color(series, shown))
    if is_crowded:
        base = axes.encode(color=figure.color(series).legend(None))
        points = base.mark_point(size=22, opacity=1)
    else:
        focus, opacity = charts.legend_focus(series)
        base = base.encode(opacity=opacity).transform_filter(alt.FieldOneOfPredicate(series, shown))
        points = base.mark_point(xOffset=dodge).encode(shape=figure.shape(series, shown)).add_params(focus)
    layers = [base.mark_line(strokeWidth=1.8, xOffset=dodge), points.encode(tooltip=figure.tooltip)]
    if figure.has_intervals:
        whiskers = charts.intervals(base, f"{y}_low", f"{y}_high")
        layers.insert(0, whiskers.mark_rule(strokeWidth=1.2, strokeOpacity=0.55, xOffset=dodge))
    promise = [] if nominal is None else [charts.nominal_line(nominal)]
    if is_crowded:
        return figure.one_by_one(alt.layer(grey, *promise), layers, series, title)
    height = 130 if panels and table[panels].nunique() > 4 else 230
    others = [grey.transform_filter({"not": alt.FieldOneOfPredicate(series, shown)}).encode(tooltip=figure.tooltip)]
    return figure.finish([*(others if highlight else []), *layers, *promise], title, height=height, margin=50)


def rate_dots(
    table: pd.DataFrame,
    x: str,
    title: str,
    *,
    rows: str = "label",
    series: str | None = None,
    panels: str | None = None,
    menus: Menus | None = None,
    nominal: float | None = None,
    titles: Mapping[str, str] | None = None,
    percent: bool = True,
    log: bool = False,
) -> alt.TopLevelMixin:
    """One row for each value of `rows`, with a dot at `x`, or one for each value of `series`."""
    by_family = series is None and "family" in table
    figure = Figure(table, x, [rows, series or ("family" if by_family else rows)], panels, menus, titles, percent)
    base = alt.Chart().encode(
        x=figure.value_axis(alt.X, log=log),
        y=alt.Y(
            f"{rows}:N", sort=distinct(table[rows]), title=None, axis=alt.Axis(grid=True, ticks=False, labelPadding=8)
        ),
    )
    if series:
        base = base.encode(color=figure.color(series), yOffset=alt.YOffset(f"{series}:N", sort=distinct(table[series])))
    elif by_family:
        base = base.encode(color=charts.family_color(families=table["family"], legend=None))
    dots = base.mark_point(opacity=1).encode(tooltip=figure.tooltip)
    layers = [dots.encode(shape=figure.shape(series)) if series else dots]
    if figure.has_intervals:
        layers.insert(0, charts.intervals(base, f"{x}_low", f"{x}_high", axis="x"))
    if nominal is not None:
        layers.append(charts.nominal_line(nominal, axis="x"))
    row_height = max(19, 9 * table[series].nunique() if series else 0)
    return figure.finish(layers, title, height=row_height * table[rows].nunique(), margin=130)


def heatmap(
    table: pd.DataFrame,
    x: str,
    y: str,
    value: str,
    title: str,
    *,
    menus: Menus | None = None,
    titles: Mapping[str, str] | None = None,
    number_format: str | None = ".2f",
    diverging: bool = False,
) -> alt.TopLevelMixin:
    """A grid of values, each written in its cell unless `number_format` is None."""
    figure = Figure(table, value, [x, y], None, menus, titles, percent=False)
    across, down = distinct(table[x]), distinct(table[y])
    across = down if set(across) == set(down) else across
    base = alt.Chart().encode(
        x=alt.X(
            f"{x}:N",
            sort=across,
            title=None,
            axis=alt.Axis(labelAngle=0 if len(across) * max(map(len, across)) < 70 else -40, labelOverlap=False),
        ),
        y=alt.Y(f"{y}:N", sort=down, title=None),
        tooltip=figure.tooltip,
    )
    # Only the pale half of each scheme, so that dark numbers can be read on every cell.
    scale = alt.Scale(range=["#f3f8fc", "#5aa7dc"], zero=False, interpolate="rgb")
    if diverging:
        scale = alt.Scale(range=["#e69f00", "#f7f7f7", "#5aa7dc"], domainMid=0, interpolate="rgb")
    legend = None if number_format else alt.Legend(title=figure.title(value))
    layers = [base.mark_rect().encode(color=alt.Color(f"{value}:Q", scale=scale, legend=legend))]
    if number_format:
        numbers = base.mark_text(fontSize=10, color="#1f2328").encode(text=alt.Text(f"{value}:Q", format=number_format))
        layers.append(numbers.transform_filter(f"isValid(datum.{value})"))
    height = min(24 * len(down), 460)
    return figure.finish(layers, title, height=height, margin=max(130, WIDTH - 110 * len(across)))


def curves(
    table: pd.DataFrame,
    x: str,
    y: str,
    title: str,
    *,
    series: str,
    titles: Mapping[str, str],
    panels: str | None = None,
    log_x: bool = False,
    percent: bool = False,
    points: bool = False,
) -> alt.TopLevelMixin:
    """Plain curves, such as distributions or trends. Each panel has its own horizontal scale."""
    figure = Figure(table, y, [x, series], panels, None, titles, percent)
    axis = alt.Axis(tickCount=4, format=",~r", grid=not log_x, labelFlush=False, labelSeparation=6)
    across = alt.X(f"{x}:Q", title=figure.title(x), scale=snug(log=log_x), axis=axis)
    dash = alt.StrokeDash(f"{series}:N", title=None, scale=alt.Scale(domain=distinct(table[series])))
    line = alt.Chart().mark_line(strokeWidth=2, point={"size": 25} if points else False)
    line = line.encode(across, figure.value_axis(alt.Y), figure.color(series), dash, tooltip=figure.tooltip)
    chart = figure.finish([line], title, height=150 if panels else 230, margin=50)
    return chart.resolve_scale(x="independent") if panels else chart


def tree(leaves: pd.DataFrame, branches: pd.DataFrame, title: str) -> alt.TopLevelMixin:
    """The dendrogram of `concordance.cluster`, its leaves labelled and in their family's colour."""
    down = alt.Y("position:Q", axis=None, scale=alt.Scale(domain=[len(leaves) - 0.5, -0.5], nice=False))
    across = alt.X("height:Q", title="Distance at which clusters join", axis=alt.Axis(grid=False, tickCount=5))
    lines = alt.Chart(branches).mark_rule(strokeWidth=1.5).encode(across, down, x2="height_to", y2="position_to")
    ends = alt.Chart(leaves.assign(height=0.0)).encode(across, down, tooltip=["label:N", "cluster:N"])
    dots = ends.mark_point(size=80, opacity=1).encode(color=charts.family_color(families=leaves["family"]))
    names = ends.mark_text(align="right", dx=-10).encode(text="label:N")
    return alt.layer(lines, dots, names, title=title).properties(width=WIDTH - 160, height=20 * len(leaves))
