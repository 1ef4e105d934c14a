"""edgeR's dispersions: common, trended and tagwise, by weighted likelihood empirical Bayes."""

import math
from itertools import compress
from typing import NamedTuple

import numpy as np

from debench.errors import DebenchError
from debench.methods.comparison import Normalized, shared
from debench.methods.edger.estimates import abundance, gene_totals
from debench.stats.arrays import Floats, Integers, Mask, stable_order, take_genes
from debench.stats.compiled import kernel
from debench.stats.local_regression import local_means
from debench.stats.lowess import lowess_fitted
from debench.stats.negative_binomial import POISSON
from debench.stats.optimize import minimize, minimize_each, minimize_near
from debench.stats.splines import fit_natural_spline, maximize_interpolant, quantile_knots

TAGWISE_GRID = np.linspace(-6, 6, 11)  # log2 multiples of the dispersion that genes are shrunk toward
_SEARCH = 0, 4**0.25, 1e-5  # for the fourth root of a common dispersion: its range and tolerance


class Trend(NamedTuple):
    abundance: Floats
    dispersion: Floats


def informative_genes(table: Normalized, least_reads: int = 5) -> Mask:
    enough = gene_totals(table) >= least_reads
    if not enough.any():
        raise DebenchError(f"No gene has {least_reads} reads in all, too few to estimate a dispersion.")
    return enough


def shrink_to_neighbours(likelihoods: Floats, abundance: Floats, span: float, prior_weight: float) -> Floats:
    """Maximize each gene's likelihood plus `prior_weight` times the mean likelihood of genes of like abundance.

    `likelihoods` is `TAGWISE_GRID` × genes. Returns multiples of the dispersion at the grid's centre.
    """
    width = max(int(span * len(abundance)), 1)
    return 2 ** maximize_interpolant(
        TAGWISE_GRID, _add_neighbours(likelihoods, stable_order(abundance), width, prior_weight)
    )


