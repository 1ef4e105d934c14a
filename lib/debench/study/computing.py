"""Run the first table of each scenario, take the stored cells that it vouches for, and compute the others."""

from contextlib import closing

import pandas as pd
from tqdm import tqdm

from debench.methods.custom.fingerprint import imported_code
from debench.study.executors import Executor, Keep
from debench.study.plan import Plan
from debench.study.saving import Saver
from debench.study.store import Store, merge, missing
from debench.study.trial import Cell, Task, Trial, to_frame
from debench.study.witness import vouched_for


class Computation:
    """`stored` has the cells of each store that may serve, and new cells go to `store`."""

    def __init__(self, plan: Plan, trial: Trial, executor: Executor, stored: list[pd.DataFrame], store: Store) -> None:
        self._plan, self._trial, self._executor, self._stored, self._store = plan, trial, executor, stored, store
        self._stored_first = [cells[cells["repetition"] == 0] for cells in stored]
        self._custom = {pipeline.name for pipeline in plan.pipelines if pipeline.family == "custom"}
        self._witnesses: dict[tuple[str, str], str] = {}
        self._saver = Saver(store, plan.scoring)

    def run(self) -> pd.DataFrame:
        """At least every cell of the plan."""
        keys = self._plan.keys
        is_first = keys["repetition"] == 0
        progress = tqdm(
            total=0, desc=f"Simulating from {self._trial.source.name}", unit="table", smoothing=0.02, mininterval=1
        )
        with progress, self._saver:
            first = self._compute(keys[is_first], self._keep_first, progress)
            known = merge([vouched_for(cells, first) for cells in self._stored])
            later = self._compute(missing(keys[~is_first], known), self._keep_later, progress)
        self._store.compact()
        return merge([first, known, later])

    def _compute(self, keys: pd.DataFrame, keep: Keep, progress: tqdm) -> pd.DataFrame:
        cells: list[Cell] = []
        if tasks := self._tasks(keys):
            progress.total += len(tasks)
            progress.refresh()
            with closing(self._executor.run(self._trial, tasks, keep)) as outcomes:
                for outcome in outcomes:
                    cells += outcome
                    progress.update()
                    self._saver.check()
        return to_frame(cells, self._plan.scoring)

    def _tasks(self, keys: pd.DataFrame) -> list[Task]:
        """One task a table, repetition by repetition: the time left is then well estimated from the start."""
        scenarios = {scenario.key: scenario for scenario in self._plan.scenarios}
        tables: dict[tuple[int, str], list[str]] = {}
        for key, pipeline, _, repetition in keys.sort_values("repetition", kind="stable").itertuples(index=False):
            tables.setdefault((repetition, key), []).append(pipeline)
        return [Task(scenarios[key], repetition, tuple(names)) for (repetition, key), names in tables.items()]

    def _keep_first(self, cells: list[Cell]) -> list[Cell]:
        # Taken after the run, because a method may import a module only when it is called.
        code = imported_code() if self._custom else ""
        for cell in cells:
            self._witnesses[cell.scenario, cell.pipeline] = cell.witness + (
                code if cell.pipeline in self._custom else ""
            )
        cells = self._witnessed(cells)
        first = to_frame(cells, self._plan.scoring)
        known = {name for stored in self._stored_first for name in vouched_for(stored, first)["pipeline"]}
        self._saver.add(cell for cell in cells if cell.pipeline not in known)
        return cells

    def _keep_later(self, cells: list[Cell]) -> list[Cell]:
        self._saver.add(cells := self._witnessed(cells))
        return cells

    def _witnessed(self, cells: list[Cell]) -> list[Cell]:
        return [cell._replace(witness=self._witnesses[cell.scenario, cell.pipeline]) for cell in cells]
