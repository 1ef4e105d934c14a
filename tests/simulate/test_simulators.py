import numpy as np
import pytest

from debench import DebenchError
from debench.models.plain_fit import common_dispersion
from debench.simulate import MockGroups, NegativeBinomial, RealGroups, Selection, SimSeq, Source, ThinnedSignal

EVERY_KIND = [
    SimSeq(n_per_group=3, de_share=0.1),
    ThinnedSignal(n_per_group=3, de_share=0.1),
    NegativeBinomial(n_per_group=3, de_share=0.1),
    MockGroups(n_per_group=3, depth_fraction=0.5),
    RealGroups(n_per_group=3),
]


def draw(scenario, source, repetition=0):
    return scenario.draw(source, scenario.seeds(0, repetition)[0])


def source_columns(source, table, rows=slice(None)):
    """The source sample that each column of a table is an exact copy of."""
    original = source.counts[table.genes][rows]
    return [int(np.flatnonzero((original == column[:, None]).all(axis=0))[0]) for column in table.counts[rows].T]


def observed_lfc(table):
    first, second = np.hsplit(table.counts, 2)
    ratio = np.log2((second.sum(axis=1) + 0.5) / (first.sum(axis=1) + 0.5))
    return ratio - np.median(ratio)


@pytest.mark.parametrize("scenario", EVERY_KIND, ids=lambda scenario: scenario.simulator)
def test_a_seed_decides_the_table_and_the_source_is_untouched(scenario, source):
    before = source.counts.copy()
    np.testing.assert_array_equal(draw(scenario, source).counts, draw(scenario, source).counts)
    assert not np.array_equal(draw(scenario, source).counts, draw(scenario, source, 1).counts)
    np.testing.assert_array_equal(source.counts, before)


def test_simseq_null_genes_are_copies_of_distinct_baseline_samples(source):
    table = draw(SimSeq(n_per_group=5, de_share=0.1, max_genes=600), source)
    assert (len(table.genes), table.is_de.sum()) == (600, 60)
    columns = source_columns(source, table, ~table.is_de)
    assert len(set(columns)) == 10
    assert set(columns) <= set(source.baseline)


def test_simseq_de_genes_are_the_other_groups_counts_rescaled(source):
    table = draw(SimSeq(n_per_group=5, de_share=0.1), source)
    de = table.genes[table.is_de]
    for column, simulated in list(zip(source_columns(source, table, ~table.is_de), table.counts.T, strict=True))[5:]:
        rescaled = source.counts[de][:, source.other] * source.sizes[column] / source.sizes[source.other]
        assert (np.abs(rescaled - simulated[table.is_de, None]) <= 0.5 + 1e-9).all(axis=0).sum() == 1


def test_simseq_picks_the_genes_that_truly_differ(source):
    table = draw(SimSeq(n_per_group=10, de_share=0.05), source)
    assert np.mean(source.genes[table.genes[table.is_de]].astype(int) < 150) > 0.85
    assert np.median(np.abs(observed_lfc(table)[table.is_de])) == pytest.approx(3, abs=0.3)


def test_simseq_refuses_more_de_genes_than_the_source_has(source):
    with pytest.raises(DebenchError, match=r"only \d+ genes of known show any sign"):
        draw(SimSeq(n_per_group=3, de_share=0.99), source)


@pytest.mark.parametrize("kind", [SimSeq, ThinnedSignal])
def test_asking_for_a_read_in_each_group_drops_on_off_genes_and_counts_them(kind, source):
    def one_sided(table):
        first, second = np.hsplit(table.counts, 2)
        return first.any(axis=1) != second.any(axis=1)

    everything = draw(kind(n_per_group=2, de_share=0.0), source)
    filtered = draw(kind(n_per_group=2, de_share=0.0, read_in_each_group=True), source)
    assert not one_sided(filtered).any()
    assert filtered.dropped == pytest.approx(one_sided(everything).sum() / everything.counts.any(axis=1).sum())
    assert filtered.dropped > 0.02


