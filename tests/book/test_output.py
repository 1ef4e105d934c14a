from pathlib import Path

import pytest

from debench import DebenchError
from debench.book.output import OutputFolder
from debench.book.own_report import write_report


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


def test_one_command_at_a_time(tmp_path):
    with OutputFolder(tmp_path).held(), pytest.raises(DebenchError, match="Another debench command"):
        write_report("airway", out=tmp_path)


def test_a_failed_replacement_shows_no_old_page_meanwhile_and_restores_all(tmp_path):
    old = {Path(name): "old" for name in ("html/index.html", "html/page.html", "params/a.yml")}
    folder = OutputFolder(tmp_path)
    folder.write_all(old)
    with pytest.raises(KeyboardInterrupt), folder.replacing("params"):
        assert ["Unfinished" in path.read_text() for path in tmp_path.glob("html/*")] == [True]
        folder.write("params/b.yml", "new")
        raise KeyboardInterrupt
    assert {path.relative_to(tmp_path): path.read_text() for path in tmp_path.glob("[hp]*/*")} == old
