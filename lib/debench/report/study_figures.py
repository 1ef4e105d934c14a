"""The kinds of figure that the study pages share.

Each takes a long table. `panels` names a column to split it by; `menus` maps columns to the value shown first,
and gives the reader a drop-down list of the others. Columns ``<value>_low`` and ``<value>_high`` become whiskers.
"""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import altair as alt
import pandas as pd

from debench.report import charts

TITLES = {
    "any_false": "Chance of any false call",
    "auc": "Area under the ROC curve",
    "calls": "Genes called",
    "coverage": "Coverage of 95% intervals",
    "de_share": "Share of DE genes",
    "fdr": "False discovery rate",
    "fpr": "False positive rate",
    "label": "Pipeline",
    "level": "Nominal level",
    "n_per_group": "Samples per group",
    "simulator": "Signal from",
    "stratum": "Genes",
    "tpr": "True positive rate",
    "tpr_at_true_fdr": "Power at an actual FDR of 5%",
}
WIDTH = 600
Menus = Mapping[str, Any]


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
) -> alt.TopLevelMixin:
    """`y` against `x`, one line for each value of `series`. A click on the legend picks one out."""
    # Series are set a little apart, so that their whiskers do not hide each other.
    place = pd.factorize(table[series])[0]
    table = table.assign(dodge=(place - place.max(initial=0) / 2) * min(3, 14 / max(table[series].nunique(), 1)))
    dodge: Any = alt.ExprRef("datum.dodge")
    figure = Figure(table, y, [x, series], panels, menus, titles, percent)
    focus, opacity = charts.legend_focus(series)
    base = alt.Chart().encode(
        x=figure.position(x, log=log_x), y=figure.value_axis(alt.Y), color=figure.color(series), opacity=opacity
    )
    layers = [
        base.mark_line(strokeWidth=1.6, xOffset=dodge),
        base.mark_point(xOffset=dodge).encode(shape=figure.shape(series), tooltip=figure.tooltip).add_params(focus),
    ]
    if figure.has_intervals:
        whiskers = charts.intervals(base, f"{y}_low", f"{y}_high")
        layers.insert(0, whiskers.mark_rule(strokeWidth=1.2, strokeOpacity=0.55, xOffset=dodge))
    if nominal is not None:
        layers.append(charts.nominal_line(nominal))
    return figure.finish(layers, title, height=230, margin=50)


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
            axis=alt.Axis(labelAngle=0 if len(across) < 8 else -45, labelOverlap=False),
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
    across = alt.X(f"{x}:Q", title=figure.title(x), scale=_snug(log=log_x), axis=axis)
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


def _snug(*, log: bool) -> alt.Scale:
    """A scale that ends just beyond the data."""
    return alt.Scale(type="log", nice=False, padding=14) if log else alt.Scale(zero=False, nice=False, padding=14)


def distinct(column: pd.Series) -> list[Any]:
    """The values of a column, in the order of their first rows."""
    return column.drop_duplicates().tolist()


class Figure:
    """The axes, colours, menus and panels that all the figures build in the same way."""

    def __init__(
        self,
        table: pd.DataFrame,
        value: str,
        fields: Sequence[str],
        panels: str | None,
        menus: Menus | None,
        titles: Mapping[str, str] | None,
        percent: bool,
    ) -> None:
        self._table, self._value, self._panels, self._percent = table, value, panels, percent
        self._menus = {name: first for name, first in (menus or {}).items() if table[name].nunique() > 1}
        self._titles = {**TITLES, **(titles or {})}
        self._ends = [f"{value}_{end}" for end in ("low", "high") if f"{value}_{end}" in table]
        self._fields = list(dict.fromkeys([*fields, *([panels] if panels else []), *self._menus]))
        self.has_intervals = bool(self._ends)

    def title(self, column: str) -> str:
        return self._titles.get(column, column.replace("_", " ").capitalize())

    @property
    def tooltip(self) -> list[alt.Tooltip]:
        numbers = {self._value: self.title(self._value), **dict(zip(self._ends, ("from", "to"), strict=False))}
        return [
            *(alt.Tooltip(f"{name}:N", title=self.title(name)) for name in self._fields),
            *(
                alt.Tooltip(f"{name}:Q", title=title, format=".3~p" if self._percent else ",.4~r")
                for name, title in numbers.items()
            ),
        ]

    def value_axis(self, channel: Any, *, log: bool = False) -> Any:
        axis = alt.Axis(tickCount=5, format="%" if self._percent else ",~r", labelFlush=False, labelSeparation=4)
        scale = alt.Scale(type="log") if log else alt.Scale()
        return channel(f"{self._value}:Q", title=self.title(self._value), axis=axis, scale=scale)

    def position(self, column: str, *, log: bool) -> alt.X:
        values = distinct(self._table[column])
        if self._table[column].dtype.kind not in "iuf":
            axis = alt.Axis(labelAngle=0 if sum(map(len, values)) < 24 else -40)
            return alt.X(f"{column}:O", title=self.title(column), sort=values, axis=axis)
        scale = _snug(log=log)
        axis = alt.Axis(values=sorted(values) if len(values) <= 14 else alt.Undefined, format=",~r", labelOverlap=True)
        return alt.X(f"{column}:Q", title=self.title(column), scale=scale, axis=axis)

    def color(self, series: str) -> alt.Color:
        if series == "label":
            return charts.pipeline_color(distinct(self._table["pipeline"]))
        return alt.Color(f"{series}:N", title=None, scale=alt.Scale(domain=distinct(self._table[series])))

    def shape(self, series: str) -> alt.Shape:
        if series == "label":
            return charts.pipeline_shape(distinct(self._table["pipeline"]))
        return alt.Shape(f"{series}:N", title=None, scale=alt.Scale(domain=distinct(self._table[series])))

    def finish(self, layers: Sequence[alt.Chart], title: str, *, height: int, margin: int) -> Any:
        # Only what is drawn goes into the page, and to no more digits than can be seen.
        data = self._table.filter(dict.fromkeys([*self._fields, self._value, *self._ends, "dodge"])).round(6)
        chart: Any = alt.layer(*layers, data=data).properties(width=WIDTH - margin, height=height)
        if self._panels and (count := data[self._panels].nunique()) > 1:
            columns = 2 if count in (2, 4) else 3
            chart = chart.properties(width=ceil((WIDTH - margin) / columns) - 20)
            panel = alt.Facet(f"{self._panels}:N", title=None, sort=distinct(data[self._panels]))
            chart = chart.facet(panel, columns=columns, spacing=28)
        for name, first in self._menus.items():
            options = distinct(data[name])
            labels = [f"{option:.0%}" if name.endswith("_share") else str(option) for option in options]
            menu = alt.binding_select(options=options, labels=labels, name=f"{self.title(name)} ")
            chosen = alt.param(value=options[options.index(first) if first in options else 0], bind=menu)
            chart = chart.add_params(chosen).transform_filter(alt.datum[name] == chosen)
        return chart.properties(title=title)
