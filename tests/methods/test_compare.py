import numpy as np
import pandas as pd
import pytest

import debench
from debench import DebenchError


@pytest.mark.parametrize("labels", [(0, 1), (1, 0), ("01", "02"), ("01", "1"), (True, False), ("NA", "nan")])
def test_the_first_label_to_appear_is_the_baseline(labels, draw):
    counts, groups = draw()
    relabelled = groups.map(dict(zip(("control", "treated"), labels, strict=True)))
    expected = debench.compare(counts, groups)
    pd.testing.assert_frame_equal(debench.compare(counts, relabelled), expected)
    np.testing.assert_allclose(debench.compare(counts, relabelled, baseline=labels[1]).lfc, -expected.lfc)


def test_groups_may_be_a_list_a_dict_or_categorical_and_counts_an_array(draw):
    counts, groups = draw()
    expected = debench.compare(counts, groups).p.to_numpy()
    for labels in (
        list(groups),
        groups.to_dict(),
        groups.astype(pd.CategoricalDtype(["treated", "unused", "control"])),
    ):
        np.testing.assert_array_equal(debench.compare(counts, labels).p, expected)
    for table in (counts.to_numpy(), counts.astype("Int64"), counts.astype(np.uint32)):
        np.testing.assert_array_equal(debench.compare(table, list(groups)).p, expected)


def test_a_list_follows_the_columns_even_when_they_are_shuffled_numbers(draw):
    counts, groups = draw()
    numbered = counts.set_axis([3, 7, 0, 5, 1, 6, 2, 4], axis=1)
    pd.testing.assert_frame_equal(debench.compare(numbered, list(groups)), debench.compare(counts, groups))


def test_mean_is_of_the_normalized_counts(draw):
    counts, groups = draw()
    np.testing.assert_allclose(
        debench.compare(counts, groups, "deseq2")["mean"], debench.normalized_counts(counts, "rle").mean(axis=1)
    )


def test_an_outlier_is_noted_in_small_groups_and_replaced_in_large_ones(draw):
    for n, note in ((4, "outlier"), (8, "")):
        counts, groups = draw(400, n, n)
        counts.iloc[-1] = [100] * (2 * n - 1) + [100_000]
        gene = debench.compare(counts, groups, "deseq2").iloc[-1]
        assert gene.note == note
        assert np.isnan(gene.p) if note else abs(gene.lfc) < 0.5


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda c, g: (c.assign(s2=-1), g), "gene g0 has -1 in sample s2"),
        (lambda c, g: (c.assign(s2=0.5), g), "gene g0 has 0.5 in sample s2"),
        (lambda c, g: (c.assign(s2=np.nan), g), "gene g0 has nan in sample s2"),
        (lambda c, g: (c.assign(s2="many"), g), "must be numbers"),
        (lambda c, g: (c.assign(s2=0), g), "Sample s2 has no reads"),
        (lambda c, g: (c.iloc[:5], g), "Only 5 genes"),
        (lambda c, g: (c.iloc[:0], g), "genes × samples"),
        (lambda c, g: (c, g.iloc[1:]), "'s0' has no group"),
        (lambda c, g: (c.iloc[:, 1:], g), "'s0' has a group but is not in the counts"),
        (lambda c, g: (c, list(g)[1:]), "8 samples but 7 group labels"),
        (lambda c, g: (c, list("aabbccdd")), "a, b, c, d"),
        (lambda c, g: (c, list("abbbbbbb")), "group 'a' has 1"),
        (lambda c, g: (c.rename(columns={"s1": "s0"}), g), "two columns named 's0'"),
        (lambda c, g: (c, g, "limma_vom"), "Did you mean 'limma_voom'"),
        (lambda c, g: (c, g, "tnm+exact"), "Unknown normalizer"),
        (lambda c, g: (c, g, "tmm+z"), "Unknown test"),
    ],
)
def test_bad_input_names_its_cause(spoil, cause, draw):
    with pytest.raises(DebenchError, match=cause):
        debench.compare(*spoil(*draw()))


def test_an_unknown_baseline_lists_the_groups(draw):
    with pytest.raises(DebenchError, match="control, treated"):
        debench.compare(*draw(), baseline="placebo")
