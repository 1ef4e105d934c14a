"""A chart as the files that a paper needs: SVG, PDF, and its data as TSV."""

from typing import Any

from debench.report import outputs

KINDS = {"svg": "SVG", "pdf": "PDF", "tsv": "its data"}


def figure_files(stem: str, spec: dict[str, Any]) -> dict[str, bytes]:
    """By path. The picture shows each menu's first choice; the data are those of every choice."""
    import pandas as pd
    import vl_convert

    from debench.report.tables import to_tsv

    svg = vl_convert.vegalite_to_svg(spec, outputs.VEGA_LITE_VERSION)
    tables = [pd.DataFrame(rows) for rows in spec.get("datasets", {}).values()]
    # A chart's further tables only arrange its panels or mark its edges.
    data = max(tables, key=lambda table: table.size, default=pd.DataFrame()).drop(columns="dodge", errors="ignore")
    return {
        f"{stem}.svg": svg.encode(),
        f"{stem}.pdf": vl_convert.svg_to_pdf(svg),
        f"{stem}.tsv": to_tsv(data).encode(),
    }
