import numpy as np
import pandas as pd
import pytest

from debench.data import Dataset
from debench.simulate import Source


@pytest.fixture(scope="session")
def known():
    """Synthetic negative binomial counts, 30 + 20 samples: dispersion 0.1, and the first 150 genes 8-fold changed."""
    rng = np.random.default_rng(0)
    in_other = np.arange(50) >= 30
    means = np.outer(rng.permutation(np.geomspace(0.3, 3000, 1000)), rng.uniform(0.5, 2, 50))
    means[:150, in_other] *= np.resize([8, 1 / 8], (150, 1))
    counts = pd.DataFrame(rng.negative_binomial(10, 10 / (10 + means))).rename(index=str, columns=str)
    genes = pd.DataFrame({"biotype": np.resize(["mRNA", "lncRNA", "mRNA", None], 1000)}, counts.index)
    return Dataset.assemble("known", counts, np.where(in_other, "b", "a"), baseline="a", genes=genes)


@pytest.fixture(scope="session")
def source(known):
    return Source(known)
