"""One unit of a sweep: draw a table, run the pipelines on it, score each."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple
from uuid import uuid4

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.methods import Comparison, Pipeline, Result
from debench.simulate import Scenario, SimulatedTable, Source
from debench.study.scoring import STORED_STRATA, Scorer, Scoring
from debench.study.store import KEY, WITNESS
from debench.study.witness import with_signal, witness_of


class Task(NamedTuple):
    scenario: Scenario
    repetition: int
    pipelines: tuple[str, ...]


class Cell(NamedTuple):
    """One pipeline's scores on one table, or its failure."""

    scenario: str
    pipeline: str
    revision: str
    repetition: int
    failure: str
    scores: np.ndarray
    repeatable: bool
    """False after an unforeseen error, which may not happen next time and so is not stored."""
    witness: str
    """A digest of the answer, on a scenario's first table."""


@dataclass(frozen=True)
class Trial:
    """All that a worker needs to turn a task into cells."""

    source: Source
    scoring: Scoring
    seed: int
    pipelines: Mapping[str, Pipeline]

    def __call__(self, task: Task) -> list[Cell]:
        rng, seed = task.scenario.seeds(self.seed, task.repetition)
        table = task.scenario.draw(self.source, rng)
        scorer = Scorer(self.scoring, self.source, table)
        comparison = None
        cells = []
        for name in task.pipelines:
            pipeline = self.pipelines[name]
            failure, repeatable, witness = "", True, ""
            try:
                # A table that no pipeline can use, such as one thinned to nothing, is a failure of each.
                comparison = comparison or self._comparison(table, seed)
                result, seconds = comparison.memo.timed(partial(pipeline.run, comparison))
                scores = scorer.score(result, seconds)
            except Exception as error:
                failure = as_failure(error)
                repeatable = isinstance(error, DebenchError) and error.__cause__ is None
                scores = np.zeros(len(self.scoring.columns), dtype=np.float32)
            if task.repetition == 0:
                # A failure says nothing of the other tables, so its witness matches no other.
                stable = scores[: -len(self.scoring.further_columns) - 1]
                witness = uuid4().hex if failure else witness_of(stable, *self._telling(pipeline, result, table, seed))
            key = task.scenario.key, name, pipeline.revision, task.repetition
            cells.append(Cell(*key, failure, scores, repeatable, witness))
        return cells

    def _comparison(self, table: SimulatedTable, seed: int) -> Comparison:
        return Comparison(
            table.counts, table.in_other, seed, self.source.genes[table.genes], covariates=table.covariates
        )

    def _telling(self, pipeline: Pipeline, result: Result, table: SimulatedTable, seed: int) -> list[Result]:
        """A user's method may give nothing but calls. If it made none, it is also shown a table with signal."""
        if pipeline.family == "custom" and not (result.q <= self.scoring.levels[0]).any():
            with suppress(Exception):
                return [result, pipeline.run(self._comparison(with_signal(table), seed))]
        return [result]


def as_failure(error: Exception) -> str:
    """What a pipeline's error is reported as. Running out of memory is not the pipeline's failure, and is raised."""
    if isinstance(error, MemoryError):
        raise error
    return str(error) if isinstance(error, DebenchError) else f"{type(error).__name__}: {error}"


def to_frame(cells: Iterable[Cell], scoring: Scoring) -> pd.DataFrame:
    """Cells as the store holds them: the key, the failure, one column a score, then the witness."""
    cells = list(cells)
    keys = pd.DataFrame([cell[:5] for cell in cells], columns=[*KEY, "failure"])
    columns = scoring.columns
    scores = np.reshape([cell.scores for cell in cells], (len(cells), len(columns)))
    whole = len(scoring.counted) * len(STORED_STRATA)
    counts = pd.DataFrame(scores[:, :whole].astype(np.int32), columns=columns[:whole])
    witnesses = pd.Series([cell.witness for cell in cells], name=WITNESS, dtype=str)
    return pd.concat([keys, counts, pd.DataFrame(scores[:, whole:], columns=columns[whole:]), witnesses], axis=1)
