"""The figures and tables of one page as HTML: numbered, captioned, and each with an address."""

import json
import re
from collections import Counter
from html import escape
from typing import Any

from nbformat import NotebookNode

from debench.book.figure_files import KINDS
from debench.errors import DebenchError
from debench.report import outputs
from debench.report.links import page_name

_CHARACTERS_IN_A_PIECE = 1_000_000


class Exhibits:
    """Rewrites a page's outputs in order, and collects the `downloads` that they offer.

    With `offers_figures`, it also links to each chart's files, and collects the `figures` to make them from.
    """

    def __init__(self, page: str, *, offers_figures: bool) -> None:
        self._page, self._offers_figures = page, offers_figures
        self.figures: dict[str, dict[str, Any]] = {}
        self._numbers: Counter[str] = Counter()
        self.downloads: dict[str, str] = {}

    def embed(self, output: NotebookNode) -> None:
        data = output.get("data", {})
        if outputs.CHART in data:
            output.data = {"text/html": self._figure(data[outputs.CHART])}
        elif outputs.DOWNLOAD in data:
            output.data = {"text/html": self._table(data, **output.metadata["debench"])}
        elif outputs.LOOKUP in data:
            output.data = {"text/html": self._lookup(data[outputs.LOOKUP])}

    def _lookup(self, payload: str) -> str:
        """The genes' names in one script, and their counts in pieces that are loaded only when they are asked for."""
        about, *counts = payload.rstrip("\n").split("\n")
        folder, size = f"tables/{self._page}/genes", max(1, _CHARACTERS_IN_A_PIECE * len(counts) // len(payload))
        self.downloads[f"{folder}/names.js"] = f"debenchGenes({about});"
        for piece, start in enumerate(range(0, len(counts), size)):
            rows = "],[".join(counts[start : start + size])
            self.downloads[f"{folder}/{piece}.js"] = f"debenchCounts({piece}, [[{rows}]]);"
        return (
            f'<div class="debench-lookup debench-table tex2jax_ignore" data-folder="{folder}" data-size="{size}"></div>'
        )

    def _label(self, kind: str) -> str:
        self._numbers[kind] += 1
        return f"{kind} {self._numbers[kind]}."

    def _figure(self, spec: dict[str, Any]) -> str:
        label = self._label("Figure")
        name = spec.pop("usermeta", {}).get("name", self._numbers["Figure"])
        title, explanation = _take_title(spec)
        # With "<" escaped, no name in the data can close the script element.
        text = json.dumps(spec, separators=(",", ":"), sort_keys=True).replace("<", "\\u003c")
        return (
            f'<figure class="debench-figure tex2jax_ignore" id="figure-{escape(str(name))}">'
            f'<div class="debench-chart"><script type="application/json">{text}</script></div>'
            f"<figcaption><b>{label} {escape(title)}</b> {escape(explanation)}</figcaption>"
            f"{self._offer(name, spec)}</figure>"
        )

    def _offer(self, name: object, spec: dict[str, Any]) -> str:
        if not self._offers_figures:
            return ""
        self.figures[stem := f"figures/{self._page}/{page_name(str(name), 'default')}"] = spec
        links = ", ".join(f'<a download href="{stem}.{kind}">{words}</a>' for kind, words in KINDS.items())
        return f'<p class="debench-download">Download {links}</p>'

    def _table(self, data: dict[str, str], name: str, rows: int, shown: int) -> str:
        if (path := f"tables/{self._page}/{name}.tsv") in self.downloads:
            raise DebenchError(f"Page {self._page} has two tables named {name!r}.")
        self.downloads[path] = data[outputs.DOWNLOAD]
        html = data["text/html"]
        if shown and outputs.CAPTION in html:
            html = html.replace(outputs.CAPTION, f"{outputs.CAPTION}{self._label('Table')} ", 1)
        size = f"{rows:,} rows" if rows != 1 else "1 row"
        if 0 < shown < rows:
            size += f"; the first {shown:,} are shown"
        return f'<div id="table-{name}">{html}{download_link(path, f"{name}.tsv", f" ({size})")}</div>'


def _take_title(spec: dict[str, Any]) -> tuple[str, str]:
    """A chart's title and subtitle, for its caption. One that a control rewrites stays on the chart."""
    title = spec.get("title", "")
    parts = [title.get("text", ""), title.get("subtitle", "")] if isinstance(title, dict) else [title, ""]
    if any(isinstance(part, dict) for part in parts):
        return spec.get("description", ""), ""
    spec.pop("title", None)
    text, subtitle = (part if isinstance(part, str) else " ".join(part) for part in parts)
    return re.sub(r"(?<=[^.?!])$", ".", text), subtitle


def download_link(path: str, text: str, remark: str = "") -> str:
    return f'<p class="debench-download"><a download href="{escape(path)}">Download {text}</a>{remark}</p>'
