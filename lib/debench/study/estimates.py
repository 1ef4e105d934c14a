"""Means over repetitions with their intervals, and what can be said about them."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from debench.stats.intervals import mean_interval

Outcome = bool | None
"""Whether a statement is true; None if the data cannot tell."""


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval.

    >>> fdr = Estimate(0.08, 0.06, 0.1)
    >>> f"{fdr:.0%}", fdr.above(0.05), fdr.above(0.07), fdr.above(0.2)
    ('8% (6% to 10%)', True, None, False)
    """

    value: float
    low: float
    high: float

    @classmethod
    def of(cls, row: Any, name: str) -> "Estimate":
        """From the columns ``name``, ``name_low`` and ``name_high`` of a row."""
        return cls(row[name], row[f"{name}_low"], row[f"{name}_high"])

    def above(self, threshold: float) -> Outcome:
        return True if self.low > threshold else False if self.high < threshold else None

    def below(self, threshold: float) -> Outcome:
        return True if self.high < threshold else False if self.low > threshold else None

    def between(self, least: float, most: float) -> Outcome:
        return all_of([self.above(least), self.below(most)])

    def __truediv__(self, scale: float) -> "Estimate":
        return Estimate(self.value / scale, self.low / scale, self.high / scale)

    def __format__(self, spec: str) -> str:
        # One repetition has no interval, and repetitions that all agree have an empty one.
        ends = f" ({self.low:{spec}} to {self.high:{spec}})" if self.low < self.high else ""
        return "n/a" if pd.isna(self.value) else f"{self.value:{spec}}{ends}"


def summarise(table: pd.DataFrame, by: list[str], values: dict[str, str]) -> pd.DataFrame:
    """The mean of each value over repetitions, with its interval in ``<name>_low`` and ``<name>_high``.

    `values` maps each column to the name of its mean. `repetitions` is the number of rows averaged.
    """
    groups = table.groupby(by, sort=False, dropna=False, observed=True)[list(values)]
    mean, sd, n = groups.mean(), groups.std(), groups.count()
    columns: dict[str, pd.Series] = {}
    for column, name in values.items():
        low, high = mean_interval(mean[column], sd[column], n[column])
        columns |= {name: mean[column], f"{name}_low": low, f"{name}_high": high}
    return pd.DataFrame({**columns, "repetitions": n.max(axis=1)}).reset_index()


def mean_of(outcomes: pd.DataFrame, column: str) -> Estimate:
    """The mean of an outcome. Rows of one repetition are averaged first, since they are not independent."""
    return _estimate(_by_repetition(outcomes, column))


def difference(first: pd.DataFrame, second: pd.DataFrame, column: str) -> Estimate:
    """The first mean minus the second, repetition by repetition: paired wherever the two share their tables."""
    return _estimate(_by_repetition(first, column) - _by_repetition(second, column))


def all_of(outcomes: Iterable[Outcome]) -> Outcome:
    """False if any is; otherwise None if any is."""
    seen = set(outcomes)
    return False if False in seen else None if None in seen else True


def _by_repetition(outcomes: pd.DataFrame, column: str) -> pd.Series:
    return outcomes.groupby("repetition")[column].mean()


def _estimate(values: pd.Series) -> Estimate:
    return Estimate(values.mean(), *mean_interval(values.mean(), values.std(), values.count()))
