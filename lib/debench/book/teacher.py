"""`debench teacher`: each student's answer key, and the lessons with their slides, as one small book."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from pathlib import Path

import nbformat
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell, new_notebook

from debench.book.assemble import Assembler
from debench.book.build import WITHOUT_PICTURES, check_pages, write_book
from debench.book.contents import Part, pages_of
from debench.book.execute import run_pages
from debench.book.output import OutputFolder
from debench.book.pages import Page
from debench.book.slides import slides_of
from debench.book.students import GLOSSARY, SEEDS, enrolled, lessons
from debench.errors import DebenchError, unknown_name
from debench.report.parameters import read_declaration
from debench.report.prose import as_text
from debench.settings import project_path


def write_teachers_book(course: Path, out: Path, numbers: Sequence[int] = ()) -> Path:
    """For the lessons with these `numbers`, or all. Returns the front page."""
    if (students := enrolled(course)).empty:
        raise DebenchError(f"{course} has no {SEEDS}. Give the folder that `debench students` wrote.")
    if any(out.resolve().is_relative_to((course / name).resolve()) for name in students["folder"]):
        raise DebenchError(f"{out} is in a student's folder, where the keys must not go.")
    every = dict(enumerate((pages_of(lesson.stem)[0] for lesson in lessons()), 1))
    for number in set(numbers) - every.keys():
        raise unknown_name("lesson", number, map(str, every))
    taught = [page for number, page in every.items() if number in numbers or not numbers]
    keys = [Page(f"key-{row.folder}", Path("key"), title=row.student) for row in students.itertuples()]
    own = [[_as_set_for(page, course / row.folder, row.seed) for page in taught] for row in students.itertuples()]
    front = Page("index", Path("index"))
    runs = [*taught, *(page for pages in own for page in pages)]
    with OutputFolder(out).held() as folder, Assembler() as assembler:
        check_pages([front, *taught, *keys], folder)
        executed = {page.name: notebook for page, notebook in run_pages(runs, WITHOUT_PICTURES, count=len(runs))}
        executed |= {key.name: _key(pages, executed) for key, pages in zip(keys, own, strict=True)}
        executed[front.name] = _front_page(taught, keys, executed)
        parts: list[Part] = [("Lessons", [front, *taught, project_path("book") / GLOSSARY]), ("Keys", keys)]
        return write_book(assembler, parts, executed, folder, "For the teacher")


def _as_set_for(lesson: Page, student: Path, seed: int) -> Page:
    """With the seed in the student's own notebook, which is the one that their answers came from."""
    with suppress(OSError, DebenchError, KeyError):
        seed = read_declaration(student / lesson.notebook.name).parameters["seed"]
    return replace(lesson, name=f"{student.name}-{lesson.name}", parameters={**lesson.parameters, "seed": seed})


def _title(lesson: NotebookNode) -> str:
    return lesson.cells[0].source.partition("\n")[0].removeprefix("# ")


def _key(runs: Sequence[Page], executed: Mapping[str, NotebookNode]) -> NotebookNode:
    """The exercises of each lesson, each followed by its answer."""
    cells = []
    for run in runs:
        lesson = executed[run.name]
        cells.append(new_markdown_cell(f"## {_title(lesson)}\n\nThe seed is {as_text(run.parameters['seed'])}."))
        for question, answer in pairwise(lesson.cells):
            if "solution" in answer.metadata.get("tags", ()):
                cells.append(new_markdown_cell(question.source.rpartition("## Exercises")[2]))
                cells.append(nbformat.v4.new_code_cell(answer.source, outputs=answer.outputs))
    return new_notebook(
        cells=cells, metadata={"kernelspec": lesson.metadata.kernelspec, "language_info": lesson.metadata.language_info}
    )


def _front_page(taught: Sequence[Page], keys: Sequence[Page], executed: Mapping[str, NotebookNode]) -> NotebookNode:
    slides = "\n".join(f"- [{as_text(_title(executed[page.name]))}]({slides_of(page.name)})" for page in taught)
    students = "\n".join(f"- [{as_text(key.title)}]({key.name}.html)" for key in keys)
    text = f"# Slides and keys\n\n## Slides\n\nTurn them with the arrow keys.\n\n{slides}\n\n## Keys\n\n{students}"
    return new_notebook(cells=[new_markdown_cell(text)])
