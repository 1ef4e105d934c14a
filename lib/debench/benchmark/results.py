"""A benchmark's cells, source by source: how they are made, saved in its folder, and read by its pages."""

import json
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import pandas as pd

from debench.advice.workflows import KIND_OF, pooled_outcomes
from debench.benchmark.grid import Grid, Part
from debench.errors import DebenchError, unknown_name
from debench.methods import get_pipeline
from debench.study import Scoring, SweepResults, sweep
from debench.study.plan import Plan
from debench.study.record import recorded_plan

ABOUT = "benchmark.json"
FORMAT = 1


@dataclass(frozen=True)
class Benchmark:
    """
    Attributes
    ----------
    methods
        The names of the pipelines under test. All others in `sweeps` are their rivals.
    about
        The ``settings`` of the grid, the sources that were ``missing``, and the ``software`` that ran.
    """

    methods: list[str]
    sweeps: dict[str, SweepResults]
    about: dict[str, Any]

    @classmethod
    def against_the_field(cls, grid: Grid, run: Callable[[Part], SweepResults], software: Sequence[str]) -> "Benchmark":
        """`run` scores the methods on a source. The rivals come from the record wherever it has their cells."""
        sweeps: dict[str, SweepResults] = {}
        rivals = [pipeline.name for pipeline in recorded_plan(f"workflows/{next(iter(KIND_OF))}").pipelines]
        for part in grid.parts():
            own = _labelled_apart(run(part), rivals)
            methods = [pipeline.name for pipeline in own.plan.pipelines]
            for _, failures in own.cells.groupby("pipeline")["failure"]:
                if not sweeps and failures.all():
                    raise DebenchError(f"The method failed on every table from {part.origin.name}. {failures.iloc[0]}")
            sweeps[part.origin.name] = own | sweep_part(grid, part, [name for name in rivals if name not in methods])
        return cls(
            methods, sweeps, {"settings": grid.settings, "missing": list(grid.missing), "software": list(software)}
        )

    def files(self) -> dict[str, bytes]:
        """What `read` reads, by file name."""
        plans = {name: results.plan.to_mapping() for name, results in self.sweeps.items()}
        about = {"format": FORMAT, "methods": self.methods, "plans": plans, **self.about}
        cells = {
            f"{name}.parquet": results.cells.to_parquet(compression="zstd") for name, results in self.sweeps.items()
        }
        return {ABOUT: json.dumps(about).encode(), **cells}

    @classmethod
    def read(cls, folder: str | Path) -> "Benchmark":
        if not Path(folder, ABOUT).is_file():
            raise DebenchError(f"{folder} has no {ABOUT}. Give the folder data/ that `debench benchmark` wrote.")
        about = json.loads(Path(folder, ABOUT).read_bytes())
        if about.pop("format") > FORMAT:
            raise DebenchError(f"{folder} was written by a later release of debench.")
        sweeps = {
            name: SweepResults(Plan.from_mapping(plan), pd.read_parquet(Path(folder, f"{name}.parquet")))
            for name, plan in about.pop("plans").items()
        }
        return cls(about.pop("methods"), sweeps, about)

    @cached_property
    def labels(self) -> dict[str, str]:
        """Each pipeline's label, the methods first."""
        return {pipeline.name: pipeline.label for pipeline in next(iter(self.sweeps.values())).plan.pipelines}

    def beside(self, rivals: Sequence[str]) -> "Benchmark":
        """With only these rivals."""
        for name in set(rivals) - self.labels.keys():
            raise unknown_name("rival", name, self.labels)
        kept = [*self.methods, *rivals]
        sweeps = {
            name: SweepResults(
                replace(results.plan, pipelines=tuple(each for each in results.plan.pipelines if each.name in kept)),
                results.cells[results.cells["pipeline"].isin(kept)],
            )
            for name, results in self.sweeps.items()
        }
        return replace(self, sweeps=sweeps)

    def outcomes(self, levels: float | Sequence[float], strata: str | Sequence[str] = "all") -> pd.DataFrame:
        return pooled_outcomes(self.sweeps, levels, strata)

    def stacked(self, table_of: Callable[[SweepResults], pd.DataFrame]) -> pd.DataFrame:
        """One table of each sweep, with the column ``source``."""
        return pd.concat(
            [table_of(results).assign(source=name) for name, results in self.sweeps.items()], ignore_index=True
        )


def _labelled_apart(own: SweepResults, rivals: Sequence[str]) -> SweepResults:
    """A method may well be called DESeq2, and must not be drawn as one with its rival."""
    taken = {get_pipeline(name).label for name in rivals}
    pipelines = tuple(
        replace(each, label=f"{each.label} (yours)") if each.label in taken and each.name not in rivals else each
        for each in own.plan.pipelines
    )
    return replace(own, plan=replace(own.plan, pipelines=pipelines))


def sweep_part(grid: Grid, part: Part, pipelines: Sequence[str]) -> SweepResults:
    settings = {name: grid.settings[name] for name in ("repetitions", "seed")}
    scoring = Scoring.including(grid.settings["nominal"])
    return sweep(part.origin, part.scenarios, pipelines, selection=part.selection, scoring=scoring, **settings)
