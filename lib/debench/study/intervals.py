"""95% Monte Carlo intervals: how far a simulated rate may be from the one that endless repetitions would give."""

from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtrit

_Z = 1.959963984540054


def mean_interval(mean: Any, sd: Any, n: Any) -> tuple[Any, Any]:
    """Student's t interval for a mean of `n` repetitions; missing if there is only one."""
    half = stdtrit(np.where(n > 1, n - 1, np.nan), 0.975) * sd / np.sqrt(n)
    return mean - half, mean + half


def wilson_interval(share: pd.Series, n: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Wilson's score interval for a proportion, which stays sensible at 0 and 1.

    >>> low, high = wilson_interval(pd.Series([0.0]), pd.Series([20]))
    >>> round(low.item(), 3), round(high.item(), 3)
    (0.0, 0.161)
    """
    spread = _Z**2 / n
    centre = (share + spread / 2) / (1 + spread)
    half = np.sqrt(spread * share * (1 - share) + spread**2 / 4) / (1 + spread)
    return (centre - half).clip(0, share), (centre + half).clip(share, 1)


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
