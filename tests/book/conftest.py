import shutil
from pathlib import Path

import nbformat
import pytest


@pytest.fixture(scope="session")
def write_notebook():
    """Write a notebook from its cells; the first is prose, the second the parameters."""

    def write(path, prose, parameters, *code):
        cells = [nbformat.v4.new_markdown_cell(prose), *map(nbformat.v4.new_code_cell, (parameters, *code))]
        cells[1].metadata.tags = ["parameters"]
        notebook = nbformat.v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
        path.parent.mkdir(parents=True, exist_ok=True)
        nbformat.write(notebook, path)
        return path

    return write


KERNEL = {"name": "python3", "display_name": "Python 3", "language": "python"}


@pytest.fixture(scope="module")
def browser():
    with pytest.importorskip("playwright.sync_api").sync_playwright() as playwright:
        found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
        if not Path(program := next(found, playwright.chromium.executable_path)).exists():
            pytest.skip("No Chromium: install it, or run `playwright install chromium`.")
        yield playwright.chromium.launch(executable_path=program, args=["--disable-background-networking"])


@pytest.fixture
def visit(browser):
    """Open a page and wait for its charts. Any script error, missing file or outside request fails the test."""
    problems, contexts = [], []

    def open_page(path, width=1280, **options):
        contexts.append(browser.new_context(offline=True, viewport={"width": width, "height": 900}, **options))
        page = contexts[-1].new_page()
        page.on("request", lambda sent: sent.url.startswith(("file:", "data:", "blob:")) or problems.append(sent.url))
        page.on("pageerror", lambda error: problems.append(str(error)))
        page.on("console", lambda message: message.type == "error" and problems.append(message.text))
        page.goto(path.resolve().as_uri())
        page.wait_for_function("!document.querySelector('.debench-chart:not([data-state])')", timeout=120_000)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert problems == []
