import numpy as np
import pandas as pd
import pytest
from scipy import stats

import debench
from debench.advice.checks import design_checks
from debench.advice.evidence import Evidence, power_curve, samples_needed, weigh_evidence


def made_up(sizes, bcvs, changed=0.0):
    """Negative binomial genes of about 1,000 reads, with a biological CV for each group."""
    rng = np.random.default_rng(0)
    dispersion = np.repeat(bcvs, sizes) ** 2.0
    means = rng.lognormal(7, 0.3, (600, 1)) * np.ones(sum(sizes))
    means[: round(600 * changed), sizes[0] :] *= rng.choice([0.3, 3], (round(600 * changed), 1))
    counts = rng.poisson(rng.gamma(1 / dispersion, means * dispersion))
    return debench.load(counts, samples=np.repeat(["a", "b"], sizes))


@pytest.mark.parametrize(
    ("sizes", "source", "n_per_group", "can_judge"),
    [
        ((6, 6), "a", [3], False),
        ((10, 11), "b", [3, 5], True),
        ((30, 3), "a", [3], True),
        ((30, 30), "b", [5, 10, 15], True),
    ],
)
def test_checks_fit_the_samples_and_draw_on_the_noisier_group(sizes, source, n_per_group, can_judge):
    design = design_checks(made_up(sizes, (0.1, 0.4)))
    assert (design.source_group, design.n_per_group, design.can_judge) == (source, n_per_group, can_judge)


def test_five_against_five_supports_no_resampling():
    assert design_checks(made_up((5, 5), (0.1, 0.1))) is None


@pytest.mark.parametrize(("changed", "simulator"), [(0, "thinning"), (0.4, "simseq")])
def test_simseq_is_used_only_where_the_groups_differ(changed, simulator):
    assert design_checks(made_up((10, 10), (0.2, 0.2), changed)).simulator == simulator


@pytest.mark.parametrize(("bcv", "source"), [(0.07, "nutlin"), (0.17, "yeast"), (0.5, "gtex"), (0.9, "zhang")])
def test_three_against_three_borrows_the_record_nearest_in_variability(bcv, source):
    evidence = weigh_evidence(made_up((3, 3), (bcv, bcv)), None, 0.05)
    assert (evidence.source, evidence.n_per_group) == (source, 3)
    assert evidence.rates["pipeline"].is_unique


def test_liberal_method_is_not_recommended_on_a_cohort_with_outliers():
    simulation = {"baseline": "low_risk", "simulator": "simseq", "n_per_group": [20], "max_genes": 1000, "seed": 0}
    simulation |= {"pipelines": ["edger_glm", "limma_voom"], "repetitions": 10}
    evidence = weigh_evidence(debench.load("cohort"), simulation, 0.05)
    assert evidence.rates.set_index("pipeline")["control"].to_dict() == {"edger_glm": "fails", "limma_voom": "holds"}
    assert evidence.featured == "limma_voom"


def test_calling_nothing_or_crashing_wins_no_recommendation():
    rows = [
        ("bold", "fails", 0.4, 0.6, 0),
        ("crashes", "holds", 0.04, 0.5, 3),
        ("erratic", "unclear", 0.17, 0.45, 0),
        ("borderline", "unclear", 0.09, 0.4, 0),
        ("weak", "unclear", 0.08, 0.1, 0),
        ("silent", "holds", 0.0, 0.0, 0),
    ]
    evidence = Evidence(
        None, None, 3, 0.05, pd.DataFrame(rows, columns=["pipeline", "control", "fdr", "tpr", "failures"])
    )
    assert evidence.best is None
    assert evidence.featured == "borderline"


def test_planned_size_agrees_with_normal_theory():
    bcv, power, nominal, share = 0.5, 0.8, 0.05, 0.1
    # The threshold at which Benjamini-Hochberg settles, and the two-sample formula on the log scale.
    threshold = nominal * share * power / (1 - nominal * (1 - share))
    expected = 2 * (stats.norm.isf(threshold / 2) + stats.norm.ppf(power)) ** 2 * np.log1p(bcv**2) / np.log(2) ** 2
    curve = power_curve(made_up((30, 30), (0.1, bcv)), "limma_voom", [2], nominal, seed=0)
    assert expected <= samples_needed(curve, power) <= 1.6 * expected
