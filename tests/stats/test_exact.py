import numpy as np
import pytest
from scipy import special, stats

from debench.stats.exact import doubled_tail


@pytest.mark.parametrize("total", [1, 12, 700, 200_000])
@pytest.mark.parametrize("shapes", [(0.05, 0.3), (0.6, 40), (3, 3), (25, 250), (1e6, 1e6)])
def test_against_summing_every_term(total, shapes):
    shapes, means, splits = np.array(shapes, float), total * np.array([0.45, 0.55]), np.arange(total + 1)
    chance = shapes / (shapes + means)
    logs = stats.nbinom.logpmf(splits, shapes[0], chance[0]) + stats.nbinom.logpmf(total - splits, shapes[1], chance[1])
    mass = special.softmax(logs)
    first = np.unique(np.rint(total * np.array([0, 0.001, 0.1, 0.44, 0.46, 0.6, 0.99, 1]))).astype(int)
    low = first < means[0]
    expected = np.minimum(1, 2 * np.where(low, np.cumsum(mass)[first], np.cumsum(mass[::-1])[::-1][first]))
    tilt = np.full(len(first), np.log1p(-chance[0]) - np.log1p(-chance[1]))
    ours = doubled_tail(np.array([first, total - first], float), np.repeat(shapes[:, None], len(first), 1), tilt, low)
    np.testing.assert_allclose(ours, expected, rtol=1e-4, atol=1e-280)


def test_a_trillion_reads_follow_the_beta_limit():
    p = doubled_tail(np.array([[3e11], [7e11]]), np.array([[20.0], [20.0]]), np.zeros(1), np.array([True]))
    assert p == pytest.approx(2 * stats.beta.cdf(0.3, 20, 20), rel=1e-4)
