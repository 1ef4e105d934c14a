import pandas as pd
import pytest

import debench
from debench.advice.mock_splits import distinct_splits

BLOCKS = {"patient": [*range(8), *range(8)], "batch": [0] * 6 + [1] * 2 + [0] * 2 + [1] * 6}


@pytest.mark.parametrize(
    ("sizes", "n"), [((5, 5), None), ((6, 6), 3), ((10, 11), 5), ((30, 3), 3), ((30, 7), 7), ((100, 100), 40)]
)
def test_splits_are_as_large_as_the_samples_allow(made_up, sizes, n):
    splits = debench.advise(made_up(sizes, (0.1, 0.4)), pipelines=["limma_voom"], repetitions=1).splits
    assert (splits if n is None else splits.n_per_group.item()) == n


def test_the_more_variable_group_is_split(made_up):
    def power(bcvs):
        return debench.advise(made_up((10, 10), bcvs), pipelines=["limma_voom"], repetitions=5).splits.tpr.item()

    assert power((0.1, 0.1)) > 1.5 * max(power((0.1, 0.7)), power((0.7, 0.1)))


@pytest.mark.parametrize("column", BLOCKS)
def test_neither_blocks_nor_real_differences_count_as_signal_or_noise(made_up, column):
    data = made_up((8, 8), (0.1, 0.1), changed=0.5, **{column: BLOCKS[column]})
    splits = debench.advise(data, pipelines=["limma_voom"]).splits.iloc[0]
    assert splits.n_per_group == 8 and not splits.ruled_out
    assert splits.fdr < 0.1 and splits.tpr > 0.9


@pytest.mark.parametrize(
    ("n", "is_paired", "splits"), [(6, False, 10), (7, False, 70), (5, True, 10), (6, True, 10), (7, True, 35)]
)
def test_few_samples_allow_few_splits(made_up, n, is_paired, splits):
    data = made_up((n, n), (0.1, 0.1), **({"patient": [*range(n)] * 2} if is_paired else {}))
    assert distinct_splits(data, "a") == splits


def test_two_unlucky_splits_of_ten_rule_nothing_out_however_often_they_are_drawn(made_up, register):
    data = made_up((6, 6), (0.1, 0.1))

    def unlucky(counts, groups):
        sizes = counts.sum()
        arm = sizes.rank()[(groups == groups[sizes.idxmin()]).to_numpy()]
        return pd.DataFrame({"q": 0.0 if sorted(arm)[:2] == [1, 2] and arm.max() < 5 else 1.0}, counts.index)

    register("unlucky", unlucky)
    splits = debench.advise(data, pipelines=["unlucky"], repetitions=200).splits.iloc[0]
    assert 0.13 < splits.false_alarms < 0.27 and splits.false_alarms_low < 0.05 and not splits.ruled_out


def test_a_method_is_ruled_out_by_the_intervals_that_are_shown(cohort):
    pilot = cohort.select(samples=cohort.groups.groupby(cohort.groups).head(6).index)
    splits = debench.advise(
        pilot, pipelines=["limma_voom", "edger_glm", "deseq2", "edger_robust"], max_genes=600
    ).splits
    assert splits.ruled_out.nunique() == 2
    assert splits.ruled_out.equals(splits[["false_alarms_low", "fdr_low"]].max(axis=1) > 0.075)


def test_a_method_that_sometimes_crashes_is_ruled_out(cohort, register):
    register("crashes", lambda counts, groups: debench.compare(counts, groups) if counts.sum().sum() % 2 else None)
    advice = debench.advise(cohort, pipelines=["crashes", "limma_voom_filtered"], repetitions=8, max_genes=200)
    assert advice.splits.ruled_out.to_dict() == {"crashes": True, "limma_voom_filtered": False}
