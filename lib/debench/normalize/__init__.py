"""Counts to size factors, or to a new matrix."""

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.normalize.counts import expressed_counts
from debench.normalize.registry import NORMALIZERS, get_normalizer

__all__ = ["NORMALIZERS", "get_normalizer", "normalized_counts", "size_factors"]


def size_factors(counts: pd.DataFrame, normalizer: str = "tmm") -> pd.Series:
    """What to divide each sample's counts by.

    Parameters
    ----------
    counts
        Genes × samples. Genes that are zero everywhere are ignored.
    normalizer
        ``tc``, ``med``, ``uq``, ``tmm``, ``rle``, ``poissonseq`` or ``samseq``.

    Returns
    -------
    A factor for each sample. Their geometric mean is 1, or near it for ``rle``.

    Examples
    --------
    >>> size_factors(pd.DataFrame({"a": [10, 20], "b": [40, 80]}), "rle").round(2).to_dict()
    {'a': 0.5, 'b': 2.0}
    """
    chosen, counts = get_normalizer(normalizer), pd.DataFrame(counts)
    if chosen.factors is None:
        raise DebenchError(f"{normalizer} gives a new matrix and no size factors. Use debench.normalized_counts.")
    table, _ = expressed_counts(counts, counts.index, counts.columns)
    return pd.Series(chosen.size_factors(table), index=counts.columns, name=normalizer)


def normalized_counts(counts: pd.DataFrame, normalizer: str = "tmm", *, seed: int = 0) -> pd.DataFrame:
    """Counts after any of the ten normalizers, still on the scale of counts.

    Parameters
    ----------
    counts
        Genes × samples.
    normalizer
        As for `size_factors`, or ``quantile``, ``uq_pgq2`` or ``med_pgq2``.
    seed
        For ``samseq``, which resamples.

    Returns
    -------
    Genes × samples. Genes that are zero everywhere take no part, and stay zero.
    """
    counts = pd.DataFrame(counts)
    table, expressed = expressed_counts(counts, counts.index, counts.columns)
    matrix, factors = get_normalizer(normalizer).apply(table, seed)
    values = np.zeros(counts.shape)
    values[expressed] = matrix.T / factors
    return pd.DataFrame(values, index=counts.index, columns=counts.columns)
