"""`debench.compare`: from labelled counts to one pipeline's table of genes, with a record of how it was made."""

import sys
import warnings
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from debench.data import Dataset
from debench.data.covariates import covariates_by_sample
from debench.data.readers.checks import check_gene_ids, drop_summary_rows
from debench.data.readers.labels import label_samples
from debench.data.readers.names import listing
from debench.errors import Caution, DebenchError, DebenchWarning
from debench.methods.comparison import Comparison
from debench.methods.registry import DEFAULT_PIPELINE, BuiltIn, Pipeline, get_pipeline
from debench.methods.result import LOW_COUNT, Result
from debench.settings import VERSION

TINY_LIBRARY = 0.02
"""A share of the median library size."""


def compare(
    counts: pd.DataFrame | Dataset,
    groups: Any = None,
    pipeline: str = DEFAULT_PIPELINE,
    *,
    covariates: Any = None,
    baseline: Any = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Test every gene for a difference between two groups.

    Parameters
    ----------
    counts
        Raw counts, genes × samples. Or a `Dataset`, which brings its groups, covariates and annotation, as in
        ``compare(data)`` or ``compare(data, "deseq2_filtered")``.
    groups
        A label for each sample: a Series or dict by sample name, or a list in the order of the columns.
    pipeline
        A name from `pipelines`, a ``NORMALIZER+TEST`` pair, ``module:function``, or a ``.py`` or ``.R`` file.
    covariates
        What to adjust for: a DataFrame by sample name, in which a numeric column is a slope and any other a factor.
    baseline
        The group that fold changes are relative to. By default the first in `groups`.
    seed
        For the methods that resample.

    Returns
    -------
    One row a gene, in order: ``lfc`` (log2, other group over baseline), ``stat``, ``p``, ``q``, ``mean`` (of the
    counts over the pipeline's size factors; over library size where it has none), ``note`` (why a value is missing or
    doubtful), ``lfc_se`` with the 95% interval ``lfc_low`` to ``lfc_high``, and a Dataset's ``symbol`` and ``biotype``.
    Its ``attrs`` record the groups, the model, the pipeline, the version, and any notes and warnings.

    Examples
    --------
    >>> counts = pd.DataFrame(np.random.default_rng(0).poisson(100, (200, 6)))
    >>> counts.loc[0] *= [1, 1, 1, 4, 4, 4]
    >>> compare(counts, list("aaabbb")).query("q < 0.01").lfc.round().to_dict()
    {0: 2.0}
    """
    if isinstance(counts, Dataset) and isinstance(groups, str):
        groups, pipeline = None, groups
    chosen = get_pipeline(pipeline)
    genes, remarks = tabulate(counts, groups, chosen, covariates=covariates, baseline=baseline, seed=seed)
    if covariates is None and (left_behind := getattr(groups, "attrs", {}).get("covariates")):
        _say_once(f"This comparison is not adjusted for {listing(left_behind)}. debench.compare(data) would adjust it.")
    for remark in remarks:
        if isinstance(remark, Caution):
            warnings.warn(str(remark), DebenchWarning, stacklevel=2)
        elif isinstance(counts, Dataset) or remark == getattr(chosen, "remark", ""):
            _say_once(remark)
    return genes


@cache
def _say_once(remark: str) -> None:
    print(remark, file=sys.stderr)


def tabulate(
    counts: Any, groups: Any, pipeline: Pipeline, *, covariates: Any = None, baseline: Any = None, seed: int = 0
) -> tuple[pd.DataFrame, list[str]]:
    """The table of `compare`, and the remarks that its user should hear. It prints nothing itself."""
    remarks: list[str] = [remark] if (remark := getattr(pipeline, "remark", "")) else []
    data = counts if isinstance(counts, Dataset) else None
    if (data is None) == (groups is None):
        raise DebenchError("Give either counts and their groups, or a Dataset, which has its own groups.")
    if data is not None:
        counts, groups = data.counts, data.groups
        covariates = _covariates_of(data, pipeline, remarks) if covariates is None else covariates
    counts = counts if isinstance(counts, pd.DataFrame) else pd.DataFrame(counts)
    labels, names = label_samples(groups, counts.columns, baseline)
    covariates = covariates_by_sample(covariates, counts.columns, remarks)
    tested = _without_summary_rows(counts, remarks)
    comparison = Comparison(tested, np.equal(labels, names[1]), seed, tested.index, counts.columns, names, covariates)
    remarks += _copies(comparison) + _tiny_libraries(comparison)

    result = pipeline.run(comparison)
    genes = pd.DataFrame(_columns(result, _mean(comparison, pipeline)), tested.index)
    if tested is not counts:
        genes = genes[~genes.index.duplicated()].reindex(counts.index).fillna({"note": "not a gene"})
    if data is not None:
        genes = genes.assign(**data.genes[["symbol", "biotype"]].dropna(axis=1, how="all"))
    genes = _with_extra(genes, result, tested.index)
    remarks += _filtering(genes, pipeline)

    said = list(dict.fromkeys([*(data.reading_notes if data else ()), *remarks]))
    genes.attrs = {
        "baseline": names[0],
        "other": names[1],
        "group_sizes": {name: labels.count(name) for name in names},
        "model": f"~ {' + '.join([*map(str, () if covariates is None else covariates), 'group'])}",
        "method": pipeline.name,
        "seed": int(seed),
        "version": VERSION,
        "notes": [note for note in said if not isinstance(note, Caution)],
        "warnings": [str(note) for note in said if isinstance(note, Caution)],
    }
    return genes, remarks


def _covariates_of(data: Dataset, pipeline: Pipeline, remarks: list[str]) -> pd.DataFrame | None:
    """Covariates that were only recognised are dropped for a pipeline that cannot take them, with a warning."""
    if pipeline.adjusts or data.adjust_for is not None or data.covariates.empty:
        remarks += data.adjustment.notes
        return data.covariates
    remarks += [note for note in data.adjustment.notes if isinstance(note, Caution)]
    remarks.append(
        Caution(f"{pipeline.name} cannot adjust for {listing(data.covariates.columns)}, so it ignores that.")
    )
    return None


def _without_summary_rows(counts: pd.DataFrame, remarks: list[str]) -> pd.DataFrame:
    if counts.empty:  # `Comparison` says what is wrong with it
        return counts
    dropped: list[str] = []
    genes = drop_summary_rows(counts, dropped)
    check_gene_ids(genes.index, "the counts")
    remarks += map(Caution, dropped)
    return genes


def _copies(comparison: Comparison) -> list[str]:
    first_with_total: dict[float, list[int]] = {}
    cautions: list[str] = []
    for j, total in enumerate(comparison.counts.sum(axis=1)):
        candidates = first_with_total.setdefault(total, [])
        twin = next((i for i in candidates if np.array_equal(comparison.counts[i], comparison.counts[j])), None)
        if twin is None:
            candidates.append(j)
            continue
        twins = f"Samples {comparison.samples[twin]} and {comparison.samples[j]} have identical counts."
        cautions.append(Caution(f"{twins} A duplicate is no replicate: it makes p-values too small."))
    return cautions


def _tiny_libraries(comparison: Comparison) -> list[str]:
    reads = comparison.counts.sum(axis=1)
    typical = np.median(reads)
    return [
        Caution(
            f"Sample {sample} has {own:,.0f} reads, where the median sample has {typical:,.0f}. "
            "So small a library has probably failed; consider leaving it out."
        )
        for sample, own in zip(comparison.samples, reads, strict=True)
        if own < TINY_LIBRARY * typical
    ]


def _mean(comparison: Comparison, pipeline: Pipeline) -> np.ndarray:
    normalizer, tested = "tc", comparison
    if isinstance(pipeline, BuiltIn):
        normalizer, tested = pipeline.normalizer or "tc", pipeline.tested(comparison)
    factors = tested.normalized("tc" if tested.normalized(normalizer).transformed else normalizer).size_factors
    mean = np.zeros(len(comparison.expressed))
    mean[comparison.expressed] = 1 / factors @ comparison.counts / len(factors)
    return mean


def _columns(result: Result, mean: np.ndarray) -> dict[str, Any]:
    low, high = result.interval
    tests = {"lfc": result.lfc, "stat": result.stat, "p": result.p, "q": result.q, "mean": mean, "note": result.note}
    return tests | {"lfc_se": result.lfc_se, "lfc_low": low, "lfc_high": high}


def _with_extra(genes: pd.DataFrame, result: Result, tested: pd.Index) -> pd.DataFrame:
    """A method's further columns come last. One that has the name of ours is marked as its own."""
    if not result.extra:
        return genes
    extra = pd.DataFrame(result.extra, tested).reindex(genes.index)
    return pd.concat([genes, extra.rename(columns=lambda name: f"own_{name}" if name in genes else name)], axis=1)


def _filtering(genes: pd.DataFrame, pipeline: Pipeline) -> list[str]:
    if not (unfiltered := getattr(pipeline, "unfiltered", "")) or not (is_low := genes["note"] == LOW_COUNT).any():
        return []
    kinds = ""
    if "biotype" in genes:
        shares = is_low.groupby(genes["biotype"].fillna("unannotated")).agg(["sum", "size"]).sort_index(key=_mrna_first)
        kinds = f" ({', '.join(f'{low:,} of {size:,} {kind}' for kind, low, size in shares.itertuples())})"
    return [
        f"{is_low.sum():,} of {len(genes):,} genes were filtered out for their low counts{kinds}. "
        f"To test them all, choose the pipeline {unfiltered}."
    ]


def _mrna_first(kinds: pd.Index) -> pd.Index:
    return kinds.where(kinds != "mRNA", "")
