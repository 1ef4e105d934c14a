from .charts import (
    family_color,
    figure,
    intervals,
    legend_focus,
    nominal_line,
    pipeline_color,
    pipeline_dash,
    pipeline_shape,
    with_pipelines,
)
from .links import page_link
from .opening import start
from .prose import claim, note, say
from .tables import table, to_tsv
from .theme import FAMILY_COLORS, INK, PALETTE

__all__ = [
    "FAMILY_COLORS",
    "INK",
    "PALETTE",
    "claim",
    "family_color",
    "figure",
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
