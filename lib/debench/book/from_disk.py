"""What a site needs to work when it is opened from disk, where a page may load scripts but read no other file."""

import json
import re
from collections.abc import Mapping

_ARTICLE = re.compile(r"<article\b.*</article>", re.DOTALL)
_NOT_PROSE = re.compile(r"<(script|details|table)\b.*?</\1>|<p class=.debench-download.*?</p>", re.DOTALL)
_TAG_BUT_SECTION = re.compile(r"<(?!/?section\b)[^>]*>")
# A link in the text or a table; and one in a chart's data.
_PAGE_LINK = re.compile(r'<a\b[^<>]*? href="([\w-]+\.html)(?:[?#][^"]*)?"[^<>]*>(.*?)</a>', re.DOTALL)
_CHART_LINK = re.compile(r'"href":"([\w-]+\.html)"')


def as_script(name: str, text: str) -> str:
    """A file wrapped for _static/from_disk.js, since a browser would show it and not save it."""
    return f"debenchSave({json.dumps(name)}, {json.dumps(text)});"


def with_search_excerpts(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """The site with the prose of every page in one script, from which the search page quotes."""
    articles = {name: _ARTICLE.search(text.decode()) for name, text in files.items() if name.endswith(".html")}
    prose = {
        name: " ".join(_TAG_BUT_SECTION.sub("", _NOT_PROSE.sub("", found[0]).replace(">#</a>", "></a>")).split())
        for name, found in articles.items()
        if found
    }
    search = files["search.html"].replace(b"</head>", b'<script src="_static/prose.js"></script></head>', 1)
    return {**files, "search.html": search, "_static/prose.js": f"debenchQuote({json.dumps(prose)});".encode()}


def without_dead_links(files: Mapping[str, bytes]) -> dict[str, bytes]:
    """A page may point to one that only a larger build has; there the link becomes plain text."""

    def mended(html: str) -> str:
        html = _PAGE_LINK.sub(lambda link: link[0] if link[1] in files else link[2], html)
        return _CHART_LINK.sub(lambda link: link[0] if link[1] in files else '"href":null', html)

    return {name: mended(text.decode()).encode() if name.endswith(".html") else text for name, text in files.items()}