@kernel
def _add_neighbours(likelihoods: Floats, order: Integers, width: int, weight: float) -> Floats:
    """Each row less the middle one, plus `weight` times its moving average over `width` genes in this `order`."""
    points, genes = likelihoods.shape
    result, running, middle = np.empty((points, genes)), np.zeros(genes + 1), likelihoods[points // 2]
    for k in range(points):
        row, own = result[k], likelihoods[k]
        for g in range(genes):
            row[g] = own[g] - middle[g]
        total = 0.0
        for place in range(genes):
            total += row[np.uintp(order[place])]
            running[place + 1] = total
        for place in range(genes):
            first, end = max(place - (width - 1) // 2, 0), min(place + width // 2 + 1, genes)
            row[np.uintp(order[place])] += (running[np.uintp(end)] - running[np.uintp(first)]) * weight / (end - first)
    return result


def fit_tagwise_dispersions(table: Normalized, trend: Trend, prior_df: float, weights: Floats | None = None) -> Floats:
    used = informative_genes(table)
    grid = (trend.dispersion * 2**step for step in TAGWISE_GRID)
    likelihoods = table.model.cox_reid(table.counts, table.library_sizes, grid, weights)
    span, prior_weight = min((10 / len(used)) ** 0.23, 1), prior_df / table.model.residual_df
    dispersion = trend.dispersion.copy()
    dispersion[used] *= shrink_to_neighbours(take_genes(likelihoods, used), trend.abundance[used], span, prior_weight)
    return dispersion


def fit_common_dispersion(table: Normalized, genes: Integers, weights: Floats | None = None, guess: float = 0) -> float:
    """The one dispersion, up to 4, that suits these genes best. A `guess` only saves time."""
    weights = None if weights is None else take_genes(weights, genes)
    likelihood = table.model.pooled_cox_reid(take_genes(table.counts, genes), table.library_sizes, weights)
    if guess > 1e-5:
        if (best := minimize_near(lambda x: -likelihood(math.exp(x)), math.log(guess), 0.1)) is not None:
            return min(math.exp(best), 4)
    elif guess and likelihood(POISSON) > likelihood(1e-8):
        return POISSON
    return minimize(lambda fourth_root: -likelihood(fourth_root**4), *_SEARCH) ** 4


def _fit_in_step(table: Normalized, bins: list[Integers], weights: Floats | None) -> Floats:
    """`fit_common_dispersion` without a guess, for many bins at once, so that none waits on its own slowest gene."""

    def losses(trials: dict[int, float]) -> Floats:
        genes, widths = np.concatenate([bins[i] for i in trials]), [len(bins[i]) for i in trials]
        dispersion = np.repeat(list(trials.values()), widths) ** 4
        some = None if weights is None else take_genes(weights, genes)
        (likelihoods,) = table.model.cox_reid(take_genes(table.counts, genes), table.library_sizes, [dispersion], some)
        return -np.add.reduceat(likelihoods, np.cumsum(widths) - widths)

    return np.array(minimize_each(losses, len(bins), *_SEARCH)) ** 4


def abundance_bins(abundance: Floats) -> list[Integers]:
    """Genes by bin. Breaks start evenly spaced, and move toward the quantiles until every bin is full enough."""
    genes, order = len(abundance), stable_order(abundance)
    if genes < 100:
        return [order]
    bins = min(int(genes**0.4), genes // 50)
    least, ordered = min(400, genes // bins), abundance[order]
    shares = np.linspace(0, 1, bins + 1)[1:-1]
    even = ordered[0] + shares * (ordered[-1] - ordered[0])
    quantiles = np.interp(shares * (genes - 1), np.arange(genes), ordered)
    for pull in np.arange(10) / 10:
        cuts = ordered.searchsorted(even + pull * (quantiles - even), side="right")
        if np.diff(cuts, prepend=0, append=genes).min() >= least:
            return np.split(order, cuts)
    return np.array_split(order, bins)


class Bins(NamedTuple):
    abundance: Floats  # of each gene
    centres: Floats
    dispersions: Floats


def fit_bins(table: Normalized, abundance: Floats, weights: Floats | None = None, earlier: Bins | None = None) -> Bins:
    """A common dispersion in each bin of abundance. Its search starts from an `earlier` fit, or from the last bin."""
    bins = abundance_bins(abundance)
    common = np.zeros(len(bins))
    # On a rough likelihood, only R's own search ends where R's does.
    has_maximum = table.model.has_maximum(table.counts)
    is_smooth = np.array([has_maximum[genes].all() for genes in bins])
    common[~is_smooth] = _fit_in_step(table, list(compress(bins, ~is_smooth)), weights)
    for i in np.flatnonzero(is_smooth):
        common[i] = fit_common_dispersion(table, bins[i], weights, earlier.dispersions[i] if earlier else common[i - 1])
    return Bins(abundance, np.array([abundance[genes].mean() for genes in bins]), common)


@shared
def unweighted_bins(table: Normalized) -> Bins:
    return fit_bins(table, abundance(table))


def binned_trend(bins: Bins, *, spline: bool) -> Trend:
    """A spline or lowess curve through the square roots of the bins' dispersions."""
    abundance, centres, roots = bins.abundance, bins.centres, np.sqrt(bins.dispersions)
    if len(centres) >= 7 and spline and np.ptp(centres) > 1e-8:
        knots = 0.3 * quantile_knots(centres, 6) + 0.7 * np.linspace(centres[0], centres[-1], 6)
        fitted = fit_natural_spline(centres, roots, knots)(abundance)
    else:
        fitted = np.interp(abundance, centres, roots if len(centres) < 7 else lowess_fitted(centres, roots, 0.3, 0))
    return Trend(abundance, np.maximum(fitted**2, POISSON))


def fit_power_trend(table: Normalized, abundance: Floats) -> Trend:
    """For tables too small to bin: a constant plus a power of the mean."""
    from scipy import optimize  # slow to import, and rarely needed

    def trend(parameters: Floats) -> Floats:
        logs = np.clip([parameters[0] + parameters[1] * abundance, np.full(len(abundance), parameters[2])], -32, 10)
        return np.exp(logs).sum(axis=0)

    def loss(parameters: Floats) -> float:
        return -table.model.cox_reid(table.counts, table.library_sizes, [trend(parameters)]).sum()

    start = np.array([np.log(0.1), 0, -5])
    simplex = {"initial_simplex": np.vstack([start, start + 0.5 * np.eye(3)])}
    return Trend(abundance, trend(optimize.minimize(loss, start, method="Nelder-Mead", options=simplex).x))


@shared
def glm_trend(table: Normalized) -> Trend:
    """As `estimateGLMTrendedDisp`."""
    if table.counts.shape[1] < 200:
        return fit_power_trend(table, abundance(table))
    return binned_trend(unweighted_bins(table), spline=True)


@shared
def smoothed_likelihood_trend(table: Normalized) -> Trend:
    """As `estimateDisp`: at each abundance, the peak of the locally averaged likelihood."""
    used, grid = informative_genes(table), np.linspace(-10, 10, 21)
    likelihoods = table.model.cox_reid(table.counts, table.library_sizes, 0.1 * 2**grid, skip_zero_fits=True)
    likelihoods = take_genes(likelihoods - likelihoods[10], used)
    common = 0.1 * 2 ** maximize_interpolant(grid, likelihoods.sum(axis=1, keepdims=True))[0]
    axis, span = abundance(table, common), min(0.25 + 0.75 * np.sqrt(50 / used.sum()), 1)
    fitted = 0.1 * 2 ** maximize_interpolant(grid, local_means(axis[used], likelihoods, span))
    dispersion = np.full(len(used), fitted[axis[used].argmin()])
    dispersion[used] = fitted
    return Trend(axis, dispersion)
