"""`debench report`: write a parameter file for each page that a user's counts support, and build them into a book."""

import sys
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from debench.advice.checks import CANDIDATES, DE_SHARE, design_checks
from debench.advice.evidence import check_settings, simulate_own, suited_to, weigh_evidence
from debench.book.build import build_book
from debench.book.output import OutputFolder
from debench.book.pages import read_page
from debench.data import CATALOG, Dataset, Origin, load
from debench.data.snapshot import SUFFIX, to_snapshot
from debench.errors import Caution, DebenchError

SNAPSHOT = f"data/counts{SUFFIX}"
NOMINAL = 0.05
FOLD_CHANGE = 2.0
REPETITIONS = 30
SIMULATED_GENES = 5000
# With fewer, trends and false discovery rates cannot be estimated, and the report would be noise.
FEWEST_GENES = 100
NOTEBOOKS = ("own_advice", "own_samples", "own_results", "normalization", "concordance", "intra_group", "simulation")


def write_report(counts: Any, *, out: str | Path, power: float = 0.8, seed: int = 0, **options: Any) -> Path:
    """Write a book on which method to trust with these counts, and return the path of its front page.

    `counts` and `options` are those of `debench.load`. `power` is the share of changed genes that a future study
    should find. The parameter file of each page is left in ``out/params``, to edit and run again.
    """
    check_settings(power, FOLD_CHANGE, NOMINAL, {"seed": seed})
    with OutputFolder(out).held() as folder:
        for name in (Path(SNAPSHOT), Path("html/index.html"), *map(_parameter_file, NOTEBOOKS)):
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
        pages = _plan_pages(data, counts if published else str(folder.root.resolve() / SNAPSHOT), power, seed)
        files: dict[Path, str | bytes] = {
            _parameter_file(notebook): yaml.safe_dump(settings, sort_keys=False, allow_unicode=True)
            for notebook, settings in pages.items()
        }
        with folder.replacing("data", "params"):
            folder.write_all(files if published else {**files, Path(SNAPSHOT): to_snapshot(data)})
            return build_book([read_page(folder.root / file) for file in files], folder, title="Report on your counts")


def _parameter_file(notebook: str) -> Path:
    return Path("params", notebook, "default.yml")


def _plan_pages(data: Dataset, dataset: str, power: float, seed: int) -> dict[str, dict[str, Any]]:
    """The parameters of each page, by notebook, in the order of the book."""
    checks: dict[str, dict[str, Any]] = {}
    judged_by = None
    if design := design_checks(data):
        size = {"n_per_group": design.n_per_group, "repetitions": REPETITIONS, "max_genes": SIMULATED_GENES}
        simulation: dict[str, Any] = {
            "baseline": design.source_group,
            "simulator": design.simulator,
            "pipelines": CANDIDATES,
            **size,
        }
        checks = {
            "intra_group": {"title": "False positives", "source_groups": [design.source_group], **size},
            "simulation": {
                "title": "FDR and power",
                **simulation,
                "de_share": [0.0, DE_SHARE],
                "read_in_each_group": False,
            },
        }
        # The longest job runs now, on every core and with its own progress bar. The pages find it in the store.
        simulate_own(data, **simulation, nominal=NOMINAL, seed=seed)
        judged_by = {**simulation, "n_per_group": design.n_per_group[-1:]} if design.can_judge else None

    featured = weigh_evidence(data, judged_by and {**judged_by, "seed": seed}, NOMINAL).featured
    # A filter on reads in each group looks at the labels, so it is never applied to a user's own comparison.
    unfiltered = {"read_in_each_group": False}
    advice = {
        "power": power,
        "fold_change": FOLD_CHANGE,
        **(judged_by or {}),
        "has_checks": bool(design),
        "assumptions": [note for note in data.reading_notes if not isinstance(note, Caution)],
        "cautions": [str(note) for note in data.reading_notes if isinstance(note, Caution)],
    }
    pages: dict[str, dict[str, Any]] = {
        "own_advice": advice,
        "own_samples": {},
        "own_results": {"pipelines": suited_to(data, dict.fromkeys([featured, *CANDIDATES, "bayseq"]))},
        "normalization": {"title": "Normalization", **unfiltered},
        "concordance": {"title": "Agreement between methods", **unfiltered},
        **checks,
    }
    levels = {notebook: {} if notebook == "own_samples" else {"nominal": NOMINAL} for notebook in pages}
    return {notebook: {"dataset": dataset, **own, **levels[notebook], "seed": seed} for notebook, own in pages.items()}
