"""The model that suits a design matrix."""

import numpy as np

from debench.models.general import General
from debench.models.model import Model
from debench.models.one_way import OneWay
from debench.stats.arrays import Floats


def model_for(design: Floats, n_levels: int) -> Model:
    """`design` is samples × coefficients, of full rank: the levels of one factor, the intercept, others, the group."""
    return _simplest(design, n_levels, null=_simplest(design[:, :-1], n_levels))


def _simplest(design: Floats, n_levels: int, null: Model | None = None) -> Model:
    matrix, rows = np.unique(design, axis=0, return_inverse=True)
    if len(matrix) == design.shape[1]:
        return OneWay(matrix, rows.ravel(), null)
    return General(matrix, rows.ravel(), n_levels, null)
