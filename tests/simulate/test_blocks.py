import numpy as np
import pandas as pd
import pytest

import debench
from debench.simulate import Batches, Pairs, Selection, Source
from debench.study import sweep

SHEET = pd.DataFrame(
    {"group": np.repeat(["a", "b"], 20), "donor": [*range(20)] * 2, "lab": list("xyxyz" * 8)},
    [f"s{j}" for j in range(40)],
)


@pytest.fixture(scope="module")
def blocked():
    """Each donor and each laboratory has an effect of its own on every gene."""
    rng = np.random.default_rng(0)
    effects = (
        rng.lognormal(0, 0.5, (500, 20))[:, SHEET.donor] * rng.lognormal(0, 1, (500, 3))[:, SHEET.lab.factorize()[0]]
    )
    return debench.load(pd.DataFrame(rng.poisson(300 * effects), columns=SHEET.index), samples=SHEET.astype(str))


def test_each_pair_has_a_sample_in_each_arm_and_either_may_come_first(blocked):
    source = Source(blocked, Selection(covariate="donor"))
    first, second = np.split(
        Pairs(n_per_group=15, de_share=0).draw(source, np.random.default_rng(0)).covariates.index, 2
    )
    assert SHEET.donor[first].tolist() == SHEET.donor[second].tolist()
    assert len({*first, *second}) == 30
    assert set(SHEET.group[first]) == {"a", "b"}


def test_batches_are_as_unbalanced_as_asked_and_adjusting_leaves_the_table_alone(blocked):
    source = Source(blocked, Selection(covariate="lab", levels=("x", "y")))
    scenarios = [Batches(n_per_group=10, de_share=0.1, batch_share=0.7, adjusted=flag) for flag in (True, False)]
    adjusted, plain = (each.draw(source, each.seeds(0, 0)[0]) for each in scenarios)
    assert "".join(adjusted.covariates.lab) == "xxxxxxxyyy" + "xxxyyyyyyy"
    assert plain.covariates is None
    np.testing.assert_array_equal(adjusted.counts, plain.counts)


def test_adjusting_gains_power_with_pairs_and_prevents_false_calls_with_batches(blocked):
    def rates(kind, selection, **settings):
        scenarios = [kind(n_per_group=10, de_share=0.1, adjusted=flag, **settings) for flag in (False, True)]
        return sweep(blocked, scenarios, "limma_voom", repetitions=3, selection=selection).rates()

    assert rates(Pairs, Selection(covariate="donor")).tpr.diff()[1] > 0.4
    plain, adjusted = rates(Batches, Selection(covariate="lab", levels=("x", "y")), batch_share=0.9).fdr
    assert plain > 0.6 > 0.3 > adjusted


@pytest.mark.parametrize(
    ("scenario", "selection", "cause"),
    [
        (Pairs(n_per_group=21, de_share=0), {"covariate": "donor"}, "more than the 20 pairs"),
        (Pairs(n_per_group=3, de_share=0), {}, "needs a covariate"),
        (Pairs(n_per_group=3, de_share=0), {"covariate": "donr"}, "Did you mean 'donor'"),
        (Batches(n_per_group=3, de_share=0, batch_share=0.5), {"covariate": "lab"}, "two batches"),
        (Batches(n_per_group=3, de_share=0, batch_share=0.9), {"covariate": "lab", "levels": ("x", "y")}, "one batch"),
    ],
)
def test_a_design_that_the_source_cannot_give_is_refused(blocked, scenario, selection, cause):
    with pytest.raises(debench.DebenchError, match=cause):
        sweep(blocked, scenario, "limma_voom", repetitions=1, selection=Selection(**selection))


def test_an_edited_sheet_is_another_experiment(blocked):
    edited = debench.load(blocked.counts, samples=SHEET.assign(donor=np.r_[0:20, 19:-1:-1]).astype(str))
    scenario, selection = Pairs(n_per_group=3, de_share=0), Selection(covariate="donor")
    before, after = (
        sweep(data, scenario, "limma_qn", repetitions=1, selection=selection) for data in (blocked, edited)
    )
    assert before.plan.experiment != after.plan.experiment


def test_the_other_group_can_play_the_baseline(cohort):
    source = Source(cohort.select(samples=cohort.groups.index[:120]), Selection(source_baseline="high_risk"))
    assert (len(source.baseline), len(source.other)) == (30, 90)
