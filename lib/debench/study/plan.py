"""The description of a sweep: which cells it consists of, and all that decides them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from math import prod
from typing import Any

import pandas as pd

from debench.errors import DebenchError
from debench.methods import Pipeline
from debench.simulate import SIMULATORS, Scenario, Selection
from debench.study import scoring
from debench.study.scoring import Scoring
from debench.study.store import KEY

MOST_CELLS = 5_000_000
"""The scores of these alone take over 3 GB."""


@dataclass(frozen=True)
class PipelineId:
    """A pipeline as results know it."""

    name: str
    revision: str
    label: str
    family: str


@dataclass(frozen=True)
class Plan:
    """Scenarios × repetitions × pipelines on one source."""

    dataset: str
    checksum: str
    selection: Selection
    scoring: Scoring
    seed: int
    scenarios: tuple[Scenario, ...]
    pipelines: tuple[PipelineId, ...]
    repetitions: int

    def __post_init__(self) -> None:
        sizes = len(self.scenarios), len(self.pipelines), self.repetitions
        if min(sizes) < 1:
            raise DebenchError("A sweep needs at least one scenario, one pipeline and one repetition.")
        if prod(sizes) > MOST_CELLS:
            raise DebenchError(
                "{:,} scenarios × {:,} pipelines × {:,} repetitions is more than the {:,} analyses "
                "that one sweep can hold.".format(*sizes, MOST_CELLS)
            )

    @property
    def experiment(self) -> dict[str, Any]:
        """The part of the key that all cells share. The dataset's name is not in it: its content is."""
        return {
            "checksum": self.checksum,
            "selection": self.selection.key,
            "scoring": {**asdict(self.scoring), "revision": scoring.REVISION},
            "seed": self.seed,
        }

    @property
    def keys(self) -> pd.DataFrame:
        """The rest of the key, one row a cell."""
        scenarios = [scenario.key for scenario in self.scenarios]
        revisions = {pipeline.name: pipeline.revision for pipeline in self.pipelines}
        levels = [scenarios, list(revisions), range(self.repetitions)]
        keys = pd.MultiIndex.from_product(levels, names=["scenario", "pipeline", "repetition"]).to_frame(index=False)
        return keys.assign(revision=keys["pipeline"].map(revisions))[KEY]

    def to_mapping(self) -> dict[str, Any]:
        """Plain values, for JSON."""
        return {**asdict(self), "scenarios": [scenario.settings for scenario in self.scenarios]}

    @classmethod
    def from_mapping(cls, plain: dict[str, Any]) -> "Plan":
        """The inverse of `to_mapping`."""
        parts: dict[str, Any] = {
            "selection": Selection(**plain["selection"]),
            "scoring": Scoring(**plain["scoring"]),
            "scenarios": tuple(_scenario(**settings) for settings in plain["scenarios"]),
            "pipelines": tuple(PipelineId(**each) for each in plain["pipelines"]),
        }
        return cls(**(plain | parts))


def identify(pipelines: Iterable[Pipeline]) -> tuple[PipelineId, ...]:
    """What results need to know of each pipeline."""
    return tuple(PipelineId(each.name, each.revision, each.label, each.family) for each in pipelines)


def _scenario(simulator: str, **settings: Any) -> Scenario:
    return SIMULATORS[simulator](**settings)
