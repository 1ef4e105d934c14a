"""Draw the README's figure, which is the first chart of the book's front page."""

from pathlib import Path

import vl_convert

from debench import settings
from debench.book.execute import run_page
from debench.book.pages import read_page
from debench.report import outputs

notebook = run_page(read_page("params/index/default.yml"), {settings.NO_PNG: "1"})
shown = (output.get("data", {}) for cell in notebook.cells for output in cell.get("outputs", ()))
chart = next(data[outputs.CHART] for data in shown if outputs.CHART in data)
Path(__file__).with_suffix(".png").write_bytes(vl_convert.vegalite_to_png(chart, outputs.VEGA_LITE_VERSION, scale=2))
