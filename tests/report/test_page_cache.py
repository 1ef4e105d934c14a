from dataclasses import replace

import nbformat
import pytest

from debench.report import page_cache
from debench.report.page_cache import PageCache
from debench.report.pages import Page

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


def test_pages_on_a_users_files_or_code_always_run(tmp_path, page):
    cache = PageCache(tmp_path / "cache", {})
    for parameters in ({"dataset": str(tmp_path / "lib")}, {"pipelines": ["deseq2", "mine:test"]}):
        cache.put(replace(page, parameters=parameters), EXECUTED)
        assert cache.get(replace(page, parameters=parameters)) is None
