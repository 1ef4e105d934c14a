"""Run pipelines over simulated tables, keep the scores, and summarise them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from debench.study.origin import Origin
    from debench.study.results import SweepResults
    from debench.study.scoring import STRATA, Scoring
    from debench.study.sweeping import sweep

__all__ = ["STRATA", "Origin", "Scoring", "SweepResults", "sweep"]

# Loaded on first use, so that checking a parameter file does not pay for Parquet and the executors.
_HOMES = {"Origin": "origin", "STRATA": "scoring", "Scoring": "scoring", "SweepResults": "results", "sweep": "sweeping"}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'debench.study' has no attribute {name!r}")
    return getattr(import_module(f"debench.study.{_HOMES[name]}"), name)
