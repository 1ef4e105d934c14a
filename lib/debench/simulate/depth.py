"""Two ways to change how deeply samples were sequenced."""

import numpy as np


def thin(counts: np.ndarray, fraction: float | np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Keep each read with probability `fraction`, which is exactly what shallower sequencing does."""
    return rng.binomial(counts, fraction)


def redraw(counts: np.ndarray, totals: np.ndarray, depths: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Draw `depths` new reads for each sample from its own proportions.

    `counts` may be some of the genes; `totals` are the library sizes over all of them. Unlike thinning, this
    adds a second round of sampling noise to the one already in the counts.
    """
    with_rest = np.vstack([counts, totals - counts.sum(axis=0)])
    return rng.multinomial(depths, (with_rest / totals).T).T[:-1]
