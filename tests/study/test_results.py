import numpy as np
import pandas as pd
import pytest
from scipy import stats

from debench import DebenchError
from debench.methods import Comparison, get_pipeline
from debench.simulate import MockGroups, Source, ThinnedSignal
from debench.study import Scoring, sweep

SIGNAL = ThinnedSignal(n_per_group=6, de_share=0.2, max_genes=400)


def uniform_p(counts, groups):
    """Perfectly calibrated, and blind."""
    return pd.DataFrame({"p": np.random.default_rng(counts.to_numpy().sum()).random(len(counts))}, counts.index)


def calls_half_skips_half(counts, groups):
    return pd.DataFrame({"q": 0.0}, counts.index[::2])


def fails_sometimes(counts, groups):
    if counts.to_numpy().sum() % 2:
        raise DebenchError("odd total")
    return pd.DataFrame({"q": 0.0}, counts.index)


def test_stored_counts_equal_a_direct_count_from_the_same_table(cohort):
    results = sweep(cohort, SIGNAL, "limma_voom", repetitions=2, seed=3, scoring=Scoring(min_lfc=1))
    source = Source(cohort)
    table = SIGNAL.draw(source, SIGNAL.seeds(3, 1)[0])
    answer = get_pipeline("limma_voom").run(Comparison(table.counts, table.in_other))
    called = (answer.q <= 0.2) & (np.abs(answer.lfc) >= 1)
    means = source.means[table.genes]
    strata = {
        "all": means > -1,
        "lncRNA": source.biotypes[table.genes] == "lncRNA",
        "Q4": means > np.quantile(means, 0.75),
    }
    for name, genes in strata.items():
        row = results.outcomes(0.2, name).query("repetition == 1").iloc[0]
        true, false = (called & genes & table.is_de).sum(), (called & genes & ~table.is_de).sum()
        assert true > 0
        assert (row["true"], row["false"], row["genes"]) == (true, false, genes.sum())
        assert (row.fdp, row.tpp) == pytest.approx((false / (true + false), true / (genes & table.is_de).sum()))


def test_a_calibrated_test_has_flat_p_values_and_keeps_its_promise(cohort, register):
    register("uniform", uniform_p)
    results = sweep(cohort, MockGroups(n_per_group=3, max_genes=500), "uniform", repetitions=150)
    np.testing.assert_allclose(results.p_histogram().query("p_to > 0.01").density, 1, atol=0.07)
    np.testing.assert_allclose(results.calibration(0.05).share, 0.05, atol=0.006)
    rate = results.rates(0.2).iloc[0]
    assert rate.any_false_low < 0.2 < rate.any_false_high
    assert rate.fdr == rate.any_false
    assert rate.control == "holds"


def test_intervals_are_students_and_paired_ones_use_the_differences(cohort):
    results = sweep(cohort, SIGNAL, ["limma_voom", "limma_qn"], repetitions=8)
    tpp = results.outcomes().pivot(index="repetition", columns="pipeline", values="tpp")
    voom, gap = results.rates().iloc[0], results.paired("tpr", "limma_voom", "limma_qn").iloc[0]
    assert (voom.tpr_low, voom.tpr_high) == pytest.approx(stats.ttest_1samp(tpp.limma_voom, 0).confidence_interval())
    expected = stats.ttest_rel(tpp.limma_voom, tpp.limma_qn).confidence_interval()
    assert (gap.difference_low, gap.difference_high) == pytest.approx(expected)


def test_no_calls_is_an_fdr_of_zero_but_not_a_certain_one(cohort, register):
    register("silent", lambda counts, groups: pd.DataFrame({"q": 1.0}, counts.index))
    rate = sweep(cohort, SIGNAL, "silent", repetitions=5).rates().iloc[0]
    assert (rate.fdr, rate.tpr) == (0, 0)
    assert rate.fdr_high == pytest.approx(stats.binomtest(0, 5).proportion_ci(method="wilson").high)


def test_an_unscored_gene_counts_as_not_called(cohort, register):
    register("skips", calls_half_skips_half)
    results = sweep(cohort, SIGNAL, "skips", repetitions=10)
    mean = results.outcomes()[["tpp", "unscored", "tpp_of_scored"]].mean()
    assert list(mean) == pytest.approx([0.5, 0.5, 1.0], abs=0.05)
    assert results.rates().control.item() == "fails"


def test_failures_are_counted_apart_and_never_as_no_calls(cohort, register):
    register("flaky", fails_sometimes)
    register("broken", lambda counts, groups: 1 / 0)
    results = sweep(cohort, SIGNAL, ["flaky", "broken"], repetitions=12)
    flaky, broken = results.rates().itertuples()
    assert 0 < flaky.failures < 12
    assert flaky.repetitions == 12 - flaky.failures
    assert flaky.fdr == pytest.approx(0.8, abs=0.01)
    assert (broken.failures, broken.repetitions, broken.control) == (12, 0, "unclear")
    assert np.isnan(broken.fdr)
    assert list(results.failures().failure) == ["odd total", "ZeroDivisionError: division by zero"]


def test_a_table_thinned_to_nothing_is_a_failure_and_not_the_end_of_the_sweep(cohort):
    scenarios = [MockGroups(n_per_group=2, max_genes=50, depth_fraction=share) for share in (1e-9, 1)]
    assert list(sweep(cohort, scenarios, "limma_qn", repetitions=2).rates().failures) == [2, 0]


def test_a_fold_change_rule_does_not_silence_a_method_without_fold_changes(cohort, register):
    register("uniform", uniform_p)
    results = sweep(cohort, SIGNAL, "uniform", repetitions=1, scoring=Scoring(min_lfc=1))
    assert "no fold changes" in results.failures().failure.item()


def test_a_level_that_was_not_scored_is_refused(cohort):
    with pytest.raises(DebenchError, match=r"Unknown nominal level 0\.07.*0\.05"):
        sweep(cohort, SIGNAL, "limma_qn", repetitions=1).rates(0.07)


def test_the_further_levels_of_a_curve_are_those_that_scoring_at_them_gives(cohort):
    scenario = ThinnedSignal(n_per_group=10, de_share=0.2, max_genes=300)
    usual = sweep(cohort, scenario, "limma_voom", repetitions=2)
    asked = sweep(cohort, scenario, "limma_voom", repetitions=2, scoring=Scoring(usual.curve_levels))
    pd.testing.assert_frame_equal(
        *(each.rates(usual.curve_levels, usual.strata) for each in (usual, asked)), check_dtype=False
    )
    assert usual.rates(usual.curve_levels).tpr.is_monotonic_increasing
