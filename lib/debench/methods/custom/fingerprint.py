"""A hash of a user's code: its source files whole, and what is loaded, which may be older or have no file."""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle

from debench.methods.custom.modules import is_users, users_modules

_Plain = str | bytes | int | float | None


def fingerprint(value: Any) -> str:
    """Hash a function with the values that it names. What it reaches in other ways shows only when it runs."""
    digest = hashlib.sha256()
    for part in _parts(value, {}):
        digest.update(repr(part).encode())
    return digest.hexdigest()[:16]


def imported_code() -> str:
    """Hash every module of the user's that has been imported, however it was reached."""
    return fingerprint([module for module in users_modules() if module.__name__ != "__main__"])


def _parts(value: Any, seen: dict[int, Any]) -> Iterator[Any]:
    if isinstance(value, _Plain):
        yield value
    elif id(value) not in seen:
        if not isinstance(value, tuple | frozenset | CodeType):  # whether Python shares these varies from run to run
            seen[id(value)] = value  # held, so that its id is not reused
        contents = _contents(value)
        yield len(contents)
        for item in contents:
            yield from _parts(item, seen)


def _contents(value: Any) -> list[Any]:
    home = value if isinstance(value, ModuleType) else sys.modules.get(getattr(value, "__module__", "builtins"))
    is_own = home is None or home.__name__ == "__main__" or is_users(home)
    match value:
        case list() | tuple():
            return list(value)
        case set() | frozenset():
            return sorted(value, key=repr)
        case dict():
            return list(value.items())
        case CodeType():
            return [value.co_code, value.co_consts, value.co_names]
        case partial():
            return [value.func, value.args, value.keywords]
        case MethodType():
            return [value.__func__, value.__self__]
        case ModuleType():
            return [_source(value), *_loaded(value)] if is_own else [value.__name__, vars(value).get("__version__")]
        case FunctionType() if is_own:
            named = [value.__globals__.get(name) for name in _global_names(value.__code__)]
            return [_source(home), value.__code__, value.__defaults__, value.__kwdefaults__, named, _closure(value)]
        case _ if hasattr(value, "__wrapped__"):
            return [value.__wrapped__]
        case type() if is_own:
            return [value.__bases__, [item for item in vars(value).items() if item[0][:2] != "__" or callable(item[1])]]
        case _ if is_own and hasattr(value, "__dict__"):
            return [type(value), vars(value)]
    try:
        return [hashlib.sha256(cloudpickle.dumps(value)).digest()]
    except Exception:  # a lock, an open file: nothing that decides a result can be read from it
        return [type(value).__name__]


def _source(module: ModuleType | None) -> bytes:
    with suppress(OSError):
        return Path(getattr(module, "__file__", None) or "").read_bytes()
    return b""


def _loaded(owner: ModuleType | type) -> Iterator[Any]:
    """The code and constants of a module or class. Lists and dicts are left out: they often hold what ran last."""
    for name, value in list(vars(owner).items()):
        if isinstance(value, _Plain) and not name.startswith("__"):
            yield value
        elif isinstance(value, type) and value.__module__ == owner.__name__:
            yield from _loaded(value)
        elif isinstance(value, FunctionType):
            yield getattr(inspect.unwrap(value), "__code__", None)
            yield [default for default in value.__defaults__ or () if isinstance(default, _Plain)]


def _global_names(code: CodeType) -> Iterator[str]:
    for step in dis.get_instructions(code):
        if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
            yield step.argval
        elif isinstance(step.argval, CodeType):
            yield from _global_names(step.argval)


def _closure(function: FunctionType) -> list[Any]:
    return [cell.cell_contents for cell in function.__closure__ or ()]
