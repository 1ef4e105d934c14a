"""`debench.advise`: which method to use on a dataset, and which of its samples to look at first."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

import pandas as pd

from debench.advice import samples
from debench.advice.evidence import across_sources, evidence_for
from debench.advice.mock_splits import GENES, REPETITIONS, run_mock_splits, summarise_splits
from debench.analysis.quality import overview
from debench.data import Dataset
from debench.errors import DebenchError
from debench.methods import DEFAULT_PIPELINE, STANDARD_WORKFLOWS, get_pipeline
from debench.simulate import as_list
from debench.study.parameters import check_parameters
from debench.study.verdicts import TOLERANCE

POPULAR = (*STANDARD_WORKFLOWS, "edger_glm_filtered")
WORTHWHILE = 0.01
"""The least gain in power for which to leave the default."""
Reason = Literal["default", "more powerful", "safer", "none is safe"]


@dataclass(frozen=True, eq=False)
class Advice:
    """What `advise` returns.

    Attributes
    ----------
    pipeline
        The name of the method to use.
    reason
        Why that one. With ``"none is safe"`` it is only the least bad, and no recommendation.
    bcv
        The biological CV of each group.
    tried
        The methods that were weighed at the last step: the popular ones, and any that the record prefers.
    evidence, methods
        The record on sources like these data: by source and method, and by method.
    splits
        By method, the rates on mock splits of these data. None if the samples are too few.
    """

    pipeline: str
    reason: Reason
    bcv: pd.Series = field(repr=False)
    tried: list[str] = field(repr=False)
    data: Dataset = field(repr=False)
    evidence: pd.DataFrame = field(repr=False)
    methods: pd.DataFrame = field(repr=False)
    splits: pd.DataFrame | None = field(repr=False)

    @cached_property
    def findings(self) -> pd.DataFrame:
        """One row for each ``sample`` and ``suspicion``, with the ``evidence`` for it."""
        return samples.suspects(self.data)

    @property
    def suspects(self) -> list[str]:
        """The names of the samples that may be mislabelled, duplicated, shallow or outlying."""
        return list(self.findings["sample"].unique())


def advise(
    data: Dataset,
    *,
    pipelines: Sequence[str] = (),
    nominal: float = 0.05,
    repetitions: int = REPETITIONS,
    max_genes: int = GENES,
    seed: int = 0,
    without: Collection[str] = (),
) -> Advice:
    """Choose a method for a dataset, and check its samples. No page is built.

    The choice is the default method, unless another held the FDR and clearly found more on every recorded source
    that is like these data. Mock splits of the data themselves can rule a method out.

    Parameters
    ----------
    data
        From `debench.load`. Its pairs and batches are honoured.
    pipelines
        The methods to choose among. By default, those of the recorded study of today's workflows.
    nominal
        The FDR at which genes will be called.
    repetitions, max_genes, seed
        The number of mock splits, the genes in each, and their seed.
    without
        Recorded sources to ignore, so that the advice can be tested on them fairly.

    Examples
    --------
    >>> from debench.data import load
    >>> advice = advise(load("airway"))
    >>> advice.pipeline, advice.suspects
    ('limma_voom_filtered', [])
    """
    if not isinstance(data, Dataset):
        raise DebenchError("advise takes a Dataset. Make one with debench.load(counts, samples=...).")
    asked = as_list(pipelines)
    settings = {"nominal": nominal, "repetitions": repetitions, "max_genes": max_genes, "seed": seed}
    check_parameters(settings | ({"pipelines": asked} if asked else {}))
    if asked and not suited_to(data, asked):
        raise DebenchError(f"None of these pipelines can adjust for {', '.join(data.covariates)}.")
    bcv = overview(data).set_index("group")["bcv"]
    evidence = evidence_for(data, bcv.max(), nominal, without)
    methods = across_sources(evidence)
    methods = methods.loc[suited_to(data, (name for name in methods.index if not asked or name in asked))]
    tried = suited_to(data, asked or dict.fromkeys([*POPULAR, *_contenders(methods)]))
    results = run_mock_splits(data, bcv, tried, nominal, repetitions, max_genes, seed)
    splits = results and summarise_splits(data, results, nominal)
    return Advice(*_choose(tried, methods, splits, nominal), bcv, tried, data, evidence, methods, splits)


def suited_to(data: Dataset, pipelines: Iterable[str]) -> list[str]:
    return [name for name in pipelines if data.covariates.empty or get_pipeline(name).adjusts]


def _contenders(methods: pd.DataFrame) -> list[str]:
    """The methods that the record would put before the default, most powerful first."""
    is_strong = methods["holds"] & (methods["least_gain"] > 0) & (methods["gain"] >= WORTHWHILE)
    if DEFAULT_PIPELINE not in methods.index:
        is_strong = ~methods["fails"]
    elif methods["fails"][DEFAULT_PIPELINE]:
        is_strong |= ~methods["fails"] & (methods["gain"] >= 0)
    return list(methods[is_strong].sort_values(["holds", "gain"], ascending=False).index)


def _choose(tried: list[str], methods: pd.DataFrame, splits: pd.DataFrame | None, nominal: float) -> tuple[str, Reason]:
    allowed = passing = set(tried)
    if splits is not None:
        allowed = set(splits.index[~splits["ruled_out"]])
        # To replace the default, it is not enough that a method has not clearly failed.
        rates = splits[["false_alarms", "fdr"]]
        limits = rates.reindex([DEFAULT_PIPELINE]).fillna(0).iloc[0].clip(lower=TOLERANCE * nominal)
        passing = allowed & set(splits.index[(rates <= limits).all(axis=1)])
    is_default_safe = DEFAULT_PIPELINE in allowed and not methods["fails"][DEFAULT_PIPELINE]
    if is_default_safe and splits is not None:
        # A gain on the record may come from genes that these data lack, as in a table that was filtered already.
        passing -= set(splits.index[splits["gain_high"] < WORTHWHILE])
    if better := [name for name in _contenders(methods) if name in passing]:
        return better[0], "more powerful" if is_default_safe else "safer"
    if is_default_safe:
        return DEFAULT_PIPELINE, "default"
    if DEFAULT_PIPELINE in tried:
        return DEFAULT_PIPELINE, "none is safe"
    fdr = (methods if splits is None else splits)["fdr"].reindex(tried)
    return str(fdr.fillna(1).idxmin()), "none is safe"
