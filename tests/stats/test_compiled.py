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
        ("digamma", special.digamma, WIDE, 1e-9),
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
