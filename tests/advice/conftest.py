import numpy as np
import pandas as pd
import pytest

import debench


@pytest.fixture(scope="session")
def made_up():
    """Negative binomial genes of about 1,000 reads, with a biological CV for each group, and perhaps in blocks."""

    def make(sizes, bcvs, changed=0.0, **blocks):
        rng = np.random.default_rng(0)
        dispersion = np.repeat(bcvs, sizes) ** 2.0
        means = rng.lognormal(7, 0.3, (600, 1)) * np.ones(sum(sizes))
        means[: round(600 * changed), sizes[0] :] *= rng.choice([0.3, 3], (round(600 * changed), 1))
        for levels in blocks.values():
            means *= rng.lognormal(0, 0.6, (600, max(levels) + 1))[:, levels]
        counts = pd.DataFrame(rng.poisson(rng.gamma(1 / dispersion, means * dispersion))).add_prefix("s")
        sheet = {name: [f"{name}{level}" for level in levels] for name, levels in blocks.items()}
        sheet = pd.DataFrame({"sample": counts.columns, "group": np.repeat(["a", "b"], sizes), **sheet})
        return debench.load(counts.rename(index="g{}".format), samples=sheet)

    return make
