"""The sentences and references that a paper's methods section needs."""

import platform
from collections.abc import Iterable
from importlib.metadata import version

from pybtex.database import parse_file

from debench.methods import get_pipeline
from debench.report.prose import say
from debench.settings import VERSION, project_path

# By the start of a built-in pipeline's test, or by its normalizer.
_WORKS = {
    "edger.exact": ["robinson2008"],
    "edger.glm": ["mccarthy2012"],
    "edger.robust": ["zhou2014"],
    "edger.ql": ["lund2012", "chen2016"],
    "deseq:": ["anders2010"],
    "deseq2": ["love2014"],
    "limma": ["smyth2004"],
    "limma.moderated_t:voom": ["law2014"],
    "limma.quality": ["law2014"],
    "poissonseq": ["li2012"],
    "samseq": ["li2013"],
    "quasiseq": ["lund2012"],
    "bayseq": ["hardcastle2010"],
    "tmm": ["robinson2010"],
    "rle": ["anders2010"],
    "uq_pgq2": ["li2020"],
}


class Works:
    """Cites works of the book's bibliography as plain text, which survives being pasted, and then lists them."""

    def __init__(self) -> None:
        self._entries = parse_file(project_path("book/references.bib")).entries
        self._cited: dict[str, str] = {}

    def cite(self, keys: Iterable[str]) -> str:
        """
        >>> Works().cite(["law2014", "benjamini1995"])
        '(Law et al. 2014; Benjamini and Hochberg 1995)'
        """
        named = {}
        for key in keys:
            names = [" ".join(person.last_names) for person in self._entries[key].persons["author"]]
            authors = " and ".join(names) if len(names) < 3 else f"{names[0]} et al."
            named[key] = f"{authors} {self._entries[key].fields['year']}"
        self._cited |= named
        return f"({'; '.join(named.values())})" if named else ""

    def method(self, pipeline: str) -> str:
        """A pipeline's label, with the works that describe it."""
        chosen = get_pipeline(pipeline)
        parts = [str(getattr(chosen, name, "")) for name in ("test", "normalizer")]
        keys = [key for part in parts for start, keys in _WORKS.items() if part.startswith(start) for key in keys]
        label = chosen.label.replace(", filtered", " with its low-count filter")
        return f"{label} {self.cite([*keys, *['chen2016'] * getattr(chosen, 'filters', False)])}".strip()

    def show(self) -> None:
        for key, short in sorted(self._cited.items()):
            fields = {name: text.replace("{", "").replace("}", "") for name, text in self._entries[key].fields.items()}
            say("- {short}. {title}. *{journal}* {volume}. doi:{doi}", short=short, **fields)


def software() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("NumPy", "SciPy", "numba"))
    return f"debench {VERSION} (Python {platform.python_version()}, {packages})"
