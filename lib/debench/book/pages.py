"""A page is a notebook and a parameter file."""

import json
import shlex
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from debench.book.report_folder import located, report_of, without_retired
from debench.book.values import read_file, read_text
from debench.errors import DebenchError, unknown_name
from debench.report.links import page_name
from debench.report.parameters import PAGE_KEYS, check_names, read_declaration
from debench.settings import project_path

BOOKS = ("default", "papers")
_PLACING = {"title": "", "book": "default", "order": 50, "notebook": ""}


@dataclass(frozen=True)
class Page:
    """What to run, and where it goes in the book."""

    name: str  # of its files: NAME.html, NAME.ipynb
    notebook: Path
    parameters: Mapping[str, Any] = field(default_factory=dict)  # those that replace the notebook's own
    title: str = ""  # empty: the notebook's first heading
    command: str = ""
    book: str = "default"
    order: float = 50
    chapter: str = ""  # the name of the page that it sits beneath
    report: Path | None = None  # the folder that its paths are relative to

    @property
    def is_lesson(self) -> bool:
        return self.notebook.stem.startswith("lesson")


def read_page(path: str | Path, overrides: Mapping[str, Any] | None = None, *, typed: bool = False) -> Page:
    """The page of a parameter file, or of a notebook with its own values.

    `overrides` replace the file's values; with `typed` they are text as typed on a command line.
    """
    named = Path(path)
    path = named if named.exists() else project_path(named)
    if not path.is_file():
        raise DebenchError(f"There is no parameter file {named}.{_files_beside(path)}")
    path = path.resolve()
    if path.suffix == ".ipynb":
        notebook, name = path, page_name(path.stem, "default")
    else:
        notebook = _find_notebook(path, str(read_file(path, None).get("notebook", path.parent.name)))
        name = page_name(notebook.stem, path.stem)
    declared = read_declaration(notebook).parameters
    defaults = _PLACING | declared
    settings = {} if path == notebook else without_retired(notebook.stem, read_file(path, defaults))
    if report := report_of(path):
        settings = located(settings, report)
    overrides = dict(overrides or {})
    try:
        check_names([*settings, *overrides], declared)
        command = ["debench", "run", path.relative_to(report).as_posix() if report else _as_in_repository(path, named)]
        for key, value in overrides.items():
            command += ["--set", f"{key}={value if isinstance(value, str) else json.dumps(value)}"]
            settings[key] = read_text(key, value, defaults.get(key)) if typed else value
        book, order = (settings.get(key, _PLACING[key]) for key in ("book", "order"))
        if book not in BOOKS:
            raise unknown_name("book", book, BOOKS)
        if not isinstance(order, int | float):
            raise DebenchError(f"order must be a number, not {order!r}.")
    except DebenchError as error:
        raise DebenchError(f"{named}: {error}") from None
    parameters = {key: value for key, value in settings.items() if key not in PAGE_KEYS}
    return Page(
        name, notebook, parameters, str(settings.get("title") or ""), shlex.join(command), book, order, report=report
    )


def _as_in_repository(path: Path, named: Path) -> str:
    inside = path.is_relative_to(project_path("params"))
    return (path.relative_to(project_path()) if inside else named).as_posix()


def _files_beside(path: Path) -> str:
    names = sorted(file.name for file in path.parent.glob("*.yml"))
    return f" Its folder has: {', '.join(names)}." if names else ""


def _find_notebook(parameter_file: Path, name: str) -> Path:
    """Look beside the file's own ``params`` folder first, so that a copy of the project uses its own notebooks."""
    for folder in (parameter_file.parent.parent.parent / "notebooks", project_path("notebooks")):
        if (notebook := folder / f"{name}.ipynb").is_file():
            return notebook
    error = unknown_name("notebook", name, sorted(file.stem for file in project_path("notebooks").glob("*.ipynb")))
    raise DebenchError(f"{parameter_file}: {error} Put the file in a folder of that name, or add 'notebook: NAME'.")
