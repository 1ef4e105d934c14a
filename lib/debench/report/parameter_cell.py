"""Read a notebook's parameters from its cell of plain assignments."""

import ast
from collections.abc import Collection, Iterable, Sequence
from typing import Any

from debench.errors import DebenchError, unknown_name

# Keys of a parameter file that place the page in the book; no notebook declares them.
PAGE_KEYS = ("title", "book", "order", "notebook")
_INJECTED_BY_PAPERMILL = "# Parameters\n"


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


def names_in_history(history: Sequence[str]) -> list[str]:
    """The names of the parameters, from the cells that a kernel has run so far."""
    cells = [(index, values) for index, source in enumerate(history[:-1]) if (values := literal_assignments(source))]
    if not cells:
        raise DebenchError("Run the parameters cell first. It may only assign plain values: numbers, text and lists.")
    # In a live session later cells may hold only literals too; the parameters come just before the start.
    index, given = ([cell for cell in cells if ".start(" in history[cell[0] + 1]] or cells)[-1]
    declared = given
    if history[index].startswith(_INJECTED_BY_PAPERMILL):
        declared = dict(cells).get(index - 1, given)
    check_names(given, declared)
    return [name for name in declared if name not in PAGE_KEYS]
