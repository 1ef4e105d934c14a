"""Turn an executed notebook into a page's source and the files that it offers for download."""

import json
import re
from copy import deepcopy
from html import escape

import nbformat
from nbformat import NotebookNode

from debench.errors import DebenchError
from debench.report import signals
from debench.report.pages import Page
from debench.report.prose import as_text

_PARAMETER_TAGS = {"parameters", "injected-parameters"}


def publish(page: Page, executed: NotebookNode) -> tuple[str, dict[str, str]]:
    """The notebook as the book shows it, and its downloads by relative path."""
    notebook = deepcopy(executed)
    _set_title(notebook, page.title or None, fallback=page.name)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    downloads = {f"{page.name}.ipynb": nbformat.writes(notebook)}
    show_code = page.notebook.stem.startswith("lesson")
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.metadata = {"tags": _tags(cell, show_code)}
            for output in cell.outputs:
                _embed(output, page.name, downloads)
    notebook.metadata.pop("papermill", None)
    return nbformat.writes(notebook), downloads


def _set_title(notebook: NotebookNode, title: str | None, fallback: str) -> None:
    heading = f"# {as_text(title or fallback)}"
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            if title:
                cell.source = re.sub(r".*", lambda _: heading, cell.source, count=1)
            return
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(heading))


def _tags(cell: NotebookNode, show_code: bool) -> list[str]:
    """How the book shows a cell's code: not at all, folded, or open."""
    tags = set(cell.metadata.get("tags", ()))
    if tags & _PARAMETER_TAGS:
        return ["remove-cell"]  # The opening lists the values in force.
    if "solution" in tags:
        return ["hide-cell", "solution"]
    if not (show_code or "show-input" in tags or "remove-input" in tags):
        tags.add("hide-input")
    return sorted(tags)


def _embed(output: NotebookNode, page: str, downloads: dict[str, str]) -> None:
    data = output.get("data", {})
    if signals.CHART in data:
        # With "<" escaped, no name in the data can close the script element.
        spec = json.dumps(data[signals.CHART], separators=(",", ":")).replace("<", "\\u003c")
        chart = f'<div class="debench-chart tex2jax_ignore"><script type="application/json">{spec}</script></div>'
        output.data = {"text/html": chart}
    elif signals.DOWNLOAD in data:
        about = output.metadata["debench"]
        if (path := f"tables/{page}/{about['name']}.tsv") in downloads:
            raise DebenchError(f"Page {page} has two tables named {about['name']!r}.")
        downloads[path] = data[signals.DOWNLOAD]
        size = f"{about['rows']:,} rows" if about["rows"] != 1 else "1 row"
        if 0 < about["shown"] < about["rows"]:
            size += f"; the first {about['shown']:,} are shown"
        output.data = {"text/html": data["text/html"] + _download_link(path, f"{about['name']}.tsv", f" ({size})")}
    elif data.get("text/html", "").startswith('<div class="debench-opening'):
        data["text/html"] += _download_link(f"{page}.ipynb", "this page as a notebook")


def _download_link(path: str, text: str, remark: str = "") -> str:
    return f'<p class="debench-download"><a download href="{escape(path)}">Download {text}</a>{remark}</p>'
