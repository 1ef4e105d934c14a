"""Build one page, a book of any pages, or the project's own book."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from nbformat import NotebookNode

from debench.book.assemble import assemble
from debench.book.contents import Part, book_parts, table_of_contents
from debench.book.execute import run_page, run_pages
from debench.book.from_disk import with_search_excerpts, without_dead_links
from debench.book.output import FRONT_PAGE, OutputFolder
from debench.book.page_cache import PageCache
from debench.book.pages import Page
from debench.book.publish import publish
from debench.errors import DebenchError
from debench.settings import FRESH, NO_PNG, STRICT

_BIBLIOGRAPHY = "```{bibliography}"


def build_page(page: Page, out: str | Path, *, fresh: bool = False) -> Path:
    """Run one page and write ``NAME.html`` and ``NAME.ipynb`` in `out`, beside any pages already there."""
    folder = OutputFolder(out)
    for suffix in ("html", "ipynb"):
        folder.check(f"{page.name}.{suffix}")
    executed = {page.name: run_page(page, {FRESH: "1"} if fresh else {})}
    with TemporaryDirectory() as cache:
        files = _site([("", [page])], executed, "", Path(cache, "site"))
    unwanted = {"index.html", "objects.inv", ".buildinfo"} - {f"{page.name}.html"}
    files = without_dead_links({name: text for name, text in files.items() if name not in unwanted})
    with folder.held(patience=60):  # Only now, so that several pages can run side by side into one folder.
        folder.write_all({Path(name): text for name, text in files.items()})
    return folder.root / f"{page.name}.html"


def build_book(pages: Sequence[Page], out: str | Path | OutputFolder, *, title: str = "", fresh: bool = False) -> Path:
    """Run pages side by side and assemble them in ``out/html``. The first is the front page, whose path is returned."""
    with (out if isinstance(out, OutputFolder) else OutputFolder(out)).held() as folder:
        return _build([("", [replace(pages[0], name="index"), *pages[1:]])], folder, title, {}, fresh)


def build_project_book(out: str | Path, *, papers: bool = False, fresh: bool = False) -> Path:
    """The project's own book, in which a claim that no longer holds is an error."""
    with OutputFolder(out).held() as folder:
        return _build(book_parts(papers=papers), folder, "", {STRICT: "1"}, fresh)


def _build(
    parts: Sequence[Part], folder: OutputFolder, title: str, environment: Mapping[str, str], fresh: bool
) -> Path:
    pages = [page for _, members in parts for page in members if isinstance(page, Page)]
    for page in pages:
        if sum(other.name == page.name for other in pages) > 1:
            raise DebenchError(f"Two pages are named {page.name}; rename one parameter file.")
        for suffix in ("html", "ipynb"):
            folder.check(f"html/{page.name}.{suffix}")
    # The book draws its charts in the browser, and a still picture costs more than most pages' results.
    environment = {**environment, NO_PNG: "1"}
    cache = PageCache(folder.private / "pages", environment)
    executed = {page.name: notebook for page in pages if not fresh and (notebook := cache.get(page))}
    waiting = [page for page in pages if page.name not in executed]
    for page, notebook in run_pages(waiting, {**environment, FRESH: "1"} if fresh else environment):
        cache.put(page, notebook)
        executed[page.name] = notebook
    site = without_dead_links(_site(parts, executed, title, folder.private / "site"))
    files = {Path("html", name): text for name, text in site.items()}
    folder.write_all(files)
    folder.prune("html", keep=files)
    return folder.root / FRONT_PAGE


def _site(parts: Sequence[Part], executed: Mapping[str, NotebookNode], title: str, cache: Path) -> dict[str, bytes]:
    sources, downloads = {}, {}
    for _, members in parts:
        for page in members:
            if isinstance(page, Path):
                sources[page.name] = page.read_text("utf-8")
            else:
                sources[f"{page.name}.ipynb"], offered = publish(page, executed[page.name])
                downloads.update({name: text.encode() for name, text in offered.items()})
    _ensure_bibliography(sources)
    return {**with_search_excerpts(assemble(sources, table_of_contents(parts), title, cache)), **downloads}


def _ensure_bibliography(sources: dict[str, str]) -> None:
    """Where pages cite but none lists the works, the last one does."""
    if any("{cite" in text for text in sources.values()) and not any(_BIBLIOGRAPHY in t for t in sources.values()):
        last = json.loads(sources[name := list(sources)[-1]])
        listing = f"## References\n\n{_BIBLIOGRAPHY}\n```"
        last["cells"].append({"cell_type": "markdown", "id": "references", "metadata": {}, "source": listing})
        sources[name] = json.dumps(last)
