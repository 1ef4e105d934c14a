"""Turn an executed notebook into a page's source and the files that it offers for download."""

import re
from copy import deepcopy
from typing import Any

import nbformat
from nbformat import NotebookNode

from debench.book.exhibits import Exhibits, download_link
from debench.book.from_disk import as_script
from debench.book.links import for_the_book
from debench.book.pages import Page
from debench.book.slides import slides_of
from debench.report import outputs
from debench.report.prose import as_text

_PARAMETER_TAGS = {"parameters", "injected-parameters"}


def without_tags(title: str) -> str:
    """A title that is safe where the theme copies it into a page unescaped."""
    return title.translate(str.maketrans('<>"', "‹›”"))


def _as_download(page: Page, executed: NotebookNode) -> dict[str, str]:
    """The page as a notebook to download, by relative path. The whole tables are files of their own."""
    notebook = _tidied(page, executed)
    for output in (output for cell in notebook.cells for output in cell.get("outputs", ())):
        for bulky in (outputs.DOWNLOAD, outputs.LOOKUP):
            output.get("data", {}).pop(bulky, None)
    file, text = f"{page.name}.ipynb", nbformat.v4.writes(notebook)
    return {file: text, f"_downloads/{file}.js": as_script(file, text)}


def _tidied(page: Page, executed: NotebookNode) -> NotebookNode:
    notebook = deepcopy(executed)
    _set_title(notebook, page.title or None, fallback=page.name)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return notebook


def publish(page: Page, executed: NotebookNode) -> tuple[str, Exhibits]:
    """The notebook as the book shows it, and what it offers for download."""
    notebook, exhibits = _tidied(page, executed), Exhibits(page.name, offers_figures=bool(page.report))
    # Where the answer should come first, what ran and on which data goes to the foot of the page.
    notebook.cells.sort(key=lambda cell: "opening-last" in cell.metadata.get("tags", ()))
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = for_the_book(cell.source)
        elif cell.cell_type == "code":
            cell.metadata = _display_metadata(cell, page.is_lesson)
            for output in cell.outputs:
                exhibits.embed(output)
                if "text/markdown" in output.get("data", ()):
                    output.data["text/markdown"] = for_the_book(output.data["text/markdown"])
                if _is_opening(output):
                    output.data["text/html"] += _place_in_book(page) + download_link(
                        f"{page.name}.ipynb", "this page as a notebook"
                    )
    notebook.cells = _with_one_fold_a_run(notebook.cells)
    notebook.metadata.pop("papermill", None)
    exhibits.downloads |= _as_download(page, executed)
    return nbformat.v4.writes(notebook), exhibits


def _place_in_book(page: Page) -> str:
    if page.is_lesson:
        return f'<p class="debench-download"><a href="{slides_of(page.name)}">Show this lesson as slides</a></p>'
    if not page.chapter:
        return ""
    chapter = f'<a href="{page.chapter}.html">Its chapter</a>'
    return f'<p class="debench-place">This is one run of a study. {chapter} tells what all the real datasets show.</p>'


def _set_title(notebook: NotebookNode, title: str | None, fallback: str) -> None:
    heading = f"# {as_text(without_tags(title or fallback))}"
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            if title:
                cell.source = re.sub(r".*", lambda _: heading, cell.source, count=1)
            return
    notebook.cells.insert(0, nbformat.v4.new_markdown_cell(heading))


def _display_metadata(cell: NotebookNode, is_lesson: bool) -> dict[str, Any]:
    """How the book shows a cell's code: not at all, folded, or open."""
    tags = set(cell.metadata.get("tags", ()))
    if tags & _PARAMETER_TAGS:
        return {"tags": ["remove-cell"]}  # The opening lists the values in force.
    if "solution" in tags:
        prompts = {"code_prompt_show": "Show the solution", "code_prompt_hide": "Hide the solution"}
        return {"tags": ["hide-cell", "solution"], "mystnb": prompts}
    kinds = {kind for output in cell.outputs for kind in output.get("data", ())}
    if tags & {"show-input", "remove-input", "hide-input"}:
        return {"tags": sorted(tags)}
    if is_lesson and kinds == {"text/markdown"}:
        return {"tags": ["remove-input"]}  # It only words a result.
    # A lesson's working is there to be read; how its figures are drawn is not.
    is_working = is_lesson and outputs.CHART not in kinds and not any(map(_is_opening, cell.outputs))
    return {"tags": [] if is_working else ["hide-input"]}


def _with_one_fold_a_run(cells: list[NotebookNode]) -> list[NotebookNode]:
    """Join neighbouring cells of folded code, which would otherwise stack up their "Show code" lines."""
    joined: list[NotebookNode] = []
    for cell in cells:
        if joined and cell.metadata.get("tags") == joined[-1].metadata.get("tags") == ["hide-input"]:
            joined[-1].source += f"\n\n{cell.source}"
            joined[-1].outputs += cell.outputs
        else:
            joined.append(cell)
    return joined


def _is_opening(output: NotebookNode) -> bool:
    return "debench_opening" in output.get("metadata", ())
