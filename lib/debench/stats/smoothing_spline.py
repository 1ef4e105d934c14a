"""A penalized cubic spline whose smoothness is chosen by generalized cross-validation, as in R's `smooth.spline`."""

import numpy as np
from scipy.interpolate import BSpline
from scipy.linalg import eigh

from debench.errors import DebenchError
from debench.stats.arrays import Floats, quantile
from debench.stats.optimize import minimize


def _knot_count(points: int) -> int:
    if points < 50:
        return points
    if points >= 3200:
        return int(200 + (points - 3200) ** 0.2)
    return int(2 ** np.interp(points, [50, 200, 800, 3200], np.log2([50, 100, 140, 200])))


def _roughness(knots: Floats, size: int) -> Floats:
    """Integrals of products of the basis functions' second derivatives, which are straight between knots."""
    bends = BSpline(knots, np.eye(size), 3)(knots[3:-3], nu=2)
    root_width = np.sqrt(np.diff(knots[3:-3]))[:, None]
    level, tilt = root_width * (bends[1:] + bends[:-1]) / 2, root_width * np.diff(bends, axis=0)
    return level.T @ level + tilt.T @ tilt / 12


def smooth_spline_fitted(x: Floats, y: Floats) -> Floats:
    resolution = 1e-6 * max(float(quantile(x, 0.75) - quantile(x, 0.25)), 1e-6)
    _, first = np.unique(np.rint((x - x.mean()) / resolution), return_index=True)
    if len(first) < 4:
        raise DebenchError("Fewer than four genes differ in mean count, too few to fit a trend against the mean.")
    x = (x - x.min()) / np.ptp(x)
    inner = x[first[np.linspace(0, len(first) - 1, _knot_count(len(first))).astype(int)]]
    knots = np.concatenate([np.zeros(4), inner[1:-1], np.ones(4)])
    basis = BSpline.design_matrix(x, knots, 3, extrapolate=True)
    information, roughness = (basis.T @ basis).toarray(), _roughness(knots, basis.shape[1])
    roughness *= information.diagonal()[2:-3].sum() / roughness.diagonal()[2:-3].sum()

    # In coordinates where both matrices are diagonal, a fit at any penalty is one division a coefficient.
    balance = 1e3
    fidelity, directions = eigh(information, information + balance * roughness, check_finite=False)
    fidelity = np.clip(fidelity, 0, 1)
    centred = y - y.mean()
    projections, total_squares = (basis.T @ centred) @ directions, centred @ centred

    def gains(smoothness: float) -> Floats:
        return 1 / (fidelity + 256 ** (3 * smoothness - 1) * (1 - fidelity) / balance)

    def cross_validation_score(smoothness: float) -> float:
        gain = gains(smoothness)
        residual_squares = total_squares - projections**2 @ (gain * (2 - gain * fidelity))
        return float(residual_squares / max(len(x) - gain @ fidelity, 1e-8) ** 2)

    best = minimize(cross_validation_score, -1.5, 1.5, 1e-4)
    return y.mean() + basis @ (directions @ (gains(best) * projections))
