from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from debench.methods import Result
from debench.simulate import NegativeBinomial, SimSeq
from debench.study import sweep
from debench.study.measures import estimation_measures, evidence_against, ranking_measures


@pytest.mark.parametrize("seed", range(5))
def test_ranking_measures_equal_their_definitions_with_ties(seed):
    rng = np.random.default_rng(seed)
    is_de = rng.random(600) < 0.3
    evidence = np.where(rng.random(600) < 0.1, np.inf, np.round(rng.normal(-2.0 * is_de), 1))
    order = np.argsort(evidence)
    auc, _, power = ranking_measures(evidence[order], is_de[order])
    assert auc == pytest.approx(stats.mannwhitneyu(evidence[~is_de], evidence[is_de])[0] / is_de.sum() / (~is_de).sum())
    lists = [is_de[evidence <= cut] for cut in evidence]
    assert power == max((each.sum() for each in lists if each.mean() >= 0.95), default=0) / is_de.sum()


def test_a_perfect_and_a_blind_ranking():
    is_de = np.arange(100) < 10
    assert ranking_measures(np.arange(100.0), is_de) == pytest.approx([1, 1, 1])
    assert ranking_measures(np.zeros(100), is_de) == pytest.approx([0.5, 0.025, 0])


def test_filtered_genes_rank_last_and_the_statistic_breaks_ties_in_q():
    result = Result.without_p(np.zeros(4), np.array([1.0, -9, 20, 5]), np.array([0, 0, np.nan, 0.3]))
    assert np.argsort(evidence_against(result)).tolist() == [1, 0, 3, 2]


def test_bias_is_away_from_zero_and_untested_genes_are_left_out():
    lfc, truth = np.array([1.5, -2.5, np.nan]), np.array([1.0, -2, 1])
    margin = np.array([1, 0.1, 1])
    assert estimation_measures(lfc, lfc - margin, lfc + margin, truth) == [0.5, 0.5, 0.5]


def test_intervals_cover_the_truth_under_the_methods_own_model(cohort):
    scenario = NegativeBinomial(n_per_group=15, de_share=0.1, max_genes=1000)
    found = sweep(cohort, scenario, ["deseq2", "edger_glm"], repetitions=5).measures("mRNA").set_index("pipeline")
    assert found.coverage["deseq2"] == pytest.approx(0.95, abs=0.04)
    assert np.isnan(found.coverage["edger_glm"])
    assert (found.lfc_bias.abs() < 0.1).all()
    assert (found.seconds > 0).all()


def test_cells_without_the_measures_still_give_their_rates(cohort):
    results = sweep(cohort, SimSeq(n_per_group=5, de_share=0.1, max_genes=300), "limma_voom", repetitions=2)
    earlier = replace(results, cells=results.cells.loc[:, :"dropped_de"])
    assert results.measures().auc.item() > 0.5
    assert np.isnan(earlier.measures().auc.item())
    assert earlier.rates().equals(results.rates())
