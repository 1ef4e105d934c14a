import shlex

import nbformat
import pytest

from debench import DebenchError
from debench.paths import project_path
from debench.report.contents import book_parts
from debench.report.pages import Page, read_page
from debench.report.parameter_cell import literal_assignments, names_in_history

DECLARED = 'dataset = "airway"\nsizes = [3, 5]\nseed = 0'
START = 'report.start("study")'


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


def test_a_kernel_finds_its_parameters_however_it_was_run():
    names = ["dataset", "sizes", "seed"]
    assert names_in_history(["", DECLARED, START]) == names
    assert names_in_history(["", DECLARED, '# Parameters\nseed = 1\ntitle = "x"\n', START]) == names
    assert names_in_history(["", DECLARED, START, "alpha = 0.05", "plot()", START]) == names
    assert names_in_history(["", "sead = 0", START, DECLARED, START]) == names
    with pytest.raises(DebenchError, match="Did you mean 'seed'"):
        names_in_history(["", DECLARED, "# Parameters\nsead = 1\n", START])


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
def test_notebook_is_stripped_and_opens_after_plain_parameters(path):
    code = [cell for cell in nbformat.read(path, as_version=4).cells if cell.cell_type == "code"]
    assert not any(cell.outputs or cell.execution_count for cell in code)
    (at,) = (index for index, cell in enumerate(code) if "parameters" in cell.metadata.get("tags", ()))
    assert literal_assignments(code[at].source)
    assert f'"{path.stem}"' in code[at + 1].source.partition("report.start(")[2]
