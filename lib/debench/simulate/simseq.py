"""SimSeq (Benidt and Nettleton 2015): differential expression by swapping real counts between groups."""

from dataclasses import dataclass

import numpy as np

from debench.errors import DebenchError
from debench.simulate.scenario import Scenario, SimulatedTable, arms_with_reads, one_sided_share
from debench.simulate.source import Source


@dataclass(frozen=True, kw_only=True)
class SimSeq(Scenario):
    """Both arms come from the baseline group; in arm 2, each DE gene takes counts from the other group.

    Parameters
    ----------
    de_share
        The share of genes that are differentially expressed.
    """

    simulator = "simseq"
    revision = "1"
    samples_needed = (2, 1)

    de_share: float

    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        n = self.n_per_group
        columns = rng.choice(source.baseline, 2 * n, replace=False)
        donors = rng.choice(source.other, n, replace=False)
        as_null = source.counts[:, columns]
        as_de = as_null.copy(order="F")
        as_de[:, n:] = np.rint(source.counts[:, donors] * (source.sizes[columns[n:]] / source.sizes[donors]))

        # Filtering before the draw, not after it, keeps the number of genes and the DE share exact.
        weights = source.de_weights if self.de_share else np.zeros(len(as_null))
        can_be_null = np.ones(len(as_null), dtype=bool)
        dropped = dropped_de = 0.0
        if self.read_in_each_group:
            arms_as_null, arms_as_de = arms_with_reads(as_null), arms_with_reads(as_de)
            dropped, dropped_de = one_sided_share(arms_as_null), one_sided_share(arms_as_de, weights)
            can_be_null, weights = arms_as_null == 2, weights * (arms_as_de == 2)

        total = min(int(can_be_null.sum()), self.max_genes or len(as_null))
        de = self._draw_de_genes(source, weights, round(self.de_share * total), rng)
        can_be_null[de] = False
        genes = np.sort(np.append(de, rng.choice(np.flatnonzero(can_be_null), total - len(de), replace=False)))
        is_de = np.isin(genes, de)
        counts = np.where(is_de[:, None], as_de[genes], as_null[genes])
        return SimulatedTable(counts, genes, is_de, dropped=dropped, dropped_de=dropped_de)

    def _draw_de_genes(self, source: Source, weights: np.ndarray, number: int, rng: np.random.Generator) -> np.ndarray:
        candidates = np.flatnonzero(weights > 0)
        if len(candidates) < number:
            raise DebenchError(
                f"de_share = {self.de_share:g} asks for {number} DE genes, but only {len(candidates)} genes of "
                f"{source.name} show any sign of differing between its groups. Lower de_share or max_genes."
            )
        # The first to arrive in an exponential race are a weighted sample without replacement.
        arrival = rng.exponential(size=len(candidates)) / weights[candidates]
        return candidates[np.argsort(arrival)[:number]]
