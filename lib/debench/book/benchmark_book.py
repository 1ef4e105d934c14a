"""`debench benchmark`, `tables` and `score`: from a method, or its results, to a small book."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from debench.benchmark.exchange import INDEX, score_results, table_files
from debench.benchmark.grid import Grid
from debench.benchmark.results import ABOUT, Benchmark, sweep_part
from debench.book.assemble import Assembler
from debench.book.build import WITHOUT_PICTURES, write_book
from debench.book.execute import run_pages
from debench.book.output import FRONT_PAGE, OutputFolder
from debench.book.pages import read_page
from debench.errors import DebenchError
from debench.methods import get_pipeline

NOTEBOOKS = ("benchmark_summary", "benchmark_rates", "benchmark_ranking", "benchmark_estimates")
_FILES = [Path("params", notebook, "default.yml") for notebook in NOTEBOOKS]


def write_benchmark(methods: Sequence[str], out: str | Path, changes: Mapping[str, Any], *, full: bool = False) -> Path:
    """Run the methods on the benchmark's tables, resuming from the store, and return the book's front page."""
    grid = Grid.of(changes, full=full)
    pipelines = list(map(get_pipeline, dict.fromkeys(methods)))
    if len({pipeline.label for pipeline in pipelines}) < len(pipelines):
        raise DebenchError("Two of these methods have one name, so the figures could not tell them apart. Rename one.")

    def run() -> Benchmark:
        software = dict.fromkeys(version for pipeline in pipelines for version in getattr(pipeline, "versions", ()))
        return Benchmark.against_the_field(grid, lambda part: sweep_part(grid, part, methods), list(software))

    return _write(run, out)


def write_scores(tables: Path, results: Path, name: str, out: str | Path) -> Path:
    """The same book, from results that were computed elsewhere."""
    return _write(lambda: score_results(tables, results, name), out)


def write_tables(out: str | Path, changes: Mapping[str, Any], *, full: bool = False) -> Path:
    """Write the benchmark's tables, and return the path of their index."""
    grid, written = Grid.of(changes, full=full), set()
    with OutputFolder(out).held() as folder:
        folder.check(INDEX)
        # The index is written last, so that an unfinished folder has none.
        (folder.root / INDEX).unlink(missing_ok=True)
        for name, text in table_files(grid):
            folder.write(name, text)
            written.add(Path(name))
        for kind in ("counts", "samples", "truth"):
            folder.prune(kind, keep=written)
    return folder.root / INDEX


def _write(run: Callable[[], Benchmark], out: str | Path) -> Path:
    with OutputFolder(out).held() as folder:
        for name in (FRONT_PAGE, Path("data", ABOUT), *_FILES):
            folder.check(name)
        benchmark = run()
        level = {"nominal": benchmark.about["settings"]["nominal"]}
        settings = [
            yaml.safe_dump({"benchmark": "data"} | ({} if name == NOTEBOOKS[-1] else level)) for name in NOTEBOOKS
        ]
        with folder.replacing("data", "params"), Assembler() as assembler:
            folder.write_all({Path("data", name): content for name, content in benchmark.files().items()})
            folder.write_all(dict(zip(_FILES, settings, strict=True)))
            front, *others = (read_page(folder.root / file) for file in _FILES)
            pages = [replace(front, name="index"), *others]
            executed = {page.name: notebook for page, notebook in run_pages(pages, WITHOUT_PICTURES, count=len(pages))}
            return write_book(assembler, [("", pages)], executed, folder, "Benchmark")
