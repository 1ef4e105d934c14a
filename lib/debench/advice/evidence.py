"""Which method to trust with a user's counts, and how many samples a study like theirs needs."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from debench.advice.checks import DE_SHARE
from debench.analysis.quality import overview
from debench.data import Dataset, load
from debench.errors import DebenchError
from debench.methods import DEFAULT_PIPELINE, get_pipeline
from debench.normalize import normalized_counts
from debench.simulate import SIMULATORS, NegativeBinomial, grid
from debench.study import Scoring, SweepResults, sweep
from debench.study.parameters import check_parameters
from debench.study.record import recorded_sweep, recorded_table

# The recorded SimSeq sweeps, from the steadiest source to the most variable.
RECORDED = {
    "nutlin": "simulation/nutlin",
    "yeast": "simulators/yeast",
    "gtex": "simulation/gtex",
    "zhang": "simulation/zhang",
}
RECORDED_LEVELS = Scoring().levels
PLANNED_SIZES = [3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100]
MIN_MEAN_COUNT = 10
FEWEST_TO_FIT = 50
LEAST_POWER = 0.02
NEAR_MISS = 2


@dataclass(frozen=True)
class Evidence:
    """How the pipelines did in one simulated scenario.

    Attributes
    ----------
    source
        The recorded dataset that was simulated from, or None for the user's own counts.
    rates
        One row a pipeline, most powerful first.
    """

    source: str | None
    results: SweepResults
    n_per_group: int
    nominal: float
    rates: pd.DataFrame

    @classmethod
    def of(cls, source: str | None, results: SweepResults, n: int, nominal: float) -> "Evidence":
        """Read the scenario with the most samples that is no larger than `n` a group, or else the smallest."""
        rates = _with_signal(results.rates(nominal), source)
        sizes = rates["n_per_group"]
        n = int(sizes[sizes <= max(n, sizes.min())].max())
        return cls(source, results, n, nominal, rates[sizes == n].sort_values("tpr", ascending=False, kind="stable"))

    def among_those_for(self, data: Dataset) -> "Evidence":
        """Without the pipelines that could not adjust for the data's covariates."""
        return replace(self, rates=self.rates[self.rates["pipeline"].isin(suited_to(data, self.rates["pipeline"]))])

    @property
    def holders(self) -> pd.DataFrame:
        """The pipelines that held the FDR and never failed to run."""
        return self.rates[(self.rates["control"] == "holds") & (self.rates["failures"] == 0)]

    @property
    def best(self) -> pd.Series | None:
        """The most powerful of those, if any finds anything at all: to call nothing holds every FDR."""
        useful = self.holders[self.holders["tpr"] >= LEAST_POWER]
        return useful.iloc[0] if len(useful) else None

    @property
    def nearest_miss(self) -> pd.Series | None:
        """The most powerful pipeline that neither held nor failed, with an FDR within `NEAR_MISS` times the level."""
        rates = self.rates[(self.rates["control"] == "unclear") & (self.rates["failures"] == 0)]
        close = rates[(rates["fdr"] <= NEAR_MISS * self.nominal) & (rates["tpr"] >= LEAST_POWER)]
        return close.iloc[0] if len(close) else None

    @property
    def featured(self) -> str:
        """The pipeline whose results the report shows."""
        return next((row["pipeline"] for row in (self.best, self.nearest_miss) if row is not None), DEFAULT_PIPELINE)

    @property
    def as_good(self) -> list[str]:
        """The other holders whose power is within chance of the best one's, by paired intervals."""
        if (best := self.best) is None:
            return []
        tied = []
        for other in self.holders[self.holders["pipeline"] != best["pipeline"]].itertuples():
            gaps = _with_signal(self.results.paired("tpr", best["pipeline"], other.pipeline, self.nominal), self.source)
            if gaps.loc[gaps["n_per_group"] == self.n_per_group, "difference_low"].item() <= 0:
                tied.append(other.label)
        return tied


def suited_to(data: Dataset, pipelines: Iterable[str]) -> list[str]:
    return [name for name in pipelines if data.covariates.empty or get_pipeline(name).adjusts]


def _with_signal(table: pd.DataFrame, source: str | None) -> pd.DataFrame:
    chosen = table["de_share"] == DE_SHARE
    return table[chosen if source is None else chosen & (table["simulator"] == "simseq")]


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


def recorded_evidence(source: str, data: Dataset, nominal: float) -> Evidence:
    return Evidence.of(
        source, recorded_sweep(RECORDED[source]), min(data.group_sizes.values()), nominal
    ).among_those_for(data)


def weigh_evidence(data: Dataset, simulation: dict[str, Any] | None, nominal: float) -> Evidence:
    """Simulate from the user's counts with the settings of `simulate_own`; without any, use the nearest record."""
    if simulation is None:
        return recorded_evidence(variability(data).index[1], data, nominal)
    results = simulate_own(data, **simulation, nominal=nominal)
    return Evidence.of(None, results, max(simulation["n_per_group"]), nominal).among_those_for(data)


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