@pytest.mark.parametrize("kind", [ThinnedSignal, NegativeBinomial])
def test_known_fold_changes_are_in_the_counts(kind, source):
    table = draw(kind(n_per_group=15, de_share=0.3, effect_min=1.0), source)
    assert table.is_de.mean() == pytest.approx(0.3, abs=0.001)
    assert np.abs(table.lfc[table.is_de]).min() >= 1
    abundant = source.means[table.genes] > 50
    slope, intercept = np.polyfit(table.lfc[abundant], observed_lfc(table)[abundant], 1)
    assert (slope, intercept) == pytest.approx((1, 0), abs=0.05)


def test_the_negative_binomial_fit_recovers_the_dispersion_and_simulates_it_at_any_size(source):
    mean, dispersion = source.negative_binomial
    assert np.mean(dispersion[mean > 50]) == pytest.approx(0.1, rel=0.05)
    table = draw(NegativeBinomial(n_per_group=100, de_share=0), source)
    counts = table.counts[mean > 50]
    sizes = np.exp(np.log(counts + 0.5).mean(axis=0))
    assert common_dispersion(counts, sizes / sizes.mean()) == pytest.approx(0.1, rel=0.05)


def test_real_groups_takes_each_arm_from_its_own_group(source):
    columns = source_columns(source, draw(RealGroups(n_per_group=20), source))
    assert set(columns[:20]) < set(source.baseline)
    assert set(columns[20:]) == set(source.other)


def test_thinning_keeps_a_binomial_share_of_the_same_samples(source):
    full, half = (draw(MockGroups(n_per_group=5, depth_fraction=share), source).counts for share in (1, 0.5))
    assert (half <= full).all()
    z = ((half - full / 2) / np.sqrt(np.maximum(full, 1) / 4))[full > 20]
    assert (z.mean(), z.std()) == pytest.approx((0, 1), abs=0.05)


def test_redrawing_reaches_the_depth_and_keeps_the_proportions(source):
    full = draw(MockGroups(n_per_group=15), source).counts
    deep = draw(MockGroups(n_per_group=15, depth_mean=30, depth_sd=3), source).counts
    assert deep.sum(axis=0).mean() == pytest.approx(30e6, abs=2e6)
    assert deep.sum(axis=0).std() == pytest.approx(3e6, rel=0.4)
    np.testing.assert_allclose(deep / deep.sum(axis=0), full / full.sum(axis=0), atol=2e-4)
    assert not deep[full == 0].any()


def test_a_subset_of_genes_keeps_its_share_of_a_redrawn_depth(source):
    part = draw(MockGroups(n_per_group=5, depth_mean=10, max_genes=250), source)
    share = source.means[part.genes].sum() / source.means.sum()
    assert part.counts.sum(axis=0).mean() == pytest.approx(10e6 * share, rel=0.2)


def test_too_many_samples_are_refused_with_the_most_that_would_do(source):
    with pytest.raises(DebenchError, match=r"n_per_group = 16 is more than known can give.* from 2 to 15"):
        draw(SimSeq(n_per_group=16, de_share=0.1), source)


def test_equal_settings_have_one_key_however_they_are_spelt():
    assert SimSeq(n_per_group=np.int64(5), de_share=0).key == SimSeq(n_per_group=5, de_share=0.0).key
    with pytest.raises(DebenchError, match=r"n_per_group cannot be 2\.5"):
        SimSeq(n_per_group=2.5, de_share=0)


def test_a_selection_chooses_samples_and_genes(known):
    pooled = Source(known, Selection(source_groups=["a", "b"], biotypes=["lncRNA"], max_zero_share=0.1))
    assert (len(pooled.baseline), len(pooled.other)) == (50, 0)
    expected = (known.genes.biotype == "lncRNA") & ((known.counts == 0).sum(axis=1) <= 5)
    assert list(pooled.genes) == list(known.counts.index[expected])

    strict = Source(known, Selection(max_zeros=[0, 20]))
    assert list(strict.genes) == list(known.counts.index[known.counts.loc[:, known.groups == "a"].all(axis=1)])
    with pytest.raises(DebenchError, match="Unknown group 'c'"):
        Source(known, Selection(source_groups=["c"]))
