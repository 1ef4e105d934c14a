from .advice.choosing import advise
from .data import Dataset, load
from .errors import DebenchError, DebenchWarning
from .methods import compare, pipelines, register
from .normalize import normalized_counts, size_factors

__all__ = [
    "Dataset",
    "DebenchError",
    "DebenchWarning",
    "advise",
    "compare",
    "load",
    "normalized_counts",
    "pipelines",
    "register",
    "size_factors",
]
