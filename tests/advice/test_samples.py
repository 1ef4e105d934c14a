import os
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest

import debench
from debench.advice.samples import suspects


@pytest.fixture(scope="module")
def airway():
    data = debench.load("airway")
    return data.select(genes=data.counts.index[::8])


def suspicions(counts, groups):
    found = suspects(debench.load(counts, samples=groups))
    return list(zip(found["sample"], found["suspicion"], strict=True))


def test_sound_samples_are_not_suspected(airway):
    assert suspects(airway).empty
    assert suspects(debench.load("cohort")).empty
    assert suspects(airway.select(samples=airway.groups.index[[0, 1, 4, 5]])).empty


@pytest.mark.parametrize("fault", ["few reads", "outlier", "duplicate"])
def test_planted_fault_is_found(airway, fault):
    rng, counts, victim = np.random.default_rng(0), airway.counts.copy(), airway.counts.columns[1]
    counts[victim] = {
        "few reads": rng.binomial(counts[victim], 0.1),
        "outlier": rng.poisson(counts[victim] * rng.lognormal(0, 1.2, len(counts))),
        "duplicate": counts.iloc[:, 0],
    }[fault]
    twins = [(counts.columns[0], fault)] * (fault == "duplicate")
    assert suspicions(counts, airway.groups) == [*twins, (victim, fault)]


def test_a_nearly_empty_library_is_named_alone_and_compare_warns(airway):
    counts, victim = airway.counts.copy(), airway.counts.columns[1]
    counts[victim] = np.random.default_rng(0).binomial(counts[victim], 1 / 500)
    assert suspicions(counts, airway.groups) == [(victim, "few reads")]
    with pytest.warns(debench.DebenchWarning, match=f"Sample {victim} has .* reads, where the median"):
        debench.compare(counts, list(airway.groups))


@pytest.mark.parametrize("n", [3, 5, 10])
def test_every_swap_names_both_samples_though_few_genes_differ(made_up, n):
    data = made_up((n, n), (0.15, 0.15), changed=0.05)
    assert suspects(data).empty
    for first, second in product(range(3), range(n, n + 3)):
        groups = data.groups.copy()
        groups.iloc[[first, second]] = ["b", "a"]
        assert sorted(suspicions(data.counts, groups)) == sorted((f"s{i}", "wrong group") for i in (first, second))


@pytest.mark.parametrize("n", [3, 5, 10, 30])
def test_groups_that_do_not_differ_have_no_wrong_sample(made_up, n):
    assert suspects(made_up((n, n), (0.4, 0.4))).empty


def test_a_swap_within_a_pair_shows_through_larger_differences_between_pairs(made_up):
    data = made_up((8, 8), (0.1, 0.1), changed=0.05, patient=[*range(8), *range(8)])
    swapped = data.counts.rename(columns={"s2": "s10", "s10": "s2"})
    advice = debench.advise(replace(data, counts=swapped[data.counts.columns]), repetitions=1)
    assert advice.suspects == ["s2", "s10"]


@pytest.mark.skipif("DEBENCH_DATA_MIRROR" not in os.environ, reason="needs the real datasets: set DEBENCH_DATA_MIRROR")
def test_real_tables():
    assert suspects(debench.load("hapmap"))["sample"].tolist() == ["montgomery_NA12892"]
    data = debench.load("crc_aza")
    assert suspects(data).empty
    for pair in product(range(3), range(3, 6)):
        groups = data.groups.copy()
        groups.iloc[list(pair)] = [data.other, data.baseline]
        assert {name for name, _ in suspicions(data.counts, groups)} == set(groups.index[list(pair)])


def test_swapped_labels_and_a_resequenced_library_are_found():
    rng = np.random.default_rng(0)
    level = rng.lognormal(7, 1, (500, 1)) * np.repeat(rng.lognormal(0, 0.5, (500, 2)), 3, axis=1)
    expression = level * rng.lognormal(0, 0.2, level.shape)
    assert suspicions(rng.poisson(expression), [*"aabbba"]) == [("sample6", "wrong group"), ("sample3", "wrong group")]
    expression[:, 1] = expression[:, 0]
    assert suspicions(rng.poisson(expression), [*"aaabbb"]) == [("sample1", "duplicate"), ("sample2", "duplicate")]


def test_first_component_separates_treatment(airway, defined_in):
    components, shares = defined_in("own_samples").principal_components(airway)
    sides = np.sign(components["PC1"]).groupby(airway.groups)
    assert sorted(sides.mean()) == [-1, 1]
    assert 1 > shares.sum() > shares[0] > shares[1]


def test_thinning_a_scatter_keeps_the_genes_that_stand_apart(defined_in):
    genes = pd.DataFrame(np.random.default_rng(0).normal(size=(30_000, 2)), columns=["x", "y"])
    genes.loc[[5, 6, 7]] = [[9, 0], [0, -9], [np.nan, 1]]
    shown = defined_in("own_results").visible_genes(genes, genes.x, genes.y)
    assert len(shown) < 5000
    assert shown.index.isin([5, 6]).sum() == 2
    assert 7 not in shown.index
