"""``debench record``: make the record from the parameter files, or check a sample of it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pandas as pd
import yaml

import debench
from debench.data import CATALOG
from debench.errors import DebenchError, unknown_name
from debench.methods import get_pipeline
from debench.paths import project_path
from debench.simulate import Source
from debench.study.plan import identify
from debench.study.record import RECORDING, record_folder, recorded_pages, recorded_plan, recorded_sweep
from debench.study.store import FORMAT, KEY, Store, default_store, merge
from debench.study.trial import Task, Trial, to_frame


def pages_to_record() -> dict[str, Path]:
    """The parameter files that name a downloaded dataset, then those that summarise them, each by its ``order``."""
    found = []
    for path in project_path("params").glob("*/*.yml"):
        notebook = project_path("notebooks") / f"{path.parent.name}.ipynb"
        if not notebook.is_file() or "keep(" not in notebook.read_text("utf-8"):
            continue
        settings = yaml.safe_load(path.read_bytes()) or {}
        dataset = settings.get("dataset")
        if dataset is None or (dataset in CATALOG and not CATALOG[dataset].bundled):
            found.append((dataset is None, settings.get("order", 0), path))
    return {f"{path.parent.name}/{path.stem}": path for *_, path in sorted(found)}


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
        with TemporaryDirectory() as kept, TemporaryDirectory() as out:
            # Through the command line, as a reader would run it.
            command = [sys.executable, "-m", "debench", "run", str(files[page]), "--out", out, *(["--fresh"] * fresh)]
            if subprocess.run(command, env={**os.environ, RECORDING: kept}, stdout=subprocess.DEVNULL).returncode:
                raise DebenchError(f"{page} failed, and its record is unchanged.")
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
    written = record.add(wanted.merge(merge([record.read(), Store(default_store(), experiment).read()]), on=KEY))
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
        data = debench.load(plan.dataset)
        pipelines = {each.name: get_pipeline(each.name) for each in plan.pipelines}
        if data.checksum != plan.checksum or identify(pipelines.values()) != plan.pipelines:
            raise DebenchError(f"The record of {page} is from other data or an earlier pipeline. Run `make record`.")
        task = Task(
            plan.scenarios[rng.integers(len(plan.scenarios))], int(rng.integers(plan.repetitions)), (*pipelines,)
        )
        again = to_frame(Trial(Source(data, plan.selection), plan.scoring, plan.seed, pipelines)(task), plan.scoring)
        recorded = again[KEY].merge(results.cells, on=KEY)
        # Another processor rounds differently, which can carry one gene over a threshold.
        differs = (again[plan.scoring.columns] - recorded[plan.scoring.columns]).abs().max(axis=1) > 1
        if len(wrong := again["pipeline"][differs | (again["failure"] != recorded["failure"])]):
            raise DebenchError(
                f"The record of {page} differs from a new run of {', '.join(wrong)} on repetition {task.repetition} of "
                f"{task.scenario}. If a method or simulator changed, change its revision and run `make record`."
            )
        checked += len(again)
    return checked
