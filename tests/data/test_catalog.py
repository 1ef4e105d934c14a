import os

import numpy as np
import pandas as pd
import pytest

from debench import DebenchError, DebenchWarning
from debench.data import CATALOG, describe, load, load_taqman
from debench.data.cache import cached_table

needs_mirror = pytest.mark.skipif(not os.environ.get("DEBENCH_DATA_MIRROR"), reason="DEBENCH_DATA_MIRROR is not set")


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if entry.bundled else needs_mirror) for name, entry in CATALOG.items()]
)
def test_dataset_is_what_the_catalog_says(name):
    data, entry = load(name), describe(name)
    assert data.counts.shape == entry.shape
    assert list(data.group_sizes.items()) == list(entry.group_sizes.items())
    assert data.checksum == entry.checksum
    assert {biotype: (data.genes["biotype"] == biotype).sum() for biotype in entry.biotypes} == entry.biotypes
    assert list(data.sheet) == entry.covariates


@needs_mirror
def test_taqman_has_the_known_numbers_of_changed_and_unchanged_assays():
    assays = load_taqman()
    change = np.log2(assays.filter(regex="^A").mean(axis=1) / assays.filter(regex="^B").mean(axis=1)).abs()
    assert (len(assays), (change > 2).sum(), (change < 0.2).sum()) == (1044, 415, 144)


def test_airway_shows_a_known_response_to_dexamethasone():
    data = load("airway")
    (fkbp5,) = data.counts[data.genes["symbol"] == "FKBP5"].to_numpy()
    assert fkbp5[4:].min() > 5 * fkbp5[:4].max()


def test_cohort_has_sparse_noncoding_genes_heavy_tails_and_correlation():
    data = load("cohort")
    counts = data.counts.loc[:, data.groups == data.baseline]
    medians = counts.median(axis=1).groupby(data.genes["biotype"]).median()
    assert medians["lncRNA"] < 10 < 100 < medians["mRNA"]
    logs = np.log(counts[counts.min(axis=1) > 30] / counts.sum())
    assert logs.kurt(axis=1).mean() > 0.5
    assert (np.abs(np.corrcoef(logs.head(300))) > 0.4).mean() > 0.01


def test_unknown_name_gets_a_suggestion():
    with pytest.raises(DebenchError, match="Did you mean 'zhang'"):
        load("zang")


def test_baseline_of_a_catalog_dataset_can_be_swapped():
    data = load("airway", baseline="dexamethasone")
    assert (data.name, data.baseline, data.other) == ("airway", "dexamethasone", "control")
    assert data.counts.sort_index(axis=1).equals(load("airway").counts.sort_index(axis=1))
    assert data.genes["symbol"].notna().any()


def test_checksum_follows_counts_groups_and_biotypes(plain, groups):
    recounted = plain.copy()
    recounted.iloc[-1, -1] += 1
    variants = [
        load(plain, samples=groups),
        load(recounted, samples=groups),
        load(plain, samples=groups, baseline="treated"),
        load(plain, samples=groups, annotation=pd.DataFrame({"biotype": "lncRNA"}, plain.index)),
    ]
    assert len({data.checksum for data in variants}) == 4
    assert load(plain.astype("float32"), samples=groups).checksum == variants[0].checksum


def test_parsed_table_is_kept_and_replaced_when_damaged(tmp_path, monkeypatch, plain):
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path))
    cached_table("table", lambda: plain)
    assert cached_table("table", pytest.fail).equals(plain)
    (path,) = (tmp_path / "tables").iterdir()
    whole = path.read_bytes()
    for damaged in (whole[:500], whole[:500] + bytes(8) + whole[508:]):
        path.write_bytes(damaged)
        assert cached_table("table", lambda: plain).equals(plain)
        assert path.read_bytes() == whole


def test_unwritable_cache_only_warns(tmp_path, monkeypatch, plain):
    (tmp_path / "file").touch()
    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path / "file"))
    with pytest.warns(DebenchWarning, match="Cannot keep"):
        assert cached_table("table", lambda: plain).equals(plain)
