"""Which modules are the user's own, and which belong to Python or to an installed package."""

import site
import sys
import sysconfig
from types import ModuleType

from debench.settings import PACKAGE

_INSTALLED = (sysconfig.get_path("stdlib"), *site.getsitepackages(), site.getusersitepackages(), str(PACKAGE))


def is_users(module: ModuleType) -> bool:
    place = vars(module).get("__file__") or next(iter(vars(module).get("__path__", [])), None)
    return isinstance(place, str) and not place.startswith(_INSTALLED)


def users_modules() -> list[ModuleType]:
    """Those that have been imported from a source file."""
    return [
        module
        for name, module in list(sys.modules.items())
        if isinstance(module, ModuleType)
        and vars(module).get("__name__") == name
        and str(vars(module).get("__file__")).endswith(".py")
        and is_users(module)
    ]
