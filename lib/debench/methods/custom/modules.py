"""Which modules are the user's own, and which belong to Python or to an installed package."""

import sys
import sysconfig
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from types import ModuleType

from debench.settings import PACKAGE

_OWN_FOLDERS = (Path(sysconfig.get_path("stdlib")).resolve(), PACKAGE)


def is_users(module: ModuleType) -> bool:
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", [])), None)
    return isinstance(place, str) and not _is_installed(place)


def users_modules() -> list[ModuleType]:
    """Those that have been imported from a source file."""
    return [
        module
        for name, module in sorted(sys.modules.copy().items())
        if isinstance(module, ModuleType)
        and vars(module).get("__name__") == name
        and str(vars(module).get("__file__")).endswith(".py")
        and is_users(module)
    ]


@cache
def _is_installed(place: str) -> bool:
    path = Path(place).absolute()
    if {"site-packages", "dist-packages"} & set(path.parts) or any(map(path.resolve().is_relative_to, _OWN_FOLDERS)):
        return True
    roots = filter(path.parent.is_relative_to, (Path(entry).absolute() for entry in sys.path))
    return any(path.relative_to(root).parts[0] in _installed_in(root) for root in roots)


@cache
def _installed_in(folder: Path) -> set[str]:
    """What an installer put in a folder, as `pip install --target` does. The user's files may lie beside it."""
    records = (package.read_text("RECORD") or "" for package in distributions(path=[str(folder)]))
    return {line.partition(",")[0].partition("/")[0] for record in records for line in record.splitlines()}
