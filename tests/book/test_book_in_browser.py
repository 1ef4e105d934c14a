"""Build a small book, and open it from disk in Chromium with no network.

With DEBENCH_BOOK=_build, every page of the book that `make book` wrote is opened too.
"""

import os
import re
from dataclasses import replace
from pathlib import Path

import nbformat
import pytest

from debench import DebenchError
from debench.advice.workflows import KIND_OF, KINDS, pooled_outcomes, recorded_workflows
from debench.book import build, execute
from debench.book.build import build_book, build_page
from debench.book.pages import Page, read_page
from debench.study.verdicts import answer, judge_methods

sync_api = pytest.importorskip("playwright.sync_api")

NAME = """</script><b id="injected">*Δ* $x$ {{a}} "q" \\ '"""
SMALL_PAGE = (
    "# Heading\n\nSome maths, $x^2$, {cite:p}`li2020`, [the explorer](explorer.html) and [no page](absent.html).",
    'name = "plain"\nseed = 0',
    'import altair as alt, pandas as pd\nfrom debench import report\nreport.start("small", check=False)',
    'genes = pd.DataFrame({"gene": [name, "constructor", "other"], "lfc": [1, 3, 2]})\nreport.say("Top: {gene}", '
    "gene=name)",
    'report.table(genes, "genes", searchable=True)',
    'alt.Chart(genes).mark_bar().encode(alt.Y("gene", sort=list(genes.gene)), x="lfc").properties(width=600, '
    'title="Genes")',
)
WHOLE_BOOK = sorted(Path(os.environ["DEBENCH_BOOK"], "html").glob("*.html")) if "DEBENCH_BOOK" in os.environ else []


@pytest.fixture(scope="module")
def pages(tmp_path_factory, write_notebook):
    notebook = write_notebook(tmp_path_factory.mktemp("notebooks") / "small.ipynb", *SMALL_PAGE)
    return [Page("small", notebook, {"name": NAME}, title=NAME), read_page("params/explorer/default.yml")]


@pytest.fixture(scope="module")
def book(tmp_path_factory, pages):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(build, "compile_kernels", lambda: None)  # Neither page runs a method.
        return build_book(pages, tmp_path_factory.mktemp("book"), title=NAME).parent


def assert_complete(page, path):
    for solution in page.locator(".tag_solution > details > summary").all():
        solution.click()
    for chart in page.locator(".debench-chart").all():
        chart.locator("svg.marks .role-mark > *").first.wait_for(state="attached")
    for maths in page.locator("article .math").all():
        maths.locator("mjx-container svg").first.wait_for(state="attached")
    assert page.locator("[data-mjx-error]").count() == 0
    for link in page.locator("article a[download]:not(.vega-actions a)").all():
        assert (path.parent / link.get_attribute("href")).is_file()
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    assert path.stat().st_size < 2_000_000
    for caption in page.locator("figcaption b").all_text_contents():
        assert re.fullmatch(r"Figure \d+\. .+", caption)


def dead_links(path):
    """The links of a page that lead to no file, or to no place in it."""
    dead = []
    for file, place in re.findall(r'<a\b[^<>]* href="([\w./-]*)(?:\?[^"#]*)?(?:#([^"]*))?"', path.read_text("utf-8")):
        target = path.parent / (file or path.name)
        if not target.is_file() or (place and f'id="{place}"' not in target.read_text("utf-8")):
            dead.append(f"{file}#{place}")
    return dead


def drawn(page):
    """The words of the page's chart, once its menus and its marks are there."""
    page.wait_for_function("document.querySelector('.debench-chart').dataset.state == 'drawn'")
    return page.locator("svg.marks").text_content()


@pytest.mark.parametrize("width", [1280, 390])
@pytest.mark.parametrize("name", ["index.html", "explorer.html"])
def test_charts_are_drawn_and_maths_typeset_offline(visit, book, name, width):
    page = visit(book / name, width)
    assert_complete(page, book / name)
    assert page.locator(".debench-chart").evaluate("chart => chart.scrollWidth <= chart.clientWidth + 1")


