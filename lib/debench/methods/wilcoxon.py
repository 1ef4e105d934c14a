"""The Wilcoxon rank-sum test on normalized counts, as Li et al. (2022) recommend for large samples."""

from debench.methods.comparison import Normalized
from debench.methods.result import Result
from debench.stats.arrays import by_gene
from debench.stats.ranks import rank_sum_test


def wilcoxon_test(table: Normalized) -> Result:
    rank_sum, p = rank_sum_test(by_gene(table.scaled()), table.in_other_group, exact=True)
    return Result.adjusted(table.fold_change_of_means(), rank_sum, p)
