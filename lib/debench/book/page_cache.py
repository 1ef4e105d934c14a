"""Executed pages, kept for as long as nothing that decides them has changed."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from hashlib import sha256
from importlib.metadata import distributions
from pathlib import Path
from typing import Any

import nbformat
from nbformat import NotebookNode

from debench.book.pages import Page
from debench.files import read_checked, write_checked
from debench.settings import PACKAGE, project_path, record_folder

# Everything that a page of the book may read, apart from its notebook and parameters.
_INPUTS = (PACKAGE, record_folder(), project_path("tests/fixtures/reference"))


def digest_folders(folders: Iterable[Path]) -> str:
    """A checksum of the names and contents of all files, compiled code aside."""
    digest = sha256()
    for folder in folders:
        for path in sorted(folder.rglob("*")):
            if path.is_file() and "__pycache__" not in path.parts:
                digest.update(path.relative_to(folder).as_posix().encode() + sha256(path.read_bytes()).digest())
    return digest.hexdigest()


def installed_versions() -> list[str]:
    """Python's version and that of every installed package."""
    return [sys.version, *sorted(f"{package.name} {package.version}" for package in distributions())]


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _reads_users_files(page: Page) -> bool:
    """Whether a parameter names a file, which can change unseen."""
    # Path.exists raises on a text too long to be a file name.
    return any(os.path.exists(os.path.expanduser(text)) for text in _texts(dict(page.parameters)))  # noqa: PTH110, PTH111


class PageCache:
    """One executed notebook a page."""

    def __init__(self, folder: Path, environment: Mapping[str, str]) -> None:
        self._folder = folder
        self._shared = [digest_folders(_INPUTS), installed_versions(), dict(environment)]

    def get(self, page: Page) -> NotebookNode | None:
        """The page as it was executed, if running it again would give the same."""
        kept = None if _reads_users_files(page) else read_checked(self._path(page))
        return nbformat.reads(kept.decode(), 4) if kept else None

    def put(self, page: Page, notebook: NotebookNode) -> None:
        """Keep this run in place of any earlier one, unless it imported a module of the user's."""
        for earlier in self._folder.glob(f"{page.name}.*.ipynb"):
            earlier.unlink(missing_ok=True)
        if not notebook.metadata.get("ran_users_code"):
            write_checked(self._path(page), nbformat.writes(notebook).encode())

    def _path(self, page: Page) -> Path:
        decisive = [self._shared, page.notebook.read_text("utf-8"), dict(page.parameters), page.command]
        return self._folder / f"{page.name}.{sha256(json.dumps(decisive, default=str).encode()).hexdigest()}.ipynb"
