"""`debench.compare`: from labelled counts to one pipeline's table of genes."""

import warnings
from typing import Any

import numpy as np
import pandas as pd

from debench.errors import DebenchError, DebenchWarning, unknown_name
from debench.methods.comparison import Comparison
from debench.methods.registry import get_pipeline


def compare(
    counts: pd.DataFrame,
    groups: Any,
    pipeline: str = "limma_voom",
    *,
    baseline: Any = None,
    seed: int = 0,
    covariates=None,
) -> pd.DataFrame:
    """Test every gene for a difference between two groups.

    Parameters
    ----------
    counts
        Raw counts, genes × samples.
    groups
        A label for each sample: a Series or dict by sample name, or a list in the order of the columns.
    pipeline
        A name from `pipelines`, a ``NORMALIZER+TEST`` pair, or ``module:function``.
    baseline
        The group that fold changes are relative to. By default, the first to appear in `groups`.
    seed
        For the methods that resample.

    Returns
    -------
    One row a gene, in order: ``lfc`` (log2, other group over baseline), ``stat``, ``p``, ``q``, ``mean`` (of the
    counts over the pipeline's size factors; over library size where it has none) and ``note`` (why a value is missing).

    Examples
    --------
    >>> counts = pd.DataFrame(np.random.default_rng(0).poisson(100, (200, 6)))
    >>> counts.loc[0] *= [1, 1, 1, 4, 4, 4]
    >>> compare(counts, list("aaabbb")).query("q < 0.01").lfc.round().to_dict()
    {0: 2.0}
    """
    chosen = get_pipeline(pipeline)
    counts = counts if isinstance(counts, pd.DataFrame) else pd.DataFrame(counts)
    labels, names = _two_groups(groups, counts.columns, baseline)
    comparison = Comparison(counts, labels == names[1], seed, counts.index, counts.columns, names, covariates)
    _warn_of_copies(comparison)
    result = chosen.run(comparison)
    scaled = comparison.normalized(getattr(chosen, "normalizer", None) or "tc")
    factors = (comparison.normalized("tc") if scaled.transformed else scaled).size_factors
    mean = np.zeros(len(counts))
    mean[comparison.expressed] = 1 / factors @ comparison.counts / len(factors)
    columns = {
        "lfc": result.lfc,
        "stat": result.stat,
        "p": result.p,
        "q": result.q,
        "mean": mean,
        "note": result.note,
        "lfc_se": result.lfc_se,
    }
    return pd.DataFrame(columns, index=counts.index)


def _two_groups(groups: Any, samples: pd.Index, baseline: Any) -> tuple[np.ndarray, list[str]]:
    """Labels as text in the order of the samples, and the two group names, baseline first."""
    if not samples.is_unique:
        raise DebenchError(f"The counts have two columns named {samples[samples.duplicated()][0]!r}.")
    named, groups = isinstance(groups, pd.Series | dict), pd.Series(groups)
    if not named or (isinstance(groups.index, pd.RangeIndex) and set(samples) != set(groups.index)):
        if len(groups) != len(samples):
            raise DebenchError(f"There are {len(samples)} samples but {len(groups)} group labels.")
        groups = groups.set_axis(samples)
    if not groups.index.is_unique:
        raise DebenchError(f"The groups name sample {groups.index[groups.index.duplicated()][0]!r} twice.")
    label_of = {sample: str(label) for sample, label in groups.items() if not pd.isna(label)}
    if unlabelled := [sample for sample in samples if sample not in label_of]:
        raise DebenchError(f"Sample {unlabelled[0]!r} has no group. Label it, or leave it out of the counts.")
    if absent := label_of.keys() - set(samples):
        raise DebenchError(f"Sample {min(absent, key=str)!r} has a group but is not in the counts.")
    names = list(dict.fromkeys(label_of.values()))
    if len(names) != 2:
        raise DebenchError(
            f"A comparison needs two groups, and these are: {', '.join(names)}. Keep the samples of two."
        )
    if baseline is not None and str(baseline) not in names:
        raise unknown_name("baseline", baseline, names)
    if baseline is not None and str(baseline) == names[1]:
        names.reverse()
    return np.array([label_of[sample] for sample in samples]), names


def _warn_of_copies(comparison: Comparison) -> None:
    first_with_total: dict[float, list[int]] = {}
    for j, total in enumerate(comparison.counts.sum(axis=1)):
        candidates = first_with_total.setdefault(total, [])
        twin = next((i for i in candidates if np.array_equal(comparison.counts[i], comparison.counts[j])), None)
        if twin is None:
            candidates.append(j)
            continue
        warnings.warn(
            f"Samples {comparison.samples[twin]} and {comparison.samples[j]} have identical counts. "
            "A duplicate is no replicate: it makes p-values too small.",
            DebenchWarning,
            stacklevel=3,
        )
