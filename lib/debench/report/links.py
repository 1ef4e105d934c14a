"""What pages are called, and where they are."""

import re


def page_name(notebook: str, variant: str) -> str:
    """The name of the page that ``params/NOTEBOOK/VARIANT.yml`` makes."""
    return re.sub(r"[^\w-]+", "_", notebook if variant == "default" else f"{notebook}-{variant}")


def page_link(page: str) -> str:
    """The address of another page.

    >>> page_link("simulation/zhang"), page_link("explorer")
    ('simulation-zhang.html', 'explorer.html')
    """
    notebook, _, variant = page.partition("/")
    return f"{page_name(notebook, variant or 'default')}.html"
