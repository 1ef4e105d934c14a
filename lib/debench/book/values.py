"""Read a parameter's value by its type. YAML alone takes the group 010 for 8, no for False, and 1e-2 for text."""

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from debench.errors import DebenchError

_EMPTY = ("", "null", "~")
_QUOTED = r"""(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')"""
_TAG = "tag:yaml.org,2002:"


def read_file(path: Path, defaults: Mapping[str, Any] | None) -> dict[str, Any]:
    """The values in a parameter file. Without the notebook's `defaults` to tell their types, all are text."""
    try:
        document = yaml.compose(path.read_bytes(), yaml.SafeLoader)
        if document is None or document.tag == f"{_TAG}null":
            return {}
        if not isinstance(document, yaml.MappingNode):
            raise DebenchError(f"{path} must hold lines of the form 'name: value'.")
        if defaults is None:
            return yaml.BaseLoader("").construct_document(document)
        for key, node in document.value:
            _retag(node, _types(key.value, defaults.get(key.value)), may_be_empty=True)
        return _construct(document)
    except yaml.YAMLError as error:
        raise DebenchError(f"{path} is not valid YAML: {' '.join(str(error).split())}") from None


def read_text(name: str, text: str, default: Any) -> Any:
    """The value of ``--set name=text``. Text needs no quotes, and a list no brackets."""
    types = _types(name, default)
    if isinstance(default, str):
        return text
    if text in _EMPTY:
        return [] if isinstance(default, list) else None
    try:
        if list in types and not text.startswith("["):
            items = [item.strip() for item in re.findall(rf"\s*{_QUOTED}\s*(?=,|$)|[^,]+", text)]
            node: yaml.Node = yaml.SequenceNode(f"{_TAG}seq", [_node(item, types) for item in items if item])
        else:
            node = _node(text, types - {str} if list in types else types)
        _retag(node, types)
        return _construct(node)
    except yaml.YAMLError:
        raise DebenchError(f"Cannot read {text!r} as a value of {name}.") from None


def _types(name: str, default: Any) -> set[type]:
    """Those of the notebook's default, or where that is empty, those that the studies give this parameter."""
    own = {list, *map(type, default)} if isinstance(default, list) else {type(default)} - {type(None)}
    if own - {list}:
        return own
    from debench.study.parameters import types_of  # It loads pandas, which most runs never need in this process.

    return own | types_of(name)


def _node(text: str, types: set[type]) -> yaml.Node:
    is_text = str in types and not re.fullmatch(_QUOTED, text)
    return (None if is_text else yaml.compose(text, yaml.SafeLoader)) or yaml.ScalarNode(f"{_TAG}str", text)


def _retag(node: yaml.Node, types: set[type], *, may_be_empty: bool = False) -> None:
    if isinstance(node, yaml.SequenceNode):
        for item in node.value:
            _retag(item, types)
    elif isinstance(node, yaml.ScalarNode) and not node.style and not (may_be_empty and node.value in _EMPTY):
        if str in types:
            node.tag = f"{_TAG}str"
        elif re.fullmatch(r"[-+]?\d+", node.value):
            node.tag, node.value = f"{_TAG}int", re.sub(r"\b0+(?=\d)", "", node.value)
        elif re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", node.value):
            with suppress(ValueError):
                number = float(node.value)
                is_whole = int in types and float not in types and "e" in node.value.lower() and number.is_integer()
                node.tag, node.value = (f"{_TAG}int", str(int(number))) if is_whole else (f"{_TAG}float", node.value)


def _construct(node: yaml.Node) -> Any:
    try:
        return yaml.SafeLoader("").construct_document(node)
    except ValueError as error:  # such as the date 2020-13-45
        raise yaml.YAMLError(error) from None
