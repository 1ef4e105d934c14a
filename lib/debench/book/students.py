"""Copies of the lessons for students: no solutions, and a seed of their own."""

import re
import warnings
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import nbformat
import pandas as pd

from debench.book.output import OutputFolder
from debench.errors import DebenchError, DebenchWarning
from debench.report.tables import to_tsv
from debench.settings import project_path


def write_student_copies(names: Iterable[str], out: str | Path, *, seed: int = 0) -> Path:
    """Write a folder of lessons for each student, and ``seeds.tsv`` for the teacher.

    A student's seed depends only on their name and `seed`, so a late arrival changes no one else's.
    """
    students = _students([" ".join(name.split()) for name in names if name.strip()], seed)
    files = {
        Path(student.folder, lesson.name): _student_copy(lesson, student.seed)
        for student in students.itertuples()
        for lesson in sorted(project_path("notebooks").glob("lesson*.ipynb"))
    }
    with OutputFolder(out).held() as folder:
        if worked_in := [path for path in files if folder.is_foreign(path)]:
            message = f"Notebooks that have been worked in are left as they are: {', '.join(map(str, worked_in))}."
            warnings.warn(message, DebenchWarning, stacklevel=2)
        untouched = {path: text for path, text in files.items() if path not in worked_in}
        folder.write_all({**untouched, Path("seeds.tsv"): to_tsv(students)})
    return folder.root


def _students(names: list[str], seed: int) -> pd.DataFrame:
    if not names:
        raise DebenchError("Name at least one student, or give a --roster file with one name a line.")
    students = pd.DataFrame(
        {
            "student": names,
            "folder": [re.sub(r"\W+", "_", name).strip("_") or "student" for name in names],
            "seed": [int.from_bytes(sha256(f"{seed} {name}".encode()).digest()[:4]) >> 1 for name in names],
        }
    )
    # Some file systems do not tell letter cases apart.
    alike = students.student[students.folder.str.casefold().duplicated(keep=False)]
    if len(alike):
        raise DebenchError(f"These students would share a folder; make their names differ: {', '.join(alike)}.")
    return students


def _student_copy(lesson: Path, seed: int) -> str:
    notebook = nbformat.read(lesson, as_version=4)
    for cell in notebook.cells:
        tags = cell.metadata.get("tags", ())
        if cell.cell_type == "markdown":
            cell.source = _without_book_markup(cell.source)
        elif "parameters" in tags:
            cell.source = re.sub(r"^seed = \d+", f"seed = {seed}", cell.source, flags=re.MULTILINE)
        elif "solution" in tags:
            cell.source, cell.metadata = "# Your answer", {}
    return nbformat.writes(notebook)


def _without_book_markup(markdown: str) -> str:
    """Outside the book, a link to one of its pages leads nowhere, and a citation shows as raw markup.

    >>> _without_book_markup("See [the study](simulation-zhang.html) {cite:p}`assefa2018,li2020`.")
    'See the study (Assefa 2018; Li 2020).'
    """

    def spelt_out(citation: re.Match[str]) -> str:
        works = re.findall(r"([a-z]+)(\d{4})", citation[1])
        return f"({'; '.join(f'{author.title()} {year}' for author, year in works)})"

    return re.sub(r"\{cite:\w\}`(.*?)`", spelt_out, re.sub(r"\[([^]]*)\]\([\w-]+\.html\)", r"\1", markdown))
