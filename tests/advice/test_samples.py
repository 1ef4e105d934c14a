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
    assert suspicions(counts, airway.groups) == [(victim, fault)]


def test_swapped_labels_and_a_resequenced_library_are_found():
    rng = np.random.default_rng(0)
    level = rng.lognormal(7, 1, (500, 1)) * np.repeat(rng.lognormal(0, 0.5, (500, 2)), 3, axis=1)
    expression = level * rng.lognormal(0, 0.2, level.shape)
    assert suspicions(rng.poisson(expression), [*"aabbba"]) == [("sample6", "wrong group"), ("sample3", "wrong group")]
    expression[:, 1] = expression[:, 0]
    assert suspicions(rng.poisson(expression), [*"aaabbb"]) == [("sample2", "duplicate")]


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
