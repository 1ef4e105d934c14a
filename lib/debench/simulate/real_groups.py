"""Smaller versions of the real comparison."""

from dataclasses import dataclass

import numpy as np

from debench.simulate.scenario import Scenario, SimulatedTable
from debench.simulate.source import Source


@dataclass(frozen=True, kw_only=True)
class RealGroups(Scenario):
    """A random subsample of each real group. The truth is unknown, so only the number of calls means anything."""

    simulator = "real_groups"
    revision = "1"
    samples_needed = (1, 1)

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        arms = [rng.choice(group, self.n_per_group, replace=False) for group in (source.baseline, source.other)]
        genes = self._choose_genes(source, rng)
        return SimulatedTable(source.counts[:, np.concatenate(arms)][genes], genes, np.zeros(len(genes), dtype=bool))
