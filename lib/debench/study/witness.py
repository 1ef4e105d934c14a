"""Whether stored cells are what a pipeline would give today.

No hash of code sees an environment variable, a data file or a program that is started. So every sweep runs each
pipeline on the first table of each scenario, and a digest of the answer, the witness, is stored with that scenario's
cells. Cells are served only under the same witness. Those of two behaviours lie side by side and never mix.
"""

import hashlib
from dataclasses import replace

import numpy as np
import pandas as pd

from debench.methods import Result
from debench.simulate import SimulatedTable
from debench.study.scoring import SECONDS
from debench.study.store import KEY, WITNESS, merge

SERIES = ["scenario", "pipeline"]
"""The cells that share a witness: the repetitions of one pipeline in one scenario."""


def witness_of(scores: np.ndarray, *results: Result) -> str:
    """A digest of every gene's numbers, rounded so that another processor is likely to give the same."""
    numbers = np.concatenate([scores, *(each for result in results for each in (result.lfc, result.p, result.q))])
    rounded = np.rint(np.nan_to_num(numbers, nan=-1e9).clip(-1e9, 1e9) * 1e5).astype(np.int64)
    return hashlib.sha256(rounded.tobytes()).hexdigest()[:16]


def with_signal(table: SimulatedTable) -> SimulatedTable:
    """The table with every fifth gene raised in arm 2, from hardly at all to 32-fold, so that any threshold shows."""
    folds = np.ones(table.counts.shape)
    folds[::5, table.in_other] = np.geomspace(1, 32, len(folds[::5]))[:, None]
    return replace(table, counts=np.rint(table.counts * folds).astype(np.int64))


def contradicted(cells: pd.DataFrame, again: pd.DataFrame) -> list[str]:
    """The pipelines whose scores in `cells` differ from those computed `again`."""
    stored = cells.merge(again[KEY], on=KEY).set_index(KEY)
    computed = again.set_index(KEY).loc[stored.index]
    scores = computed.select_dtypes("number").columns.intersection(stored.columns).drop(SECONDS, errors="ignore")
    # Another processor rounds differently, which can carry one gene over a threshold.
    differs = ((computed[scores] - stored[scores]).abs() > 1).any(axis=1) | (computed["failure"] != stored["failure"])
    return list(stored.index[differs].unique("pipeline"))


def vouched_for(cells: pd.DataFrame, first: pd.DataFrame) -> pd.DataFrame:
    """Those of the stored `cells` that today's `first` repetitions vouch for.

    The record and early stores have no witnesses. There the scores of the first repetitions must agree.
    """
    if cells.empty:
        return cells
    cells = cells if WITNESS in cells else cells.assign(**{WITNESS: None})
    plain = cells[cells[WITNESS].isna()]
    plain = plain[~plain["pipeline"].isin(contradicted(plain, first))]
    plain = plain.merge(plain.merge(first[KEY], on=KEY)[SERIES].drop_duplicates(), on=SERIES)
    witnessed = cells.dropna(subset=WITNESS).merge(first[[*SERIES, WITNESS]], on=[*SERIES, WITNESS])
    return merge([plain.drop(columns=WITNESS), witnessed])
