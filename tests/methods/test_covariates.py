import numpy as np
import pandas as pd
import pytest

import debench
from debench import DebenchError, DebenchWarning
from debench.methods import STANDARD_WORKFLOWS, Comparison, get_pipeline
from debench.methods.registry import BUILT_IN
from debench.models.general import General

ADJUSTING = [name for name, pipeline in BUILT_IN.items() if pipeline.adjusts]


@pytest.fixture(scope="module")
def paired(draw):
    """Six pairs, each of which moves every gene in its own way."""
    counts, groups = draw(600, 6, 6, dispersion=0.02)
    effects = np.tile(np.random.default_rng(1).lognormal(0, 1, (600, 6)), 2)
    counts = pd.DataFrame(np.random.default_rng(2).poisson(counts * effects), counts.index, counts.columns)
    return counts, groups, pd.DataFrame({"pair": list("abcdef") * 2}, counts.columns)


@pytest.mark.parametrize("name", ADJUSTING)
@pytest.mark.parametrize(("seed", "sizes"), [(0, (3, 4)), (1, (8, 7))])
def test_the_general_model_equals_the_one_way_model_on_two_groups(name, seed, sizes, draw):
    counts, groups = draw(500, *sizes, seed=seed)
    one_way, general = (Comparison(counts + 1, groups == "treated") for _ in range(2))
    null = General(np.ones((1, 1)), np.zeros(sum(sizes), np.intp), 0)
    general.model = General(one_way.model.matrix, one_way.model.rows, 0, null)
    expected, result = (get_pipeline(name).run(comparison) for comparison in (one_way, general))
    for column in ("lfc", "lfc_se", "stat", "p"):
        np.testing.assert_allclose(getattr(result, column), getattr(expected, column), 2e-3, 2e-3, err_msg=column)


@pytest.mark.parametrize("name", ADJUSTING)
def test_pairing_finds_the_true_changes(name, paired):
    counts, groups, pairs = paired
    result = debench.compare(counts, groups, name, covariates=pairs)
    called = (result.q < 0.05).to_numpy()
    assert called[:60].mean() > 0.9
    assert called[60:].sum() < 0.25 * called.sum()
    if name != "limma_vst":  # it bends the scale
        assert [result.lfc[:30].median(), result.lfc[30:60].median()] == pytest.approx([3, -3], abs=0.6)


@pytest.mark.parametrize("name", STANDARD_WORKFLOWS)
def test_an_unbalanced_batch_gives_false_calls_unless_it_is_adjusted_for(name, draw):
    counts, groups = draw(2000, 12, 12, dispersion=0.03)
    batch = pd.DataFrame({"batch": list("a" * 10 + "bb" + "aa" + "b" * 10)}, counts.columns)
    effects = np.where(batch.batch == "b", np.random.default_rng(0).lognormal(0, 1, (2000, 1)), 1)
    nulls = (counts * effects).round().iloc[200:]
    assert (debench.compare(nulls, groups, name).q < 0.05).sum() > 300
    assert (debench.compare(nulls, groups, name, covariates=batch).q < 0.05).sum() < 8


@pytest.mark.parametrize("name", STANDARD_WORKFLOWS)
def test_order_names_units_and_redundant_columns_do_not_matter(name, paired):
    counts, groups, pairs = paired
    age = np.random.default_rng(0).normal(5, 1, 12)
    expected = debench.compare(counts, groups, name, covariates=pairs.assign(age=age))
    other = pd.DataFrame(
        {"sex": pairs.pair < "c", "born": 2e9 - 3e7 * age, "who": pairs.pair.map(ord).map("{:b}".format)}
    )
    result = debench.compare(counts.iloc[:, ::-1], groups, name, covariates=other.sample(frac=1, random_state=0))
    np.testing.assert_allclose(result[["lfc", "p"]], expected[["lfc", "p"]], rtol=0.01, atol=0.002)


