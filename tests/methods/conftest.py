import numpy as np
import pandas as pd
import pytest


def _draw(genes=400, baseline=4, other=4, *, seed=0, dispersion=0.1, depths=None):
    """Negative binomial counts. The first twentieth of the genes rise eightfold, and the next twentieth fall."""
    rng = np.random.default_rng(seed)
    samples, changed = baseline + other, max(genes // 20, 1)
    means = rng.lognormal(4, 1.5, (genes, 1))
    means[: 2 * changed] += 200
    means = means * (rng.lognormal(0, 0.2, samples) if depths is None else depths)
    means[:changed, baseline:] *= 8
    means[changed : 2 * changed, baseline:] /= 8
    shape = 1 / (dispersion * rng.lognormal(0, 0.5, (genes, 1)))
    counts = rng.poisson(rng.gamma(shape, means / shape))
    counts = pd.DataFrame(counts, index=[f"g{g}" for g in range(genes)], columns=[f"s{j}" for j in range(samples)])
    return counts, pd.Series(["control"] * baseline + ["treated"] * other, index=counts.columns)


@pytest.fixture(scope="session")
def draw():
    return _draw
