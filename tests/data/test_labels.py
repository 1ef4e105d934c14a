"""Groups and tables that are given in Python."""

import numpy as np
import pandas as pd
import pytest

from debench import DebenchError, load
from debench.data.readers.checks import check_gene_ids, drop_summary_rows
from debench.data.readers.labels import label_samples

ORDERED = pd.CategoricalDtype(["unused", "treated", "control"], ordered=True)


@pytest.mark.parametrize("rows", [slice(None), slice(1, None), [3, 0, 5, 1, 4, 2]], ids=["all", "filtered", "shuffled"])
def test_series_of_row_numbers_is_refused(inputs, plain, groups, rows):
    column = groups.reset_index().iloc[rows].group
    with pytest.raises(DebenchError, match="set_index"):
        label_samples(column, plain.columns)
    for counts in (plain, inputs / "reads/plain/counts.tsv", plain.set_axis(list("123456"), axis=1)):
        with pytest.raises(DebenchError, match="set_index"):
            load(counts, samples=column)


@pytest.mark.parametrize("columns", [[3, 0, 5, 1, 4, 2], list("305142")])
def test_numbers_that_are_the_names_of_the_columns_join_by_name(plain, columns):
    column, expected = pd.Series(list("aaabbb")), list("bababa")
    assert label_samples(column, pd.Index(columns))[0] == expected
    assert load(plain.set_axis(columns, axis=1), samples=column).groups[list("305142")].tolist() == expected


def test_series_goes_by_name_and_the_rest_by_position(plain, groups):
    labels, names = label_samples(groups[::-1], plain.columns)
    assert (labels, names) == (groups.tolist(), ["treated", "control"])
    for unnamed in (groups.tolist(), groups.to_numpy(), pd.Categorical(groups)):
        assert label_samples(unnamed, plain.columns[::-1])[0][0] == "control"


def test_first_category_of_an_ordered_categorical_is_the_baseline(plain, groups):
    ordered = groups.astype(ORDERED)
    for given in (ordered, ordered.array):
        assert label_samples(given, plain.columns)[1] == ["treated", "control"]
        assert label_samples(given, plain.columns, "control")[1] == ["control", "treated"]
    for given in (ordered, ordered.array, ordered.reset_index()):
        assert load(plain, samples=given).baseline == "treated"
        assert load(plain, samples=given, baseline="control").baseline == "control"
    assert load(plain, samples=ordered.cat.as_unordered()).baseline == "control"


def test_ordered_categorical_in_anndata(plain, groups):
    data = pytest.importorskip("anndata").AnnData(plain.T)
    data.obs["group"] = groups.astype(ORDERED)
    assert load(data).baseline == "treated"


@pytest.mark.parametrize(
    "index",
    [
        pd.RangeIndex(200),
        pd.Index(np.arange(200) / 2),
        pd.Index([f"g{row}" if row % 2 else row for row in range(200)]),
        pd.CategoricalIndex([f"g{row}" for row in range(200)]),
        pd.Index([f"g{row}" for row in range(200)], dtype="string"),
        pd.MultiIndex.from_product([range(100), ["a", "b"]]),
        pd.date_range("2020", periods=200),
    ],
    ids=lambda index: f"{type(index).__name__} of {index.dtype}",
)
def test_row_checks_take_any_index(plain, index):
    table = plain.set_axis(index)
    check_gene_ids(index, "the counts")
    assert drop_summary_rows(table, []) is table
    table.iloc[-1] = table.iloc[:-1].sum()
    assert drop_summary_rows(table, []).equals(table.iloc[:-1])
    with pytest.raises(DebenchError, match="repeated"):
        check_gene_ids(index.repeat(2), "the counts")


def test_missing_gene_id_is_refused():
    with pytest.raises(DebenchError, match="after a has no id"):
        check_gene_ids(pd.Index(["a", None]), "the counts")
