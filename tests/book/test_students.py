import nbformat
import pandas as pd
import pytest

from debench import DebenchError, DebenchWarning
from debench.book.students import write_student_copies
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
    assert len(LESSONS) == 6
    for lesson in LESSONS:
        solutions = tagged(lesson, "solution")
        assert len(solutions) >= 3
        for student in students.itertuples():
            copy = tmp_path / "class" / student.folder / lesson.name
            assert literal_assignments(tagged(copy, "parameters")[0])["seed"] == student.seed
            assert not {cell.source for cell in nbformat.read(copy, as_version=4).cells} & set(solutions)


def test_a_late_arrival_changes_no_one_elses_seed_or_work(tmp_path):
    before = (write_student_copies(["b"], tmp_path) / "seeds.tsv").read_text().splitlines()
    (worked_in := tmp_path / "b" / LESSONS[0].name).write_text("my answers")
    with pytest.warns(DebenchWarning, match=LESSONS[0].name):
        after = (write_student_copies(["a", "b"], tmp_path) / "seeds.tsv").read_text().splitlines()
    assert worked_in.read_text() == "my answers"
    assert (tmp_path / "a" / LESSONS[0].name).is_file()
    assert before[1] == after[2]


@pytest.mark.parametrize(("names", "message"), [([" "], "at least one"), (["a b", "A-B"], "share a folder")])
def test_unusable_rosters_are_refused(tmp_path, names, message):
    with pytest.raises(DebenchError, match=message):
        write_student_copies(names, tmp_path)
