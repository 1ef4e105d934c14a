import numpy as np
import pandas as pd
import pytest

import debench
from debench.normalize import NORMALIZERS

DEPTHS = np.array([0.25, 0.5, 1, 2, 4])


@pytest.fixture(scope="module")
def counts():
    rng = np.random.default_rng(0)
    return pd.DataFrame(rng.poisson(rng.lognormal(6, 1, (3000, 1)) * DEPTHS), columns=list("abcde"))


@pytest.mark.parametrize("name", [name for name, normalizer in NORMALIZERS.items() if normalizer.factors])
def test_size_factors_recover_known_depths(name, counts):
    np.testing.assert_allclose(debench.size_factors(counts, name), DEPTHS, rtol=0.02)


@pytest.mark.parametrize("name", NORMALIZERS)
def test_normalized_samples_line_up_and_zero_genes_take_no_part(name, counts):
    normalized = debench.normalized_counts(counts, name)
    np.testing.assert_allclose(normalized.median(), normalized.median().mean(), rtol=0.02)
    padded = debench.normalized_counts(counts.reindex(range(-5000, 3000), fill_value=0), name)
    pd.testing.assert_frame_equal(padded.loc[0:], normalized)
    assert not padded.loc[:-1].any(axis=None)


def test_tmm_and_rle_see_through_composition_and_total_count_does_not(counts):
    shifted = counts.copy()
    shifted.iloc[:150, 2] *= 20
    ratio = {name: debench.size_factors(shifted, name).pipe(lambda f: f.c / f.b / 2) for name in ("tc", "tmm", "rle")}
    assert ratio["tc"] > 1.5
    assert [ratio["tmm"], ratio["rle"]] == pytest.approx([1, 1], abs=0.02)


def test_median_ignores_zeros():
    factors = debench.size_factors(pd.DataFrame({"a": [0, 0, 0, 2, 4], "b": [12, 12, 12, 1, 50]}), "med")
    assert factors.b / factors.a == pytest.approx(4)


def test_quantile_gives_ties_the_value_at_their_mean_rank():
    normalized = debench.normalized_counts(pd.DataFrame({"a": [1, 1, 4], "b": [3, 9, 6]}), "quantile")
    assert normalized.to_dict("list") == {"a": [2.75, 2.75, 6.5], "b": [2, 6.5, 3.5]}


@pytest.mark.parametrize("name", ["uq_pgq2", "med_pgq2"])
def test_per_gene_normalizers_move_every_median_to_100(name, counts):
    np.testing.assert_allclose(debench.normalized_counts(counts, name).median(axis=1), 100)
    with pytest.raises(debench.DebenchError, match="normalized_counts"):
        debench.size_factors(counts, name)
