"""The same pipelines in the other Python ports."""

from collections.abc import Callable
from typing import Any

import edgepython as edger
import numpy as np
import pylimma as limma
from pydeseq2.dds import DeseqDataSet
from pydeseq2.ds import DeseqStats

from benchmarks.tables import Table


def _design(table: Table) -> np.ndarray:
    return np.column_stack([np.ones(len(table[1])), table[1]["group"] == "b"])


def _normalized(table: Table) -> Any:
    return edger.calc_norm_factors(edger.make_dgelist(table[0].to_numpy(float), group=table[1]["group"].to_numpy()))


def _exact(table: Table) -> Any:
    return edger.exact_test(edger.estimate_tagwise_disp(edger.estimate_common_disp(_normalized(table))))


def _glm(table: Table) -> Any:
    design = _design(table)
    estimated = edger.estimate_glm_tagwise_disp(edger.estimate_glm_trended_disp(_normalized(table), design), design)
    return edger.glm_lrt(edger.glm_fit(estimated, design))


def _robust(table: Table) -> Any:
    return edger.glm_lrt(
        edger.glm_fit(edger.estimate_glm_robust_disp(_normalized(table), _design(table)), _design(table))
    )


def _quasi_likelihood(table: Table) -> Any:
    estimated = edger.estimate_disp(_normalized(table), _design(table))
    return edger.glm_ql_ftest(edger.glm_ql_fit(estimated, _design(table), robust=True, legacy=True))


def _deseq2(table: Table) -> Any:
    data = DeseqDataSet(counts=table[0].T, metadata=table[1], design="~group", n_cpus=1, quiet=True)
    data.deseq2()
    return DeseqStats(data, contrast=["group", "b", "a"], independent_filter=False, n_cpus=1, quiet=True).summary()


def _quantile(table: Table) -> Any:
    return limma.e_bayes(limma.lm_fit(limma.normalize_quantiles(np.log2(table[0].to_numpy() + 1.0)), _design(table)))


def _voom(weigh: Callable[..., Any]) -> Callable[[Table], Any]:
    def run(table: Table) -> Any:
        sizes = edger.get_norm_lib_sizes(_normalized(table))
        weighted = weigh(table[0].to_numpy(float), _design(table), lib_size=sizes, adaptive_span=False)
        return limma.e_bayes(limma.lm_fit(weighted["E"], _design(table), weights=weighted["weights"]))

    return run


PORTS: dict[str, tuple[str, Callable[[Table], Any]]] = {
    "edger_exact": ("edgePython", _exact),
    "edger_glm": ("edgePython", _glm),
    "edger_robust": ("edgePython", _robust),
    "edger_ql": ("edgePython", _quasi_likelihood),
    "deseq2": ("PyDESeq2", _deseq2),
    "limma_qn": ("pylimma", _quantile),
    "limma_voom": ("pylimma", _voom(limma.voom)),
    "limma_voom_qw": ("pylimma", _voom(limma.voom_with_quality_weights)),
}
