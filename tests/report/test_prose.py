import random
import string
from html import unescape

import numpy as np
import pandas as pd
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin

from debench import DebenchError, settings
from debench.report import prose


@pytest.fixture
def shown(monkeypatch):
    outputs = []
    monkeypatch.setattr(prose, "display", lambda bundle, raw: outputs.append(bundle["text/markdown"]))
    return outputs


def test_any_name_renders_as_itself():
    markdown = MarkdownIt("commonmark").enable("strikethrough").use(dollarmath_plugin)
    draw = random.Random(0)
    names = ["<script>alert(1)</script>", "[a](b)", "1. one", "- item", "$x$", "&amp;", "**Δsnf2**", "# heading"]
    names += ["".join(draw.choices(string.punctuation + "a1 ", k=6)).strip() or "a" for _ in range(2000)]
    for name in names:
        inner = markdown.render(prose.fill("{name}", name=name)).removeprefix("<p>").removesuffix("</p>\n")
        assert "<" not in inner, name
        assert unescape(inner) == " ".join(name.split())


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ([], "none"),
        ([0.1], "10%"),
        (pd.Series([0.1, 0.2]), "10% and 20%"),
        (np.array([0.1, 0.2, 0.3]), "10%, 20% and 30%"),
        (np.float64("nan"), "n/a"),
        (None, "n/a"),
    ],
)
def test_lists_and_missing_values_read_as_english(value, expected):
    assert prose.fill("{x:.0%}", x=value) == expected


def test_a_false_claim_fails_the_book(monkeypatch, shown):
    monkeypatch.setenv(settings.STRICT, "1")
    prose.claim(True, "FDR is {fdr}.", fdr=0.05)
    with pytest.raises(DebenchError, match=r"no longer holds: FDR is 0\.6"):
        prose.claim(False, "FDR is {fdr}.", fdr=0.6)
    assert shown == ["FDR is 0.05."]


def test_a_false_claim_under_a_readers_parameters_is_marked(shown):
    prose.claim(False, "FDR is low.")
    assert "do not bear out" in shown[0]
