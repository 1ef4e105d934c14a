"""Build one page, a book of any pages, or the project's own book."""

import json
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

from nbformat import NotebookNode

from debench.book.assemble import Assembler
from debench.book.contents import Part, book_parts, table_of_contents
from debench.book.execute import compile_kernels, run_page, run_pages
from debench.book.figure_files import figure_files
from debench.book.from_disk import with_search_excerpts, without_dead_links
from debench.book.links import for_the_book
from debench.book.output import FRONT_PAGE, OutputFolder
from debench.book.page_cache import PageCache
from debench.book.pages import Page
from debench.book.publish import publish
from debench.book.slides import as_slides, slides_of
from debench.errors import DebenchError
from debench.settings import FRESH, NO_PNG, STRICT

_BIBLIOGRAPHY = "```{bibliography}"
# A book draws its charts in the browser, and a still picture costs more than most pages' results.
WITHOUT_PICTURES = {NO_PNG: "1"}


def build_page(page: Page, out: str | Path, *, fresh: bool = False) -> Path:
    """Run one page and write ``NAME.html`` and ``NAME.ipynb`` in `out`, beside any pages already there."""
    folder = OutputFolder(out)
    check_pages([page], folder, "")
    with Assembler() as assembler:
        executed = run_page(page, WITHOUT_PICTURES | ({FRESH: "1"} if fresh else {}))
        files = _site(assembler, [("", [page])], {page.name: executed}, "")
    unwanted = {"index.html", "objects.inv", ".buildinfo"} - {f"{page.name}.html"}
    files = without_dead_links({name: text for name, text in files.items() if name not in unwanted})
    with folder.held(patience=60):  # Only now, so that several pages can run side by side into one folder.
        folder.write_all({Path(name): text for name, text in files.items()})
    return folder.root / f"{page.name}.html"


def build_book(pages: Sequence[Page], out: str | Path, *, title: str = "", fresh: bool = False) -> Path:
    """Run pages side by side and assemble them in ``out/html``. The first is the front page, whose path is returned."""
    with OutputFolder(out).held() as folder:
        return _build([("", [replace(pages[0], name="index"), *pages[1:]])], folder, title, {}, fresh)


def build_project_book(out: str | Path, *, papers: bool = False, fresh: bool = False) -> Path:
    """The project's own book, in which a claim that no longer holds is an error."""
    with OutputFolder(out).held() as folder:
        return _build(book_parts(papers=papers), folder, "", {STRICT: "1"}, fresh)


def check_pages(pages: Sequence[Page], folder: OutputFolder, within: str = "html") -> None:
    """Refuse, before any work, pages that could not be written."""
    for page in pages:
        if sum(other.name == page.name for other in pages) > 1:
            raise DebenchError(f"Two pages are named {page.name}; rename one parameter file.")
        for suffix in ("html", "ipynb"):
            folder.check(Path(within, f"{page.name}.{suffix}"))


def write_book(
    assembler: Assembler,
    parts: Sequence[Part],
    executed: Mapping[str, NotebookNode],
    folder: OutputFolder,
    title: str,
    cache: Path | None = None,
) -> Path:
    """Assemble executed pages in ``html``, in place of those there, and return the front page's path."""
    site = without_dead_links(_site(assembler, parts, executed, title, cache))
    files = {Path("html", name): text for name, text in site.items()}
    folder.write_all(files)
    folder.prune("html", keep=files)
    return folder.root / FRONT_PAGE


def _build(parts: Sequence[Part], folder: OutputFolder, title: str, environment: dict[str, str], fresh: bool) -> Path:
    pages = [page for _, members in parts for page in members if isinstance(page, Page)]
    check_pages(pages, folder)
    environment = environment | WITHOUT_PICTURES
    cache = PageCache(folder.private / "pages", environment)
    executed = {page.name: notebook for page in pages if not fresh and (notebook := cache.get(page))}
    waiting = [page for page in pages if page.name not in executed]
    with Assembler() as assembler:
        if len(waiting) > 1:
            compile_kernels()
        for page, notebook in run_pages(waiting, environment | ({FRESH: "1"} if fresh else {}), count=len(waiting)):
            cache.put(page, notebook)
            executed[page.name] = notebook
        return write_book(assembler, parts, executed, folder, title, folder.private / "site")


def _site(
    assembler: Assembler,
    parts: Sequence[Part],
    executed: Mapping[str, NotebookNode],
    title: str,
    cache: Path | None = None,
) -> dict[str, bytes]:
    sources: dict[str, str] = {}
    downloads: dict[str, bytes] = {}
    figures, lessons = {}, []
    for _, members in parts:
        for page in members:
            if isinstance(page, Path):
                sources[page.name] = for_the_book(page.read_text("utf-8"))
            else:
                sources[f"{page.name}.ipynb"], exhibits = publish(page, executed[page.name])
                downloads |= {name: text.encode() for name, text in exhibits.downloads.items()}
                figures.update(exhibits.figures)
                lessons += [page.name] * page.is_lesson
    _ensure_bibliography(sources)
    with ThreadPoolExecutor(1) as beside:
        site = beside.submit(assembler.assemble, sources, table_of_contents(parts), title, cache)
        for stem, spec in figures.items():
            downloads |= figure_files(stem, spec)
        files = with_search_excerpts(site.result())
    return files | downloads | {slides_of(name): as_slides(files[f"{name}.html"]) for name in lessons}


def _ensure_bibliography(sources: dict[str, str]) -> None:
    """Where pages cite but none lists the works, the last one does."""
    if any("{cite" in text for text in sources.values()) and not any(_BIBLIOGRAPHY in t for t in sources.values()):
        last = json.loads(sources[name := list(sources)[-1]])
        listing = f"## References\n\n{_BIBLIOGRAPHY}\n```"
        last["cells"].append({"cell_type": "markdown", "id": "references", "metadata": {}, "source": listing})
        sources[name] = json.dumps(last)
