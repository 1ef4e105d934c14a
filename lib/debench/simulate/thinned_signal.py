"""Signal added to real counts by binomial thinning (Gerard 2020)."""

from dataclasses import dataclass

import numpy as np

from debench.simulate.depth import thin
from debench.simulate.known_effects import KnownEffects
from debench.simulate.scenario import SimulatedTable
from debench.simulate.source import Source


@dataclass(frozen=True, kw_only=True)
class ThinnedSignal(KnownEffects):
    """Two random groups of baseline samples; each DE gene loses a known share of its reads in one of them."""

    simulator = "thinning"
    revision = "1"
    samples_needed = (2, 0)

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        return self._with_signal(source, rng.choice(source.baseline, 2 * self.n_per_group, replace=False), rng)

    def _with_signal(self, source: Source, columns: np.ndarray, rng: np.random.Generator) -> SimulatedTable:
        genes = self._choose_genes(source, rng)
        counts = source.counts[:, columns][genes]
        lfc = self._draw_lfc(len(genes), rng)
        is_de = lfc != 0
        counts[is_de] = thin(counts[is_de], self._kept_share(lfc[is_de]), rng)
        return SimulatedTable(counts, genes, is_de, lfc)
