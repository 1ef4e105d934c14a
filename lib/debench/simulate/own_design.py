"""Tables that follow a dataset's own pairs and batches. They need ``Selection(with_design=True)``."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from debench.data.covariates import is_slope, pairs_in
from debench.simulate.negative_binomial import NegativeBinomial
from debench.simulate.scenario import SimulatedTable
from debench.simulate.source import Source
from debench.simulate.thinned_signal import ThinnedSignal


def complete_pairs(covariates: pd.DataFrame, in_other: np.ndarray) -> np.ndarray | None:
    """Pairs × 2: the columns of a baseline sample and of its partner. None if the design is not paired."""
    if (pairs := pairs_in(covariates)) is None:
        return None
    columns = pd.Series(range(len(pairs))).groupby([pairs.to_numpy(), in_other]).first().unstack()
    return columns.dropna().to_numpy(int)


@dataclass(frozen=True, kw_only=True)
class MockDesign(ThinnedSignal):
    """Both real groups are dealt evenly to two arms, within each pair or batch, and signal is added by thinning.

    The real group joins the covariates, so that its differences are neither noise nor signal.
    """

    simulator = "mock_design"
    samples_needed = (0, 0)

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        if (pairs := complete_pairs(source.design, source.in_other)) is not None:
            chosen = rng.choice(pairs, self.n_per_group, replace=False)
            chosen[::2] = chosen[::2, ::-1]
        else:
            chosen = self._dealt_within_batches(source, rng)
        columns = chosen.T.ravel()
        covariates = source.design.assign(**{"real group": source.in_other}).iloc[columns]
        return replace(self._with_signal(source, columns, rng), covariates=covariates)

    def _dealt_within_batches(self, source: Source, rng: np.random.Generator) -> np.ndarray:
        """Neighbours in the order of batch and real group go to different arms."""
        columns = rng.choice(len(source.in_other), 2 * self.n_per_group, replace=False)
        factors = [pd.factorize(column)[0] for _, column in source.design.items() if not is_slope(column)]
        order = np.lexsort([each[columns] for each in (source.in_other, *factors)])
        return rng.permuted(columns[order].reshape(-1, 2), axis=1)


@dataclass(frozen=True, kw_only=True)
class PlannedPairs(NegativeBinomial):
    """A future paired study. Its noise is that within the source's pairs, and each pair costs a degree of freedom."""

    simulator = "planned_pairs"

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        pairs = pd.DataFrame({"pair": np.tile(np.arange(self.n_per_group), 2).astype(str)})
        return replace(super()._simulate(source, rng), covariates=pairs)
