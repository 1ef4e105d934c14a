"""Run scenarios × repetitions × pipelines, computing the cells that no store can vouch for."""

import os
from collections.abc import Sequence
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

import pandas as pd

from debench.data.origin import Origin
from debench.methods import get_pipeline
from debench.settings import FRESH, RECORDING, folder_in, record_folder, store_folder
from debench.simulate import Scenario, Selection, Source, as_list
from debench.study.plan import Plan, identify
from debench.study.results import SweepResults
from debench.study.scoring import Scoring
from debench.study.store import KEY, WITNESS, Store, merge, missing
from debench.study.trial import Task, Trial, to_frame
from debench.study.witness import contradicted

if TYPE_CHECKING:
    from debench.data import Dataset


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
        A `Dataset`, or a catalog name, which is not downloaded if every cell is recorded.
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
    selection = selection or Selection()
    plan = Plan(
        origin.name,
        _checksum(origin, selection),
        selection,
        scoring or Scoring(),
        int(seed),
        tuple(dict.fromkeys(as_list(scenarios))),
        identify(chosen.values()),
        int(repetitions),
    )
    for scenario in plan.scenarios:
        scenario.check_samples(scenario.n_per_group, origin.name, *plan.selection.available(origin.group_sizes))

    writable = Store(Path(store or store_folder()), plan.experiment)
    keys = plan.keys
    fresh = fresh or os.environ.get(FRESH) == "1"
    recorded = merge([]) if fresh else Store(record_folder(), plan.experiment, read_only=True).read()

    @cache
    def trial() -> Trial:
        return Trial(Source(origin.data, plan.selection), plan.scoring, plan.seed, chosen)

    is_recorded = missing(keys, recorded).empty and not (origin.is_at_hand and _contradicts(trial(), plan, recorded))
    if is_recorded:
        cells = recorded
    else:
        from debench.study.computing import Computation
        from debench.study.executors import choose_executor

        stored = [] if fresh else [recorded, writable.read()]
        cells = Computation(plan, trial(), choose_executor(workers, scheduler), stored, writable).run()
    cells = keys.merge(cells, on=KEY)
    if folder_in(RECORDING):
        writable.add(cells[cells["failure"] == ""])  # The record is made from the newest cells in the store.
    return SweepResults(plan, cells.drop(columns=WITNESS, errors="ignore"), recorded=is_recorded)


def _checksum(origin: Origin, selection: Selection) -> str:
    """A user can edit a sheet, so the pairs or batches that are drawn from count as data too."""
    if selection.with_design:
        return sha256(f"{origin.checksum} {origin.data.covariates.to_json()}".encode()).hexdigest()
    if origin.in_catalog or (labels := selection.labels(origin.data)) is None:
        return origin.checksum
    return sha256(f"{origin.checksum} {labels.tolist()}".encode()).hexdigest()


def _contradicts(trial: Trial, plan: Plan, recorded: pd.DataFrame) -> bool:
    """Whether one table gives other scores than the record. It is a small one, with as much signal as any."""
    scenario = min(plan.scenarios, key=lambda each: (each.n_per_group, -each.settings.get("de_share", 0)))
    return bool(contradicted(recorded, to_frame(trial(Task(scenario, 0, tuple(trial.pipelines))), plan.scoring)))
