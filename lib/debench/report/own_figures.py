"""Figures of single samples and single genes, which only the report on a user's counts draws."""

import altair as alt
import numpy as np
import pandas as pd

from debench.report.charts import nominal_line
from debench.report.theme import INK, PALETTE

_WIDTH = 550
# A grid of this side has fewer cells than there are genes drawn, so no occupied cell is left blank.
_GRID, _MOST_GENES = 60, 4000
_MOST_LABELS = 24


def _by_group(samples: pd.DataFrame) -> alt.Color:
    return alt.Color("group:N", title=None, scale=alt.Scale(domain=samples["group"].unique().tolist()))


def library_sizes(samples: pd.DataFrame) -> alt.Chart:
    """One bar for each row of ``sample``, ``group`` and ``reads``."""
    labels = alt.Axis(labels=len(samples) <= 2 * _MOST_LABELS, ticks=False, labelAngle=-45)
    return (
        alt.Chart(samples[["sample", "group", "reads"]], title="Library sizes", width=_WIDTH, height=180)
        .mark_bar()
        .encode(
            alt.X("sample:N", sort=None, title=None, axis=labels),
            alt.Y("reads:Q", title="Reads in genes", axis=alt.Axis(format="~s", tickCount=5)),
            _by_group(samples),
            tooltip=["sample:N", "group:N", alt.Tooltip("reads:Q", format=",")],
        )
    )


def sample_map(samples: pd.DataFrame, shares: np.ndarray) -> alt.LayerChart:
    """Samples by ``PC1`` and ``PC2``. All are named if they are few, and otherwise those that are ``suspect``."""
    scale = alt.Scale(zero=False, padding=40, nice=False)
    base = alt.Chart(samples[["sample", "group", "PC1", "PC2", "suspect"]].round(3)).encode(
        alt.X("PC1:Q", title=f"PC1 ({shares[0]:.0%} of the variance)", scale=scale).axis(tickCount=8),
        alt.Y("PC2:Q", title=f"PC2 ({shares[1]:.0%})", scale=scale),
    )
    points = base.mark_point(size=70, opacity=1).encode(
        _by_group(samples),
        shape=alt.Shape("group:N", title=None, scale=_by_group(samples)["scale"]),
        tooltip=["sample:N", "group:N"],
    )
    names = base.mark_text(dy=-11, fontSize=10, color=INK, limit=110).encode(text="sample:N")
    if len(samples) > _MOST_LABELS / 2:
        names = names.encode(text=alt.condition(alt.datum.suspect, "sample:N", alt.value("")))
    return alt.layer(points, names, title="Samples on their principal components").properties(width=_WIDTH, height=320)


def visible_genes(genes: pd.DataFrame, x: pd.Series, y: pd.Series) -> pd.DataFrame:
    """Few enough genes for a page: those alone in their part of the plot, and a seeded choice of the crowded ones."""
    order = np.random.default_rng(0).permutation(np.flatnonzero(np.isfinite(x) & np.isfinite(y)))
    cells = [pd.cut(values.to_numpy()[order], _GRID, labels=False) for values in (x, y)]
    place_in_cell = pd.Series(order).groupby(cells).cumcount().to_numpy()
    return genes.iloc[np.sort(order[np.argsort(place_in_cell, kind="stable")[:_MOST_GENES]])]


def gene_scatter(genes: pd.DataFrame, x: str, y: str, title: str, titles: dict[str, str]) -> alt.Chart:
    """Genes, most significant first, coloured by ``call``. The column ``mean`` is drawn on a log scale."""
    shown = visible_genes(genes, np.log10(genes[x]) if x == "mean" else genes[x], genes[y])
    shown = shown[list(dict.fromkeys(["name", "call", x, y]))].round(3)[::-1]
    scale = alt.Scale(type="log", nice=False, padding=8) if x == "mean" else alt.Scale()
    colors = alt.Scale(domain=["up", "down", "not called"], range=[PALETTE[1], PALETTE[0], INK])
    return (
        alt.Chart(shown, title=title, width=_WIDTH, height=300)
        .mark_circle(size=16)
        .encode(
            alt.X(f"{x}:Q", title=titles[x], scale=scale, axis=alt.Axis(format=",~r", tickCount=6)),
            alt.Y(f"{y}:Q", title=titles[y]),
            alt.Color("call:N", title=None, scale=colors),
            opacity=alt.condition(alt.datum.call == "not called", alt.value(0.35), alt.value(0.8)),
            tooltip=[alt.Tooltip("name:N", title="Gene"), *(alt.Tooltip(f"{a}:Q", title=titles[a]) for a in (x, y))],
        )
    )


def p_value_panels(p_values: pd.DataFrame) -> alt.FacetChart:
    """A histogram of each column, on the scale where a uniform distribution has density 1."""
    edges = np.linspace(0, 1, 21).round(2)
    table = pd.concat(
        pd.DataFrame({"from": edges[:-1], "to": edges[1:], "density": np.histogram(p.dropna(), edges, density=True)[0]})
        .round(3)
        .assign(label=label)
        for label, p in p_values.items()
    )
    bars = (
        alt.Chart()
        .mark_rect()
        .encode(
            alt.X("from:Q", title="p-value", axis=alt.Axis(values=[0, 0.5, 1])),
            alt.Y("density:Q", title="Density", scale=alt.Scale(type="sqrt"), axis=alt.Axis(tickCount=3)),
            x2="to:Q",
            y2=alt.datum(0),
            tooltip=["from:Q", "to:Q", "density:Q"],
        )
    )
    panel = alt.layer(bars, nominal_line(1.0), data=table).properties(width=165, height=80)
    facet = alt.Facet("label:N", title=None, sort=p_values.columns.tolist())
    return panel.facet(facet, columns=3, spacing=16, title="Raw p-values (square-root scale)")
