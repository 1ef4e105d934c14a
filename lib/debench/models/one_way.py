"""A mean for each group of samples. A GLM is then a one-dimensional fit for each, which is what makes it quick."""

from collections.abc import Callable, Iterable
from functools import partial

import numpy as np

from debench.models.model import DIVERGED, RIDGE, Dispersion, Fit, Inverse, Model
from debench.stats.arrays import Floats, Integers, Mask, take_genes
from debench.stats.compiled import BLOCK, exp, kernel, log
from debench.stats.negative_binomial import LEAST_MEAN, fit_rates, one_way_cox_reid, per_gene, pooled_one_way_cox_reid

_CACHED_CELLS = 2**15  # so many counts and weights stay in the processor's cache while every dispersion is tried


class OneWay(Model):
    """A design with as many coefficients as distinct rows, such as two groups."""

    @classmethod
    def of_groups(cls, in_other_group: Mask) -> "OneWay":
        """Two groups, or one if no sample is in the other."""
        pooled = cls(np.ones((1, 1)), np.zeros(len(in_other_group), np.intp))
        return cls(np.tri(2), in_other_group.astype(np.intp), pooled) if in_other_group.any() else pooled

    @property
    def blocks(self) -> tuple[Integers, Floats]:
        return self.rows, np.empty((0, len(self.rows)))

    def fit(
        self,
        counts: Floats,
        sizes: Floats,
        dispersion: Dispersion,
        weights: Floats | None = None,
        prior_counts: Floats | None = None,
    ) -> Fit:
        rates = fit_rates(counts, sizes, dispersion, weights, prior_counts=prior_counts, rows=self.rows)
        return Fit(self, counts, sizes, dispersion, weights, rates)

    def fit_floored(self, counts: Floats, sizes: Floats, dispersion: Floats) -> Fit:
        members = (np.flatnonzero(self.rows == row) for row in range(len(self.matrix)))
        log_rates = np.array(
            [_reweighted_least_squares(counts, sizes, each, dispersion, LEAST_MEAN) for each in members]
        )
        failed = ~(np.abs(log_rates) <= DIVERGED).all(axis=0)
        if failed.any():
            log_rates[:, failed] = self._maximize_directly(take_genes(counts, failed), sizes, dispersion[failed])
        return Fit(self, counts, sizes, dispersion, None, np.exp(log_rates))

    def _maximize_directly(self, counts: Floats, sizes: Floats, dispersion: Floats) -> Floats:
        """Log rates without the floor on means. Only the wide prior then stops a group of zeros."""
        rates, depths = self.fit(counts, sizes, dispersion).rates, np.bincount(self.rows, sizes)[:, None]
        log_rates = np.log(np.maximum(rates, 1e-6))
        for _ in range(5):
            pull = -RIDGE * self.to_coefficients.T @ self.to_coefficients @ log_rates
            log_rates = np.where(rates > 0, log_rates, np.log(np.maximum(pull, RIDGE) / depths))
        return log_rates

    def cox_reid(
        self,
        counts: Floats,
        sizes: Floats,
        dispersions: Iterable[Dispersion],
        weights: Floats | None = None,
        *,
        skip_zero_fits: bool = False,  # a group of zeros adds nothing here in any case
    ) -> Floats:
        grid = np.array([np.zeros(counts.shape[1]) + dispersion for dispersion in dispersions])
        width = BLOCK * max(_CACHED_CELLS // (BLOCK * len(counts)), 1)
        for start in range(0, counts.shape[1], width):
            part = np.s_[:, start : start + width]
            table = self._table(counts[part], sizes, None if weights is None else weights[part])
            for row in grid[part]:
                row[:] = one_way_cox_reid(*table, row)
        return grid

    def pooled_cox_reid(self, counts: Floats, sizes: Floats, weights: Floats | None) -> Callable[[float], float]:
        return partial(pooled_one_way_cox_reid, *self._table(counts, sizes, weights))

    def _table(self, counts: Floats, sizes: Floats, weights: Floats | None) -> tuple[Floats | Integers, ...]:
        """The arguments that stay the same from one dispersion to the next."""
        weights, rates = per_gene(counts, 0, weights)[1], np.zeros((len(self.matrix), counts.shape[1]))
        return np.ascontiguousarray(counts), sizes, self.rows, np.ascontiguousarray(weights), rates

    def _invert(self, information: Floats) -> Inverse:
        return Inverse(*_invert_diagonal(information, self.contrast))

    def _solve(self, totals: Floats, sums: Floats) -> tuple[Floats, Floats]:
        return sums / totals, self.contrast**2 @ (1 / totals)

    def _rank(self, present: Mask) -> Floats:
        return present.sum(axis=0)


@kernel
def _invert_diagonal(information: Floats, contrast: Floats) -> tuple[Floats, Floats, Floats]:
    rows, genes = information.shape
    log_determinant, row_variance, contrast_variance = np.zeros(genes), np.empty((rows, genes)), np.zeros(genes)
    for row in range(rows):
        total, variance, square = information[row], row_variance[row], contrast[row] ** 2
        for g in range(genes):
            log_determinant[g] += log(total[g])
            variance[g] = 1.0 / total[g]
            contrast_variance[g] += square * variance[g]
    return log_determinant, row_variance, contrast_variance


@kernel
def _reweighted_least_squares(
    counts: Floats, sizes: Floats, members: Integers, dispersion: Floats, least_mean: float
) -> Floats:
    """One group's log rates, with means held at `least_mean` or more. Infinite where this fails."""
    samples, genes = len(members), len(dispersion)
    log_rates, work = np.zeros(genes), np.empty((4, BLOCK))
    rate, response, total, change = work[0], work[1], work[2], work[3]
    for start in range(0, genes, BLOCK):
        log_rate, phi = log_rates[start : start + BLOCK], dispersion[start : start + BLOCK]
        for j in members:
            y, size = counts[j, start : start + BLOCK], sizes[j]
            for g in range(len(y)):
                log_rate[g] += log(y[g] / size + 0.1) / samples
        for _ in range(100):
            for g in range(len(phi)):
                rate[g], response[g], total[g] = exp(log_rate[g]), 0.0, 0.0
            for j in members:
                y, size, log_floor = counts[j, start : start + BLOCK], sizes[j], log(least_mean / sizes[j])
                for g in range(len(y)):
                    mean = max(rate[g] * size, least_mean)
                    damping = 1.0 / (1.0 + phi[g] * mean)
                    response[g] += damping * (mean * max(log_rate[g], log_floor) + y[g] - mean)
                    total[g] += damping * mean
            unsettled = 0
            for g in range(len(phi)):
                updated = response[g] / total[g] if log_rate[g] <= DIVERGED else log_rate[g]
                change[g] = abs(updated - log_rate[g])
                log_rate[g] = updated
                unsettled += change[g] > 1e-5
            if not unsettled:
                break
        for g in range(len(phi)):
            log_rate[g] = np.inf if change[g] > 1e-3 else log_rate[g]
    return log_rates
