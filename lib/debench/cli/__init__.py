"""The `debench` command. Each subcommand imports what it needs, so that help is instant."""

import argparse
import gc
import sys
import warnings
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from debench.errors import DebenchError, DebenchWarning
from debench.settings import COLLECT_AFTER, LOAD_OPTIONS, UNWANTED_IMPORT, VERSION


def build_parser() -> argparse.ArgumentParser:
    """The parser of every subcommand."""
    parser = argparse.ArgumentParser(prog="debench", description="Benchmark RNA-seq differential expression methods.")
    parser.add_argument("--version", action="version", version=f"debench {VERSION}")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)

    def command(name: str, action: Callable[[argparse.Namespace], object], summary: str) -> argparse.ArgumentParser:
        subparser = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        subparser.set_defaults(action=action)
        return subparser

    compare = command("compare", _compare, "test every gene of a count table with one pipeline")
    _add_data_arguments(compare)
    compare.add_argument("--pipeline", help="a name, NORMALIZER+TEST, FILE.R or FILE.py (default: limma_voom_filtered)")
    compare.add_argument(
        "--out",
        type=Path,
        required=True,
        metavar="FILE.tsv",
        help="the table to write; its record goes in FILE.tsv.json",
    )

    report = command("report", _report, "write a book on which method to trust with your counts")
    _add_data_arguments(report)
    report.add_argument("--power", type=float, default=0.8, help="the power to plan for (default: %(default)s)")
    report.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")

    rebuild = command("rebuild", _rebuild, "build a report again from its edited parameter files")
    rebuild.add_argument("folder", type=Path, metavar="DIR", help="the folder that `debench report` wrote")

    benchmark = command("benchmark", _benchmark, "compare your method with the recorded ones, in a small book")
    benchmark.add_argument(
        "methods", nargs="+", metavar="METHOD", help="FILE.R, FILE.py, module:function or a pipeline"
    )
    _add_grid_arguments(benchmark)

    tables = command("tables", _tables, "write the benchmark's tables as TSV, for a method in any language")
    _add_grid_arguments(tables)

    score = command("score", _score, "write the benchmark's book from your results on those tables")
    score.add_argument("tables", type=Path, metavar="TABLES", help="the folder that `debench tables` wrote")
    score.add_argument("results", type=Path, metavar="RESULTS", help="a folder with TABLE.tsv for each table")
    score.add_argument("--name", help="what to call the method (default: the name of RESULTS)")
    score.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")

    run = command("run", _run, "run one page, and write it as a notebook and as HTML")
    run.add_argument("page", metavar="FILE.yml", help="a parameter file, such as params/simulation/cohort.yml")
    _add_set_argument(run)
    _add_build_arguments(run, "_build/run")

    book = command("book", _book, "build the book; open DIR/html/index.html")
    book.add_argument("--papers", action="store_true", help="add the pages that download their data")
    _add_build_arguments(book, "_build")

    students = command("students", _students, "write the lessons without solutions, with a seed for each student")
    students.add_argument("names", nargs="*", metavar="NAME", help="the students")
    students.add_argument("--roster", type=Path, metavar="FILE", help="a text file with one name on each line")
    students.add_argument("--seed", type=int, help="give new seeds to everyone who has not started work")
    students.add_argument("--out", type=Path, required=True, metavar="DIR", help="gets a folder for each student")

    teacher = command("teacher", _teacher, "write each student's answer key, and the lessons' slides")
    teacher.add_argument("course", type=Path, metavar="COURSE", help="the folder that `debench students` wrote")
    teacher.add_argument("--lessons", type=int, nargs="+", default=[], metavar="N", help="only these (default: all)")
    teacher.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")

    record = command("record", _record, "make book/results from the real-data pages, or check it")
    record.add_argument("pages", nargs="*", metavar="PAGE", help="such as simulation/zhang (default: all)")
    record.add_argument("--fresh", action="store_true", help="compute every cell again")
    record.add_argument("--check", action="store_true", help="compute a sample of the record again, and compare")
    record.add_argument("--seed", type=int, default=0, help="chooses the sample to check (default: 0)")
    return parser


def _add_data_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("counts", metavar="COUNTS", help="a count table, a folder of count files, or a catalog name")
    parser.add_argument("--samples", metavar="SHEET", help="the sample sheet: each sample's name and group")
    parser.add_argument("--group-column", metavar="COLUMN", help="the sheet's column that holds the groups")
    parser.add_argument("--groups", nargs=2, metavar=("BASELINE", "OTHER"), help="two groups out of several")
    parser.add_argument("--baseline", metavar="GROUP", help="fold changes are over this group (default: the first)")
    parser.add_argument(
        "--adjust-for",
        nargs="+",
        action="extend",
        metavar="COLUMN",
        help="the sheet's columns to adjust for, or none (default: any that are pairs or batches)",
    )
    parser.add_argument("--tx2gene", metavar="FILE", help="a table or GTF that gives the gene of each transcript")
    parser.add_argument("--annotation", metavar="FILE", help="each gene's biotype and symbol")
    parser.add_argument("--counts-column", metavar="COLUMN", help="with one file for each sample, the column of counts")
    parser.add_argument("--layer", help="with AnnData, the layer of raw counts")
    parser.add_argument("--seed", type=int, default=0, help="for everything random (default: 0)")


