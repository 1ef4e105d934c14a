"""Methods tried on a user's own noise: comparisons in which nothing differs, and then the same with known changes."""

from collections.abc import Sequence
from math import comb, inf, sqrt

import pandas as pd

from debench.data import Dataset
from debench.methods import DEFAULT_PIPELINE
from debench.simulate import Selection, ThinnedSignal, grid
from debench.simulate.own_design import MockDesign, complete_pairs
from debench.study import Scoring, SweepResults, sweep
from debench.study.estimates import difference
from debench.study.verdicts import fdr_control

DE_SHARE = 0.1
REPETITIONS, GENES = 40, 3000
# Each of these allows ten different splits. With fewer, the repetitions would be the same few tables.
FEWEST_SAMPLES, FEWEST_PAIRS = 6, 5
LARGEST, LARGEST_ADJUSTED = 40, 20


def can_split(data: Dataset) -> bool:
    return mock_size(data, source_group(data, pd.Series(data.group_sizes))) is not None


def source_group(data: Dataset, bcv: pd.Series) -> str | None:
    """The group to split. False calls come from noise, so the more variable one is the fairer test."""
    sizes = pd.Series(data.group_sizes)
    return next(iter(bcv[sizes >= max(FEWEST_SAMPLES, sizes.max() / 2)].nlargest(1).index), None)


def mock_size(data: Dataset, group: str | None) -> int | None:
    """Samples per arm, as near to the real comparison's as the samples allow. None if they are too few."""
    smaller = min(data.group_sizes.values())
    if data.covariates.empty:
        return None if group is None else min(data.group_sizes[group] // 2, smaller, LARGEST)
    if (pairs := _number_of_pairs(data)) is not None:
        return min(pairs, LARGEST_ADJUSTED) if pairs >= FEWEST_PAIRS else None
    return min(smaller, LARGEST_ADJUSTED) if smaller >= FEWEST_SAMPLES else None


def distinct_splits(data: Dataset, group: str | None) -> float:
    """How many different splits the samples allow. A split and its mirror image are one. Batches allow many."""
    n = mock_size(data, group) or 0
    if data.covariates.empty and group is not None:
        return comb(data.group_sizes[group], 2 * n) * comb(2 * n, n) // 2
    if (pairs := _number_of_pairs(data)) is not None:
        return comb(pairs, n) * comb(n, n // 2) // (1 if n % 2 else 2)
    return inf


def _number_of_pairs(data: Dataset) -> int | None:
    pairs = complete_pairs(data.covariates, (data.groups == data.other).to_numpy())
    return None if pairs is None else len(pairs)


def run_mock_splits(
    data: Dataset, bcv: pd.Series, pipelines: Sequence[str], nominal: float, repetitions: int, max_genes: int, seed: int
) -> SweepResults | None:
    """None if there are too few samples to split. `bcv` is by group."""
    group = source_group(data, bcv)
    if (n := mock_size(data, group)) is None:
        return None
    is_adjusted = not data.covariates.empty
    scenarios = grid(
        MockDesign if is_adjusted else ThinnedSignal, n_per_group=n, de_share=[0, DE_SHARE], max_genes=max_genes
    )
    selection = Selection(with_design=True) if is_adjusted else Selection(source_baseline=group)
    scoring = Scoring.including(nominal)
    return sweep(data, scenarios, pipelines, selection=selection, scoring=scoring, repetitions=repetitions, seed=seed)


def split_rates(data: Dataset, results: SweepResults, nominal: float, strata: Sequence[str] = ("all",)) -> pd.DataFrame:
    """As `SweepResults.rates`, but a split that comes up again does not narrow the interval of the FDR."""
    rates = results.rates(nominal, strata)
    reuse = results.plan.repetitions / distinct_splits(data, results.plan.selection.source_baseline)
    for end in ("fdr_low", "fdr_high"):
        rates[end] = (rates["fdr"] + sqrt(max(reuse, 1)) * (rates[end] - rates["fdr"])).clip(0, 1)
    return rates.assign(control=fdr_control(rates))


def summarise_splits(data: Dataset, results: SweepResults, nominal: float) -> pd.DataFrame:
    """By pipeline: ``false_alarms`` where nothing differs; ``fdr`` and ``tpr`` where some genes do; and ``ruled_out``.

    A pipeline is ruled out if it clearly fails either test, or cannot run on tables that others can analyse.
    ``gain_high`` is the upper end of the paired interval of its gain in power over the default.
    """
    rates = split_rates(data, results, nominal).set_index("pipeline")
    null, signal = (rates[(rates["de_share"] > 0) == has_signal] for has_signal in (False, True))
    failures = null["failures"] + signal["failures"]
    return pd.concat(
        [
            signal.filter(regex="^(label|family|n_per_group|fdr|tpr)"),
            null.filter(regex="^fdr").rename(columns=lambda name: name.replace("fdr", "false_alarms")),
        ],
        axis=1,
    ).assign(
        ruled_out=(null["control"] == "fails") | (signal["control"] == "fails") | (failures > failures.min()),
        gain_high=_highest_gains(results.outcomes(nominal)),
    )


def _highest_gains(outcomes: pd.DataFrame) -> pd.Series:
    default = outcomes[outcomes["pipeline"] == DEFAULT_PIPELINE]
    gains = {name: difference(each, default, "tpp").high for name, each in outcomes.groupby("pipeline")}
    return pd.Series(gains, dtype=float)
