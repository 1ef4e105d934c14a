"""How the process that builds a page and the kernel that runs it speak to each other."""

# Environment variables, from the builder to the kernel.
COMMAND = "DEBENCH_COMMAND"  # the command that re-runs the page
STRICT = "DEBENCH_STRICT"  # a claim that does not hold fails the page
NO_PNG = "DEBENCH_NO_PNG"  # charts go without their still picture
FRESH = "DEBENCH_FRESH"  # sweeps ignore stored results
WORKERS = "DEBENCH_WORKERS"  # processes that a sweep may use

# Output types, from the kernel to the builder. JupyterLab draws Vega-Lite 5 and ignores 6.
CHART = "application/vnd.vegalite.v5+json"
DOWNLOAD = "text/tab-separated-values"
VEGA_LITE_VERSION = "5.20"

# JupyterLab installs this optional checker of web addresses, and jsonschema then spends a second importing it, in
# every process. Nothing that builds a page needs it.
UNWANTED_IMPORT = "rfc3987_syntax"
QUICK_START = f"__import__('sys').modules.setdefault({UNWANTED_IMPORT!r}, None)"
