"""How many samples a future study like a user's needs."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from debench.advice.mock_splits import DE_SHARE
from debench.analysis.quality import overview
from debench.data import Dataset
from debench.data.covariates import pairs_in
from debench.errors import DebenchError
from debench.normalize import normalized_counts
from debench.simulate import NegativeBinomial, Selection, grid
from debench.simulate.own_design import PlannedPairs
from debench.study import Scoring, sweep

PLANNED_SIZES = [3, 4, 5, 6, 8, 10, 12, 15, 20, 25, 30, 40, 60, 100]
MIN_MEAN_COUNT = 10
FEWEST_TO_FIT, MOST_TO_FIT = 50, 3000


def check_target(power: Any, fold_change: Any) -> None:
    if not (isinstance(power, float) and 0 < power < 1):
        raise DebenchError(f"power must lie between 0 and 1, such as 0.8; it cannot be {power!r}.")
    if not (isinstance(fold_change, int | float) and 1 < fold_change < np.inf):
        raise DebenchError(f"fold_change must be a number above 1, such as 2; it cannot be {fold_change!r}.")


def power_curve(data: Dataset, pipeline: str, fold_changes: Sequence[float], nominal: float, seed: int) -> pd.DataFrame:
    """Power against group size for genes with enough reads, from a negative binomial fitted to them.

    The noise is that of the more variable group; or with covariates, what is left once they are adjusted for.
    """
    counted = np.flatnonzero(normalized_counts(data.counts, "tmm").mean(axis=1) >= MIN_MEAN_COUNT)
    if len(counted) < FEWEST_TO_FIT:
        raise DebenchError(f"Fewer than {FEWEST_TO_FIT} genes have a mean of {MIN_MEAN_COUNT} reads or more.")
    source = data.select(
        genes=data.counts.index[np.sort(np.random.default_rng(seed).permutation(counted)[:MOST_TO_FIT])]
    )
    noisier = overview(source).set_index("group")["bcv"].idxmax()
    scenarios = grid(
        NegativeBinomial if pairs_in(data.covariates) is None else PlannedPairs,
        n_per_group=PLANNED_SIZES,
        effect_min=np.log2(fold_changes).tolist(),
        effect_sd=0.0,
        de_share=DE_SHARE,
        max_genes=1000,
    )
    selection = Selection(source_baseline=noisier, with_design=not data.covariates.empty)
    scoring = Scoring.including(nominal)
    rates = sweep(source, scenarios, pipeline, selection=selection, scoring=scoring, repetitions=6, seed=seed).rates(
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
