"""A user's own method as a pipeline."""

import os
import sys
from collections.abc import Callable
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.methods.comparison import Comparison
from debench.methods.custom.fingerprint import fingerprint
from debench.methods.result import Result
from debench.stats.fdr import benjamini_hochberg

CustomMethod = Callable[[pd.DataFrame, pd.Series], pd.DataFrame]


def import_method(path: str) -> CustomMethod:
    """The function at module:function. The module may be a file in the working directory."""
    if os.curdir not in sys.path:
        sys.path.append(os.curdir)
    sys.path_importer_cache.pop(os.curdir, None)  # it remembers an earlier working directory, or its files
    try:
        method = resolve_name(path)
    except (ImportError, AttributeError, SyntaxError, ValueError) as error:
        raise DebenchError(f"Cannot import the method {path!r}: {error}.") from error
    if not callable(method):
        raise DebenchError(f"{path!r} is not a function.")
    return method


class CustomPipeline:
    family = "custom"

    def __init__(self, name: str, method: CustomMethod, built_in_revisions: str) -> None:
        self.name, self.label, self.method = name, name.rpartition(":")[2], method
        self.revision = fingerprint([method, built_in_revisions])  # it may well call a built-in pipeline

    def run(self, comparison: Comparison) -> Result:
        counts = pd.DataFrame(comparison.counts.T.astype(np.int64), index=comparison.genes, columns=comparison.samples)
        groups = pd.Series(
            np.take(comparison.group_names, comparison.in_other_group), index=counts.columns, name="group"
        )
        genes = counts.index.copy()
        table = self.method(counts, groups)
        if not isinstance(table, pd.DataFrame) or not {"p", "q"} & set(table.columns):
            raise DebenchError(f"The method {self.name!r} must return a DataFrame with a column p or q.")
        if not table.index.equals(genes):
            if not (table.index.is_unique and table.index.isin(genes).all()):
                raise DebenchError(f"The method {self.name!r} must index its rows by gene, as the counts are.")
            table = table.reindex(genes)
        lfc, stat, p, q = table.reindex(columns=["lfc", "stat", "p", "q"]).to_numpy(float).T
        if np.any((p < 0) | (p > 1) | (q < 0) | (q > 1)):
            raise DebenchError(f"The method {self.name!r} returned a p or q outside 0 to 1.")
        result = Result(lfc, stat, p, q if "q" in table else benjamini_hochberg(p))
        return result.noted(np.isnan(result.q), "not scored").among(comparison.expressed, "all zero")