@pytest.mark.parametrize("path", WHOLE_BOOK, ids=lambda path: path.stem)
def test_every_page_of_the_built_book(visit, path):
    page = visit(path)
    if path.stem.endswith("-slides"):  # The rest is its lesson's page.
        sync_api.expect(page.locator(".debench-slide-bar")).to_contain_text("1 / ")
    else:
        assert_complete(page, path)
    assert dead_links(path) == []


def test_a_users_name_stays_text_everywhere(visit, book):
    page = visit(book / "index.html")
    assert page.locator("#injected").count() == 0
    assert page.locator("article h1").text_content().removesuffix("#") == NAME.replace("<", "‹").replace(
        ">", "›"
    ).replace('"', "”")
    assert page.get_by_text(f"Top: {NAME}", exact=True).is_visible()
    assert page.get_by_role("cell", name=NAME).is_visible()
    assert page.locator("article .math").count() == 1


def test_links_tables_and_downloads(visit, book):
    page = visit(book / "index.html")
    assert page.get_by_role("link", name="the explorer").is_visible()
    assert page.get_by_role("link", name="no page").count() == 0
    page.get_by_placeholder("Search this table").fill("OTH")
    assert page.locator(".debench-table tbody tr:visible").count() == 1
    assert (book / "tables/index/genes.tsv").read_text("utf-8").endswith("other\t2\n")
    nbformat.validate(nbformat.read(book / "index.ipynb", as_version=4))


def test_chart_text_follows_the_theme(visit, book):
    pages = (visit(book / "index.html", color_scheme=scheme) for scheme in ("light", "dark"))
    light, dark = (page.locator(".role-axis-title text").first.get_attribute("fill") for page in pages)
    assert light != dark


def test_every_explorer_control_moves_the_marks(visit, book):
    page = visit(book / "explorer.html")
    marks = "[...document.querySelectorAll('.mark-symbol path')].map(mark => mark.getAttribute('transform')).join()"

    def changes(action, *arguments):
        before = page.evaluate(marks)
        action(*arguments)
        page.wait_for_function(f"before => {marks} != before", arg=before)
        return page.evaluate(marks)

    for name, value in {
        "samples": "5",
        "stratum": "lncRNA",
        "share": "0.3",
        "nominal": "0.2",
        "source": "nutlin simseq",
    }.items():
        assert changes(page.locator(f"select[name={name}]").select_option, value)
    assert changes(page.get_by_label("limma voom", exact=True).check)


def test_explorer_names_the_method_that_the_rule_does(visit, book):
    sweeps = recorded_workflows(KINDS[KIND_OF["nutlin"]])
    rates = sweeps["nutlin"].rates(0.1, "mRNA")
    holding = rates.query("simulator == 'simseq' and n_per_group == 5 and de_share == 0.3 and control == 'holds'")
    methods = judge_methods(pooled_outcomes(sweeps, 0.1, "mRNA").query("band == '5 to 9'"))
    page = visit(book / "explorer.html")
    for name, value in {
        "source": "nutlin simseq",
        "stratum": "mRNA",
        "samples": "5",
        "share": "0.3",
        "nominal": "0.1",
    }.items():
        page.locator(f"select[name={name}]").select_option(value)
    sync_api.expect(page.locator("svg.marks")).to_contain_text(f"per group, choose{answer(methods).split(' or ')[0]}")
    sync_api.expect(page.locator("svg.marks").get_by_text("✓ holds")).to_have_count(len(holding))


