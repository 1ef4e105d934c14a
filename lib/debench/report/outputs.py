"""The output types by which a notebook hands charts and tables to the book."""

CHART = "application/vnd.vegalite.v5+json"  # JupyterLab draws Vega-Lite 5 and ignores 6
DOWNLOAD = "text/tab-separated-values"
LOOKUP = "text/vnd.debench.genes"
CAPTION = '<p class="debench-caption">'
VEGA_LITE_VERSION = "5.20"
