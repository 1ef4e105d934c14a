import pytest

from debench.book.assemble import Assembler
from debench.methods.custom.modules import _is_installed
from debench.settings import private_folder


def test_a_damaged_script_or_site_is_made_again(tmp_path, monkeypatch):
    def site():
        with Assembler() as assembler:
            files = assembler.assemble(
                {"index.md": "# A"}, {"format": "jb-book", "root": "index"}, "", tmp_path / "site"
            )
        return files["_static/vega.js"]

    monkeypatch.setenv("DEBENCH_CACHE", str(tmp_path))
    whole = site()
    scripts = list(tmp_path.rglob("vega*.js"))
    assert len(scripts) == 2
    for script in scripts:
        script.write_bytes(script.read_bytes()[:100])
    assert site() == whole


@pytest.mark.skipif("os.name != 'posix'")
def test_a_folder_that_others_can_open_is_not_taken_as_private(tmp_path, monkeypatch):
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    (usual := private_folder.__wrapped__()).chmod(0o777)
    assert (other := private_folder.__wrapped__()) != usual
    assert other.stat().st_mode & 0o777 == 0o700


def test_packages_on_the_path_are_told_from_the_users_files_beside_them(tmp_path, monkeypatch):
    (tmp_path / "tool-1.dist-info").mkdir()
    (tmp_path / "tool-1.dist-info/RECORD").write_text("tool/core.py,,\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert [_is_installed(str(tmp_path / name)) for name in ("tool/core.py", "mine.py")] == [True, False]
