"""`debench report`: write a parameter file for each page that a user's counts support, and build them into a book."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from debench.advice.choosing import POPULAR, advise, suited_to
from debench.advice.mock_splits import can_split
from debench.advice.sample_size import check_target
from debench.book.assemble import Assembler
from debench.book.build import WITHOUT_PICTURES, check_pages, write_book
from debench.book.execute import run_pages
from debench.book.output import FRONT_PAGE, OutputFolder
from debench.book.pages import Page, read_page
from debench.book.report_folder import SNAPSHOT
from debench.data import CATALOG, Dataset, Origin, load
from debench.data.snapshot import to_snapshot
from debench.errors import Caution, DebenchError
from debench.methods import ASSEFA_TOOLS
from debench.report.parameters import read_declaration
from debench.study.parameters import check_parameters

NOMINAL = 0.05
FOLD_CHANGE = 2.0
# With fewer, trends and false discovery rates cannot be estimated, and the report would be noise.
FEWEST_GENES = 100
FRONT = "own_advice"
ORDER = (FRONT, "own_samples", "own_results", "own_checks", "normalization", "concordance")
SHOWN_METHODS = {
    "own_results": (*POPULAR, *ASSEFA_TOOLS, "edger_ql_v4", "wilcoxon"),
    "concordance": (*POPULAR, "edger_exact", "limma_voom", "limma_voom_qw", "samseq", "wilcoxon"),
}
"""The pages that show the recommended method first, and then these."""
_ADVICE_SETTINGS = ("pipelines", "nominal", "repetitions", "max_genes", "seed")


def write_report(counts: Any, *, out: str | Path, power: float = 0.8, seed: int = 0, **options: Any) -> Path:
    """Write a book on which method to trust with these counts, and return the path of its front page.

    `counts` and `options` are those of `debench.load`. `power` is the share of changed genes that a future study
    should find. The parameter file of each page is left in ``out/params``, to edit and give to `rebuild_report`.
    """
    check_target(power, FOLD_CHANGE)
    check_parameters({"seed": seed})
    with OutputFolder(out).held() as folder:
        for name in (Path(SNAPSHOT), FRONT_PAGE, *map(_parameter_file, ORDER)):
            folder.check(name)
        data = load(counts, **options)
        if (counted := int(data.counts.any(axis=1).sum())) < FEWEST_GENES:
            raise DebenchError(
                f"A report needs at least {FEWEST_GENES} genes with reads, and {data.name} has {counted}."
            )
        for note in data.notes:
            print(note, file=sys.stderr)

        if isinstance(counts, str) and counts in CATALOG and (caveat := CATALOG[counts].caveat):
            data = replace(data, notes=[caveat, *data.notes])
        # A catalog dataset keeps its name, and with it its credit and caveat on every page.
        published = Origin(counts, **options).in_catalog
        pages = _plan_pages(data, counts if published else SNAPSHOT, power, seed)
        files: dict[Path, str | bytes] = {_parameter_file(name): _as_yaml(settings) for name, settings in pages.items()}
        with folder.replacing("data", "params"):
            folder.write_all(files if published else {**files, Path(SNAPSHOT): to_snapshot(data)})
            return _build(folder, list(files))


def rebuild_report(out: str | Path) -> Path:
    """Build a report's pages again from its parameter files, however they were edited, added to or moved."""
    if not Path(out, _parameter_file(FRONT)).is_file():
        raise DebenchError(f"{out} is no report: it has no {_parameter_file(FRONT).as_posix()}.")
    with OutputFolder(out).held() as folder:
        files = sorted(path.relative_to(folder.root) for path in folder.root.glob("params/*/*.y*ml"))
        place = {_parameter_file(name): number for number, name in enumerate(ORDER)}
        with folder.replacing():
            return _build(folder, sorted(files, key=lambda file: place.get(file, len(ORDER))))


def _build(folder: OutputFolder, files: list[Path]) -> Path:
    """The first file is the front page's. A file that names its choice is kept up to date, unless it was edited."""
    pages = {file: read_page(folder.root / file) for file in files}
    front = pages[files[0]] = replace(pages[files[0]], name="index")
    check_pages(list(pages.values()), folder)
    followers = [file for file in map(_parameter_file, [*SHOWN_METHODS, "own_checks"]) if file in pages]

    def in_turn() -> Iterator[Page]:
        yield from (pages[file] for file in files[1:] if file not in followers)
        # While those run. The front page and the checks then find the mock splits in the store.
        changes = _following(front)
        for file in followers:
            if not folder.is_foreign(file):
                settings = yaml.safe_load((folder.root / file).read_bytes())
                folder.write(file, _as_yaml(settings | changes[file.parent.name]))
                pages[file] = read_page(folder.root / file)
        yield from (pages[file] for file in (*followers[:1], files[0], *followers[1:]))

    with Assembler() as assembler:
        executed = {page.name: notebook for page, notebook in run_pages(in_turn(), WITHOUT_PICTURES, count=len(pages))}
        return write_book(assembler, [("", list(pages.values()))], executed, folder, "Report on your counts")


def _following(front: Page) -> dict[str, dict[str, Any]]:
    """By notebook, the parameters that make a page agree with the front page."""
    parameters = read_declaration(front.notebook).parameters | dict(front.parameters)
    data, settings = Origin.of(parameters).data, {name: parameters[name] for name in _ADVICE_SETTINGS}
    advice = advise(data, **settings)
    # With many pairs, edgeR robust would take longer than all the rest of the report.
    slow = ["edger_robust"] if data.covariates.size else []
    level = {"nominal": settings["nominal"]}
    changes = {
        notebook: {
            "pipelines": suited_to(
                data, dict.fromkeys([advice.pipeline, *(name for name in others if name not in slow)])
            ),
            **level,
        }
        for notebook, others in SHOWN_METHODS.items()
    }
    return changes | {"own_checks": settings | {"pipelines": advice.tried}}


def _parameter_file(notebook: str) -> Path:
    return Path("params", notebook, "default.yml")


def _as_yaml(settings: dict[str, Any]) -> str:
    return yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)


def _plan_pages(data: Dataset, dataset: str, power: float, seed: int) -> dict[str, dict[str, Any]]:
    """The parameters of each page, by notebook, in the order of the book."""
    # A filter on reads in each group looks at the labels, so it is never applied to a user's own comparison.
    unfiltered = {"read_in_each_group": False, "nominal": NOMINAL}
    pages: dict[str, dict[str, Any]] = {
        FRONT: {
            "power": power,
            "fold_change": FOLD_CHANGE,
            "nominal": NOMINAL,
            "assumptions": [note for note in data.reading_notes if not isinstance(note, Caution)],
            "cautions": [str(note) for note in data.reading_notes if isinstance(note, Caution)],
        },
        "own_samples": {},
        "own_results": {},
        **({"own_checks": {}} if can_split(data) else {}),
        "normalization": {"title": "Normalization", **unfiltered},
        "concordance": {"title": "Agreement between methods", **unfiltered, "subsample": None, "adjusted": True},
    }
    return {notebook: {"dataset": dataset, **own, "seed": seed} for notebook, own in pages.items()}
