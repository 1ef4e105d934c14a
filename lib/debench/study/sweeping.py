"""Run scenarios × repetitions × pipelines, computing only the cells that no store has."""

import os
import time
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from debench.data.origin import Origin
from debench.errors import DebenchError
from debench.methods import get_pipeline
from debench.settings import FRESH, record_folder, store_folder
from debench.simulate import Scenario, Selection, Source, as_list
from debench.study.plan import Plan, identify
from debench.study.results import SweepResults
from debench.study.scoring import Scoring
from debench.study.store import KEY, Store, merge
from debench.study.trial import Cell, Task, Trial, to_frame

if TYPE_CHECKING:
    from debench.data import Dataset
    from debench.study.executors import Executor

_SECONDS_BETWEEN_WRITES = 3.0


def sweep(
    dataset: "str | Dataset | Origin",
    scenarios: Scenario | Sequence[Scenario],
    pipelines: str | Sequence[str],
    *,
    repetitions: int = 20,
    seed: int = 0,
    selection: Selection | None = None,
    scoring: Scoring | None = None,
    workers: int | None = None,
    scheduler: str | None = None,
    store: Path | str | None = None,
    fresh: bool = False,
) -> SweepResults:
    """Score every pipeline on `repetitions` simulated tables of every scenario.

    All pipelines see the same tables. A table's seed comes from `seed`, its scenario and its number, so results
    do not depend on the workers, the order, or what else is in the sweep.

    Parameters
    ----------
    dataset
        A `Dataset`, or a catalog name, which is not loaded if every cell is stored or recorded.
    selection, scoring
        Which samples and genes to draw from, and what counts as a call.
    workers, scheduler
        The number of local processes, or the address of a Dask scheduler.
    store
        Where cells are kept. By default ``DEBENCH_STORE``, or the user's cache.
    fresh
        Compute every cell again, as ``DEBENCH_FRESH=1`` does.
    """
    origin = dataset if isinstance(dataset, Origin) else Origin(dataset)
    chosen = {pipeline.name: pipeline for pipeline in map(get_pipeline, as_list(pipelines))}
    plan = Plan(
        origin.name,
        origin.checksum,
        selection or Selection(),
        scoring or Scoring(),
        int(seed),
        tuple(dict.fromkeys(as_list(scenarios))),
        identify(chosen.values()),
        int(repetitions),
    )
    if not plan.scenarios or not chosen or plan.repetitions < 1:
        raise DebenchError("A sweep needs at least one scenario, one pipeline and one repetition.")
    for scenario in plan.scenarios:
        scenario.check_samples(scenario.n_per_group, origin.name, *plan.selection.available(origin.group_sizes))

    writable = Store(Path(store or store_folder()), plan.experiment)
    keys = plan.keys
    known = merge([])
    if not (fresh or os.environ.get(FRESH) == "1"):
        known = Store(record_folder(), plan.experiment, read_only=True).read()
        if not _missing(keys, known).size:
            return SweepResults(plan, keys.merge(known, on=KEY), recorded=True)
        known = merge([known, writable.read()])

    if tasks := _tasks(plan, _missing(keys, known)):
        from debench.study.executors import choose_executor

        executor = choose_executor(workers, scheduler)
        source = Source(origin.data, plan.selection)
        known = merge([known, _compute(Trial(source, plan.scoring, plan.seed, chosen), tasks, executor, writable)])
    return SweepResults(plan, keys.merge(known, on=KEY))


def _missing(keys: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    return keys[~pd.MultiIndex.from_frame(keys).isin(pd.MultiIndex.from_frame(cells[KEY]))] if len(cells) else keys


def _tasks(plan: Plan, missing: pd.DataFrame) -> list[Task]:
    """One task a table, repetition by repetition: the time left is then well estimated from the start."""
    scenarios = {scenario.key: scenario for scenario in plan.scenarios}
    tables: dict[tuple[int, str], list[str]] = {}
    for key, pipeline, _, repetition in missing.sort_values("repetition", kind="stable").itertuples(index=False):
        tables.setdefault((repetition, key), []).append(pipeline)
    return [Task(scenarios[key], repetition, tuple(names)) for (repetition, key), names in tables.items()]


def _compute(trial: Trial, tasks: list[Task], executor: "Executor", store: Store) -> pd.DataFrame:
    from tqdm import tqdm

    cells: list[Cell] = []
    saved, saved_at = 0, time.monotonic()

    def save() -> None:
        nonlocal saved, saved_at
        new = [cell for cell in cells[saved:] if cell.repeatable]
        saved, saved_at = len(cells), time.monotonic()
        if new:
            store.add(to_frame(new, trial.scoring))

    progress = tqdm(total=len(tasks), desc=f"Simulating from {trial.source.name}", unit="table", smoothing=0.02)
    try:
        with progress, closing(executor.run(trial, tasks)) as outcomes:
            for outcome in outcomes:
                cells += outcome
                progress.update()
                if time.monotonic() - saved_at > _SECONDS_BETWEEN_WRITES:
                    save()
    finally:
        save()
    store.compact()
    return to_frame(cells, trial.scoring)
