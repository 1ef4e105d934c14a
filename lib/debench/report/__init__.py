"""What a notebook needs to be a page (opening, prose, tables, charts), and what turns pages into a book."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from debench.report.charts import (
        family_color,
        intervals,
        legend_focus,
        nominal_line,
        pipeline_color,
        pipeline_dash,
        pipeline_shape,
        with_pipelines,
    )
    from debench.report.opening import start
    from debench.report.pages import page_link
    from debench.report.prose import claim, note, say
    from debench.report.tables import table, to_tsv
    from debench.report.theme import FAMILY_COLORS, INK, PALETTE

__all__ = [
    "FAMILY_COLORS",
    "INK",
    "PALETTE",
    "claim",
    "family_color",
    "intervals",
    "legend_focus",
    "nominal_line",
    "note",
    "page_link",
    "pipeline_color",
    "pipeline_dash",
    "pipeline_shape",
    "say",
    "start",
    "table",
    "to_tsv",
    "with_pipelines",
]

# Searched on first use, lightest first, so that the command line does not pay for Altair.
_HOMES = ("pages", "tables", "prose", "theme", "opening", "charts")


def __getattr__(name: str) -> Any:
    if name in __all__:
        for home in _HOMES:
            if hasattr(module := import_module(f"{__name__}.{home}"), name):
                return getattr(module, name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
