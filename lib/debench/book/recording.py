"""``debench record``: make the record from the parameter files, or check a sample of it."""

import shutil
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd

from debench.book.execute import run_page
from debench.book.pages import Page, read_page
from debench.data import CATALOG, load
from debench.errors import DebenchError, unknown_name
from debench.methods import get_pipeline
from debench.report.parameters import read_declaration
from debench.settings import FRESH, NO_PNG, RECORDING, project_path, record_folder, store_folder
from debench.simulate import Source
from debench.study.plan import identify
from debench.study.record import recorded_pages, recorded_plan, recorded_sweep
from debench.study.store import FORMAT, KEY, WITNESS, Store, merge
from debench.study.trial import Task, Trial, to_frame
from debench.study.witness import contradicted

HISTOGRAMS_KEPT = 10
"""The repetitions whose histograms of p-values are recorded. They would otherwise be most of the record's size."""


def pages_to_record() -> dict[str, Page]:
    """The pages on a downloaded dataset, then those that summarise them, each by its ``order``."""
    found = []
    for path in project_path("params").glob("*/*.yml"):
        page = read_page(path)
        dataset = page.parameters.get("dataset")
        is_downloaded = dataset in CATALOG and not CATALOG[dataset].bundled
        if read_declaration(page.notebook).is_recorded and (dataset is None or is_downloaded):
            found.append((dataset is None, page.order, f"{path.parent.name}/{path.stem}", page))
    return {name: page for *_, name, page in sorted(found)}


def make_record(pages: Sequence[str] = (), *, fresh: bool = False) -> None:
    """Run the pages and record what they keep. Cells that are stored or recorded already are not computed again."""
    files = pages_to_record()
    for page in pages:
        if page not in files:
            raise unknown_name("page to record", page, files)
    folder = record_folder() / "pages"
    for stale in folder.glob("*/*/"):
        if stale.relative_to(folder).as_posix() not in files:
            shutil.rmtree(stale)
    for page in pages or files:
        print(f"Recording {page}", file=sys.stderr)
        with TemporaryDirectory() as kept:
            run_page(files[page], {RECORDING: kept, NO_PNG: "1"} | ({FRESH: "1"} if fresh else {}))
            shutil.rmtree(folder / page, ignore_errors=True)
            (folder / page).mkdir(parents=True)
            for file in Path(kept).iterdir():
                shutil.copyfile(file, folder / page / file.name)
        if page in recorded_pages():
            _copy_cells(page)
    in_use = {Store(record_folder(), recorded_plan(page).experiment).folder for page in recorded_pages()}
    for unused in set(record_folder().glob(f"v{FORMAT}/*")) - in_use:
        shutil.rmtree(unused)


def _copy_cells(page: str) -> None:
    """Leave one file for the page's experiment, with just the cells that some page uses."""
    experiment = recorded_plan(page).experiment
    plans = [plan for plan in map(recorded_plan, recorded_pages()) if plan.experiment == experiment]
    wanted = pd.concat([plan.keys for plan in plans]).drop_duplicates()
    record = Store(record_folder(), experiment)
    newest = merge([record.read(), Store(store_folder(), experiment).read()]).drop(columns=WITNESS, errors="ignore")
    cells = wanted.merge(newest, on=KEY)
    histogram = cells.columns[cells.columns.str.startswith("p@")]
    cells[histogram] = cells[histogram].where(cells["repetition"] < HISTOGRAMS_KEPT).astype("Int32")
    curve = cells.columns.intersection(plans[0].scoring.further_columns)
    cells[curve] = cells[curve].astype("Int32")
    written = record.add(cells)
    for older in set(record.folder.iterdir()) - {written}:
        older.unlink()
    recorded_sweep(page)  # Refuses a page with cells that no store kept.


def check_record(pages: Sequence[str] = (), *, seed: int = 0) -> int:
    """Recompute one random table of each recorded page through all its pipelines; return the number of cells."""
    rng = np.random.default_rng(seed)
    checked = 0
    if not (pages := pages or sorted(recorded_pages())):
        raise DebenchError(f"There is no record in {record_folder()}.")
    for page in pages:
        results = recorded_sweep(page)
        plan = results.plan
        data = load(plan.dataset)
        pipelines = {each.name: get_pipeline(each.name) for each in plan.pipelines}
        if data.checksum != plan.checksum or identify(pipelines.values()) != plan.pipelines:
            raise DebenchError(f"The record of {page} is from other data or an earlier pipeline. Run `make record`.")
        task = Task(
            plan.scenarios[rng.integers(len(plan.scenarios))], int(rng.integers(plan.repetitions)), (*pipelines,)
        )
        again = to_frame(Trial(Source(data, plan.selection), plan.scoring, plan.seed, pipelines)(task), plan.scoring)
        if wrong := contradicted(results.cells, again):
            raise DebenchError(
                f"The record of {page} differs from a new run of {', '.join(wrong)} on repetition {task.repetition} of "
                f"{task.scenario}. If a method or simulator changed, change its revision and run `make record`."
            )
        checked += len(again)
    return checked
