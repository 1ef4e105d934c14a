"""Parametric simulation: independent negative binomial genes, fitted to the source."""

from dataclasses import dataclass

import numpy as np

from debench.simulate.known_effects import KnownEffects
from debench.simulate.scenario import SimulatedTable
from debench.simulate.source import Source


@dataclass(frozen=True, kw_only=True)
class NegativeBinomial(KnownEffects):
    """Counts drawn from each gene's fitted mean and dispersion, at library sizes drawn from the baseline group."""

    simulator = "negative_binomial"
    revision = "1"
    samples_needed = (0, 0)

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        sizes = rng.choice(source.sizes[source.baseline], 2 * self.n_per_group)
        genes = self._choose_genes(source, rng)
        lfc = self._draw_lfc(len(genes), rng)
        mean, dispersion = (each[genes, None] for each in source.negative_binomial)
        expression = rng.gamma(1 / dispersion, mean * dispersion * self._kept_share(lfc))
        return SimulatedTable(rng.poisson(expression * sizes), genes, lfc != 0, lfc)
