"""What a method may ask of a design."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from debench.stats.arrays import Floats, Integers, Mask
from debench.stats.ascent import Objective
from debench.stats.compiled import kernel
from debench.stats.linear import residual_squares, row_sums
from debench.stats.negative_binomial import deviance, fixed_mean_likelihood

Dispersion = Floats | float

RIDGE = 1e-6 / np.log(2) ** 2  # precision of DESeq2's very wide prior on each coefficient
DIVERGED = 30.0  # a coefficient beyond which DESeq2 gives up on reweighted least squares


@dataclass(frozen=True, eq=False)
class Fit:
    """A negative binomial fit. A sample's mean is its size times the rate of its row; `rates` are rows × genes."""

    model: "Model"
    counts: Floats
    sizes: Floats
    dispersion: Dispersion
    weights: Floats | None
    rates: Floats
    stalled: Mask | np.bool_ = np.False_  # the genes whose search ended short of the maximum

    def means(self) -> Floats:
        means = self.rates[self.model.rows]
        means *= self.sizes[:, None]
        return means

    def nonzero(self) -> Mask:
        """Samples × genes: False where a zero is fitted exactly, and so says nothing about the dispersion."""
        return (self.counts > 0) | (self.means() >= 1e-4)

    @cached_property
    def deviance(self) -> Floats:
        return deviance(self.counts, self.sizes, self.rates, self.dispersion, self.weights, rows=self.model.rows)

    @property
    def lfc(self) -> Floats:
        return self.model.contrast @ np.log2(self.rates)

    def likelihood_ratio(self) -> Floats:
        """The deviance that the group effect saves."""
        null = self.model.null.fit(self.counts, self.sizes, self.dispersion, self.weights)
        return np.maximum(null.deviance - self.deviance, 0)


class LinearFit(NamedTuple):
    fitted: Floats  # rows × genes
    effect: Floats
    variance: Floats  # residual, of an observation with weight 1
    unscaled_error: Floats  # standard error of the effect when the variance is 1


class Inverse(NamedTuple):
    """What is needed of (XᵀWX)⁻¹, for each gene."""

    log_determinant: Floats  # of XᵀWX
    row_variance: Floats  # of each row's linear predictor, rows × genes
    contrast_variance: Floats


class Model(ABC):
    """A design matrix X whose last column is the group effect, held as its distinct rows.

    `rows` says which of them each sample has, and `null` is the model without the group effect. Tables
    are samples × genes throughout.
    """

    def __init__(self, matrix: Floats, rows: Integers, null: "Model | None" = None) -> None:
        self.matrix, self.rows = matrix, rows
        self.null = null or self
        self.n_coefficients = matrix.shape[1]
        self.residual_df = len(rows) - self.n_coefficients

    @cached_property
    def to_coefficients(self) -> Floats:
        """Turns the rows' linear predictors into coefficients."""
        return np.linalg.solve(self.matrix.T @ self.matrix, self.matrix.T)

    @cached_property
    def contrast(self) -> Floats:
        """Turns the rows' linear predictors into the group effect."""
        return self.to_coefficients[-1]

    @property
    def replicates(self) -> Integers:
        """For each sample, how many have its row."""
        return np.bincount(self.rows)[self.rows]

    @property
    def is_saturated(self) -> bool:
        """Whether each row has a mean of its own."""
        return len(self.matrix) == self.n_coefficients

    @property
    @abstractmethod
    def blocks(self) -> tuple[Integers, Floats]:
        """The same design as a level of one factor for each sample, and further columns × samples."""

    @abstractmethod
    def fit(
        self,
        counts: Floats,
        sizes: Floats,
        dispersion: Dispersion,
        weights: Floats | None = None,
        prior_counts: Floats | None = None,
    ) -> Fit:
        """By maximum likelihood, after adding `prior_counts` to the samples."""

    @abstractmethod
    def fit_floored(self, counts: Floats, sizes: Floats, dispersion: Floats) -> Fit:
        """DESeq2's fit: no mean counts as less than `LEAST_MEAN`, and the coefficients have a very wide prior."""

    @abstractmethod
    def cox_reid(
        self,
        counts: Floats,
        sizes: Floats,
        dispersions: Iterable[Dispersion],
        weights: Floats | None = None,
        *,
        skip_zero_fits: bool = False,
    ) -> Floats:
        """The adjusted profile log-likelihood up to a constant, dispersions × genes.

        The adjustment (Cox and Reid 1987) makes up for the means having been fitted to the same counts.
        """

    @abstractmethod
    def pooled_cox_reid(self, counts: Floats, sizes: Floats, weights: Floats | None) -> Callable[[float], float]:
        """The sum of `cox_reid` over the genes, as a function of one dispersion for all."""

    def has_maximum(self, counts: Floats) -> Mask:
        """The genes whose fit is sure to end at a maximum. The others' `cox_reid` is rough in the dispersion."""
        return np.ones(counts.shape[1], bool)

    @abstractmethod
    def _invert(self, information: Floats) -> Inverse:
        """`information` is the sum of the working weights, rows × genes."""

    @abstractmethod
    def _solve(self, totals: Floats, sums: Floats) -> tuple[Floats, Floats]:
        """From `row_sums`, the least-squares value of each row, and the variance of the group effect."""

    @abstractmethod
    def _rank(self, present: Mask) -> Floats:
        """For each gene, the rank of the rows that are present."""

    def cox_reid_at(self, counts: Floats, sizes: Floats, rates: Floats) -> Objective:
        """DESeq2's version of `cox_reid`, in which the rates stay as they are given."""

        def objective(genes: Integers, log_dispersion: Floats) -> tuple[Floats, Floats]:
            at = counts, sizes, self.rows, rates, genes, log_dispersion
            height, slope, information, fall = fixed_mean_likelihood(*at)
            inverse = self._invert(information)
            _adjust(height, slope, inverse.log_determinant, inverse.row_variance, fall)
            return height, slope

        return objective

    def least_squares(self, values: Floats, weights: Floats | None = None) -> LinearFit:
        weights = np.ones((1, values.shape[1])) if weights is None else weights
        fitted, contrast_variance = self._solve(*row_sums(values, weights, self.rows))
        variance = residual_squares(values, weights, self.rows, fitted) / self.residual_df
        return LinearFit(fitted, self.contrast @ fitted, variance, np.sqrt(contrast_variance))

    def contrast_variance(self, weights: Floats) -> Floats:
        """The variance of the group effect, given the working weights."""
        return self._invert(self._by_row(weights)).contrast_variance

    def leverage(self, weights: Floats) -> Floats:
        """How far each observation pulls its own fitted value, given the working weights."""
        leverage = self._invert(self._by_row(weights)).row_variance[self.rows]
        leverage *= weights
        return leverage

    def residual_df_among(self, present: Mask) -> Floats:
        """For each gene, the degrees of freedom left by the samples that are present."""
        by_row = self._by_row(present.astype(float))
        return by_row.sum(axis=0) - self._rank(by_row > 0)

    def _by_row(self, weights: Floats) -> Floats:
        return row_sums(weights, weights, self.rows)[0]


@kernel
def _adjust(height: Floats, slope: Floats, log_determinant: Floats, row_variance: Floats, fall: Floats) -> None:
    """Take half the log determinant off the height. Compiled, because a search ends in many rounds on few genes."""
    for g in range(len(height)):
        height[g] -= 0.5 * log_determinant[g]
    for row in range(len(fall)):
        for g in range(len(slope)):
            slope[g] += 0.5 * fall[row, g] * row_variance[row, g]
