"""A reproducible, teachable benchmark of RNA-seq differential expression methods."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from debench.errors import DebenchError, DebenchWarning

if TYPE_CHECKING:
    from debench.data import Dataset, load
    from debench.methods import compare, pipelines, register
    from debench.normalize import normalized_counts, size_factors

__all__ = [
    "Dataset",
    "DebenchError",
    "DebenchWarning",
    "compare",
    "load",
    "normalized_counts",
    "pipelines",
    "register",
    "size_factors",
]

# Loaded on first use, so that `import debench` does not pay for pandas and numba.
_HOMES = {
    "Dataset": "data",
    "load": "data",
    "normalized_counts": "normalize",
    "size_factors": "normalize",
    "compare": "methods",
    "pipelines": "methods",
    "register": "methods",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'debench' has no attribute {name!r}")
    return getattr(import_module(f"debench.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
