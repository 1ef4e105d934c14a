"""What pages are called, and where they are."""

import re
from urllib.parse import urlencode, urlunsplit


def page_name(notebook: str, variant: str) -> str:
    """The name of the page that ``params/NOTEBOOK/VARIANT.yml`` makes."""
    return re.sub(r"[^\w-]+", "_", notebook if variant == "default" else f"{notebook}-{variant}")


def page_link(page: str, place: str = "", /, **controls: object) -> str:
    """The address of another page, of a `place` on it, and of what the `controls` of its charts should show.

    >>> page_link("simulation/zhang"), page_link("choice", "figure-evidence", band="2 to 4")
    ('simulation-zhang.html', 'choice.html?band=2+to+4#figure-evidence')
    """
    notebook, _, variant = page.partition("/")
    return urlunsplit(("", "", f"{page_name(notebook, variant or 'default')}.html", urlencode(controls), place))
