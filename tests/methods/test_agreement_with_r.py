import numpy as np
import pytest

from debench.analysis.agreement import RESAMPLING, gene_errors, measure_agreement, reference_cases
from debench.methods.registry import BUILT_IN

CASES = reference_cases()
TWO_GROUPS = ["airway_4v4", "made_8v8"]
# For 99% of genes. DESeq's bias correction is a simulation in R and an expectation here, and R gives tied posteriors
# different q-values.
TOLERANCE = {"deseq": 0.01, "limma_vst": 0.01, "bayseq": 0.01}
ANY_GENE = 0.01
# R's search stops short of the maximum for these genes: two with one huge count, and one with five counts in all.
UNSETTLED_IN_R = {
    **{("made_3_batches", name): ["gene343", "gene416"] for name in ("deseq2", "deseq2_filtered", "tmm+wald")},
    ("made_batches_and_age", "edger_glm"): ["gene335"],
}


def assert_agrees(both, tolerance=0.002):
    errors, agreement = gene_errors(both).dropna(axis=1, how="all"), measure_agreement(both)
    assert "q" in errors
    assert (errors.quantile(0.99, interpolation="lower") <= tolerance).all(), agreement
    assert (errors.max() <= ANY_GENE).all(), errors.max()
    assert agreement["missing_differs"] == 0
    assert agreement["overlap"] >= 0.99


@pytest.mark.parametrize(
    ("case", "pipeline"), [(name, p) for name, case in CASES.items() for p in case.pipelines if p not in RESAMPLING]
)
def test_every_gene_has_the_fold_change_statistic_p_and_q_of_r(case, pipeline):
    both, unsettled = CASES[case].side_by_side(pipeline), UNSETTLED_IN_R.get((case, pipeline), [])
    assert_agrees(both.drop(unsettled), TOLERANCE.get(pipeline, 0.002))
    assert not (gene_errors(both.loc[unsettled]) > 0.025).any(axis=None)


@pytest.mark.parametrize(
    ("columns", "genes", "corrupt"),
    [
        (["lfc_r", "stat_r"], 15, np.negative),
        (["stat"], 1, np.negative),
        (["p_r"], 1, np.sqrt),
        (["q"], 1, np.sqrt),
        *(([column], genes, lambda values: np.nan) for column in ("lfc", "stat", "p", "q") for genes in (1, 2000)),
    ],
)
def test_a_corrupted_answer_fails(columns, genes, corrupt):
    both = CASES["airway_4v4"].side_by_side("deseq2")
    top = both.nsmallest(genes, "p").index
    both.loc[top, columns] = corrupt(both.loc[top, columns])
    with pytest.raises(AssertionError):
        assert_agrees(both)


@pytest.mark.parametrize("case", TWO_GROUPS)
def test_samseq_matches_within_resampling_noise(case):
    both = CASES[case].side_by_side("samseq")
    assert gene_errors(both).lfc.max() < 1e-5
    assert both.stat.corr(both.stat_r, method="spearman") > 0.96
    if case == "made_8v8":  # with four samples a group, R's own calls change from seed to seed
        assert measure_agreement(both)["overlap"] > 0.85


@pytest.mark.parametrize("case", TWO_GROUPS)
def test_noiseq_has_the_statistic_of_r_and_its_probabilities_within_noise(case):
    both = CASES[case].side_by_side("noiseq")
    assert (both.stat - both.stat_r).abs().max(skipna=False) < 1e-5
    assert both.q.corr(both.q_r) > 0.95


@pytest.mark.parametrize("case", TWO_GROUPS)
def test_size_factors(case):
    assert CASES[case].size_factor_errors().max(skipna=False) < 1e-5


def test_every_named_pipeline_has_an_answer_from_r():
    assert set(BUILT_IN) <= {name for case in CASES.values() for name in case.pipelines}
