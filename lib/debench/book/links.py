"""Links between sources, which work in JupyterLab, and what they become in the book and in a student's copy."""

import re
from collections.abc import Collection
from functools import cache

from debench.book.contents import pages_of

# To another notebook, or to a page of prose.
_SOURCE_LINK = re.compile(r"\[([^][]*)\]\((?:\.\./(?:book|notebooks)/)?([\w-]+)\.(ipynb|md)(#[\w-]+)?\)")


def for_the_book(markdown: str) -> str:
    """A link to a notebook leads to its first page.

    >>> for_the_book("[this](scorecard.ipynb), and [that](../book/glossary.md#power)")
    '[this](scorecard-claims.html), and [that](glossary.html#power)'
    """
    return _SOURCE_LINK.sub(lambda link: f"[{link[1]}]({_first_page(link[2])}.html{link[4] or ''})", markdown)


def for_a_folder_of(files: Collection[str], markdown: str) -> str:
    """Only links to these files stay links.

    >>> for_a_folder_of(["glossary.md"], "[this](scorecard.ipynb), and [that](../book/glossary.md#power)")
    'this, and [that](glossary.md#power)'
    """

    def local(link: re.Match[str]) -> str:
        return f"[{link[1]}]({file}{link[4] or ''})" if (file := f"{link[2]}.{link[3]}") in files else link[1]

    return _SOURCE_LINK.sub(local, markdown)


@cache
def _first_page(source: str) -> str:
    return next((page.name for page in pages_of(source)), source)
