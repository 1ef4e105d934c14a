"""The look of every chart, and the renderer that draws it without a network."""

import json
import os
import re
from base64 import b64encode
from typing import Any

import altair as alt
from IPython import get_ipython

from debench.report import outputs
from debench.settings import NO_PNG, STRICT

# After Okabe and Ito, with the yellow darkened and black made grey so that all show on both backgrounds.
PALETTE = ["#1a7fc1", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#a39b1e", "#8a8a8a", "#8c6bd6", "#a6683c"]
FAMILY_COLORS = {
    "edgeR": "#d55e00",
    "DESeq": "#e69f00",
    "limma": "#1a7fc1",
    "QuasiSeq": "#cc79a7",
    "baySeq": "#8a8a8a",
    "PoissonSeq": "#56b4e9",
    "nonparametric": "#009e73",
    "custom": "#8c6bd6",
}
INK = "#7d8590"

_TEXT = {"labelFontSize": 11, "titleFontSize": 12, "titleFontWeight": 500}
_CONFIG: Any = {
    "font": "system-ui, -apple-system, 'Segoe UI', Roboto, 'Liberation Sans', sans-serif",
    "view": {"continuousWidth": 480, "continuousHeight": 260, "stroke": None},
    "facet": {"spacing": 30},
    "mark": {"color": PALETTE[0]},
    "rule": {"color": INK},
    "text": {"color": INK},
    "point": {"filled": True, "size": 55},
    "axis": {**_TEXT, "gridColor": INK, "gridOpacity": 0.18, "domainColor": INK, "tickColor": INK, "labelLimit": 200},
    "header": {**_TEXT, "labelFontSize": 12, "labelFontWeight": 600},
    "legend": {
        **_TEXT,
        "orient": "bottom",
        "columns": 5,
        "labelLimit": 220,
        "symbolLimit": 60,
        "symbolOpacity": 1,
        "layout": {"bottom": {"direction": "vertical", "margin": 8}},
    },
    "title": {"anchor": "start", "fontSize": 13, "fontWeight": 600, "offset": 10},
    "range": {"category": PALETTE},
}


# Vega looks values up in plain objects, where these names are taken. An invisible character sets them apart.
_RESERVED = re.compile(
    r'(?<!\\)"(constructor|hasOwnProperty|isPrototypeOf|propertyIsEnumerable|to(?:Locale)?String|valueOf|__\w+__)"(?!:)'
)


_UNTRUSTED = 'To see this chart, choose "Trust Notebook" in the command palette of JupyterLab, or run the cell.'


def _render(spec: dict[str, Any], **_: Any) -> tuple[dict[str, Any], dict[str, Any]]:
    spec = json.loads(_RESERVED.sub('"\\1\N{WORD JOINER}"', json.dumps(spec)))
    bundle: dict[str, Any] = {outputs.CHART: spec, "text/plain": _UNTRUSTED}
    if not os.environ.get(NO_PNG):
        import vl_convert

        # JupyterLab shows the picture until the notebook is trusted, and GitHub always.
        bundle["image/png"] = b64encode(vl_convert.vegalite_to_png(spec, outputs.VEGA_LITE_VERSION)).decode()
    return bundle, {}


def enable() -> None:
    """Make this the theme and the renderer of every Altair chart."""
    # Otherwise each part of a chart is checked against the schema as it is made, and again with the whole.
    alt.utils.schemapi.disable_debug_mode()
    alt.theme.register("debench", enable=True)(lambda: {"config": _CONFIG})
    alt.renderers.register("debench", _render)
    alt.renderers.enable("debench")
    # That last check takes most of a page's time. The project's own book keeps it, and so does JupyterLab.
    if os.environ.get(NO_PNG) and not os.environ.get(STRICT) and (shell := get_ipython()):
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type(alt.TopLevelMixin, lambda chart: _render(chart.to_dict(validate=False)))
