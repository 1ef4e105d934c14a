import numpy as np
import pandas as pd
import pytest

import debench
from debench import DebenchError, DebenchWarning
from debench.methods.compare import _say_once
from debench.settings import VERSION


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


def test_a_series_is_joined_by_name_or_refused(draw):
    counts, groups = draw()
    sheet = groups.rename_axis("sample").reset_index(name="group").sample(frac=1, random_state=0)
    by_name = debench.compare(counts, sheet.set_index("sample").group, baseline="control")
    pd.testing.assert_frame_equal(by_name, debench.compare(counts, groups))
    for unnamed in (sheet.group, sheet.reset_index().group):
        with pytest.raises(DebenchError, match="indexed by row numbers"):
            debench.compare(counts, unnamed)


def test_an_ordered_categorical_sets_the_baseline(draw):
    counts, groups = draw()
    ordered = groups.astype(pd.CategoricalDtype(["treated", "control"], ordered=True))
    assert debench.compare(counts, ordered).attrs["baseline"] == "treated"


def test_summary_rows_take_no_part_and_repeated_ids_are_refused(draw):
    counts, groups = draw()
    tallies = pd.DataFrame([np.arange(1, 9) * 10**6], ["__no_feature"], counts.columns)
    with pytest.warns(DebenchWarning, match="__no_feature"):
        result = debench.compare(pd.concat([counts, tallies]), groups)
    pd.testing.assert_frame_equal(result.iloc[:-1], debench.compare(counts, groups))
    assert result.note.iloc[-1] == "not a gene"
    with pytest.raises(DebenchError, match="repeated: g0"):
        debench.compare(counts.rename(index={"g1": "g0"}), groups)


def test_the_default_filters_and_then_analyses_as_if_those_genes_had_never_been_there(draw):
    counts, groups = draw()
    result = debench.compare(counts, groups)
    kept = result.note != "low count"
    assert 300 < kept.sum() < 390
    assert result.q[~kept].isna().all()
    pd.testing.assert_frame_equal(result[kept], debench.compare(counts[kept], groups, "limma_voom"))
    with pytest.raises(DebenchError, match="low-count filter leaves 0 genes"):
        debench.compare(counts.clip(upper=3), groups)


def test_a_dataset_brings_everything_and_each_remark_is_printed_once(capsys):
    _say_once.cache_clear()
    data = debench.load("airway").select(genes=slice("ENSG00000000003", "ENSG00000100004"))
    for _ in range(2):
        result = debench.compare(data, "deseq2")
        debench.compare(data.counts, data.groups)
    remarks = capsys.readouterr().err.splitlines()
    assert [line[:28] for line in remarks] == [
        "deseq2 is the setting of Ass",
        "The comparison is adjusted f",
        "This comparison is not adjus",
    ]
    expected = debench.compare(data.counts, data.groups, "deseq2", covariates=data.covariates)
    pd.testing.assert_frame_equal(result, expected.join(data.genes[["symbol", "biotype"]]))
    recorded = [result.attrs[name] for name in ("baseline", "model", "method", "version")]
    assert recorded == ["control", "~ cell_line + group", "deseq2", VERSION]
