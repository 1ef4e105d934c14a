"""Which method to trust with a user's counts, and how many samples a study like theirs needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from debench.advice.checks import DE_SHARE
from debench.advice.workflows import KIND_OF, KINDS, pooled_outcomes, recorded_workflows
from debench.analysis.quality import overview
from debench.data import Dataset, load
from debench.errors import DebenchError
from debench.methods import DEFAULT_PIPELINE, get_pipeline
from debench.normalize import normalized_counts
from debench.simulate import SIMULATORS, NegativeBinomial, grid
from debench.study import Scoring, SweepResults, sweep
from debench.study.parameters import check_parameters
from debench.study.record import recorded_table
from debench.study.verdicts import band_of, judge_methods

# The recorded sources that a user's variability is compared with, from the steadiest to the most variable.
RECORDED = ("nutlin", "yeast", "gtex", "zhang")
OWN = "your counts"
RECORDED_LEVELS = Scoring().levels
PLANNED_SIZES = [3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100]
MIN_MEAN_COUNT = 10
FEWEST_TO_FIT = 50


@dataclass(frozen=True)
class Evidence:
    """How the pipelines did at group sizes like the user's.

    Attributes
    ----------
    kind
        The kind of recorded sample that the user's are most like.
    outcomes
        Those of its sources, and of the source `OWN` if the user's counts were simulated from.
    methods
        The table of `judge_methods`.
    """

    kind: str
    outcomes: pd.DataFrame
    methods: pd.DataFrame

    @classmethod
    def of(cls, kind: str, data: Dataset, nominal: float, own: SweepResults | None = None) -> "Evidence":
        """The user's counts are one more source. They are too few to rank by, but can rule a pipeline out."""
        n, parts = min(data.group_sizes.values()), []
        if own is None or nominal in RECORDED_LEVELS:
            parts.append(_band_near(n, pooled_outcomes(recorded_workflows(KINDS[kind]), nominal)))
        if own is not None:
            runs = _band_near(n, pooled_outcomes({OWN: own}, nominal))
            parts.append(runs.assign(tpp=np.nan) if parts else runs)
        outcomes = pd.concat(parts, ignore_index=True)
        tried = set(outcomes["pipeline"])
        if own is not None:
            tried = set(own.cells["pipeline"]) - set(own.failures()["pipeline"])
        outcomes = outcomes[outcomes["pipeline"].isin(suited_to(data, tried))]
        if outcomes.empty:
            raise DebenchError("None of these pipelines both ran without failing and can adjust for your covariates.")
        return cls(kind, outcomes, judge_methods(outcomes))

    def sizes(self, *, own: bool) -> list[int]:
        """The group sizes that were simulated from the user's counts, or else those in the record."""
        return sorted(self.outcomes.loc[(self.outcomes["source"] == OWN) == own, "n_per_group"].unique())

    @property
    def named(self) -> pd.DataFrame:
        """The most powerful safe pipeline and those that are as good, if any finds much."""
        return self.methods[self.methods["named"]]

    @property
    def featured(self) -> str:
        """The pipeline whose results the report shows."""
        return next(iter(self.named["pipeline"]), DEFAULT_PIPELINE)


def _band_near(n: int, outcomes: pd.DataFrame) -> pd.DataFrame:
    """The band of `n` samples per group, or the nearest below."""
    sizes = outcomes["n_per_group"]
    return outcomes[outcomes["band"] == band_of(sizes[sizes <= max(n, sizes.min())].max())]


def suited_to(data: Dataset, pipelines: Iterable[str]) -> list[str]:
    return [name for name in pipelines if data.covariates.empty or get_pipeline(name).adjusts]


def check_settings(power: Any, fold_change: Any, nominal: Any, simulation: dict[str, Any]) -> None:
    """Refuse invalid parameters of the advice page before any work."""
    check_parameters({**simulation, "nominal": nominal})
    if not (isinstance(power, float) and 0 < power < 1):
        raise DebenchError(f"power must lie between 0 and 1, such as 0.8; it cannot be {power!r}.")
    if not (isinstance(fold_change, int | float) and 1 < fold_change < np.inf):
        raise DebenchError(f"fold_change must be a number above 1, such as 2; it cannot be {fold_change!r}.")


def simulate_own(
    data: Dataset,
    *,
    baseline: str,
    simulator: str,
    n_per_group: Sequence[int],
    pipelines: Sequence[str],
    nominal: float,
    max_genes: int,
    repetitions: int,
    seed: int,
) -> SweepResults:
    """The sweep that the simulation page makes of these parameters, so that the store serves both."""
    scenarios = grid(SIMULATORS[simulator], n_per_group=n_per_group, de_share=[0.0, DE_SHARE], max_genes=max_genes)
    source = load(data, baseline=baseline)
    return sweep(source, scenarios, pipelines, scoring=Scoring.including(nominal), repetitions=repetitions, seed=seed)


def variability(data: Dataset) -> pd.Series:
    """The biological CV of the user's counts (``yours``), then of each recorded source, nearest first by ratio."""

    def pooled(groups: pd.DataFrame) -> float:
        return float(np.sqrt(np.average(groups["bcv"] ** 2, weights=groups["samples"] - 1)))

    own = pooled(overview(data))
    recorded = pd.Series({name: pooled(recorded_table(f"datasets/{name}", "overview")) for name in RECORDED})
    return pd.concat([pd.Series({"yours": own}), recorded.sort_values(key=lambda bcv: np.abs(np.log(bcv / own)))])


def weigh_evidence(data: Dataset, simulation: dict[str, Any] | None, nominal: float) -> Evidence:
    """The record's, and with the settings of `simulate_own` that from the user's counts as well."""
    own = None if simulation is None else simulate_own(data, **simulation, nominal=nominal)
    return Evidence.of(KIND_OF[variability(data).index[1]], data, nominal, own)


def power_curve(data: Dataset, pipeline: str, fold_changes: Sequence[float], nominal: float, seed: int) -> pd.DataFrame:
    """Power against group size for genes with enough reads, from a negative binomial fitted to the noisier group."""
    is_counted = normalized_counts(data.counts, "tmm").mean(axis=1) >= MIN_MEAN_COUNT
    if is_counted.sum() < FEWEST_TO_FIT:
        raise DebenchError(f"Fewer than {FEWEST_TO_FIT} genes have a mean of {MIN_MEAN_COUNT} reads or more.")
    noisier = overview(data).set_index("group")["bcv"].idxmax()
    source = load(data.select(genes=is_counted), baseline=noisier)
    scenarios = grid(
        NegativeBinomial,
        n_per_group=PLANNED_SIZES,
        effect_min=np.log2(fold_changes).tolist(),
        effect_sd=0.0,
        de_share=DE_SHARE,
        max_genes=1000,
    )
    rates = sweep(source, scenarios, pipeline, scoring=Scoring.including(nominal), repetitions=10, seed=seed).rates(
        nominal
    )
    return rates.assign(fold_change=np.round(2 ** rates["effect_min"], 6))


def samples_needed(curve: pd.DataFrame, power: float) -> int | None:
    """The smallest group size from which on the power is reached.

    >>> samples_needed(pd.DataFrame({"n_per_group": [2, 3, 4, 5], "tpr": [0.4, 0.81, 0.79, 0.9]}), 0.8)
    5
    """
    curve = curve.sort_values("n_per_group", ascending=False)
    reached = curve["n_per_group"][(curve["tpr"] >= power).cummin()]
    return int(reached.min()) if len(reached) else None
