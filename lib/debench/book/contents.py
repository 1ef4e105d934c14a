"""Which pages the book has, and in what order."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from debench.book.pages import Page, read_page
from debench.settings import project_path

# A part of the book: its caption, and its pages. A path is a page of plain prose.
Part = tuple[str, Sequence[Page | Path]]
_BENEATH = " > "


def pages_of(notebook: str) -> list[Page]:
    """One page for each parameter file of a notebook."""
    files = sorted(project_path("params").glob(f"{notebook}/*.y*ml"))
    return sorted(map(read_page, files), key=lambda page: page.order)


def book_parts(*, papers: bool = False) -> list[Part]:
    """The parts of book/contents.yml. `papers` adds the pages that download their data."""
    listed: dict[str, list[str]] = yaml.safe_load(project_path("book/contents.yml").read_bytes())
    placed = {name for entries in listed.values() for entry in entries for name in entry.split(_BENEATH)}
    notebooks = sorted(path.stem for path in project_path("notebooks").glob("*.ipynb"))
    # These make the report on a user's counts, and the benchmark of a user's method.
    listed["More pages"] = [
        name for name in notebooks if name not in placed and not name.startswith(("own_", "benchmark_"))
    ]

    def expand(entry: str) -> Sequence[Page | Path]:
        if entry.endswith(".md"):
            return [project_path("book") / entry]
        chapter, *studies = map(pages_of, entry.split(_BENEATH))
        runs = [replace(page, chapter=chapter[0].name) for study in studies for page in study]
        return [page for page in chapter + runs if papers or page.book == "default"]

    parts = {caption: [page for entry in entries for page in expand(entry)] for caption, entries in listed.items()}
    return [(caption, pages) for caption, pages in parts.items() if pages]


def table_of_contents(parts: Sequence[Part]) -> dict[str, Any]:
    """The parts as jupyter-book wants them. The first page is the root."""
    (caption, (root, *others)), *later = parts
    listed = [
        {"caption": caption or None, "chapters": _chapters(pages)}
        for caption, pages in [(caption, others), *later]
        if pages
    ]
    return {"format": "jb-book", "root": Path(root.name).stem, **({"parts": listed} if listed else {})}


def _chapters(pages: Sequence[Page | Path]) -> list[dict[str, Any]]:
    """The runs of a study fold away under its chapter, and a notebook's further pages under its first."""
    chapters: list[dict[str, Any]] = []
    for before, page in zip([None, *pages], pages, strict=False):
        entry = {"file": Path(page.name).stem}
        if isinstance(page, Page) and (page.chapter or (isinstance(before, Page) and before.notebook == page.notebook)):
            chapters[-1].setdefault("sections", []).append(entry)
        else:
            chapters.append(entry)
    return chapters