def test_a_view_survives_back_the_theme_a_resize_and_being_shared(visit, book):
    page = visit(book / "explorer.html")
    default = drawn(page)
    choice = {"source": "nutlin simseq", "stratum": "lncRNA", "samples": "5"}
    for name, value in choice.items():
        page.locator(f"select[name={name}]").select_option(value)
    for method in ("limma voom", "DESeq2", "SAMseq"):
        page.get_by_label(method, exact=True).check()
    sync_api.expect(page.locator("svg.marks").get_by_text(re.compile("^[✓?✗] "))).to_have_count(3)
    verdicts = page.locator("svg.marks").get_by_text(re.compile("^[✓?✗] ")).all_text_contents()
    assert "cell lines" in drawn(page) and "cell lines" not in default

    def assert_unchanged(page):
        sync_api.expect(page.locator("svg.marks").get_by_text(re.compile("^[✓?✗] "))).to_have_text(verdicts)
        assert {name: page.locator(f"select[name={name}]").input_value() for name in choice} == choice

    page.goto((book / "index.html").as_uri())
    page.go_back()
    assert_unchanged(page)
    for change in (
        lambda: page.evaluate("document.documentElement.dataset.theme = 'dark'"),
        lambda: page.set_viewport_size({"width": 700, "height": 900}),
    ):
        page.evaluate("document.querySelector('svg.marks').dataset.old = true")
        change()
        page.wait_for_selector("svg.marks:not([data-old])")
        assert_unchanged(page)
    elsewhere = visit(book / "index.html")
    elsewhere.goto(page.url)
    assert_unchanged(elsewhere)


@pytest.mark.skipif(not WHOLE_BOOK, reason="needs DEBENCH_BOOK")
def test_the_explorer_opens_its_study_on_the_same_view(visit):
    page = visit(WHOLE_BOOK[0].with_name("explorer.html"))
    drawn(page)
    for name, value in {"source": "nutlin simseq", "samples": "5", "stratum": "lncRNA"}.items():
        page.locator(f"select[name={name}]").select_option(value)
    page.locator("svg.marks").get_by_text("Open the study").click()
    page.wait_for_url("**/workflows-nutlin.html?*")
    sync_api.expect(page.locator("select[name=n_per_group]").first).to_have_value("5")


def test_an_address_cannot_choose_what_no_menu_offers(visit, book):
    page = visit(book / "explorer.html")
    default = drawn(page)
    page.goto(f"{page.url}?samples=7&view.source=nowhere")
    assert drawn(page) == default


@pytest.mark.parametrize(
    ("link", "file"), [("this page as a notebook", "index.ipynb"), ("genes.tsv", "tables/index/genes.tsv")]
)
def test_downloads_are_saved_from_disk(visit, book, link, file):
    page = visit(book / "index.html")
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    assert download.value.suggested_filename == Path(file).name
    assert download.value.path().read_bytes() == (book / file).read_bytes()


def test_search_quotes_its_hits_from_disk(visit, book):
    page = visit(book / "index.html")
    page.goto(f"{(book / 'search.html').as_uri()}?q=tumours")
    sync_api.expect(page.locator("#search-results .context").first).to_contain_text("vary a great deal")


def test_a_page_by_itself_links_only_to_what_is_there(visit, tmp_path, pages):
    path = build_page(pages[1], tmp_path)
    assert [link for page in tmp_path.glob("*.html") for link in dead_links(page)] == []
    assert "Open the study" not in drawn(visit(path))


def test_building_again_runs_nothing_and_spares_other_files(book, pages, monkeypatch):
    monkeypatch.setattr(execute, "_execute", None)
    (book / "notes.txt").write_text("mine")
    before = {path: path.read_bytes() for path in book.rglob("*.*") if path.is_file()}
    build_book(pages, book.parent, title=NAME)
    assert {path: path.read_bytes() for path in book.rglob("*.*") if path.is_file()} == before


def test_a_failing_cell_names_the_page_and_writes_nothing(tmp_path, pages, write_notebook):
    broken = replace(pages[0], notebook=write_notebook(tmp_path / "bad.ipynb", "# Bad", "name = ''", "1 / 0"))
    with pytest.raises(DebenchError, match=r"Page small: .*bad\.ipynb raised ZeroDivisionError"):
        build_page(broken, tmp_path / "out")
    assert not (tmp_path / "out").exists()
