"""Draw the README's figure, which is the first chart of the book's front page."""

from pathlib import Path

import vl_convert

from debench.report import signals
from debench.report.execute import run_page
from debench.report.pages import read_page

notebook = run_page(read_page("params/index/default.yml"), {signals.NO_PNG: "1"})
shown = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ()))
chart = next(data[signals.CHART] for data in shown if signals.CHART in data)
Path(__file__).with_suffix(".png").write_bytes(vl_convert.vegalite_to_png(chart, signals.VEGA_LITE_VERSION, scale=2))
