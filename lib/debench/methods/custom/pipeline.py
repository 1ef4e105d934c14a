"""A user's own method as a pipeline."""

import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from inspect import signature
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from debench.data.readers.names import listing
from debench.errors import DebenchError
from debench.methods.comparison import Comparison
from debench.methods.custom.fingerprint import fingerprint
from debench.methods.result import Result
from debench.stats.fdr import benjamini_hochberg

CustomMethod = Callable[..., pd.DataFrame]
_COLUMNS = ["lfc", "stat", "p", "q", "lfc_se", "lfc_low", "lfc_high"]


def import_method(path: str) -> CustomMethod:
    """The function at module:function, whose module may be in the working directory; or `method` in a .py file."""
    if os.curdir not in sys.path:
        sys.path.append(os.curdir)
    sys.path_importer_cache.pop(os.curdir, None)  # it remembers an earlier working directory, or its files
    try:
        file = Path(path).expanduser().resolve()
        method = _module_of(file, file.read_bytes()).method if path.endswith(".py") else resolve_name(path)
    except SystemExit as error:
        raise DebenchError(f"Cannot import the method {path!r}: its module calls sys.exit({error.code!r}).") from error
    except Exception as error:
        raise DebenchError(f"Cannot import the method {path!r}: {str(error) or type(error).__name__}.") from error
    if not callable(method):
        raise DebenchError(f"{path!r} is not a function.")
    return method


@cache
def _module_of(file: Path, source: bytes) -> ModuleType:
    """Under a name of its own, since a file may be called anything. The files beside it can be imported."""
    module = ModuleType(f"debench_method_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module
    sys.path.append(str(file.parent))
    exec(compile(source, file, "exec"), vars(module))
    return module


class CustomPipeline:
    family = "custom"

    def __init__(self, name: str, method: CustomMethod, built_in_revisions: str) -> None:
        self.name, self.label, self.method = name, Path(name).name.rpartition(":")[2], method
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
            table = self._call(comparison, counts, groups, covariates)
        except SystemExit as error:
            raise DebenchError(f"The method {self.name!r} called sys.exit({error.code!r}).") from error
        return as_result(table, genes, f"The method {self.name!r}").among(comparison.expressed, "all zero")

    def _call(self, comparison: Comparison, counts: pd.DataFrame, groups: pd.Series, covariates: pd.DataFrame) -> Any:
        return self.method(counts, groups, **({"covariates": covariates} if self.adjusts else {}))


def as_result(table: Any, genes: pd.Index, who: str) -> Result:
    """A user's table, checked. `who` starts each refusal."""
    if not isinstance(table, pd.DataFrame) or not {"p", "q"} & set(table.columns):
        has = f" Its columns are {listing(table.columns)}." if isinstance(table, pd.DataFrame) and table.size else ""
        raise DebenchError(f"{who} must return a DataFrame with a column p or q.{has}")
    if not table.index.equals(genes):
        if not (table.index.is_unique and table.index.isin(genes).all()):
            raise DebenchError(f"{who} must index its rows by gene, as the counts are.")
        table = table.reindex(genes)
    try:
        lfc, stat, p, q, se, low, high = table.reindex(columns=_COLUMNS).to_numpy(float, na_value=np.nan).T
    except (TypeError, ValueError):
        raise DebenchError(f"{who} must return one number a gene as lfc, stat, p or q.") from None
    if np.isnan(q if "q" in table else p).all():
        raise DebenchError(f"{who} scored no gene: its table is empty, or its p or q all missing.")
    if np.any((p < 0) | (p > 1) | (q < 0) | (q > 1)):
        raise DebenchError(f"{who} returned a p or q outside 0 to 1.")
    extra = {str(name): column.to_numpy() for name, column in table.items() if name not in _COLUMNS}
    q = q if "q" in table else benjamini_hochberg(p)
    return Result(lfc, stat, p, q, lfc_se=se, lfc_low=low, lfc_high=high, extra=extra).noted(np.isnan(q), "not scored")
