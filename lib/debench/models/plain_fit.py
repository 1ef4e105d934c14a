"""Plain negative binomial fits, with no trend and no shrinkage. Counts are genes × samples.

`design` is a model, or marks a second group with a mean of its own.
"""

import numpy as np

from debench.models.model import Model
from debench.models.one_way import OneWay
from debench.stats.negative_binomial import fit_rates
from debench.stats.splines import maximize_interpolant

_LOG_DISPERSIONS = np.linspace(np.log(1e-4), np.log(100), 21)


def fit_genes(counts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each gene's mean at size factor 1, and its dispersion, in one group."""
    dispersion = gene_dispersions(counts, sizes)
    return fit_rates(*_for_kernels(counts, sizes), dispersion), dispersion


def gene_dispersions(counts: np.ndarray, sizes: np.ndarray, design: Model | np.ndarray | None = None) -> np.ndarray:
    """The dispersion that maximizes each gene's Cox-Reid adjusted likelihood."""
    return np.exp(maximize_interpolant(_LOG_DISPERSIONS, _likelihoods(counts, sizes, design)))


def common_dispersion(counts: np.ndarray, sizes: np.ndarray, design: Model | np.ndarray | None = None) -> float:
    """The one dispersion that maximizes the sum of those likelihoods."""
    total = _likelihoods(counts, sizes, design).sum(axis=1, keepdims=True)
    return float(np.exp(maximize_interpolant(_LOG_DISPERSIONS, total)[0]))


def _likelihoods(counts: np.ndarray, sizes: np.ndarray, design: Model | np.ndarray | None) -> np.ndarray:
    design = np.zeros(len(sizes), bool) if design is None else design
    model = design if isinstance(design, Model) else OneWay.of_groups(design)
    return model.cox_reid(*_for_kernels(counts, sizes), np.exp(_LOG_DISPERSIONS))


def _for_kernels(counts: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Writable C-ordered floats, since any other kind of array would be compiled anew."""
    return np.array(counts.T, float, order="C"), np.array(sizes, float)
