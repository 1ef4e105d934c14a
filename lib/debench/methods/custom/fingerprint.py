"""A hash of a user's code, so that editing it never brings back stored results."""

import dis
import hashlib
import inspect
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from importlib import import_module
from types import CodeType, FunctionType, MethodType, ModuleType
from typing import Any

import cloudpickle

from debench.methods.custom.modules import is_users


def fingerprint(value: Any) -> str:
    """Hash a function's code, with the helpers, constants and library versions that it refers to.

    It reads the code that is loaded, not the file, so it describes what would run.
    """
    digest = hashlib.sha256()
    for part in _parts(value, (), {}):
        digest.update(part if isinstance(part, bytes) else repr(part).encode())
    return digest.hexdigest()[:16]


def _library_version(module_name: str | None) -> str | None:
    """None for a user's own module."""
    package = sys.modules.get((module_name or "__main__").partition(".")[0])
    if package is None or package.__name__ == "__main__" or is_users(package):
        return None
    return str(getattr(package, "__version__", ""))


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _codes(constant)


def _function_contents(function: FunctionType) -> tuple[list[Any], tuple[str, ...]]:
    """What a function consists of, and every name that it mentions."""
    codes = list(_codes(function.__code__))
    names = tuple(name for code in codes for name in code.co_names)
    contents: list[Any] = [function.__defaults__, function.__kwdefaults__, names]
    for code in codes:
        contents += [code.co_code, [constant for constant in code.co_consts if not isinstance(constant, CodeType)]]
        for step in dis.get_instructions(code):
            if step.opname in ("LOAD_GLOBAL", "LOAD_NAME"):
                contents.append(function.__globals__.get(step.argval))
            elif step.opname == "IMPORT_NAME":
                with suppress(ImportError, ValueError):
                    contents.append(import_module(step.argval))
    return contents + [cell.cell_contents for cell in function.__closure__ or ()], names


def _parts(value: Any, names: tuple[str, ...], seen: dict[Any, Any]) -> Iterator[Any]:
    """`names` are those the enclosing function mentions: of a module, only these attributes can matter."""
    if isinstance(value, str | bytes | int | float | None):
        yield value
        return
    key = (id(value), names if isinstance(value, ModuleType) else ())
    if key in seen:
        return
    seen[key] = value  # held, so that its id is not reused
    owner = value.__name__ if isinstance(value, ModuleType) else getattr(value, "__module__", "builtins")
    version = _library_version(owner)
    contents: list[Any]
    if isinstance(value, list | tuple):
        contents = list(value)
    elif isinstance(value, set | frozenset):
        contents = sorted(value, key=repr)
    elif isinstance(value, dict):
        contents = list(value.items())
    elif isinstance(value, partial):
        contents = [value.func, value.args, value.keywords]
    elif isinstance(value, MethodType):
        contents = [value.__func__, value.__self__]
    elif isinstance(value, ModuleType):
        contents = [owner, version] if version is not None else [vars(value).get(name) for name in names]
    elif isinstance(value, FunctionType):
        contents, names = _function_contents(value)
    elif isinstance(value, property):
        contents = [value.fget]
    elif hasattr(value, "__wrapped__"):
        contents = [inspect.unwrap(value)]
    elif isinstance(value, type) and version is None:
        members = vars(value).items()
        contents = [value.__bases__, [item for item in members if not item[0].startswith("__") or callable(item[1])]]
    elif version is None and hasattr(value, "__dict__"):
        contents = [type(value), vars(value)]
    else:
        contents = [version, _pickled(value)]
    if isinstance(value, FunctionType) and version:  # its version stands for the rest of the library
        contents = [owner, version, value.__code__.co_code, getattr(value, "__wrapped__", value.__name__)]
    yield len(contents)
    for item in contents:
        yield from _parts(item, names, seen)


def _pickled(value: Any) -> bytes:
    try:
        return cloudpickle.dumps(value)
    except TypeError:  # a lock, an open file: nothing that decides a result can be read from it
        return type(value).__name__.encode()
