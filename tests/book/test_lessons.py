"""Each lesson, run in this process over the values that it invites, and then in a browser."""

import json
import re

import altair as alt
import pytest

from debench import DebenchError, report
from debench.book.build import build_book
from debench.book.pages import read_page
from debench.book.students import lessons
from debench.report.prose import fill

LESSONS = {int(path.name[6]): path for path in lessons()}
# For each slider, how many of its chart's layers it moves.
SLIDERS = {1: {"bcv": 2}, 2: {"percent_up": 2}, 3: {"d0": 1}, 4: {"outlier": 2}, 5: {"cut": 2}, 6: {"wanted": 1}}
SLIDERS |= {7: {"between": 2, "mixed": 2}, 8: {"samples": 3}}


class Run:
    """A lesson up to its exercises. `said` has its sentences and tables, and `doubted` the claims that did not hold."""

    def __init__(self, monkeypatch, number, **parameters):
        self.said, self.doubted, self.variables = [], [], {}
        monkeypatch.setattr(report, "start", lambda *_, **__: None)
        monkeypatch.setattr(alt.TopLevelMixin, "display", lambda _: None)
        monkeypatch.setattr(report, "table", lambda frame, *_, **__: self.said.append(frame.to_csv()))
        monkeypatch.setattr(report, "say", lambda text, **values: self.said.append(fill(text, **values)))
        monkeypatch.setattr(
            report,
            "claim",
            lambda holds, text, **values: (self.said if holds else self.doubted).append(fill(text, **values)),
        )
        cells = [cell for cell in json.loads(LESSONS[number].read_bytes())["cells"] if cell["cell_type"] == "code"]
        self.solutions = [cell for cell in cells if "solution" in cell["metadata"].get("tags", ())]
        for cell in cells[: -len(self.solutions)]:
            exec("".join(cell["source"]), self.variables)
            self.variables |= parameters if cell is cells[0] else {}

    def answer(self, number, variables):
        start = len(self.said)
        exec("".join(self.solutions[number]["source"]), variables)
        return self.said[start:]

    def whole(self):
        for number in range(len(self.solutions)):
            self.answer(number, self.variables)
        return " ".join(self.said)


@pytest.fixture
def run(monkeypatch):
    return lambda number, **parameters: Run(monkeypatch, number, **parameters)


@pytest.mark.parametrize("number", LESSONS)
def test_under_a_students_seed_every_claim_holds_and_no_answer_needs_an_earlier_one(run, number):
    lesson = run(number, seed=1234567)
    alone = [lesson.answer(exercise, dict(lesson.variables)) for exercise in (2, 1, 0)][::-1]
    assert [lesson.answer(exercise, lesson.variables) for exercise in range(3)] == alone
    assert all(alone) and lesson.doubted == []


@pytest.mark.parametrize(
    ("number", "parameters"),
    [
        *((2, {"share_up": share}) for share in (0, 0.05, 0.3, 0.5, 0.7, 0.95)),
        *((2, {"fold": fold}) for fold in (0.25, 1, 100)),
        *((3, {"n_per_group": n}) for n in (2, 4)),
        (4, {"control": [38, 61, 45], "treated": [66, 103, 81, 58, 92, 70]}),
        (4, {"control": [5, 5, 9, 30], "treated": [0, 1]}),
        (4, {"control": [3800, 6100], "treated": [3800, 6100], "dispersion": 1.0}),
        (4, {"dispersion": 0.001}),
        (5, {"de_share": 0, "nominal": 0.01}),
        (5, {"de_share": 0.9, "nominal": 0.2}),
        (6, {"de_share": 0.01, "repetitions": 2, "nominal": 0.2}),
        (7, {"batch_effect": 0, "nominal": 0.2}),
        (8, {"dispersion": 1.0, "nominal": 0.2}),
    ],
    ids=str,
)
def test_a_lesson_runs_over_the_values_that_it_invites(run, number, parameters):
    assert not re.search(r"\b(n/a|inf)\b", run(number, **parameters).whole())


@pytest.mark.parametrize(
    ("number", "parameters", "message"),
    [
        (2, {"share_up": 20}, "share_up must be"),
        (3, {"n_per_group": 5}, "2, 3 or 4"),
        (4, {"treated": [0, 0]}, "not all of them 0"),
    ],
)
def test_an_impossible_value_is_refused_in_words(run, number, parameters, message):
    with pytest.raises(DebenchError, match=message):
        run(number, **parameters)


def test_lesson_1_quotes_what_its_donors_show(run):
    lesson = run(1)
    assert 0.1 < lesson.variables["as_far_apart"] < 0.2
    assert f"**{lesson.variables['as_far_apart']:.0%}** of such genes" in lesson.whole()


def test_lesson_2_calls_a_failure_a_failure_and_starts_its_slider_at_the_parameter(run):
    lesson = run(2, share_up=0.45)
    assert "TMM has failed here too" in lesson.whole()
    assert lesson.variables["chosen"].param.value == 45 and 45 in lesson.variables["steps"]


def test_lesson_3_gives_every_seed_other_data(run):
    assert len({run(3, seed=seed, n_per_group=4).variables["prior_df"] for seed in range(5)}) == 5


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    pages = [read_page(path) for path in (LESSONS[4], *LESSONS.values())]  # The first becomes the front page.
    return build_book(pages, tmp_path_factory.mktemp("lessons")).parent


@pytest.mark.parametrize("number", LESSONS)
def test_every_slider_moves_every_mark_tied_to_it_and_keeps_it_on_the_axes(visit, book, number):
    page = visit(book / f"{LESSONS[number].stem}.html")
    sliders = page.locator("input[type=range]").all()
    assert [slider.get_attribute("name") for slider in sliders] == list(SLIDERS[number])
    for slider, tied in zip(sliders, SLIDERS[number].values(), strict=True):
        figure = page.locator("figure", has=page.locator(f"input[name={slider.get_attribute('name')}]"))
        looks = []
        for key in ("Home", "End", "ArrowLeft"):
            slider.press(key)
            page.wait_for_timeout(300)
            looks.append([layer.inner_html() for layer in figure.locator("g.role-mark").all()])
            assert figure.evaluate(STRAYS) == 0
        assert sum(first != last for first, last in zip(looks[0], looks[1], strict=True)) == tied
        assert looks[1] != looks[2]


STRAYS = """figure => [...figure.querySelectorAll("g.mark-symbol.role-mark > path")].filter((mark) => {
    const plot = mark.parentNode.parentNode.parentNode.querySelector(":scope > .background").getBBox();
    const { e: x, f: y } = mark.transform.baseVal[0].matrix;
    return x < -1 || y < -1 || x > plot.width + 1 || y > plot.height + 1;
}).length"""


def test_slides_show_all_of_a_lesson_a_screen_at_a_time(visit, book):
    page = visit(book / f"{LESSONS[4].stem}-slides.html")
    counter = page.locator(".debench-slide-bar span")
    count = int(counter.filter(has_text="1 /").text_content().split()[-1])
    headings, figures = [], 0
    for number in range(1, count + 1):
        assert counter.text_content() == f"{number} / {count}"
        headings += page.locator("article h2:visible").all_text_contents()
        figures += page.locator("figure svg.marks:visible").count()
        assert page.evaluate("document.documentElement.scrollHeight") <= 1.1 * 900
        page.keyboard.press("ArrowRight")
    assert headings == page.locator("article h2").all_text_contents() and figures == 1
