"""The axes, colours, menus and panels from which the studies' figures are built."""

from collections.abc import Mapping, Sequence
from math import ceil
from typing import Any

import altair as alt
import pandas as pd

from debench.report import charts

TITLES = {
    "any_false": "Chance of any false call",
    "band": "Samples per group",
    "auc": "Area under the ROC curve",
    "calls": "Genes called",
    "coverage": "Coverage of 95% intervals",
    "de_share": "Genes that differ",
    "fdr": "Actual FDR",
    "fpr": "False positive rate",
    "label": "Method",
    "level": "Nominal level",
    "n_per_group": "Samples per group",
    "simulator": "Signal from",
    "stratum": "Genes",
    "tpr": "Power",
    "tpr_at_true_fdr": "Power at an actual FDR of 5%",
}
WIDTH = 600
MOST_LINES = 6
"""With more, each line gets a panel of its own."""
_SMALL_PANEL = 118
Menus = Mapping[str, Any]


def _option_label(column: str, option: Any) -> str:
    return format(option, (".0%" if column.endswith("_share") else "g") if isinstance(option, float) else "")


def snug(*, log: bool) -> alt.Scale:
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
        scale = snug(log=log)
        ticks = sorted(values) if len(values) <= 14 else [2, 3, 5, 10, 20, 50, 100] if log else alt.Undefined
        axis = alt.Axis(values=ticks, format=",~r", labelOverlap=True)
        return alt.X(f"{column}:Q", title=self.title(column), scale=scale, axis=axis)

    def color(self, series: str, shown: Sequence[str] = ()) -> alt.Color:
        if series == "label":
            return charts.label_color(self._families(shown))
        return alt.Color(
            f"{series}:N", title=None, scale=alt.Scale(domain=list(shown) or distinct(self._table[series]))
        )

    def shape(self, series: str, shown: Sequence[str] = ()) -> alt.Shape:
        if series == "label":
            return charts.label_shape(self._families(shown))
        return alt.Shape(f"{series}:N", title=None, scale=self.color(series, shown)["scale"])

    def _families(self, labels: Sequence[str]) -> dict[str, str]:
        """From the table, since a method that ran elsewhere is not there to be asked."""
        rows = self._table[self._table["label"].isin(labels)] if labels else self._table
        return dict(zip(rows["label"], rows["family"], strict=True))

    def finish(self, layers: Sequence[alt.Chart], title: str, *, height: int, margin: int) -> Any:
        data = self._data
        chart: Any = alt.layer(*layers, data=data).properties(width=WIDTH - margin, height=height)
        if self._panels and (count := data[self._panels].nunique()) > 1:
            columns = 2 if count in (2, 4) else 3
            chart = chart.properties(width=ceil((WIDTH - margin) / columns) - 20)
            panel = alt.Facet(f"{self._panels}:N", title=None, sort=distinct(data[self._panels]))
            chart = chart.facet(panel, columns=columns, spacing=28)
        return self._with_menus(chart).properties(title=title)

    def one_by_one(self, backdrop: alt.LayerChart, layers: Sequence[alt.Chart], series: str, title: str) -> Any:
        """A small panel for each value of `series`, which draws its own `layers` over everyone's `backdrop`."""
        names = distinct(self._table[series])
        own = [layer.transform_filter(alt.datum[series] == alt.datum.panel) for layer in layers]
        chart: Any = alt.layer(backdrop, *own, data=self._data).properties(width=_SMALL_PANEL, height=92)
        panel = alt.Facet("panel:N", title=None, sort=alt.EncodingSortField("place", op="min"))
        chart = chart.facet(panel.header(labelFontSize=11, labelPadding=2), columns=4, spacing=18)
        chart = (
            self._with_menus(chart).transform_calculate(place=f"sequence({len(names)})").transform_flatten(["place"])
        )
        # As data and not as code, since a name may hold any character.
        lookup = alt.LookupData(pd.DataFrame({"number": range(len(names)), "panel": names}), "number", ["panel"])
        title_and_key = alt.Title(title, subtitle="Each panel picks out one method; the others are grey.")
        return chart.transform_lookup("place", from_=lookup).properties(title=title_and_key)

    @property
    def _data(self) -> pd.DataFrame:
        """Only what is drawn goes into the page, and to no more digits than can be seen."""
        return self._table.filter(dict.fromkeys([*self._fields, self._value, *self._ends, "dodge"])).round(6)

    def _with_menus(self, chart: Any) -> Any:
        for name, first in self._menus.items():
            options = distinct(self._table[name])
            labels = [_option_label(name, option) for option in options]
            menu = alt.binding_select(options=options, labels=labels, name=f"{self.title(name)} ")
            chosen = alt.param(name, value=options[options.index(first) if first in options else 0], bind=menu)
            chart = chart.add_params(chosen).transform_filter(alt.datum[name] == chosen)
        return chart
