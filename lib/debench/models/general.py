"""Any additive design, by reweighted least squares in time that is linear in the levels of its largest factor."""

from collections.abc import Callable, Iterable

import numpy as np

from debench.models.model import DIVERGED, RIDGE, Dispersion, Fit, Inverse, Model
from debench.models.normal_equations import NEAR_POISSON, common_log_rate, descend, rates_of, solve
from debench.stats.arrays import Floats, Integers, Mask, take_genes
from debench.stats.negative_binomial import LEAST_MEAN, likelihood, per_gene

_AMPLE_DF = 8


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
        coefficients, rule = start.copy(), (np.zeros(len(dispersion), bool), 1e-8, RIDGE, LEAST_MEAN, DIVERGED)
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
        # Without its zero fits every gene has a maximum.
        has_maximum = np.ones(counts.shape[1], bool) if skip_zero_fits else self.has_maximum(counts)
        likelihoods = np.array(list(map(self._profile(counts, sizes, weights, has_maximum, present), dispersions)))
        return likelihoods * (1 if present is None else self.residual_df_among(present) > 0)

    def pooled_cox_reid(self, counts: Floats, sizes: Floats, weights: Floats | None) -> Callable[[float], float]:
        profile = self._profile(counts, sizes, weights, np.full(counts.shape[1], self.has_maximum(counts).all()))
        return lambda dispersion: float(profile(dispersion).sum())

    def has_maximum(self, counts: Floats) -> Mask:
        if self.residual_df < _AMPLE_DF:  # the likelihood is then so flat that R's search can miss its maximum
            return np.zeros(counts.shape[1], bool)
        return self._rank(self._by_row(counts) > 0) == self.n_coefficients

    def _profile(
        self, counts: Floats, sizes: Floats, weights: Floats | None, has_maximum: Mask, present: Mask | None = None
    ) -> Callable[[Dispersion], Floats]:
        """`cox_reid` for one dispersion after another. A gene that has a maximum starts from its last fit."""
        weights = per_gene(counts, 0, weights)[1]
        masked = weights if present is None else present * weights
        has_mean = None if present is None else self._by_row(masked) > 0
        coefficients: Floats | None = None

        def profile(dispersion: Dispersion) -> Floats:
            nonlocal coefficients
            dispersion = per_gene(counts, dispersion, weights)[0]
            earlier = None if coefficients is None else (coefficients, has_maximum & (dispersion >= NEAR_POISSON))
            coefficients = self._maximize(counts, sizes, dispersion, masked, earlier)
            rates = self._rates(coefficients)
            if has_mean is not None:
                rates *= has_mean
            height, information = likelihood(counts, sizes, self.rows, dispersion, weights, rates)
            return height - solve(self._levels, self._dense, information, information, (False, False))[3] / 2

        return profile

    def _maximize(
        self,
        counts: Floats,
        sizes: Floats,
        dispersion: Floats,
        weights: Floats,
        earlier: tuple[Floats, Mask] | None = None,
        *,
        tolerance: float = 1e-6,
        ridge: float = 0.0,
    ) -> Floats:
        """Coefficients × genes, by damped steps. `earlier` is a fit to overwrite, and the genes that start from it."""
        start, is_near = earlier or (np.zeros((self.n_coefficients, len(dispersion))), np.zeros(len(dispersion), bool))
        if not is_near.all():
            start *= is_near
            start[self._n_levels] += common_log_rate(counts, sizes, dispersion, weights) * ~is_near
        descend(self._design, counts, sizes, dispersion, weights, start, is_near, tolerance, ridge, 0.0, np.inf)
        return start

    def _rates(self, coefficients: Floats) -> Floats:
        return rates_of(self._levels, self._dense, coefficients)

    def _invert(self, information: Floats) -> Inverse:
        _, variance, pivots, log_determinant = solve(self._levels, self._dense, information, information, (False, True))
        return Inverse(log_determinant, variance, pivots[-1])

    def _solve(self, totals: Floats, sums: Floats) -> tuple[Floats, Floats]:
        fitted, _, inverse_pivots, _ = solve(self._levels, self._dense, totals, sums, (True, False))
        return fitted, inverse_pivots[-1]

    def _rank(self, present: Mask) -> Floats:
        weights = present.astype(float)
        return np.count_nonzero(solve(self._levels, self._dense, weights, weights, (False, False))[2], axis=0)
