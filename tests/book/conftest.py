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
