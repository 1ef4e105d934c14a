"""Real pairs and real batches, with signal added by thinning. `Selection.covariate` says which sample is in which."""

from abc import abstractmethod
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.simulate.scenario import SimulatedTable
from debench.simulate.source import Source
from debench.simulate.thinned_signal import ThinnedSignal


@dataclass(frozen=True, kw_only=True)
class _Blocked(ThinnedSignal):
    """With `adjusted`, the pipelines are told each sample's pair or batch. The tables are the same either way."""

    samples_needed = (0, 0)

    adjusted: bool = True

    @abstractmethod
    def _choose_samples(self, levels: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
        """The columns of arm 1 and then of arm 2, given those of each level of the covariate."""

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        if (covariate := source.covariate) is None:
            raise DebenchError(f"The {self.simulator} simulator needs a covariate: name a column of the sample sheet.")
        columns = self._choose_samples(list(covariate.groupby(covariate).indices.values()), rng)
        table = self._with_signal(source, columns, rng)
        return replace(table, covariates=pd.DataFrame(covariate.iloc[columns]) if self.adjusted else None)


@dataclass(frozen=True, kw_only=True)
class Pairs(_Blocked):
    """The first and the last sample of each chosen pair are dealt to the two arms at random."""

    simulator = "pairs"

    def _choose_samples(self, levels: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
        pairs = [columns[[0, -1]] for columns in levels if len(columns) > 1]
        if len(pairs) < self.n_per_group:
            raise DebenchError(f"n_per_group = {self.n_per_group} is more than the {len(pairs)} pairs in the source.")
        return rng.permuted(rng.choice(pairs, self.n_per_group, replace=False), axis=1).T.ravel()


@dataclass(frozen=True, kw_only=True)
class Batches(_Blocked):
    """Arm 1 takes `batch_share` of its samples from the first of two batches, and arm 2 as many from the second."""

    simulator = "batches"

    batch_share: float

    def _choose_samples(self, levels: list[np.ndarray], rng: np.random.Generator) -> np.ndarray:
        n, most = self.n_per_group, round(self.batch_share * self.n_per_group)
        if len(levels) != 2 or min(map(len, levels)) < n:
            sizes = ", ".join(str(len(columns)) for columns in levels)
            raise DebenchError(f"This needs two batches of {n} samples or more, and the source's batches have {sizes}.")
        if not 0 < most < n:
            raise DebenchError(f"With batch_share = {self.batch_share:g}, arms of {n} would each come from one batch.")
        first, second = (rng.choice(columns, n, replace=False) for columns in levels)
        return np.concatenate([first[:most], second[most:], first[most:], second[:most]])
