import re

import nbformat
import numpy as np
import pandas as pd
import pytest

from debench import DebenchError, DebenchWarning
from debench.book.students import enrolled, write_student_copies
from debench.cli import main
from debench.report.parameters import literal_assignments
from debench.settings import project_path

LESSONS = sorted(project_path("notebooks").glob("lesson*.ipynb"))


def tagged(path, tag):
    return [cell.source for cell in nbformat.read(path, as_version=4).cells if tag in cell.metadata.get("tags", ())]


def test_each_student_gets_every_lesson_with_their_seed_and_no_solution(tmp_path):
    (tmp_path / "roster.txt").write_text("student 01\n\n ../é 02 \n", encoding="utf-8-sig", newline="\r\n")
    assert main(["students", "--roster", str(tmp_path / "roster.txt"), "--out", str(tmp_path / "class")]) == 0
    students = pd.read_csv(tmp_path / "class/seeds.tsv", sep="\t")
    assert list(students.folder) == ["student_01", "é_02"]
    assert students.seed.is_unique
    assert len(LESSONS) == 8
    for lesson in LESSONS:
        solutions = tagged(lesson, "solution")
        assert len(solutions) >= 3
        for student in students.itertuples():
            copy = tmp_path / "class" / student.folder / lesson.name
            assert literal_assignments(tagged(copy, "parameters")[0])["seed"] == student.seed
            assert not {cell.source for cell in nbformat.read(copy, as_version=4).cells} & set(solutions)


def seeds(course):
    return dict(enrolled(course)[["student", "seed"]].to_numpy())


def seed_in(course, folder, lesson=0):
    return literal_assignments(tagged(course / folder / LESSONS[lesson].name, "parameters")[0])["seed"]


def test_a_late_arrival_changes_no_one_elses_seed_or_work(tmp_path):
    before = seeds(write_student_copies(["NA", "=b"], tmp_path, seed=5))
    (worked_in := tmp_path / "b" / LESSONS[0].name).write_text("my answers")
    after = seeds(write_student_copies(["Late Name"], tmp_path))
    assert list(after) == ["NA", "=b", "Late Name"] and before.items() < after.items()
    with pytest.warns(DebenchWarning, match=LESSONS[0].name):
        assert seeds(write_student_copies(list(after), tmp_path)) == after
    assert worked_in.read_text() == "my answers"
    assert seed_in(tmp_path, "Late_Name") == after["Late Name"]


def test_a_new_seed_spares_those_who_have_started_and_the_list_stays_true(tmp_path):
    before = seeds(write_student_copies(["a", "b"], tmp_path))
    (worked_in := tmp_path / "b" / LESSONS[0].name).write_text(worked_in.read_text() + "\n")
    with pytest.warns(DebenchWarning, match="keep their seeds"):
        after = seeds(write_student_copies([], tmp_path, seed=2))
    assert after["a"] != before["a"] and after["b"] == before["b"]
    assert [seed_in(tmp_path, name, lesson) for name in "ab" for lesson in (0, 1)] == [after["a"]] * 2 + [
        after["b"]
    ] * 2


def test_a_copy_has_no_way_to_the_key_and_no_link_that_jupyterlab_cannot_open(tmp_path):
    folder = write_student_copies(["a"], tmp_path) / "a"
    for path in folder.iterdir():
        text = path.read_text("utf-8")
        assert "{cite" not in text and (path.suffix == ".md" or "details=False" in text)
        targets = re.findall(r"\]\((?!https:)([\w./-]+\.\w+)[#)]", text)
        assert targets and all((folder / target).is_file() for target in targets)


def test_a_roster_in_another_encoding_is_named(tmp_path, capsys):
    (tmp_path / "roster.txt").write_text("é", "cp1252")
    assert main(["students", "--roster", str(tmp_path / "roster.txt"), "--out", str(tmp_path / "class")]) == 1
    assert "roster.txt is not UTF-8 text" in capsys.readouterr().err


def test_each_key_has_the_answers_for_the_seed_in_that_students_notebook(tmp_path):
    course = write_student_copies(["a", "<b> é"], tmp_path / "course")
    copy = course / "a" / LESSONS[0].name
    copy.write_text(copy.read_text().replace(f"seed = {seeds(course)['a']}", "seed = 77"))
    assert main(["teacher", str(course), "--lessons", "1", "--out", str(tmp_path / "keys")]) == 0
    first, second = ((tmp_path / f"keys/html/key-{name}.html").read_text("utf-8") for name in ("a", "b_é"))
    rng = np.random.default_rng([77, 3])
    assert f"The variance is {rng.poisson(rng.gamma(1 / 0.8**2, 5 * 0.8**2, 100_000)).var():.1f}," in first
    assert "The seed is 77" in first and f"The seed is {seeds(course)['<b> é']}" in second
    assert (tmp_path / "keys/html/lesson1_counts-slides.html").is_file()


@pytest.mark.parametrize(("names", "message"), [([" "], "at least one"), (["a b", "A-B"], "share a folder")])
def test_unusable_rosters_are_refused(tmp_path, names, message):
    with pytest.raises(DebenchError, match=message):
        write_student_copies(names, tmp_path)
