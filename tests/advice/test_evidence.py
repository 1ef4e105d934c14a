import numpy as np
import pytest
from scipy import stats

import debench
from debench.advice.checks import design_checks
from debench.advice.evidence import Evidence, power_curve, samples_needed, weigh_evidence
from debench.simulate import ThinnedSignal
from debench.study import sweep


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


@pytest.mark.parametrize(
    ("bcv", "kind"), [(0.07, "cell lines"), (0.17, "cell lines"), (0.5, "human"), (0.9, "tumours")]
)
def test_three_against_three_borrows_the_record_nearest_in_variability(bcv, kind):
    evidence = weigh_evidence(made_up((3, 3), (bcv, bcv)), None, 0.05)
    assert evidence.kind.startswith(kind)
    assert evidence.sizes(own=False) == [3]
    assert evidence.methods["pipeline"].is_unique


def test_liberal_method_is_not_recommended_on_a_cohort_with_outliers():
    simulation = {"baseline": "low_risk", "simulator": "simseq", "n_per_group": [20], "max_genes": 1000, "seed": 0}
    simulation |= {"pipelines": ["edger_glm", "limma_voom"], "repetitions": 10}
    evidence = weigh_evidence(debench.load("cohort"), simulation, 0.05)
    assert evidence.methods.set_index("pipeline")["control"].to_dict() == {"edger_glm": "fails", "limma_voom": "holds"}
    assert evidence.featured == "limma_voom"


def test_a_method_that_sometimes_crashes_takes_no_part(cohort, register):
    def crashes(counts, groups):
        return debench.compare(counts, groups) if counts.to_numpy().sum() % 2 else None

    register("crashes", crashes)
    results = sweep(
        cohort, ThinnedSignal(n_per_group=5, de_share=0.1, max_genes=200), ["crashes", "limma_voom"], repetitions=8
    )
    assert Evidence.of("tumours", cohort, 0.05, results).methods.pipeline.tolist() == ["limma_voom"]


def test_planned_size_agrees_with_normal_theory():
    bcv, power, nominal, share = 0.5, 0.8, 0.05, 0.1
    # The threshold at which Benjamini-Hochberg settles, and the two-sample formula on the log scale.
    threshold = nominal * share * power / (1 - nominal * (1 - share))
    expected = 2 * (stats.norm.isf(threshold / 2) + stats.norm.ppf(power)) ** 2 * np.log1p(bcv**2) / np.log(2) ** 2
    curve = power_curve(made_up((30, 30), (0.1, bcv)), "limma_voom", [2], nominal, seed=0)
    assert expected <= samples_needed(curve, power) <= 1.6 * expected
