import altair as alt
import pandas as pd

from debench import report
from debench.methods import ASSEFA_TOOLS, FAMILIES, get_pipeline


def test_every_family_has_its_own_colour():
    assert set(report.FAMILY_COLORS) == set(FAMILIES)
    assert len(set(report.FAMILY_COLORS.values())) == len(FAMILIES)


def test_colour_and_shape_tell_all_tools_apart():
    color, shape = (style(ASSEFA_TOOLS).to_dict()["scale"] for style in (report.pipeline_color, report.pipeline_shape))
    assert color["domain"] == shape["domain"]
    assert len(set(zip(color["range"], shape["range"], strict=True))) == len(ASSEFA_TOOLS)
    assert color["range"][color["domain"].index(get_pipeline("limma_voom").label)] == report.FAMILY_COLORS["limma"]


def test_intervals_share_the_axis_and_leave_the_base_alone():
    rates = pd.DataFrame({"n": [3], "fdr": [0.1], "low": [0.05], "high": [0.15]})
    base = alt.Chart(rates).mark_point().encode(x="n:Q", y=alt.Y("fdr:Q", title="FDR"), shape="n:N")
    before = base.to_dict()
    encoding = report.intervals(base, "low", "high").to_dict()["encoding"]
    assert (encoding["y"]["field"], encoding["y2"]["field"], encoding["y"]["title"]) == ("low", "high", "FDR")
    assert "shape" not in encoding
    assert base.to_dict() == before
