"""Differential expression methods, and the one function that runs them."""

from debench.methods.compare import compare
from debench.methods.comparison import Comparison, Result
from debench.methods.registry import (
    ASSEFA_TOOLS,
    FAMILIES,
    LI_PIPELINES,
    SIMULATED_TOOLS,
    Pipeline,
    get_pipeline,
    pipelines,
    register,
    warm_up,
)

__all__ = [
    "ASSEFA_TOOLS",
    "FAMILIES",
    "LI_PIPELINES",
    "SIMULATED_TOOLS",
    "Comparison",
    "Pipeline",
    "Result",
    "compare",
    "get_pipeline",
    "pipelines",
    "register",
    "warm_up",
]
