"""A box in which any gene can be looked up, with its counts drawn by sample."""

import altair as alt
import pandas as pd
import pyarrow as pa
from IPython.display import display
from pyarrow import csv

from debench.data import Dataset
from debench.normalize import size_factors
from debench.report import charts, outputs
from debench.report.theme import INK

_OUTSIDE_THE_BOOK = "<p><em>In the built report, a box here looks up any gene.</em></p>"


def gene_lookup(data: Dataset, genes: pd.DataFrame) -> None:
    """`genes` has a row for each gene, best first, with ``lfc``, ``q``, ``note`` and perhaps ``symbol``."""
    counts = data.counts.loc[genes.index]
    about = genes.reindex(columns=["symbol", "lfc", "q", "note"]).reset_index()
    about["q"] = about["q"].map("{:.2g}".format, na_action="ignore")
    lines = pa.BufferOutputStream()
    table = pa.Table.from_arrays(list(counts.to_numpy().T), list(map(str, range(counts.shape[1]))))
    csv.write_csv(table, lines, csv.WriteOptions(include_header=False))
    payload = f"{about.to_json(orient='values', double_precision=2)}\n{lines.getvalue().to_pybytes().decode()}"
    display({"text/html": _OUTSIDE_THE_BOOK, outputs.LOOKUP: payload}, raw=True)
    caption = "Each dot is a sample, and each bar the mean of a group. Point at a dot for the sample's name."
    charts.figure(_by_sample(data, counts.iloc[0], about.iloc[0]), "gene", caption)


def _by_sample(data: Dataset, reads: pd.Series, gene: pd.Series) -> alt.LayerChart:
    """_static/gene_lookup.js replaces the columns ``gene`` and ``reads``."""
    samples = pd.DataFrame({"group": data.groups, "size": size_factors(data.counts, "tmm").round(5), "reads": reads})
    place = samples.groupby("group").cumcount() + 0.5
    samples = samples.assign(
        gene=gene["symbol"] if isinstance(gene["symbol"], str) else gene.iloc[0],
        offset=place / samples["group"].map(data.group_sizes),
    ).reset_index(names="sample")
    groups = list(data.group_sizes)
    base = alt.Chart().transform_calculate(count="datum.reads / datum.size")
    down = alt.Y("group:N", title=None, sort=groups)
    across = alt.X("count:Q", title="Normalized count").scale(type="sqrt")
    dots = base.mark_point(opacity=0.8).encode(
        across,
        down,
        alt.YOffset("offset:Q").scale(domain=[-0.3, 1.3]),
        alt.Color("group:N", legend=None).scale(domain=groups),
        tooltip=["sample:N", "reads:Q", alt.Tooltip("count:Q", title="normalized", format=",.1f")],
    )
    means = base.transform_aggregate(count="mean(count)", groupby=["group"]).mark_tick(size=56, thickness=2, color=INK)
    name = base.transform_aggregate(groupby=["gene"], rows="count()").mark_text(x=0, y=-10, align="left", fontSize=13)
    layers = means.encode(across, down), dots, name.encode(text="gene:N")
    return alt.LayerChart(layer=layers, data=samples, title="The gene's counts", width=460, height=150)
