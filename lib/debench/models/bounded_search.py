"""DESeq2's last resort for a gene whose reweighted least squares does not settle: L-BFGS-B on log2 coefficients."""

import numpy as np
from scipy import optimize, special

from debench.models.model import DIVERGED, RIDGE
from debench.stats.arrays import Floats

_LOG_2 = np.log(2)
_CLEARLY_WORSE = 0.1  # in log posterior


def search_as_deseq2(
    design: Floats, counts: Floats, sizes: Floats, dispersion: float, start: Floats, mode: Floats
) -> tuple[Floats, bool]:
    """Where the search from `start` ends, and whether that is short of the `mode`. All are in natural logs."""
    shape, precision = 1 / dispersion, RIDGE * _LOG_2**2
    # The search stops on a relative change, so the constants matter.
    constant = np.sum(special.gammaln(counts + 1) + special.gammaln(shape) - special.gammaln(counts + shape))
    constant += len(start) * np.log(2 * np.pi / precision) / 2

    def loss(coefficients: Floats) -> tuple[float, Floats]:
        with np.errstate(all="ignore"):
            means = sizes * 2 ** (design @ coefficients)
            value = np.sum(shape * np.log1p(means / shape) - special.xlogy(counts, means / (means + shape)))
            score = _LOG_2 * ((counts - means) / (1 + dispersion * means)) @ design
        if not np.isfinite(value):  # as along a slope such as age; the search then ends where it began
            return 1e300, np.zeros(len(start))
        return constant + value + precision / 2 * coefficients @ coefficients, precision * coefficients - score

    limits, options = optimize.Bounds(-DIVERGED, DIVERGED), {"maxcor": 5, "gtol": 0, "maxiter": 101}
    end = optimize.minimize(loss, start / _LOG_2, jac=True, method="L-BFGS-B", bounds=limits, options=options).x
    return end * _LOG_2, loss(end)[0] > loss(mode / _LOG_2)[0] + _CLEARLY_WORSE
