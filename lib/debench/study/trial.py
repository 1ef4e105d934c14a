"""One unit of a sweep: draw a table, run the pipelines on it, score each."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.methods import Comparison, Pipeline
from debench.simulate import Scenario, Source
from debench.study.scoring import STORED_STRATA, Scorer, Scoring
from debench.study.store import KEY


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
        genes, comparison = self.source.genes[table.genes], None
        cells = []
        for name in task.pipelines:
            pipeline = self.pipelines[name]
            failure, repeatable = "", True
            try:
                # A table that no pipeline can use, such as one thinned to nothing, is a failure of each.
                comparison = comparison or Comparison(
                    table.counts, table.in_other, seed, genes, covariates=table.covariates
                )
                scores = scorer.score(*comparison.memo.timed(partial(pipeline.run, comparison)))
            except Exception as error:
                failure = as_failure(error)
                repeatable = isinstance(error, DebenchError) and error.__cause__ is None
                scores = np.zeros(len(self.scoring.columns), dtype=np.float32)
            cells.append(Cell(task.scenario.key, name, pipeline.revision, task.repetition, failure, scores, repeatable))
        return cells


def as_failure(error: Exception) -> str:
    """What a pipeline's error is reported as. Running out of memory is not the pipeline's failure, and is raised."""
    if isinstance(error, MemoryError):
        raise error
    return str(error) if isinstance(error, DebenchError) else f"{type(error).__name__}: {error}"


def to_frame(cells: Iterable[Cell], scoring: Scoring) -> pd.DataFrame:
    """Cells as the store holds them: the key, the failure, then one column a score."""
    cells = list(cells)
    keys = pd.DataFrame([cell[:5] for cell in cells], columns=[*KEY, "failure"])
    columns = scoring.columns
    scores = np.reshape([cell.scores for cell in cells], (len(cells), len(columns)))
    whole = len(scoring.counted) * len(STORED_STRATA)
    counts = pd.DataFrame(scores[:, :whole].astype(np.int32), columns=columns[:whole])
    return pd.concat([keys, counts, pd.DataFrame(scores[:, whole:], columns=columns[whole:])], axis=1)
