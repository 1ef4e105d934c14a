"""Which pages the book has, and in what order."""

from collections.abc import Sequence
from pathlib import Path

import yaml

from debench.paths import project_path
from debench.report.pages import Page, read_page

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
