"""What a method returns."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy import special

from debench.stats.arrays import Floats, Mask
from debench.stats.fdr import benjamini_hochberg

LOW_COUNT = "low count"  # the note of a gene that a method's filter removed


@dataclass
class Result:
    """One entry a gene. `note` says why a value is missing or doubtful.

    `lfc_se` is the standard error of `lfc`, where the method has one, on `df` degrees of freedom. A user's method
    gives its own `lfc_low` and `lfc_high`, if any, and its further columns are `extra`.
    """

    lfc: Floats
    stat: Floats
    p: Floats
    q: Floats
    note: NDArray[np.object_] = field(default_factory=lambda: np.array("", object))
    lfc_se: Floats | float = np.nan
    df: Floats | float = np.inf
    lfc_low: Floats | None = None
    lfc_high: Floats | None = None
    extra: Mapping[str, NDArray[Any]] = field(default_factory=dict)

    @classmethod
    def adjusted(cls, lfc: Floats, stat: Floats, p: Floats) -> "Result":
        """With Benjamini-Hochberg q-values."""
        return cls(lfc, stat, p, benjamini_hochberg(p))

    @classmethod
    def without_p(cls, lfc: Floats, stat: Floats, q: Floats) -> "Result":
        return cls(lfc, stat, np.full(len(q), np.nan), q)

    @property
    def interval(self) -> tuple[Floats, Floats]:
        """The 95% interval of `lfc`."""
        if self.lfc_low is not None and self.lfc_high is not None:
            return self.lfc_low, self.lfc_high
        distinct, which = np.unique(self.df, return_inverse=True)
        margin = (
            self.lfc_se * np.where(np.isinf(distinct), special.ndtri(0.975), special.stdtrit(distinct, 0.975))[which]
        )
        return self.lfc - margin, self.lfc + margin

    def noted(self, genes: Mask | np.bool_, reason: str) -> "Result":
        return replace(self, note=np.where(genes, np.array(reason, object), self.note))

    def among(self, tested: Mask, reason: str) -> "Result":
        """This result for the `tested` genes, with missing values and the reason for the others."""
        spread = {}
        for name in (each.name for each in fields(self)):
            if name == "note" or np.ndim(getattr(self, name)):
                spread[name] = np.empty(len(tested), object if name == "note" else float)
                spread[name].fill(reason if name == "note" else np.nan)
                spread[name][tested] = getattr(self, name)
        places = np.flatnonzero(tested)
        extra = {
            name: pd.Series(each, places).reindex(range(len(tested))).to_numpy() for name, each in self.extra.items()
        }
        return replace(self, **spread, extra=extra)
