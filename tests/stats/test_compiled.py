import math

import numpy as np
import pytest
from scipy import special

from debench.stats import compiled

WIDE = np.geomspace(1e-12, 1e12, 499)


@pytest.mark.parametrize(
    ("name", "exact", "at", "absolute"),
    [
        ("log", np.log, np.concatenate([WIDE, 1 + WIDE]), 0),
        ("log1p", np.log1p, np.concatenate([WIDE, -WIDE[WIDE < 0.9]]), 0),
        ("exp", np.exp, np.linspace(-699, 699, 999), 0),
        ("log_gamma", special.gammaln, WIDE, 1e-9),
        ("digamma_rest", lambda x: special.digamma(x) - np.log(x + 6), WIDE, 1e-9),
    ],
)
def test_elementary_functions(name, exact, at, absolute):
    function = getattr(compiled, name)
    np.testing.assert_allclose([function(x) for x in at], exact(at), rtol=1e-13, atol=absolute)


@pytest.mark.parametrize("step", [1e-20, 1e-8, 1e-3, 0.3, 50.0])
def test_log_rising_is_the_sum_of_logs_even_as_the_step_vanishes(step):
    for count in (0, 1, 2, 7, 5000):
        expected = math.fsum(math.log1p(k * step) for k in range(count))
        assert compiled.log_rising(float(count), step) == pytest.approx(expected, rel=1e-12, abs=1e-9)


@pytest.mark.parametrize("below", [1e-30, 0.7, 1.0, 1.41, 3e20])
def test_log_ratio_keeps_its_precision_near_one(below):
    found = [compiled.log_ratio(below + below * x, below, below * x) for x in WIDE]
    np.testing.assert_allclose(found, np.log1p(WIDE), rtol=1e-12)


def test_gamma_rests_add_up_to_a_sum_of_log_gammas():
    total, product = 0.0, 1.0
    for x in WIDE[WIDE < 1e4]:
        value, product = compiled.gamma_rest(x, product)
        total += value + x * math.log(x + 6) - x - 6 + math.log(2 * math.pi) / 2
    assert total + math.log(product) / 2 == pytest.approx(special.gammaln(WIDE[WIDE < 1e4]).sum(), abs=1e-6)
