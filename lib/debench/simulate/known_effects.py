"""Fold changes chosen by the simulator, shared by thinning and the negative binomial so that the two compare."""

from dataclasses import dataclass

import numpy as np

from debench.simulate.scenario import Scenario


@dataclass(frozen=True, kw_only=True)
class KnownEffects(Scenario):
    """A scenario whose DE genes are drawn uniformly and given known fold changes.

    Parameters
    ----------
    de_share
        The share of genes that are differentially expressed.
    effect_min, effect_sd
        A DE gene's log2 fold change is ±(effect_min + |N(0, effect_sd²)|), with either sign equally likely.
    """

    de_share: float
    effect_min: float = 0.5
    effect_sd: float = 0.8

    def _draw_lfc(self, genes: int, rng: np.random.Generator) -> np.ndarray:
        de = rng.choice(genes, round(self.de_share * genes), replace=False)
        normal = rng.standard_normal(len(de))
        lfc = np.zeros(genes)
        lfc[de] = np.copysign(self.effect_min + self.effect_sd * np.abs(normal), normal)
        return lfc

    def _kept_share(self, lfc: np.ndarray) -> np.ndarray:
        """Genes × samples: the share of its expression that a gene keeps. Only the lower arm loses any."""
        by_arm = 2.0 ** np.minimum(np.column_stack([-lfc, lfc]), 0)
        return np.repeat(by_arm, self.n_per_group, axis=1)
