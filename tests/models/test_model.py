"""Each model against dense textbook formulas, one gene at a time."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats

from debench.data.covariates import design_matrix
from debench.models.design import model_for
from debench.models.one_way import OneWay
from debench.stats.ascent import climb

RNG = np.random.default_rng(0)
SAMPLES, GENES = 12, 150
IN_OTHER = np.arange(SAMPLES) >= 5
SIZES = RNG.lognormal(0, 1, SAMPLES)
COUNTS = 1.0 + RNG.poisson(RNG.lognormal(2, 2, GENES) * SIZES[:, None] * RNG.gamma(2, 0.5, (SAMPLES, GENES)))
WEIGHTS = RNG.uniform(0.1, 2, COUNTS.shape)
COVARIATES = {
    "pairs and singles": {"pair": list("abcdeabcdefg")},
    "batches": {"batch": list("aabbcabbcccc")},
    "two factors and a slope": {
        "batch": list("aabbcabbcccc"),
        "sex": list("fmfmfmmffmfm"),
        "age": RNG.normal(5, 2, 12),
    },
    "a slope": {"age": RNG.normal(5, 2, 12)},
    "a batch within one group": {"batch": list("aaaaaaaabbbb")},
}
MODELS = {"two groups": OneWay.of_groups(IN_OTHER)} | {
    name: model_for(*design_matrix(pd.DataFrame(columns), IN_OTHER)) for name, columns in COVARIATES.items()
}


@pytest.fixture(params=MODELS)
def model(request):
    return MODELS[request.param]


def information(model, weights):
    design = model.matrix[model.rows]
    return np.einsum("si,sg,sj->gij", design, weights, design)


def test_the_fit_makes_the_score_zero(model):
    means = model.fit(COUNTS, SIZES, 0.2, WEIGHTS).means()
    score = model.matrix[model.rows].T @ (WEIGHTS * (COUNTS - means) / (1 + 0.2 * means))
    step = np.linalg.solve(information(model, WEIGHTS * means / (1 + 0.2 * means)), score.T[:, :, None])[:, :, 0]
    assert np.einsum("gi,ig->g", step, score).max() < 1e-5


def test_cox_reid_likelihood(model):
    def textbook(dispersion):
        means = model.fit(COUNTS, SIZES, dispersion).means()
        likelihood = stats.nbinom.logpmf(COUNTS, 1 / dispersion, 1 / (1 + dispersion * means)).sum(axis=0)
        return likelihood - np.linalg.slogdet(information(model, means / (1 + dispersion * means)))[1] / 2

    high, low = (model.cox_reid(COUNTS, SIZES, [dispersion])[0] for dispersion in (0.7, 0.05))
    np.testing.assert_allclose(high - low, textbook(0.7) - textbook(0.05), rtol=1e-6, atol=1e-6)
    assert model.pooled_cox_reid(COUNTS, SIZES, None)(0.7) == pytest.approx(high.sum())


def test_least_squares_leverage_and_contrast_variance(model):
    design, values = model.matrix[model.rows], np.log(COUNTS)
    inverse = np.linalg.inv(information(model, WEIGHTS))
    coefficients = np.einsum("gij,jg->ig", inverse, design.T @ (WEIGHTS * values))
    fit = model.least_squares(values, WEIGHTS)
    np.testing.assert_allclose(fit.effect, coefficients[-1], atol=1e-9)
    squares = (WEIGHTS * (values - design @ coefficients) ** 2).sum(axis=0)
    np.testing.assert_allclose(fit.variance, squares / (SAMPLES - design.shape[1]), atol=1e-12)
    np.testing.assert_allclose([fit.unscaled_error**2, model.contrast_variance(WEIGHTS)], [inverse[:, -1, -1]] * 2)
    np.testing.assert_allclose(model.leverage(WEIGHTS), WEIGHTS * np.einsum("si,gij,sj->sg", design, inverse, design))


def test_degrees_of_freedom_left_by_some_samples(model):
    design, present = model.matrix[model.rows], RNG.random(COUNTS.shape) < np.linspace(0.3, 1, GENES)
    expected = [kept.sum() - np.linalg.matrix_rank(design * kept[:, None]) for kept in present.T]
    np.testing.assert_array_equal(model.residual_df_among(present), expected)


def test_the_slope_at_fixed_rates_is_the_numerical_derivative_and_the_ascent_ends_at_the_top(model):
    likelihood = model.cox_reid_at(COUNTS, SIZES, model.fit(COUNTS, SIZES, 0.2).rates)
    genes, at = np.arange(GENES), np.linspace(-6, 2, GENES)
    numerical = (likelihood(genes, at + 1e-4)[0] - likelihood(genes, at - 1e-4)[0]) / 2e-4
    np.testing.assert_allclose(likelihood(genes, at)[1], numerical, rtol=1e-4, atol=1e-4)

    def posterior(genes, at):
        height, slope = likelihood(genes, at)
        return height - (at + 1) ** 2, slope - 2 * (at + 1)

    assert np.quantile(np.abs(posterior(genes, climb(posterior, at)[0])[1]), 0.95) < 0.02
