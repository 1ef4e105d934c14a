"""The pipelines by name. Importing this is cheap: a method's code loads when it first runs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pkgutil import resolve_name
from typing import Any, Protocol

import numpy as np
import pandas as pd

from debench.errors import DebenchError, unknown_name
from debench.methods.comparison import Comparison
from debench.methods.custom.pipeline import CustomMethod, CustomPipeline, import_method
from debench.methods.custom.r_script import RScript
from debench.methods.result import LOW_COUNT, Result
from debench.normalize import get_normalizer

FAMILIES = ("edgeR", "DESeq", "limma", "QuasiSeq", "baySeq", "PoissonSeq", "nonparametric", "custom")


class Pipeline(Protocol):
    @property
    def name(self) -> str: ...
    @property
    def label(self) -> str: ...
    @property
    def family(self) -> str: ...
    @property
    def revision(self) -> str:
        """Changes whenever the pipeline's numbers may; stored results are kept under it."""

    @property
    def adjusts(self) -> bool:
        """Whether it can take covariates."""

    def run(self, comparison: Comparison) -> Result:
        """One entry for each gene of the table, in order."""


@dataclass(frozen=True)
class BuiltIn:
    """A normalizer and a test."""

    label: str
    family: str
    normalizer: str | None
    test: str  # module:function in this package
    options: Mapping[str, Any] = field(default_factory=dict)
    test_revision: int = 1  # raise it whenever the numbers change
    name: str = ""
    adjusts: bool = False
    filters: bool = False  # drops genes of low count before it normalizes
    unfiltered: str = ""  # if it leaves out genes of low count: the pipeline that tests them all
    remark: str = ""  # what whoever chooses it by name should know

    @property
    def revision(self) -> str:
        return f"{get_normalizer(self.normalizer).revision if self.normalizer else 0}.{self.test_revision}"

    def run(self, comparison: Comparison) -> Result:
        test = resolve_name(f"debench.methods.{self.test}")
        comparison.check_adjustable(self.name, self.adjusts)
        tested = self.tested(comparison)
        table = tested.normalized(self.normalizer)
        result = test(table, **self.options)
        if table.survivors is not None:
            result = result.among(table.survivors, "all zero once normalized")
        if self.filters:
            result = result.among(tested.expressed, LOW_COUNT)
        return result.among(comparison.expressed, "all zero")

    def tested(self, comparison: Comparison) -> Comparison:
        return comparison.filtered if self.filters else comparison

    def variant(self, label: str, **options: Any) -> "BuiltIn":
        return replace(self, label=label, options={**self.options, **options})


TESTS = {
    "exact": BuiltIn("exact", "edgeR", "tmm", "edger.exact:exact_test"),
    "glm": BuiltIn("GLM", "edgeR", "tmm", "edger.glm:likelihood_ratio_test", adjusts=True),
    "ql": BuiltIn("QL", "edgeR", "tmm", "edger.ql:quasi_likelihood_test", adjusts=True),
    "wald": BuiltIn("Wald", "DESeq", "rle", "deseq2.wald:wald_test", adjusts=True),
    "voom": BuiltIn("voom", "limma", "tmm", "limma.moderated_t:voom_test", adjusts=True),
    "t": BuiltIn("t", "limma", "tmm", "limma.moderated_t:log_count_test", adjusts=True),
    "wilcoxon": BuiltIn("Wilcoxon", "nonparametric", "tmm", "wilcoxon:wilcoxon_test"),
}
_ROBUST = BuiltIn("edgeR robust", "edgeR", "tmm", "edger.robust:robust_test", adjusts=True)
_QL_V4 = BuiltIn("edgeR QL v4", "edgeR", "tmm", "edger.ql_v4:quasi_likelihood_test", adjusts=True)
_TREND = BuiltIn("limma trend", "limma", "tmm", "limma.moderated_t:trend_test", adjusts=True)
_POISSONSEQ = BuiltIn("PoissonSeq", "PoissonSeq", None, "poissonseq:score_test")
_QUASISEQ = BuiltIn("QuasiSeq", "QuasiSeq", "tmm", "quasiseq:quasi_likelihood_test")
_NOT_THE_DEFAULT = (
    "deseq2 is the setting of Assefa et al., without independent filtering. "
    "For DESeq2 with its own defaults, choose deseq2_filtered."
)

