from pathlib import Path

import pytest

from debench import DebenchError
from debench.book.output import OutputFolder


def test_own_files_are_replaced_across_runs(tmp_path):
    OutputFolder(tmp_path).write("html/index.html", "first")
    OutputFolder(tmp_path).write("html/index.html", "second")
    assert (tmp_path / "html/index.html").read_text() == "second"


def test_nothing_is_written_if_one_file_is_foreign(tmp_path):
    (tmp_path / "b").write_text("mine")
    with pytest.raises(DebenchError, match="not written by debench"):
        OutputFolder(tmp_path).write_all({Path("a"): "new", Path("b"): "new"})
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"b": "mine"}


def test_an_edited_file_is_the_users(tmp_path):
    OutputFolder(tmp_path).write("page.yml", "seed: 0").write_text("seed: 1")
    with pytest.raises(DebenchError, match="edited"):
        OutputFolder(tmp_path).write("page.yml", "seed: 2")


def test_pruning_spares_foreign_files(tmp_path):
    folder = OutputFolder(tmp_path)
    folder.write_all({Path("html/kept"): "", Path("html/old"): ""})
    (tmp_path / "html/notes").write_text("")
    folder.prune("html", keep={Path("html/kept")})
    assert sorted(path.name for path in (tmp_path / "html").iterdir()) == ["kept", "notes"]
