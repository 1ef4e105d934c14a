"""The top of a page: check the parameters, then say what ran, on which data, and how to run it again."""

import json
import os
import platform
import shlex
import warnings
from collections.abc import Iterable, Mapping
from html import escape
from importlib.metadata import version
from typing import Any

from IPython import get_ipython
from IPython.display import display

from debench.errors import DebenchError, DebenchWarning
from debench.report import theme
from debench.report.parameters import running_parameters
from debench.report.prose import note
from debench.settings import COMMAND

_PACKAGES = ("debench", "numpy", "scipy", "pandas", "numba", "altair", "papermill")


def start(notebook: str, *, datasets: Iterable[str] | None = None, check: bool = True, details: bool = True) -> None:
    """Open a page. Call it in the cell after the parameters.

    `datasets` are the sources to credit, by default the `dataset` or `datasets` parameter.
    `check=False` is for a notebook whose parameters are not those of the studies.
    `details=False` leaves out the command that re-runs the page, which would give a student the solutions.
    """
    if (shell := get_ipython()) is None:
        raise DebenchError("report.start() opens a notebook page; there is no notebook running.")
    variables = {name: value for name, value in shell.user_ns.items() if name not in shell.user_ns_hidden}
    parameters = running_parameters(notebook, {name: value for name, value in variables.items() if name[0] != "_"})
    if check:
        from debench.study.parameters import check_parameters

        check_parameters(parameters)
    if datasets is None:
        datasets = parameters.get("datasets") or ([parameters["dataset"]] if parameters.get("dataset") else [])
    theme.enable()
    _show_warnings_on_the_page()
    html = "".join(map(_source, datasets)) + (_details(notebook, parameters) if details else "")
    html = f'<div class="debench-opening tex2jax_ignore">{html}</div>'
    display({"text/html": html}, metadata={"debench_opening": True}, raw=True)


def _source(name: str) -> str:
    from debench.data import describe

    try:
        entry = describe(name)
    except DebenchError:
        return f"<p><b>Data:</b> your counts in <code>{escape(str(name))}</code></p>"
    caveat = f" <em>{escape(entry.caveat)}</em>" if entry.caveat else ""
    credit = f'<span class="debench-credit">{escape(entry.credit)}</span>'
    return f"<p><b>Data ({escape(name)}):</b> {escape(entry.title.rstrip('.'))}.{caveat} {credit}</p>"


def _details(notebook: str, parameters: Mapping[str, Any]) -> str:
    def as_yaml(value: Any) -> str:
        return json.dumps(value, ensure_ascii=False, default=str)

    command = os.environ.get(COMMAND) or shlex.join(
        ["papermill", f"notebooks/{notebook}.ipynb", "out.ipynb", "-y", as_yaml(parameters)]
    )
    listing = "\n".join(f"{name}: {as_yaml(value)}" for name, value in parameters.items())
    versions = ", ".join([f"Python {platform.python_version()}", *(f"{name} {version(name)}" for name in _PACKAGES)])
    seed = f" (seed {escape(str(parameters['seed']))})" if "seed" in parameters else ""
    return (
        f"<details><summary>Parameters{seed}, versions and how to re-run this page</summary>"
        f"<pre>{escape(listing)}</pre><p>Re-run it from the folder that holds params/ "
        f"with:</p><pre>{escape(command)}</pre><p>{versions}.</p></details>"
    )


def _show_warnings_on_the_page() -> None:
    """Standard error carries progress bars and is left off pages; a warning about the data must not go with it."""
    warnings.simplefilter("default", DebenchWarning)  # Again, if an earlier page in this kernel showed the same.
    to_stderr = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **options: Any) -> None:
        if issubclass(category, DebenchWarning):
            note("{message}", message=str(message), kind="warning")
        else:
            to_stderr(message, category, *where, **options)

    warnings.showwarning = show
