"""Copies of the lessons for students: no solutions, and a seed of their own."""

import re
import warnings
from collections.abc import Iterable
from hashlib import sha256
from pathlib import Path

import nbformat
import pandas as pd

from debench.book.links import for_a_folder_of
from debench.book.output import OutputFolder
from debench.errors import DebenchError, DebenchWarning
from debench.report.tables import to_tsv
from debench.settings import project_path

SEEDS, GLOSSARY = "seeds.tsv", "glossary.md"
# The first line of a solution that draws random numbers. The student needs it too, to match the key.
_OWN_RANDOM_NUMBERS = re.compile(r"rng = .*\n")


def lessons() -> list[Path]:
    return sorted(project_path("notebooks").glob("lesson*.ipynb"))


def read_roster(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig").splitlines()
    except UnicodeError:
        raise DebenchError(
            f"{path} is not UTF-8 text. Save it again with the encoding UTF-8, one name on each line."
        ) from None


def enrolled(course: Path) -> pd.DataFrame:
    """The ``student``, ``folder`` and ``seed`` of everyone who has been given copies in this folder."""
    if not (course / SEEDS).is_file():
        return pd.DataFrame({"student": [], "folder": [], "seed": []})
    students = pd.read_csv(course / SEEDS, sep="\t", dtype={"student": str, "folder": str}, keep_default_na=False)
    return students.assign(student=students["student"].str.replace(r"^'(?=[=+@-])", "", regex=True))


def write_student_copies(names: Iterable[str], out: str | Path, *, seed: int | None = None) -> Path:
    """Add these students to the course in `out`: a folder of lessons for each, and a row of ``seeds.tsv``.

    Everyone keeps their seed, unless a `seed` is given. Even then, a student who has started work keeps theirs.
    """
    names = [" ".join(name.split()) for name in names if name.strip()]
    with OutputFolder(out).held() as folder:
        folder.check(SEEDS)
        known = enrolled(folder.root).set_index("student")["seed"]
        students = _students([*known.index, *(name for name in names if name not in known)], seed or 0)
        files: dict[Path, str | bytes] = {}
        worked_in = []
        for row, name, place, _ in students.itertuples():
            own = [path for path in (Path(place, lesson.name) for lesson in lessons()) if folder.is_foreign(path)]
            if name in known and (seed is None or own):
                students.loc[row, "seed"] = known[name]
            if name in names or seed is not None:
                worked_in += own
                copies = {Path(place, file): text for file, text in _copies(students["seed"][row]).items()}
                files |= {path: text for path, text in copies.items() if not folder.is_foreign(path)}
        if worked_in:
            listed = ", ".join(map(str, worked_in))
            message = (
                "Notebooks that have been worked in are left as they are, and their students keep their seeds: "
                f"{listed}."
            )
            warnings.warn(message, DebenchWarning, stacklevel=2)
        folder.write_all({**files, Path(SEEDS): to_tsv(students)})
    return folder.root


def _students(names: list[str], seed: int) -> pd.DataFrame:
    if not names:
        raise DebenchError("Name at least one student, or give a --roster file with one name on each line.")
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


def _copies(seed: int) -> dict[str, str]:
    """By file name."""
    files = [GLOSSARY, *(lesson.name for lesson in lessons())]
    copies = {GLOSSARY: for_a_folder_of(files, project_path(f"book/{GLOSSARY}").read_text("utf-8"))}
    for lesson in lessons():
        notebook = nbformat.v4.reads(lesson.read_text("utf-8"))
        for cell in notebook.cells:
            tags = cell.metadata.get("tags", ())
            cell.source = re.sub(r"(report\.start\(.*)\)", r"\1, details=False)", for_a_folder_of(files, cell.source))
            if "parameters" in tags:
                cell.source = re.sub(r"^seed = \d+", f"seed = {seed}", cell.source, flags=re.MULTILINE)
            elif "solution" in tags:
                start = _OWN_RANDOM_NUMBERS.match(cell.source)
                cell.source, cell.metadata = f"{start[0] if start else ''}# Your answer", {}
        copies[lesson.name] = nbformat.v4.writes(notebook)
    return copies
