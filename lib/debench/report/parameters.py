"""What a notebook declares, by the tags of its cells, and the values that its parameters have in a kernel."""

import ast
import json
import os
from collections.abc import Collection, Iterable, Mapping
from itertools import dropwhile
from pathlib import Path
from typing import Any, NamedTuple

from debench.errors import DebenchError, unknown_name
from debench.settings import LOAD_OPTIONS, NOTEBOOK, project_path

# Keys of a parameter file that place the page in the book; no notebook declares them.
PAGE_KEYS = ("title", "book", "order", "notebook")


class Declaration(NamedTuple):
    parameters: dict[str, Any]  # with their defaults
    is_recorded: bool


def read_declaration(notebook: Path) -> Declaration:
    """A notebook with a cell tagged ``loads-data`` also takes the options of `debench.load`."""
    try:
        cells = json.loads(notebook.read_bytes())["cells"]
        tagged = {tag: "".join(cell["source"]) for cell in cells[::-1] for tag in cell["metadata"].get("tags", ())}
    except (ValueError, KeyError, TypeError):
        raise DebenchError(f"{notebook} is not a Jupyter notebook.") from None
    parameters = literal_assignments(tagged.get("parameters", ""))
    options = [name for name in LOAD_OPTIONS if "loads-data" in tagged and name not in parameters]
    return Declaration(parameters | dict.fromkeys(options), "recorded" in tagged)


def literal_assignments(source: str) -> dict[str, Any]:
    """The values that a cell assigns, or nothing if it does anything but assign literals to names.

    >>> literal_assignments("seed = 1  # any integer"), literal_assignments("seed = draw()")
    ({'seed': 1}, {})
    """
    values = {}
    try:
        for statement in ast.parse(source).body:
            match statement:
                case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                    values[name] = ast.literal_eval(value)
                case _:
                    return {}
    except (SyntaxError, ValueError):
        return {}
    return values


def check_names(given: Iterable[str], declared: Collection[str]) -> None:
    """Refuse a parameter that the notebook does not have; papermill would run on without it."""
    for name in given:
        if name not in declared and name not in PAGE_KEYS:
            raise unknown_name("parameter", name, declared)


def running_parameters(notebook: str, namespace: Mapping[str, Any]) -> dict[str, Any]:
    """The parameters in force, given the variables that the notebook has set."""
    plain = [name for name, value in namespace.items() if isinstance(value, str | int | float | list | dict | None)]
    # debench and Jupyter both say which file they are running. Plain papermill does not, and checks no names.
    running = os.environ.get(NOTEBOOK) or os.environ.get("JPY_SESSION_NAME")
    file = f"{notebook}.ipynb"
    places = [Path(running or file), Path("notebooks", file), project_path("notebooks") / file]
    declared = next((read_declaration(place).parameters for place in places if place.is_file()), plain)
    if not running:
        check_names(dropwhile(lambda name: name not in declared, plain), declared)
    if not (parameters := {name: namespace[name] for name in declared if name in namespace}):
        raise DebenchError("Run the parameters cell first. It may only assign plain values: numbers, text and lists.")
    return parameters
