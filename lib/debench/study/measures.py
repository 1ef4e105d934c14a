"""How well one answer ranks the genes and estimates their fold changes, whatever its q-values claim."""

import numpy as np

from debench.methods import Result
from debench.stats.arrays import Floats, Mask

RANKING = ("auc", "partial_auc", "tpr_at_true_fdr")
ESTIMATION = ("lfc_bias", "lfc_rmse", "coverage")
PARTIAL_FPR = TRUE_FDR = 0.05
_LARGEST_LFC = 10  # some methods give an infinite fold change when one group has no reads


def evidence_against(result: Result) -> Floats:
    """Lower is stronger: p, or else q with its ties broken by the statistic. Genes without a q come last."""
    size = np.nan_to_num(np.abs(result.stat), posinf=1e9)
    key = np.where(np.isnan(result.p), result.q + 1e-9 / (1 + size), result.p)
    return np.where(np.isnan(result.q), np.inf, key)


def ranking_measures(ordered: Floats, is_de: Mask) -> list[float]:
    """`RANKING`, for genes in the order of `evidence_against`. Tied genes enter a list together.

    The partial area ends at a false positive rate of `PARTIAL_FPR`, and is scaled so that a perfect ranking gives 1.

    >>> np.round(ranking_measures(np.arange(4.0), np.array([True, False, True, False])), 2).tolist()
    [0.75, 0.5, 0.5]
    """
    if is_de.all() or not is_de.any():
        return [np.nan] * len(RANKING)
    listed = np.flatnonzero(np.concatenate([[True], ordered[1:] != ordered[:-1], [True]]))
    true = np.append(0, np.cumsum(is_de))[listed]
    false = listed - true
    tpr, fpr = true / true[-1], false / false[-1]
    end = fpr.searchsorted(PARTIAL_FPR, side="right")
    last = np.interp(PARTIAL_FPR, fpr[end - 1 : end + 1], tpr[end - 1 : end + 1])
    partial = np.trapezoid(np.append(tpr[:end], last), np.append(fpr[:end], PARTIAL_FPR)) / PARTIAL_FPR
    return [float(np.trapezoid(tpr, fpr)), float(partial), tpr[false <= TRUE_FDR * listed].max()]


def estimation_measures(lfc: Floats, low: Floats, high: Floats, truth: Floats) -> list[float]:
    """`ESTIMATION`, over the genes that have an estimate. The bias is positive if changes are exaggerated."""
    error = lfc.clip(-_LARGEST_LFC, _LARGEST_LFC) - truth
    known, covered = ~np.isnan(error), ((low <= truth) & (truth <= high))[~np.isnan(low + high)]
    if not known.any():
        return [np.nan] * len(ESTIMATION)
    bias, rmse = (error * np.sign(truth))[known].mean(), np.sqrt(np.mean(error[known] ** 2))
    return [bias, rmse, covered.mean() if len(covered) else np.nan]
