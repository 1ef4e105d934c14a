"""The folder of a report or a benchmark. It can be moved, since the paths in its parameter files are relative to it."""

import json
import os
import sys
from collections.abc import Mapping
from html import escape
from pathlib import Path, PureWindowsPath
from typing import Any

SNAPSHOT = "data/counts.npz"
_SIGNS = (SNAPSHOT, "params/own_advice/default.yml", "data/benchmark.json")
_PATHS = ("dataset", "samples", "annotation", "tx2gene", "benchmark")
# Version 0.2 wrote these for the front page. The advice now works out its own mock splits.
_RETIRED = {"own_advice": ("simulator", "n_per_group", "has_checks")}


def report_of(parameter_file: Path) -> Path | None:
    """The folder of the report that this file belongs to, if any."""
    params = parameter_file.parent.parent
    is_report = any((params.parent / name).is_file() for name in _SIGNS)
    return params.parent if params.name == "params" and is_report else None


def without_retired(notebook: str, settings: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if name not in _RETIRED.get(notebook, ())}


def located(settings: Mapping[str, Any], report: Path) -> dict[str, Any]:
    """The settings with each path that lies in the report made absolute."""
    settings, dataset = dict(settings), str(settings.get("dataset"))
    # Versions before 0.3 wrote the snapshot's absolute path, where other counts may lie by now.
    if PureWindowsPath(dataset).root and PureWindowsPath(dataset).match(SNAPSHOT) and (report / SNAPSHOT).is_file():
        if Path(dataset) != report / SNAPSHOT:
            print(f"Reading this report's own {SNAPSHOT}, and not {dataset}.", file=sys.stderr)
        settings["dataset"] = SNAPSHOT
    for name in _PATHS:
        path = settings.get(name)
        # A path with a folder in it can be no catalog name, so it must not fall back on the working directory.
        if isinstance(path, str) and not path.startswith("~") and ("/" in path or (report / path).exists()):
            settings[name] = str(report / path)
    return settings


def without_location(notebook: Any, report: Path) -> Any:
    """The executed notebook with the report's paths relative again, so that its pages do not say where it was made."""
    prefix = f"{report}{os.sep}"
    notebook.metadata.papermill.pop("parameters", None)
    for cell in notebook.cells:
        if "injected-parameters" in cell.metadata.get("tags", ()):
            cell.source = cell.source.replace(json.dumps(prefix)[1:-1], "")
        for output in cell.get("outputs", ()):
            if "debench_opening" in output.get("metadata", ()):
                for spelling in (prefix, json.dumps(prefix, ensure_ascii=False)[1:-1]):
                    output.data["text/html"] = output.data["text/html"].replace(escape(spelling), "")
    return notebook
