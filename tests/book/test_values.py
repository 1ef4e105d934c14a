import pytest

from debench.book.pages import read_page


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        *(("baseline", text, text) for text in ("010", "no", "WT #2", "1.10", "2020-13-45", "a: b")),
        ("baseline", "'010'", "010"),
        ("baseline", "null", None),
        ("groups", "a,b", ["a", "b"]),
        ("groups", "WT #2, 'no, 1'", ["WT #2", "no, 1"]),
        ("groups", "[010, no]", ["010", "no"]),
        ("nominal", "1e-2", 0.01),
        ("de_share", "0,5e-2", [0, 0.05]),
        ("max_zeros", "3,010", [3, 10]),
        ("max_genes", "1e3", 1000),
        ("biotypes", "", []),
        ("read_in_each_group", "no", False),
    ],
)
def test_typed_values(name, text, value):
    assert repr(read_page("params/simulation/cohort.yml", {name: text}, typed=True).parameters[name]) == repr(value)


def test_values_in_a_file(tmp_path):
    lines = "notebook: simulation\ntitle: no\nbaseline: 010\ngroups: [no, 1.10]\nnominal: 1e-2  # low\nlayer: null"
    (tmp_path / "page.yml").write_text(lines)
    page = read_page(tmp_path / "page.yml")
    assert page.title == "no"
    assert page.parameters == {"baseline": "010", "groups": ["no", "1.10"], "nominal": 0.01, "layer": None}
