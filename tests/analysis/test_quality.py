import numpy as np
import pandas as pd
import pytest

from debench.analysis.quality import bcv_by_abundance, overview
from debench.data import Dataset
from debench.simulate import SimulatedTable


def negative_binomial(bcv, samples, seed=0):
    rng = np.random.default_rng(seed)
    means = np.outer(np.geomspace(5, 2000, 1500), rng.uniform(0.5, 2, samples))
    return rng.poisson(rng.gamma(bcv**-2, means * bcv**2))


def dataset(*groups):
    counts = pd.DataFrame(np.hstack(groups)).rename(index=str, columns=str)
    return Dataset.assemble("known", counts, np.repeat(["a", "b"], groups[0].shape[1]), baseline="a")


def test_the_overview_recovers_each_groups_biological_cv_from_three_replicates():
    table = overview(dataset(negative_binomial(0.1, 3), negative_binomial(0.5, 3, seed=1)))
    assert list(table.bcv) == pytest.approx([0.1, 0.5], rel=0.05)
    assert table.correlation[0] > table.correlation[1]


def test_differences_between_groups_are_not_counted_as_variation():
    changed = negative_binomial(0.3, 8, seed=1)
    changed[::10] *= 8
    trend = bcv_by_abundance(dataset(negative_binomial(0.3, 8), changed), {"all": np.ones(1500, bool)})
    np.testing.assert_allclose(trend.bcv, 0.3, rtol=0.15)


def test_correlated_genes_show_in_the_characteristics(defined_in):
    characteristics = defined_in("datasets").characteristics
    independent = negative_binomial(0.2, 40)
    program = np.outer(np.resize([1, -1], 1500), np.random.default_rng(1).normal(0, 0.5, 40))
    spreads = [
        characteristics(SimulatedTable(counts, np.arange(1500), np.zeros(1500, bool)))["gene correlation"].std()
        for counts in (independent, np.rint(independent * np.exp(program)).astype(int))
    ]
    assert spreads[0] == pytest.approx(38**-0.5, rel=0.1)
    assert spreads[1] > 0.6