@pytest.mark.parametrize("name", ["limma_voom", "limma_trend_robust", "deseq2"])
def test_intervals_cover_the_true_fold_change_and_agree_with_p(name, draw):
    result = debench.compare(*draw(4000, 10, 10, seed=2), name).iloc[400:].dropna(subset="p")
    covers = (result.lfc_low < 0) & (result.lfc_high > 0)
    assert covers.equals(result.p > 0.05)
    assert covers.mean() == pytest.approx(0.95, abs=0.02)


def test_a_method_without_standard_errors_gives_none(draw):
    assert debench.compare(*draw(), "edger_ql")[["lfc_se", "lfc_low", "lfc_high"]].isna().all(axis=None)


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"site": list("aaaaaabbbbbb")}, "adjusted for site: it is confounded"),
        ({"dose": [0] * 6 + [5] * 6, "sex": list("fm" * 6)}, "adjusted for dose: it is confounded"),
        ({"x": [0, 1] * 3 + [1, 2] * 3, "y": [0, 1] * 6}, "adjusted for x, y together: that is confounded"),
        ({"who": list("abcdefaghijk")}, "adjusted for who: it leaves no residual degrees"),
        ({"age": [np.nan, *range(11)]}, "age has no value for s0"),
        ({"site": [*"ababababab", None, "b"]}, "site has no value for s10"),
    ],
)
def test_covariates_that_cannot_be_estimated_are_refused_by_name(columns, cause, paired):
    counts, groups, _ = paired
    with pytest.raises(DebenchError, match=cause):
        debench.compare(counts, groups, covariates=pd.DataFrame(columns, counts.columns))


def test_covariates_are_never_joined_by_position(paired):
    counts, groups, pairs = paired
    with pytest.raises(DebenchError, match="no row named s0"):
        debench.compare(counts, groups, covariates=pairs.reset_index(drop=True))


def test_numbered_batches_in_a_frame_are_a_slope_with_a_warning(paired):
    counts, groups, _ = paired
    with pytest.warns(DebenchWarning, match="batch is numeric, so it is a slope"):
        debench.compare(counts, groups, covariates=pd.DataFrame({"batch": [1, 2, 3] * 4}, counts.columns))


def test_a_method_that_cannot_adjust_refuses_what_was_asked_and_warns_of_what_was_recognised(paired):
    counts, groups, pairs = paired
    sheet = pairs.assign(group=groups)
    with pytest.raises(DebenchError, match="wilcoxon cannot adjust for pair"):
        debench.compare(counts, groups, "wilcoxon", covariates=pairs)
    with pytest.raises(DebenchError, match="wilcoxon cannot adjust for pair"):
        debench.compare(debench.load(counts, samples=sheet, adjust_for="pair"), "wilcoxon")
    with pytest.warns(DebenchWarning, match="wilcoxon cannot adjust for pair"):
        result = debench.compare(debench.load(counts, samples=sheet), "wilcoxon")
    assert (result.attrs["model"], len(result.attrs["warnings"])) == ("~ group", 1)
    assert result.p.equals(debench.compare(counts, groups, "wilcoxon").p)


def test_a_batch_that_coincides_with_the_groups_is_a_warning_kept_with_the_result(paired):
    counts, groups, _ = paired
    data = debench.load(counts, samples=groups.to_frame("group").assign(batch=[1] * 6 + [2] * 6))
    with pytest.warns(DebenchWarning, match="batch that coincides with the groups"):
        assert "coincides with the groups" in debench.compare(data).attrs["warnings"][0]


def test_a_users_method_gets_the_covariates_if_it_takes_them(paired, register):
    counts, groups, pairs = paired
    register("mine", lambda counts, groups, covariates: debench.compare(counts, groups, covariates=covariates))
    register("plain", lambda counts, groups: debench.compare(counts, groups))
    for covariates in (pairs, None):
        expected = debench.compare(counts, groups, covariates=covariates, baseline="treated")
        result = debench.compare(counts, groups, "mine", covariates=covariates, baseline="treated")
        columns = ["lfc", "p", "lfc_se", "lfc_low", "lfc_high"]
        pd.testing.assert_frame_equal(result[columns], expected[columns])
    with pytest.raises(DebenchError, match="plain cannot adjust for pair"):
        debench.compare(counts, groups, "plain", covariates=pairs)
