import pandas as pd
import pytest

import debench
from debench import DebenchError
from debench.advice import choosing
from debench.advice.evidence import evidence_for
from debench.methods import DEFAULT_PIPELINE, get_pipeline
from debench.study.record import recorded_tables

QUICK = {"repetitions": 20, "max_genes": 600}


@pytest.mark.parametrize(
    ("bcv", "alike", "unlike"), [(0.02, "nutlin", "gtex"), (0.15, "yeast", "zhang"), (0.5, "zhang", "yeast")]
)
def test_evidence_comes_from_sources_of_like_variability_and_size(made_up, bcv, alike, unlike):
    evidence = evidence_for(made_up((7, 7), (0.1, 0.1)), bcv, 0.05)
    assert alike in set(evidence.source) and unlike not in set(evidence.source)
    assert evidence.source.nunique() >= 2 and set(evidence.band) == {"5 to 9"}
    assert alike not in set(evidence_for(made_up((7, 7), (0.1, 0.1)), bcv, 0.05, without=[alike]).source)


@pytest.mark.parametrize("n", [3, 5, 10, 20])
def test_no_count_model_is_advised_on_a_cohort_with_outliers(cohort, n):
    pilot = cohort.select(samples=cohort.groups.groupby(cohort.groups).head(n).index)
    assert get_pipeline(debench.advise(pilot, **QUICK).pipeline).family in ("limma", "nonparametric")


def test_the_default_is_left_where_the_record_says_that_it_fails(made_up):
    advice = debench.advise(made_up((3, 3), (0.1, 0.1)))
    assert advice.methods.fails[DEFAULT_PIPELINE] and not advice.methods.fails[advice.pipeline]
    assert (advice.reason, advice.splits) == ("safer", None)


@pytest.mark.parametrize(
    ("alarms", "ruled_out", "gain", "leaves"),
    [(0.05, False, 0.03, True), (0.05, False, 0.005, False), (0.15, False, 0.03, False), (0.5, True, 0.03, False)],
)
def test_mock_splits_can_only_keep_a_method_out(made_up, monkeypatch, alarms, ruled_out, gain, leaves):
    def splits(data, results, nominal):
        names = [pipeline.name for pipeline in results.plan.pipelines]
        table = pd.DataFrame({"false_alarms": alarms, "fdr": 0.05, "ruled_out": ruled_out}, names)
        table.loc[DEFAULT_PIPELINE] = [0.05, 0.05, False]
        return table.assign(gain_high=gain)

    monkeypatch.setattr(choosing, "summarise_splits", splits)
    advice = debench.advise(made_up((10, 10), (0.15, 0.15)), repetitions=1)
    assert (advice.pipeline != DEFAULT_PIPELINE) == leaves


def test_no_gain_is_claimed_for_skipping_a_filter_that_removes_nothing(made_up):
    advice = debench.advise(made_up((10, 10), (0.15, 0.15)), pipelines=[DEFAULT_PIPELINE, "limma_voom"])
    assert advice.splits.gain_high["limma_voom"] == 0 and advice.pipeline == DEFAULT_PIPELINE


def test_the_choice_is_among_the_pipelines_given(cohort):
    assert debench.advise(cohort, pipelines=["edger_glm", "wilcoxon"], **QUICK).pipeline == "wilcoxon"
    advice = debench.advise(cohort, pipelines=["edger_glm"], **QUICK)
    assert (advice.pipeline, advice.reason) == ("edger_glm", "none is safe")


def test_bad_requests_are_refused_by_cause():
    airway = debench.load("airway")
    with pytest.raises(DebenchError, match="can adjust for cell_line"):
        debench.advise(airway, pipelines=["wilcoxon"])
    with pytest.raises(DebenchError, match="takes a Dataset"):
        debench.advise(airway.counts)


def test_the_recorded_audit_meets_its_bar():
    cohorts = ["nutlin", "yeast", "bottomly", "gtex", "pickrell", "hapmap", "zhang", "lusc", "brca", "nivolumab"]
    for _, audit in recorded_tables("audit", cohorts, "audit").groupby("record"):
        assert not ((audit.fdr > 0.1) & (audit.fdr > audit.default_fdr + 0.02)).any()
        assert audit.tpr.mean() >= audit.default_tpr.mean()
