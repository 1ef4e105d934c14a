import numpy as np
import pytest
from scipy import stats

from debench.stats.pseudo_counts import equalize_sizes


@pytest.mark.parametrize("dispersion", [1e-4, 0.01, 0.03, 0.3, 10.0])
def test_against_scipys_gamma_quantiles(dispersion):
    rng = np.random.default_rng(0)
    sizes, rates = np.array([0.1, 0.7, 1.0, 1.6, 10]), np.geomspace(0.01, 1e6, 400)
    means = np.outer(sizes, rates)
    counts = rng.poisson(means * rng.gamma(0.5 / dispersion, 2 * dispersion, means.shape)).astype(float)
    scale, new_scale = 1 + dispersion * means, 1 + dispersion * rates
    old, new = stats.gamma(means / scale, scale=scale), stats.gamma(rates / new_scale, scale=new_scale)
    by_gamma = np.where(counts >= means, new.isf(old.sf(counts)), new.ppf(old.cdf(counts)))
    by_normal = rates + (counts - means) * np.sqrt(rates * new_scale / (means * scale))
    ours = equalize_sizes(counts, sizes, 1.0, rates, np.full(400, dispersion))
    np.testing.assert_allclose(ours, (by_gamma + by_normal) / 2, rtol=2e-5, atol=2e-5)
