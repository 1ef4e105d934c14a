"""Mock comparisons: two random groups from one condition, so that every call is false."""

from dataclasses import dataclass

import numpy as np

from debench.simulate.depth import redraw, thin
from debench.simulate.scenario import Scenario, SimulatedTable
from debench.simulate.source import Source


@dataclass(frozen=True, kw_only=True)
class MockGroups(Scenario):
    """Two disjoint random groups of baseline samples, at their own depth or another.

    Parameters
    ----------
    depth_fraction
        Thin every sample to this share of its reads.
    depth_mean, depth_sd
        Redraw every sample multinomially, to a normally distributed depth in millions of reads.
    """

    simulator = "mock"
    revision = "1"
    samples_needed = (2, 0)

    depth_fraction: float = 1.0
    depth_mean: float | None = None
    depth_sd: float = 0.0

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        samples = source.counts[:, rng.choice(source.baseline, 2 * self.n_per_group, replace=False)]
        genes = self._choose_genes(source, rng)
        counts = samples[genes]
        if self.depth_mean is not None:
            # A normal depth can be negative when the SD is large; no library falls below 1% of the mean.
            millions = np.maximum(rng.normal(self.depth_mean, self.depth_sd, counts.shape[1]), self.depth_mean / 100)
            counts = redraw(counts, samples.sum(axis=0), np.rint(millions * 1e6).astype(np.int64), rng)
        if self.depth_fraction < 1:
            counts = thin(counts, self.depth_fraction, rng)
        return SimulatedTable(counts, genes, np.zeros(len(genes), dtype=bool))
