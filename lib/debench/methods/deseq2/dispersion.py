"""DESeq2's dispersions: gene-wise, a trend against the mean, and the first shrunk toward the second."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized
from debench.methods.deseq import moment_dispersion
from debench.stats.arrays import Floats, Integers, median
from debench.stats.ascent import LEAST_DISPERSION, MOST_STEPS, Objective, climb, search_grid
from debench.stats.compiled import kernel
from debench.stats.empirical_bayes import trigamma
from debench.stats.local_regression import local_quadratic
from debench.stats.splines import Curve


class GeneDispersions(NamedTuple):
    mean: Floats
    estimate: Floats
    likelihood: Objective
    highest: float


class DispersionPrior(NamedTuple):
    trend: Curve
    residual_sd: float  # of the gene-wise log dispersions around the trend
    variance: float  # of the true ones


def fit_gene_dispersions(table: Normalized) -> GeneDispersions:
    """Cox-Reid estimates, started from the smaller of two moment estimates."""
    model, scaled = table.model, table.counts / table.size_factors[:, None]
    mean, rates, highest = scaled.mean(axis=0), model.least_squares(scaled).fitted, max(10.0, len(scaled))
    within = _excess_variance(scaled, model.rows, rates) / model.residual_df
    overall = moment_dispersion(table.size_factors, mean, scaled.var(axis=0, ddof=1))
    start = np.clip(np.minimum(within, overall), LEAST_DISPERSION, highest)
    if not model.is_saturated:
        rates = model.fit_floored(table.counts, table.size_factors, start).rates

    likelihood = model.cox_reid_at(table.counts, table.size_factors, rates)
    position, first_height, height, steps = climb(likelihood, np.log(start))
    estimate = np.where(height < first_height + np.abs(first_height) / 1e6, start, np.exp(position))
    doubtful = np.flatnonzero(((steps == 1) | (steps == MOST_STEPS)) & (estimate > 10 * LEAST_DISPERSION))
    estimate[doubtful] = np.exp(search_grid(likelihood, doubtful, highest))
    return GeneDispersions(mean, np.clip(estimate, LEAST_DISPERSION, highest), likelihood, highest)


@kernel
def _excess_variance(scaled: Floats, rows: Integers, rates: Floats) -> Floats:
    """Summed over the samples: the squared residual beyond Poisson noise, over the squared mean."""
    total = np.zeros(scaled.shape[1])
    for j in range(len(scaled)):
        y, rate = scaled[j], rates[rows[j]]
        for g in range(len(y)):
            mean = max(rate[g], 1.0)
            total[g] += ((y[g] - mean) ** 2 - mean) / mean**2
    return total


def fit_dispersion_prior(genes: GeneDispersions, residual_df: int) -> DispersionPrior:
    usable = genes.estimate > 100 * LEAST_DISPERSION
    if usable.sum() < 3:
        raise DebenchError(
            "Hardly any gene varies more than Poisson counts do, so DESeq2 has no dispersion trend to fit."
        )
    mean, estimate = genes.mean[usable], genes.estimate[usable]
    trend = _parametric_trend(mean, estimate) or _local_trend(mean, estimate)
    residuals = np.log(estimate / trend(mean))
    sd = 1.4826 * float(median(np.abs(residuals - median(residuals))))
    variance = sd**2 - float(trigamma(residual_df / 2)) if residual_df > 3 else _match_histogram(residuals, residual_df)
    return DispersionPrior(trend, sd, max(variance, 0.25))


def shrink_dispersions(genes: GeneDispersions, prior: DispersionPrior) -> Floats:
    """The posterior mode, except for genes so far above the trend that the prior seems not to apply."""
    trend, highest = prior.trend(genes.mean), genes.highest
    centre = np.log(trend)

    def posterior(chosen: Integers, position: Floats) -> tuple[Floats, Floats]:
        (height, slope), offset = genes.likelihood(chosen, position), position - centre[chosen]
        pull = offset / prior.variance
        return height - pull * offset / 2, slope - pull

    position, _, _, steps = climb(posterior, np.log(np.where(genes.estimate > 0.1 * trend, genes.estimate, trend)))
    doubtful = np.flatnonzero(steps == MOST_STEPS)
    position[doubtful] = search_grid(posterior, doubtful, highest)
    far_above = genes.estimate > trend * np.exp(2 * prior.residual_sd)
    return np.where(far_above, genes.estimate, np.clip(np.exp(position), LEAST_DISPERSION, highest))


def _parametric_trend(mean: Floats, dispersion: Floats) -> Curve | None:
    """a + b / mean, refitted without the genes far from it. None unless a and b settle at positive values."""
    design, coefficients = np.array([np.ones(len(mean)), 1 / mean]), np.array([0.1, 1.0])
    for _ in range(11):
        ratio = dispersion / (coefficients @ design)
        near, previous = np.flatnonzero((ratio > 1e-4) & (ratio < 15)), coefficients
        if len(near) < 3:
            return None
        coefficients, converged = _gamma_regression(design.take(near, axis=1), dispersion[near], previous)
        if coefficients.min() <= 0:
            return None
        if converged and np.sum(np.log(coefficients / previous) ** 2) < 1e-6:
            break
    else:
        return None
    return lambda at: coefficients[0] + coefficients[1] / at


def _gamma_regression(design: Floats, y: Floats, coefficients: Floats) -> tuple[Floats, bool]:
    """Identity link, by reweighted least squares, and whether it converged."""
    fitted, previous_deviance = coefficients @ design, np.inf
    for _ in range(26):
        inverse = 1 / fitted
        ratio = y * inverse
        deviance = 2 * (ratio.sum() - len(y) - np.log(ratio).sum())
        if abs(deviance - previous_deviance) < 1e-8 * (deviance + 0.1):
            return coefficients, True
        weighted = design * inverse**2
        step = np.linalg.lstsq(weighted @ design.T, weighted @ y)[0] - coefficients
        while (fitted := (coefficients + step) @ design).min() <= 0:
            step /= 2
        coefficients, previous_deviance = coefficients + step, deviance
    return coefficients, False


def _local_trend(mean: Floats, dispersion: Floats) -> Curve:
    log_trend = local_quadratic(np.log(mean), np.log(dispersion), weights=mean)
    return lambda at: np.exp(np.clip(log_trend(np.log(at)), -300, 300))


def _match_histogram(residuals: Floats, residual_df: int) -> float:
    """With few df, the prior variance whose simulated residuals look most like the observed ones."""
    observed = np.histogram(residuals, bins=40, range=(-10, 10))[0]
    observed, simulated = observed / max(observed.sum(), 1), _simulated_histograms()[residual_df - 1]
    floor = np.minimum(np.where(simulated > 0, simulated, 1).min(axis=1), np.where(observed > 0, observed, 1).min())
    divergence = np.log((observed + floor[:, None]) / (simulated + floor[:, None])) @ observed
    variances, fine = np.linspace(0, 8, 200), np.linspace(0, 8, 1000)
    return float(
        fine[local_quadratic(variances, divergence, span=0.2, vertices=_loess_vertices(variances))(fine).argmin()]
    )


def _loess_vertices(x: Floats) -> list[float]:
    """Where R's `loess` fits: just outside the ends, and where halving sorted x leaves at most 8 points a cell."""

    def splits(cell: Floats) -> list[float]:
        half = (len(cell) + 1) // 2
        return [] if len(cell) <= 8 else [*splits(cell[:half]), cell[half - 1], *splits(cell[half:])]

    return [x[0] - 0.005 * np.ptp(x), *splits(x), x[-1] + 0.005 * np.ptp(x)]


@cache
def _simulated_histograms() -> Floats:
    """df (1, 2, 3) × 200 prior variances × 40 bins. DESeq2 fixes its seed, so its draws are the same for all data.

    Their noise moves the estimate, so these are R's very draws; draws.R writes them.
    """
    with (files("debench.methods.deseq2") / "draws.tsv").open() as file:
        counts = np.loadtxt(file).reshape(3, 200, 40)
    return counts / counts.sum(axis=2, keepdims=True)
