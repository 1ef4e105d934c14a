"""95% Monte Carlo intervals: how far a simulated rate may be from the one that endless repetitions would give."""

from functools import cache
from typing import Any

import numpy as np
from scipy.special import stdtrit

from debench.stats.arrays import Floats


def mean_interval(mean: Any, sd: Any, n: Any) -> tuple[Any, Any]:
    """Student's t interval for a mean of `n` repetitions; missing if there is only one."""
    half = stdtrit(np.where(n > 1, n - 1, np.nan), 0.975) * sd / np.sqrt(n)
    return mean - half, mean + half


def wilson_interval(share: Any, n: Any) -> tuple[Floats, Floats]:
    """Wilson's score interval for each proportion, which stays sensible at 0 and 1.

    >>> np.round(wilson_interval([0.0], 20), 3).tolist()
    [[0.0], [0.161]]
    """
    low, high = np.reshape([_wilson(*pair) for pair in np.broadcast(share, n)], (-1, 2)).T
    return low, high


@cache
def _wilson(share: float, n: float) -> tuple[float, float]:
    from scipy.stats import binomtest  # slow to import, and a sweep's workers do without

    return binomtest(round(share * n), int(n)).proportion_ci(method="wilson") if share >= 0 else (np.nan, np.nan)
