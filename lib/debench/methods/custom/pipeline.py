"""A user's own method as a pipeline."""

import os
import sys
from collections.abc import Callable
from functools import cached_property
from inspect import signature
from pkgutil import resolve_name

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.methods.comparison import Comparison
from debench.methods.custom.fingerprint import fingerprint
from debench.methods.result import Result
from debench.stats.fdr import benjamini_hochberg

CustomMethod = Callable[..., pd.DataFrame]
_COLUMNS = ["lfc", "stat", "p", "q", "lfc_se", "lfc_low", "lfc_high"]


def import_method(path: str) -> CustomMethod:
    """The function at module:function. The module may be a file in the working directory."""
    if os.curdir not in sys.path:
        sys.path.append(os.curdir)
    sys.path_importer_cache.pop(os.curdir, None)  # it remembers an earlier working directory, or its files
    try:
        method = resolve_name(path)
    except SystemExit as error:
        raise DebenchError(f"Cannot import the method {path!r}: its module calls sys.exit({error.code!r}).") from error
    except Exception as error:
        raise DebenchError(f"Cannot import the method {path!r}: {str(error) or type(error).__name__}.") from error
    if not callable(method):
        raise DebenchError(f"{path!r} is not a function.")
    return method


class CustomPipeline:
    family = "custom"

    def __init__(self, name: str, method: CustomMethod, built_in_revisions: str) -> None:
        self.name, self.label, self.method = name, name.rpartition(":")[2], method
        self._built_in_revisions = built_in_revisions  # it may well call a built-in pipeline

    @cached_property
    def adjusts(self) -> bool:
        try:
            return "covariates" in signature(self.method).parameters
        except ValueError:  # compiled functions may have no signature
            return False

    @cached_property
    def revision(self) -> str:
        return fingerprint([self.method, self._built_in_revisions])

    def run(self, comparison: Comparison) -> Result:
        comparison.check_adjustable(self.name, self.adjusts)
        counts = pd.DataFrame(comparison.counts.T.astype(np.int64), index=comparison.genes, columns=comparison.samples)
        groups = pd.Series(
            np.take(comparison.group_names, comparison.in_other_group), index=counts.columns, name="group"
        )
        genes = counts.index.copy()
        covariates = pd.DataFrame(comparison.covariates, copy=True).reset_index(drop=True)
        covariates = covariates.reindex(range(len(groups))).set_axis(groups.index)
        try:
            table = self.method(counts, groups, **({"covariates": covariates} if self.adjusts else {}))
        except SystemExit as error:
            raise DebenchError(f"The method {self.name!r} called sys.exit({error.code!r}).") from error
        if not isinstance(table, pd.DataFrame) or not {"p", "q"} & set(table.columns):
            raise DebenchError(f"The method {self.name!r} must return a DataFrame with a column p or q.")
        if not table.index.equals(genes):
            if not (table.index.is_unique and table.index.isin(genes).all()):
                raise DebenchError(f"The method {self.name!r} must index its rows by gene, as the counts are.")
            table = table.reindex(genes)
        try:
            lfc, stat, p, q, se, low, high = table.reindex(columns=_COLUMNS).to_numpy(float, na_value=np.nan).T
        except (TypeError, ValueError):
            raise DebenchError(
                f"The method {self.name!r} must return one number a gene as lfc, stat, p or q."
            ) from None
        if np.isnan(q if "q" in table else p).all():
            raise DebenchError(
                f"The method {self.name!r} scored no gene: its table is empty, or its p or q all missing."
            )
        if np.any((p < 0) | (p > 1) | (q < 0) | (q > 1)):
            raise DebenchError(f"The method {self.name!r} returned a p or q outside 0 to 1.")
        result = Result(
            lfc, stat, p, q if "q" in table else benjamini_hochberg(p), lfc_se=se, lfc_low=low, lfc_high=high
        )
        return result.noted(np.isnan(result.q), "not scored").among(comparison.expressed, "all zero")
