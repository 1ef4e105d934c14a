import numpy as np
import pytest

import debench
from debench.study.agreement import RESAMPLING, measure_agreement, reference_cases

CASES = {case.name: case for case in reference_cases()}
# DESeq's bias correction is a simulation in R and an expectation here. R gives tied posteriors different q-values.
TOLERANCE = {"deseq": 0.01, "limma_vst": 0.01, "bayseq": 0.01}


@pytest.mark.parametrize(
    ("case", "pipeline"), [(name, p) for name, case in CASES.items() for p in case.pipelines if p not in RESAMPLING]
)
def test_p_q_and_fold_change_match_gene_by_gene(case, pipeline):
    agreement = measure_agreement(CASES[case].side_by_side(pipeline))
    errors = [agreement[name] for name in ("p_error", "q_error", "lfc_error")]
    assert not any(error > TOLERANCE.get(pipeline, 0.002) for error in errors), agreement
    assert agreement["missing_differs"] == 0
    assert np.isfinite(agreement["q_error"])
    assert agreement["overlap"] >= 0.99


@pytest.mark.parametrize("case", CASES)
def test_samseq_matches_within_resampling_noise(case):
    agreement = measure_agreement(CASES[case].side_by_side("samseq"))
    assert agreement["lfc_error"] < 1e-5
    assert agreement["stat_correlation"] > 0.96
    if case == "made_8v8":  # with four samples a group, R's own calls change from seed to seed
        assert agreement["overlap"] > 0.85


@pytest.mark.parametrize("case", CASES)
def test_noiseq_has_the_statistic_of_r_and_its_probabilities_within_noise(case):
    both = CASES[case].side_by_side("noiseq")
    assert (both.stat - both.stat_r).abs().max() < 1e-5
    assert both.q.corr(both.q_r) > 0.95


@pytest.mark.parametrize("case", CASES)
def test_size_factors(case):
    assert CASES[case].size_factor_errors().max() < 1e-5


def test_every_named_pipeline_has_an_answer_from_r():
    assert set(debench.methods.registry.BUILT_IN) <= set(CASES["made_8v8"].pipelines)
