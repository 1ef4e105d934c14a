import re
import shlex
from pathlib import Path

import nbformat
import pytest

from debench import DebenchError, load
from debench.book.contents import book_parts, table_of_contents
from debench.book.links import for_the_book
from debench.book.pages import Page, read_page
from debench.report.parameters import literal_assignments, running_parameters
from debench.settings import LOAD_OPTIONS, project_path

DECLARED = 'dataset = "airway"\nsizes = [3, 5]\nseed = 0'


@pytest.fixture
def parameter_file(tmp_path, write_notebook):
    write_notebook(tmp_path / "notebooks/study.ipynb", "# A study", DECLARED)
    (tmp_path / "params/study").mkdir(parents=True)
    return tmp_path / "params/study/my data.yml"


def test_page_keys_are_not_parameters(parameter_file):
    parameter_file.write_text("title: Mine\nbook: papers\norder: 2\nseed: 4\n")
    page = read_page(parameter_file)
    assert (page.name, page.title, page.book, page.order) == ("study-my_data", "Mine", "papers", 2)
    assert page.parameters == {"seed": 4}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_as_windows_saves_it(parameter_file, encoding):
    parameter_file.write_text("title: Δsnf2\nseed: 4\n", encoding=encoding, newline="\r\n")
    assert (read_page(parameter_file).title, read_page(parameter_file).parameters) == ("Δsnf2", {"seed": 4})


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("seed", "7", 7),
        ("sizes", "4", [4]),
        ("sizes", "4,6", [4, 6]),
        ("sizes", "[4, 6]", [4, 6]),
        ("dataset", "01", "01"),
    ],
)
def test_typed_overrides_and_the_command_that_repeats_them(parameter_file, name, text, value):
    parameter_file.write_text("seed: 4\n")
    page = read_page(parameter_file, {name: text}, typed=True)
    assert page.parameters[name] == value
    assert shlex.split(page.command) == ["debench", "run", str(parameter_file), "--set", f"{name}={text}"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("sead: 1", "Did you mean 'seed'.*dataset, sizes, seed"),
        ("seed: [1", "not valid YAML"),
        ("seed = 1", "name: value"),
        ("book: paper", "Did you mean 'papers'"),
        ("order: first", "must be a number"),
        ("notebook: simulaton", "Did you mean 'simulation'"),
    ],
)
def test_bad_files_are_refused_by_cause(parameter_file, text, message):
    parameter_file.write_text(text)
    with pytest.raises(DebenchError, match=message):
        read_page(parameter_file)


def test_a_kernel_finds_its_parameters_however_it_was_run(parameter_file, tmp_path, monkeypatch):
    values = {"dataset": "airway", "sizes": [4], "seed": 1}
    monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
    monkeypatch.chdir(tmp_path)
    assert running_parameters("study", {"ABOVE": 3, **values, "title": "x", "np": shlex}) == values
    assert running_parameters("nowhere", values | {"np": shlex}) == values
    with pytest.raises(DebenchError, match="Did you mean 'seed'"):
        running_parameters("study", values | {"sead": 1})
    with pytest.raises(DebenchError, match="Run the parameters cell first"):
        running_parameters("study", {})
    monkeypatch.setenv("JPY_SESSION_NAME", str(tmp_path / "notebooks/study.ipynb"))
    assert running_parameters("renamed", values | {"from_a_later_cell": 0.05}) == values


def test_pages_and_commands_pass_on_every_option_of_load():
    assert set(LOAD_OPTIONS) == set(load.__kwdefaults__)


def test_only_a_page_that_loads_data_takes_the_options_of_load(parameter_file):
    assert read_page("params/simulation/cohort.yml", {"layer": "raw"}).parameters["layer"] == "raw"
    parameter_file.write_text("layer: raw")
    with pytest.raises(DebenchError, match="Unknown parameter 'layer'"):
        read_page(parameter_file)


def test_every_parameter_file_is_a_page_and_papers_only_adds():
    default, papers = (
        [page.name for _, pages in book_parts(papers=papers) for page in pages if isinstance(page, Page)]
        for papers in (False, True)
    )
    assert default[0] == "index"
    assert set(default) < set(papers)
    files = [path for path in project_path("params").glob("*/*.yml") if not path.parent.name.startswith("own_")]
    assert len(set(papers)) == len(files)


@pytest.mark.parametrize("path", sorted(project_path("notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebooks_links_and_citations_work_in_jupyterlab(path):
    text = "\n".join(cell.source for cell in nbformat.read(path, as_version=4).cells)
    assert "{cite" not in text
    assert all((path.parent / file).is_file() for file in re.findall(r"\]\((?!https:)([\w./-]+\.\w+)[#)]", text))
    assert all(
        doi in project_path("book/references.bib").read_text("utf-8") for doi in re.findall(r"doi\.org/([^)]+)", text)
    )


def test_every_link_names_a_page_of_the_book():
    pages = {Path(page.name).stem for _, pages in book_parts(papers=True) for page in pages}
    sources = [*project_path("notebooks").glob("*.ipynb"), *project_path("book").glob("*.md")]
    texts = [
        for_the_book(path.read_text("utf-8")) for path in sources if not path.name.startswith(("own_", "benchmark_"))
    ]
    assert {name for text in texts for name in re.findall(r"([\w-]+)\.html", text)} <= pages


def test_the_runs_of_a_study_sit_beneath_its_chapter():
    chapters = [chapter for part in table_of_contents(book_parts())["parts"] for chapter in part["chapters"]]
    beneath = {chapter["file"]: [run["file"] for run in chapter.get("sections", [])] for chapter in chapters}
    assert beneath["chapter_blocks"] == ["blocks-nivolumab", "blocks-hapmap", "blocks-airway"]
    assert beneath["chapter_maqc"] == []


@pytest.mark.parametrize("path", sorted(project_path("notebooks").glob("*.ipynb")), ids=lambda path: path.stem)
def test_notebook_is_stripped_and_opens_after_plain_parameters(path):
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    (at,) = (index for index, cell in enumerate(code) if "parameters" in cell.metadata.get("tags", ()))
    assert literal_assignments(code[at].source)
    assert f'"{path.stem}"' in code[at + 1].source.partition("report.start(")[2]