def _add_set_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--set", nargs="+", action="extend", default=[], metavar="NAME=VALUE", help="change parameters")


def _add_grid_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--full", action="store_true", help="every table of the record, which is about nine times as many"
    )
    _add_set_argument(parser)
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder to write")


def _add_build_arguments(parser: argparse.ArgumentParser, out: str) -> None:
    parser.add_argument("--fresh", action="store_true", help="compute everything again, ignoring stored results")
    parser.add_argument("--out", type=Path, default=Path(out), metavar="DIR", help=f"default: {out}")


def _data_options(arguments: argparse.Namespace) -> dict[str, Any]:
    if arguments.seed < 0:
        raise DebenchError(f"--seed must be 0 or more, not {arguments.seed}.")
    return {name: getattr(arguments, name) for name in LOAD_OPTIONS}


def _compare(arguments: argparse.Namespace) -> Path:
    from debench.cli.gene_table import write_gene_table

    options = _data_options(arguments)
    return write_gene_table(arguments.counts, arguments.pipeline, arguments.out, seed=arguments.seed, **options)


def _report(arguments: argparse.Namespace) -> Path:
    from debench.book.own_report import write_report

    options = _data_options(arguments)
    return write_report(arguments.counts, out=arguments.out, power=arguments.power, seed=arguments.seed, **options)


def _rebuild(arguments: argparse.Namespace) -> Path:
    from debench.book.own_report import rebuild_report

    return rebuild_report(arguments.folder)


def _overrides(arguments: argparse.Namespace) -> dict[str, str]:
    overrides = {}
    for setting in arguments.set:
        name, equals, value = setting.partition("=")
        if not equals:
            raise DebenchError(f"--set takes NAME=VALUE, not {setting!r}.")
        overrides[name.strip()] = value.strip()
    return overrides


def _grid_changes(arguments: argparse.Namespace) -> dict[str, Any]:
    from debench.benchmark.grid import DEFAULTS
    from debench.book.values import read_text

    return {name: read_text(name, text, DEFAULTS.get(name)) for name, text in _overrides(arguments).items()}


def _benchmark(arguments: argparse.Namespace) -> Path:
    from debench.book.benchmark_book import write_benchmark

    return write_benchmark(arguments.methods, arguments.out, _grid_changes(arguments), full=arguments.full)


def _tables(arguments: argparse.Namespace) -> Path:
    from debench.book.benchmark_book import write_tables

    return write_tables(arguments.out, _grid_changes(arguments), full=arguments.full)


def _score(arguments: argparse.Namespace) -> Path:
    from debench.book.benchmark_book import write_scores

    name = arguments.name or arguments.results.resolve().name
    return write_scores(arguments.tables, arguments.results, name, arguments.out)


def _run(arguments: argparse.Namespace) -> Path:
    from debench.book.pages import read_page

    page = read_page(arguments.page, _overrides(arguments), typed=True)
    from debench.book.build import build_page

    return build_page(page, arguments.out, fresh=arguments.fresh)


def _book(arguments: argparse.Namespace) -> Path:
    from debench.book.build import build_project_book

    return build_project_book(arguments.out, papers=arguments.papers, fresh=arguments.fresh)


def _students(arguments: argparse.Namespace) -> Path:
    from debench.book.students import read_roster, write_student_copies

    roster = read_roster(arguments.roster) if arguments.roster else []
    return write_student_copies([*arguments.names, *roster], arguments.out, seed=arguments.seed)


def _teacher(arguments: argparse.Namespace) -> Path:
    from debench.book.teacher import write_teachers_book

    return write_teachers_book(arguments.course, arguments.out, arguments.lessons)


def _record(arguments: argparse.Namespace) -> str:
    from debench.book.recording import check_record, make_record

    if arguments.check:
        return f"{check_record(arguments.pages, seed=arguments.seed)} recomputed cells agree with the record."
    make_record(arguments.pages, fresh=arguments.fresh)
    return "The record is up to date."


def main(argv: Sequence[str] | None = None) -> int:
    """Run a subcommand and print what it wrote. Bad input gives one line on standard error, and status 1."""
    arguments = build_parser().parse_args(argv)
    if argv is None:  # Only in a process of our own.
        sys.modules.setdefault(UNWANTED_IMPORT, None)  # type: ignore[arg-type]
        gc.set_threshold(COLLECT_AFTER)
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("default", DebenchWarning)
            warnings.showwarning = lambda message, *_, **__: print(f"debench: warning: {message}", file=sys.stderr)
            outcome = arguments.action(arguments)
    except (DebenchError, OSError, UnicodeError) as error:
        print(f"debench: error: {error}", file=sys.stderr)
        return 1
    except MemoryError as error:
        print(f"debench: error: Out of memory. {error}".strip(), file=sys.stderr)
        return 1
    except KeyboardInterrupt:
        print("debench: interrupted", file=sys.stderr)
        return 130
    print(f"Wrote {outcome}" if isinstance(outcome, Path) else outcome)
    return 0
