"""Differential expression methods, and the one function that runs them."""

from debench.methods.compare import compare
from debench.methods.comparison import Comparison
from debench.methods.registry import (
    ASSEFA_TOOLS,
    DEFAULT_PIPELINE,
    FAMILIES,
    LI_PIPELINES,
    SIMULATED_TOOLS,
    STANDARD_WORKFLOWS,
    Pipeline,
    get_pipeline,
    pipelines,
    register,
    warm_up,
)
from debench.methods.result import Result

__all__ = [
    "ASSEFA_TOOLS",
    "DEFAULT_PIPELINE",
    "FAMILIES",
    "LI_PIPELINES",
    "SIMULATED_TOOLS",
    "STANDARD_WORKFLOWS",
    "Comparison",
    "Pipeline",
    "Result",
    "compare",
    "get_pipeline",
    "pipelines",
    "register",
    "warm_up",
]
