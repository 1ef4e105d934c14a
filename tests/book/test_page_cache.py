from dataclasses import replace

import nbformat
import pytest

from debench.book import page_cache
from debench.book.execute import run_page
from debench.book.page_cache import PageCache
from debench.book.pages import Page

EXECUTED = nbformat.v4.new_notebook(cells=[nbformat.v4.new_markdown_cell("done")])


@pytest.fixture
def page(tmp_path, monkeypatch, write_notebook):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/method.py").write_text("first")
    monkeypatch.setattr(page_cache, "_INPUTS", [tmp_path / "lib"])
    monkeypatch.setattr(page_cache, "installed_versions", lambda: ["numpy 2"])
    page = Page("study", write_notebook(tmp_path / "study.ipynb", "# Study", "seed = 0"), {"seed": 1})
    PageCache(tmp_path / "cache", {}).put(page, EXECUTED)
    assert PageCache(tmp_path / "cache", {}).get(page) == EXECUTED
    return page


def test_other_parameters_or_environment_miss(tmp_path, page):
    assert PageCache(tmp_path / "cache", {}).get(replace(page, parameters={"seed": 2})) is None
    assert PageCache(tmp_path / "cache", {"DEBENCH_STRICT": "1"}).get(page) is None


@pytest.mark.parametrize("changed", ["study.ipynb", "lib/method.py", "lib/new.py", "cache/study.*"])
def test_a_changed_or_damaged_file_misses(tmp_path, page, changed):
    next(tmp_path.glob(changed), tmp_path / changed).write_text("second")
    assert PageCache(tmp_path / "cache", {}).get(page) is None


def test_an_upgraded_package_misses(tmp_path, page, monkeypatch):
    monkeypatch.setattr(page_cache, "installed_versions", lambda: ["numpy 3"])
    assert PageCache(tmp_path / "cache", {}).get(page) is None


def test_a_page_on_a_users_files_always_runs(tmp_path, page):
    cache, page = PageCache(tmp_path / "cache", {}), replace(page, parameters={"dataset": str(tmp_path / "lib")})
    cache.put(page, EXECUTED)
    assert cache.get(page) is None


@pytest.mark.parametrize(("code", "is_kept"), [("import json", True), ("import mine", False)])
def test_a_page_that_imports_a_users_module_always_runs(tmp_path, write_notebook, monkeypatch, code, is_kept):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine.py").write_text("")
    page = Page("study", write_notebook(tmp_path / "study.ipynb", "# Study", "note = ''", code), {"note": "a: b"})
    cache = PageCache(tmp_path / "cache", {})
    cache.put(page, run_page(page, {}))
    assert (cache.get(page) is not None) == is_kept
