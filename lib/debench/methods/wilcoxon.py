"""The Wilcoxon rank-sum test on normalized counts, as Li et al. (2022) recommend for large samples."""

import numpy as np

from debench.methods.comparison import Normalized, Result
from debench.stats.arrays import Floats, by_gene
from debench.stats.ranks import rank_sum_test


def fold_change_of_means(table: Normalized) -> Floats:
    """For methods without a fold change of their own: log2 ratio of the normalized group means, each plus 0.5."""
    baseline, other = table.group_means()
    return np.log2((other + 0.5) / (baseline + 0.5))


def wilcoxon_test(table: Normalized) -> Result:
    rank_sum, p = rank_sum_test(by_gene(table.scaled()), table.in_other_group, exact=True)
    return Result.adjusted(fold_change_of_means(table), rank_sum, p)