_ASSEFA = {
    "edger_exact": TESTS["exact"].variant("edgeR exact"),
    "edger_glm": TESTS["glm"].variant("edgeR GLM"),
    "edger_robust": _ROBUST,
    "edger_ql": TESTS["ql"].variant("edgeR QL"),
    "deseq": BuiltIn("DESeq", "DESeq", "rle", "deseq:exact_test"),
    "deseq2": replace(TESTS["wald"], label="DESeq2", remark=_NOT_THE_DEFAULT),
    "limma_qn": BuiltIn("limma QN", "limma", None, "limma.moderated_t:quantile_test", adjusts=True),
    "limma_voom": TESTS["voom"].variant("limma voom"),
    "limma_voom_qw": BuiltIn("limma voom QW", "limma", "tmm", "limma.quality:quality_weighted_test", adjusts=True),
    "limma_vst": BuiltIn("limma VST", "limma", "rle", "limma.vst:vst_test", adjusts=True),
    "poissonseq": _POISSONSEQ,
    "samseq": BuiltIn("SAMseq", "nonparametric", None, "samseq:resampled_rank_test"),
    "quasiseq": _QUASISEQ,
    "bayseq": BuiltIn("baySeq", "baySeq", "tmm", "bayseq:posterior_test"),
}
BUILT_IN = _ASSEFA | {
    "edger_robust_df5": _ROBUST.variant("edgeR robust, df 5", prior_df=5),
    "edger_robust_df20": _ROBUST.variant("edgeR robust, df 20", prior_df=20),
    "edger_robust_df_estimated": _ROBUST.variant("edgeR robust, df estimated", prior_df=None),
    "edger_ql_v4": _QL_V4,
    "edger_ql_v4_filtered": replace(
        _QL_V4.variant("edgeR QL v4, filtered", from_trend=False), filters=True, unfiltered="edger_ql_v4"
    ),
    "edger_glm_filtered": replace(TESTS["glm"], label="edgeR GLM, filtered", filters=True, unfiltered="edger_glm"),
    "limma_voom_filtered": replace(TESTS["voom"], label="limma voom, filtered", filters=True, unfiltered="limma_voom"),
    "deseq2_filtered": replace(
        TESTS["wald"].variant("DESeq2, filtered", independent_filtering=True), unfiltered="deseq2"
    ),
    "deseq2_no_cooks": TESTS["wald"].variant("DESeq2, no Cook's", cooks_cutoff=False),
    "limma_trend": _TREND,
    "limma_trend_robust": _TREND.variant("limma trend, robust", robust=True),
    "limma_voom_robust": TESTS["voom"].variant("limma voom, robust", robust=True),
    "poissonseq_filtered": replace(
        _POISSONSEQ.variant("PoissonSeq, filtered", least_sum=5, least_mean=0.5), unfiltered="poissonseq"
    ),
    "quasiseq_ql": _QUASISEQ.variant("QuasiSeq QL", shrinkage=None),
    "quasiseq_shrink": _QUASISEQ.variant("QuasiSeq QLShrink", shrinkage="common"),
    "noiseq": BuiltIn("NOISeq", "nonparametric", None, "noiseq:noise_test"),
    "wilcoxon": TESTS["wilcoxon"],
}

DEFAULT_PIPELINE = "limma_voom_filtered"
STANDARD_WORKFLOWS = (DEFAULT_PIPELINE, "edger_ql_v4_filtered", "deseq2_filtered")
ASSEFA_TOOLS = tuple(_ASSEFA)
SIMULATED_TOOLS = tuple(name for name in ASSEFA_TOOLS if name != "bayseq")
LI_PIPELINES = tuple(f"{n}+{test}" for n in ("rle", "tmm", "uq", "uq_pgq2") for test in ("exact", "ql", "wald"))

registered: dict[str, CustomMethod] = {}


def get_pipeline(name: str) -> Pipeline:
    """The pipeline with a built-in or registered name, a NORMALIZER+TEST pair, a module:function path, or a script."""
    if not isinstance(name, str):
        raise DebenchError(
            f"A pipeline is named by text, not by {name!r}. Give a function a name with debench.register."
        )
    if name in BUILT_IN:
        return replace(BUILT_IN[name], name=name)
    if name.lower().endswith(".r"):
        return RScript(name)
    if name in registered or ":" in name or name.endswith(".py"):
        built_in_revisions = " ".join(pipeline.revision for pipeline in BUILT_IN.values())
        return CustomPipeline(name, registered.get(name) or import_method(name), built_in_revisions)
    if "+" not in name:
        raise unknown_name(
            "pipeline", name, [*BUILT_IN, *registered, "NORMALIZER+TEST", "module:function", "FILE.py", "FILE.R"]
        )
    normalizer, test = name.split("+", 1)
    label = get_normalizer(normalizer).label
    if test not in TESTS:
        raise unknown_name("test", test, TESTS)
    return replace(TESTS[test], name=name, label=f"{label} + {TESTS[test].label}", normalizer=normalizer)


def pipelines() -> list[str]:
    """The pipelines that have a name, built in or registered. Any ``NORMALIZER+TEST`` pair works too."""
    return [*BUILT_IN, *registered]


def register(name: str, method: CustomMethod | None = None) -> Any:
    """Give your own method a name that works wherever a pipeline is named. Also a decorator.

    Parameters
    ----------
    name
        Letters, digits and underscores. Registering a name again replaces the method.
    method
        Takes counts (genes × samples, no all-zero genes) and groups (a Series, baseline first). Returns a DataFrame
        indexed by gene with ``p`` or ``q``, and if it has them ``lfc`` and ``stat``. Without ``q``, the p-values are
        adjusted by Benjamini-Hochberg. If it has an argument ``covariates``, it gets those as a DataFrame by sample.
    """
    if not isinstance(name, str) or not re.fullmatch(r"\w+", name):
        raise DebenchError(f"A method's name is made of letters, digits and underscores, unlike {name!r}.")
    if name in BUILT_IN:
        raise DebenchError(f"{name!r} is a built-in pipeline. Choose another name.")
    if method is None:
        return lambda decorated: register(name, decorated)
    registered[name] = method
    return method


def warm_up() -> None:
    """Compile every kernel now, so that processes started afterwards find them in the cache."""
    rng = np.random.default_rng(0)
    counts = rng.negative_binomial(5, 5 / (5 + rng.lognormal(3, 2, (400, 1))), (400, 8))
    comparison = Comparison(counts, np.arange(8) >= 4)
    for name in BUILT_IN:
        get_pipeline(name).run(comparison)
    paired = Comparison(counts, np.arange(8) >= 4, covariates=pd.DataFrame({"pair": list("abcdabcd")}))
    for name in STANDARD_WORKFLOWS:
        get_pipeline(name).run(paired)
