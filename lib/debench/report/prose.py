"""Sentences whose numbers come from the results, so that they stay true under new parameters."""

import math
import os
import re
from collections.abc import Iterable
from string import Formatter
from textwrap import dedent
from typing import Any, Literal

from IPython.display import display

from debench.errors import DebenchError
from debench.settings import STRICT

_MARKUP = re.compile(r"[\\`*_{}\[\]<>#|$&~!]|^[-+=:%(](?!\d)|(?<=\d)[.)](?= )")


def as_text(value: object) -> str:
    """Markdown that shows the value letter for letter, on one line."""
    return _MARKUP.sub(lambda mark: f"&#{ord(mark[0])};", " ".join(str(value).split()))


class _Prose(Formatter):
    def format_field(self, value: Any, format_spec: str) -> str:
        if value is None or (isinstance(value, float) and math.isnan(value)):
            return "n/a"
        if isinstance(value, Iterable) and not isinstance(value, str):
            *most, last = [self.format_field(item, format_spec) for item in value] or ["none"]
            if any(", " in item for item in (*most, last)):
                return "; ".join([*most, f"and {last}" if most else last])
            return f"{', '.join(most)} and {last}" if most else last
        return as_text(format(value, format_spec))


def fill(template: str, /, **values: Any) -> str:
    """A Markdown template filled as by ``str.format``, with values kept as text and lists spelt out.

    >>> fill("{tools} reach {power:.0%}.", tools=["voom", "SAMseq", "DESeq"], power=0.5)
    'voom, SAMseq and DESeq reach 50%.'
    """
    return _Prose().format(dedent(template).strip(), **values)


def _show(markdown: str) -> None:
    display({"text/markdown": markdown}, raw=True)


def _boxed(markdown: str, kind: str) -> str:
    # The alert classes are JupyterLab's; the book styles its own.
    alert = "info" if kind == "note" else kind
    return f'<div class="debench-{kind} alert alert-{alert}">\n\n{markdown}\n\n</div>'


def say(template: str, /, **values: Any) -> None:
    """Show a paragraph. See `fill` for the template."""
    _show(fill(template, **values))


def note(template: str, /, *, kind: Literal["note", "warning"] = "note", **values: Any) -> None:
    """Show a paragraph in a coloured box."""
    _show(_boxed(fill(template, **values), kind))


def claim(holds: bool, template: str, /, **values: Any) -> None:
    """Show a statement that is only true if `holds`.

    If it is not, building the book fails; a reader who changed the parameters is told so instead.
    """
    statement = fill(template, **values)
    if holds:
        _show(statement)
    elif os.environ.get(STRICT):
        raise DebenchError(f"This statement no longer holds: {' '.join(statement.split())}")
    else:
        _show(_boxed(f"**These results do not bear out what the book says here:** “{statement}”", "warning"))
