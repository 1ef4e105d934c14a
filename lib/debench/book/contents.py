"""Which pages the book has, and in what order."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path
from typing import Any

import yaml

from debench.book.pages import Page, read_page
from debench.settings import project_path

# A part of the book: its caption, and its pages. A path is a page of plain prose.
Part = tuple[str, Sequence[Page | Path]]


def pages_of(notebook: str) -> list[Page]:
    """One page for each parameter file of a notebook."""
    files = sorted(project_path("params").glob(f"{notebook}/*.y*ml"))
    return sorted(map(read_page, files), key=lambda page: page.order)


def book_parts(*, papers: bool = False) -> list[Part]:
    """The parts of book/contents.yml. `papers` adds the pages that download their data."""
    listed: dict[str, list[str]] = yaml.safe_load(project_path("book/contents.yml").read_bytes())
    placed = {entry for entries in listed.values() for entry in entries}
    notebooks = sorted(path.stem for path in project_path("notebooks").glob("*.ipynb"))
    # The own_ notebooks make the report on a user's counts.
    listed["More pages"] = [name for name in notebooks if name not in placed and not name.startswith("own_")]

    def expand(entry: str) -> Sequence[Page | Path]:
        if entry.endswith(".md"):
            return [project_path("book") / entry]
        return [page for page in pages_of(entry) if papers or page.book == "default"]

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
    """A notebook's further pages fold away under its first."""
    chapters = []
    for _, alike in groupby(pages, lambda page: page.notebook if isinstance(page, Page) else page):
        first, *others = ({"file": Path(page.name).stem} for page in alike)
        chapters.append({**first, "sections": others} if others else dict(first))
    return chapters
