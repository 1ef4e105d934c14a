"""Any additive design, by reweighted least squares in time that is linear in the levels of its largest factor."""

from collections.abc import Callable, Iterable

import numpy as np

from debench.models.model import DIVERGED, RIDGE, Dispersion, Fit, Inverse, Model
from debench.models.normal_equations import common_log_rate, descend, solve
from debench.stats.arrays import Floats, Integers, Mask, take_genes
from debench.stats.negative_binomial import LEAST_MEAN, likelihood, per_gene


class General(Model):
    """The first `n_levels` columns of the matrix indicate the levels of one factor, and the intercept follows them.

    The fits take R's steps and stop where R stops. A gene with no reads in some level has no finite maximum, so the
    stopping point enters its Cox-Reid adjustment.
    """

    def __init__(self, matrix: Floats, rows: Integers, n_levels: int, null: Model | None = None) -> None:
        super().__init__(matrix, rows, null)
        self._n_levels = n_levels
        self._levels = (matrix[:, :n_levels] @ np.arange(1, n_levels + 1)).astype(np.intp) - 1
        self._dense = np.ascontiguousarray(matrix[:, n_levels:])
        edges = np.append(0, np.cumsum(np.bincount(rows)))
        self._design = self._levels, self._dense, np.argsort(rows, kind="stable"), edges

    @property
    def blocks(self) -> tuple[Integers, Floats]:
        return self._levels[self.rows] + 1, self._dense[self.rows, 1:].T

    def fit(
        self,
        counts: Floats,
        sizes: Floats,
        dispersion: Dispersion,
        weights: Floats | None = None,
        prior_counts: Floats | None = None,
    ) -> Fit:
        fitted_to = counts if prior_counts is None else counts + prior_counts[:, None]
        coefficients = self._maximize(fitted_to, sizes, *per_gene(counts, dispersion, weights))
        return Fit(self, counts, sizes, dispersion, weights, self._rates(coefficients))

    def fit_floored(self, counts: Floats, sizes: Floats, dispersion: Floats) -> Fit:
        weights = np.ones((1, len(dispersion)))
        start = self.to_coefficients @ self.least_squares(np.log(counts / sizes[:, None] + 0.1)).fitted
        coefficients, rule = start.copy(), (1e-8, RIDGE, LEAST_MEAN, DIVERGED)
        failed = descend(self._design, counts, sizes, dispersion, weights, coefficients, *rule)
        last, stalled = coefficients.copy(), np.zeros(len(failed), bool)
        some = take_genes(counts, failed), sizes, dispersion[failed], take_genes(weights, failed)
        coefficients[:, failed] = self._maximize(*some, tolerance=1e-9, ridge=RIDGE)
        # DESeq2 searches for that mode too. It can end elsewhere along a slope, or if a group has hardly a read.
        has_slope = not np.isin(self._dense, (0, 1)).all()
        for g in np.flatnonzero(failed & (has_slope | (np.abs(coefficients[-1]) > 5))):
            from debench.models.bounded_search import search_as_deseq2  # SciPy's optimizers are slow to import

            origin = last[:, g] if np.abs(last[:, g]).max() < DIVERGED * np.log(2) else start[:, g] * np.log(2)
            gene = self.matrix[self.rows], counts[:, g], sizes, dispersion[g]
            coefficients[:, g], stalled[g] = search_as_deseq2(*gene, origin, coefficients[:, g])
        return Fit(self, counts, sizes, dispersion, None, self._rates(coefficients), stalled)

    def cox_reid(
        self,
        counts: Floats,
        sizes: Floats,
        dispersions: Iterable[Dispersion],
        weights: Floats | None = None,
        *,
        skip_zero_fits: bool = False,
    ) -> Floats:
        present = self.fit(counts, sizes, 0.05).nonzero() if skip_zero_fits else None
        masked, has_mean = weights, None
        if present is not None:
            masked = present * (1.0 if weights is None else weights)
            has_mean = self._by_row(masked) > 0
        likelihoods: list[Floats] = []
        coefficients: Floats | None = None
        for dispersion in dispersions:
            # Without zero fits there is a maximum, and the last fit is a good start for the next.
            start: Floats | None = coefficients if skip_zero_fits else None
            coefficients = self._maximize(counts, sizes, *per_gene(counts, dispersion, masked), start)
            rates = self._rates(coefficients)
            if has_mean is not None:
                rates *= has_mean
            height, information = likelihood(counts, sizes, self.rows, *per_gene(counts, dispersion, weights), rates)
            likelihoods.append(height - self._invert(information).log_determinant / 2)
        return np.array(likelihoods) * (1 if present is None else self.residual_df_among(present) > 0)

    def pooled_cox_reid(self, counts: Floats, sizes: Floats, weights: Floats | None) -> Callable[[float], float]:
        return lambda dispersion: float(self.cox_reid(counts, sizes, [dispersion], weights).sum())

    def _maximize(
        self,
        counts: Floats,
        sizes: Floats,
        dispersion: Floats,
        weights: Floats,
        start: Floats | None = None,
        *,
        tolerance: float = 1e-6,
        ridge: float = 0.0,
    ) -> Floats:
        """Coefficients × genes, by damped steps. Overwrites `start`."""
        if start is None:
            start = np.zeros((self.n_coefficients, len(dispersion)))
            start[self._n_levels] = common_log_rate(counts, sizes, dispersion, weights)
        descend(self._design, counts, sizes, dispersion, weights, start, tolerance, ridge, 0.0, np.inf)
        return start

    def _rates(self, coefficients: Floats) -> Floats:
        logs = self._dense @ coefficients[self._n_levels :]
        logs[self._levels >= 0] += coefficients[self._levels[self._levels >= 0]]
        return np.exp(np.clip(logs, -200, 200, out=logs), out=logs)

    def _invert(self, information: Floats) -> Inverse:
        _, row_variance, inverse_pivots, log_determinant = solve(self._levels, self._dense, information, information)
        return Inverse(log_determinant, row_variance, inverse_pivots[-1])

    def _solve(self, totals: Floats, sums: Floats) -> tuple[Floats, Floats]:
        fitted, _, inverse_pivots, _ = solve(self._levels, self._dense, totals, sums)
        return fitted, inverse_pivots[-1]

    def _rank(self, present: Mask) -> Floats:
        weights = present.astype(float)
        return np.count_nonzero(solve(self._levels, self._dense, weights, weights)[2], axis=0)
