import numpy as np
from scipy import stats

from debench.advice.sample_size import power_curve, samples_needed


def by_normal_theory(bcv, power=0.8, nominal=0.05, share=0.1):
    """From the threshold at which Benjamini-Hochberg settles, and the two-sample formula on the log scale."""
    threshold = nominal * share * power / (1 - nominal * (1 - share))
    return 2 * (stats.norm.isf(threshold / 2) + stats.norm.ppf(power)) ** 2 * np.log1p(bcv**2) / np.log(2) ** 2


def planned(data):
    return samples_needed(power_curve(data, "limma_voom", [2], 0.05, seed=0), 0.8)


def test_planned_size_agrees_with_normal_theory(made_up):
    assert 1 <= planned(made_up((30, 30), (0.1, 0.5))) / by_normal_theory(0.5) <= 1.6


def test_pairs_are_planned_by_the_noise_within_them(made_up):
    data = made_up((20, 20), (0.3, 0.3), patient=[*range(20), *range(20)])
    assert 1 <= planned(data) / by_normal_theory(0.3) <= 2
    assert planned(data.adjusted_for([])) > 2.5 * planned(data)
