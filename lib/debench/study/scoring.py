"""From one pipeline's answer on one simulated table to the counts that are stored."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from debench.errors import DebenchError
from debench.methods import Result
from debench.simulate import SimulatedTable, Source
from debench.study.measures import ESTIMATION, RANKING, estimation_measures, evidence_against, ranking_measures

REVISION = "1"
"""Part of the store's key: change it whenever the same answer would be scored otherwise."""

BIOTYPES = ("mRNA", "lncRNA")
QUARTILES = ("Q1", "Q2", "Q3", "Q4")
"""Quarters of a table's genes by their mean count in the source; Q1 is the lowest."""
STORED_STRATA = BIOTYPES + QUARTILES
STRATA = ("all", *STORED_STRATA)
MEASURES = RANKING + ESTIMATION
MEASURED_STRATA = ("all", *BIOTYPES)
SECONDS = "seconds"
"""The last score: the pipeline's CPU time. It alone differs from run to run."""

CURVE_LEVELS = (0.001, 0.005, 0.02, 0.03, 0.3, 0.5)
"""Further nominal levels at which calls are counted. They are no part of the store's key, so older cells lack them."""

P_EDGES = (0.0, 0.001, 0.01, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0)
"""Bins for the raw p-values of null genes, each closed on the right."""


@dataclass(frozen=True)
class Scoring:
    """What counts as a call: q at most a nominal level, and |log2 fold change| at least `min_lfc`."""

    levels: tuple[float, ...] = (0.01, 0.05, 0.1, 0.15, 0.2)
    min_lfc: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", tuple(sorted({float(level) for level in self.levels})))
        object.__setattr__(self, "min_lfc", float(self.min_lfc))

    @classmethod
    def including(cls, nominal: float, *, min_lfc: float = 0.0) -> "Scoring":
        """The usual levels, and `nominal` if it is not among them."""
        return cls((*cls.levels, nominal), min_lfc)

    @property
    def counted(self) -> list[str]:
        """What is counted in each stratum. A stored column is one of these and a stratum: ``false@0.05 mRNA``."""
        return [
            *("null", "de", "unscored_null", "unscored_de"),
            *(f"{kind}@{level}" for level in self.levels for kind in ("false", "true")),
            *(f"p@{edge}" for _, edge in pairwise(P_EDGES)),
        ]

    @property
    def further_levels(self) -> tuple[float, ...]:
        return tuple(level for level in CURVE_LEVELS if level not in self.levels)

    @property
    def further_columns(self) -> list[str]:
        counted = (f"{kind}@{level}" for level in self.further_levels for kind in ("false", "true"))
        return [f"{what} {stratum}" for what in counted for stratum in STORED_STRATA]

    @property
    def columns(self) -> list[str]:
        """The name of each number that `Scorer.score` returns."""
        counts = [f"{what} {stratum}" for what in self.counted for stratum in STORED_STRATA]
        about_table = [*(f"median_count {quartile}" for quartile in QUARTILES), "dropped", "dropped_de"]
        return [
            *counts,
            *about_table,
            *(f"{what} {stratum}" for stratum in MEASURED_STRATA for what in MEASURES),
            *self.further_columns,
            SECONDS,
        ]


class Scorer:
    """Scores every pipeline's answer on one table."""

    def __init__(self, scoring: Scoring, source: Source, table: SimulatedTable) -> None:
        self._scoring = scoring
        self._is_de, self._true_lfc = table.is_de, table.lfc
        quartile = quartiles(source.means[table.genes])
        biotypes = source.biotypes[table.genes]
        self._strata = np.column_stack(
            [*(biotypes == biotype for biotype in BIOTYPES), *(quartile == number for number in range(4))]
        ).astype(np.float32)
        self._measured = [np.ones(len(biotypes), bool), *(biotypes == biotype for biotype in BIOTYPES)]
        means = table.counts.mean(axis=1)
        medians = [np.median(means[quartile == number]) if len(means) >= 4 else 0.0 for number in range(4)]
        self._about_table = [*medians, table.dropped, table.dropped_de]

    def score(self, result: Result, seconds: float = 0.0) -> np.ndarray:
        """The numbers named by `Scoring.columns`. A gene without a q-value counts as not called."""
        de, null, q = self._is_de, ~self._is_de, result.q
        unscored = np.isnan(q)
        if self._scoring.min_lfc:
            if np.isnan(result.lfc).all():
                raise DebenchError("It gives no fold changes, and here a call needs one (min_lfc is above 0).")
            q = np.where(np.abs(result.lfc) >= self._scoring.min_lfc, q, np.nan)
        p_bin = np.where(null & ~np.isnan(result.p), np.searchsorted(P_EDGES[1:-1], result.p), -1)
        flags = [
            *(null, de, unscored & null, unscored & de),
            *((q <= level) & truth for level in self._scoring.levels for truth in (null, de)),
            *(p_bin == number for number in range(len(P_EDGES) - 1)),
        ]
        counts = np.array(flags, dtype=np.float32) @ self._strata
        further = [(q <= level) & truth for level in self._scoring.further_levels for truth in (null, de)]
        on_curve = np.array(further, dtype=np.float32).reshape(-1, len(q)) @ self._strata
        # Further digits would be noise, and would take most of the room in a store.
        measures = np.round(self._measures(result), 3).ravel()
        return np.concatenate(
            [counts.ravel(), self._about_table, measures, on_curve.ravel(), [float(f"{seconds:.2g}")]], dtype=np.float32
        )

    def _measures(self, result: Result) -> np.ndarray:
        measures = np.full((len(self._measured), len(MEASURES)), np.nan)
        if not self._is_de.any():
            return measures
        order = np.argsort(evidence := evidence_against(result))
        estimates = np.array([result.lfc, *result.interval, self._true_lfc]) if self._true_lfc is not None else None
        for row, members in zip(measures, self._measured, strict=True):
            ranked, de = order[members[order]], np.flatnonzero(members & self._is_de)
            row[: len(RANKING)] = ranking_measures(evidence[ranked], self._is_de[ranked])
            if estimates is not None:
                row[len(RANKING) :] = estimation_measures(*estimates[:, de])
        return measures


def quartiles(values: np.ndarray) -> np.ndarray:
    """0 to 3 for each value, in four groups of equal size.

    >>> quartiles(np.array([9.0, 1.0, 5.0, 3.0]))
    array([3, 0, 2, 1])
    """
    ranks = np.empty(len(values), dtype=int)
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values))
    return 4 * ranks // max(len(values), 1)
