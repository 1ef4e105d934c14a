import ast
import json
import os
import shutil
import subprocess
from types import SimpleNamespace

import pytest

import debench
from debench.settings import project_path


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    """No test sees the user's store, or a setting meant for the user's runs."""
    monkeypatch.setenv("DEBENCH_STORE", str(tmp_path / "store"))
    monkeypatch.setenv("DEBENCH_WORKERS", "1")
    monkeypatch.delenv("DEBENCH_FRESH", raising=False)


@pytest.fixture(scope="session")
def cohort():
    return debench.load("cohort")


@pytest.fixture
def computed(monkeypatch):
    """The (repetition, pipeline) of each cell that this process computes."""
    from debench.study.trial import Trial

    seen, run = [], Trial.__call__

    def spy(trial, task):
        seen.extend((task.repetition, name) for name in task.pipelines)
        return run(trial, task)

    monkeypatch.setattr(Trial, "__call__", spy)
    return seen


@pytest.fixture
def register():
    """`debench.register`, undone after the test."""
    from debench.methods.registry import registered

    yield debench.register
    registered.clear()


@pytest.fixture(scope="session")
def defined_in():
    """The functions, classes and constants that a notebook defines, without running its analysis."""

    def is_definition(node):
        if isinstance(node, ast.Assign):
            return ast.unparse(node.targets[0]).isupper()
        return isinstance(node, ast.Import | ast.ImportFrom | ast.FunctionDef | ast.ClassDef)

    def read(notebook):
        cells = json.loads(project_path(f"notebooks/{notebook}.ipynb").read_bytes())["cells"]
        tree = ast.parse("\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"))
        namespace = {"__name__": "__main__"}
        exec(compile(ast.Module(list(filter(is_definition, tree.body)), []), notebook, "exec"), namespace)
        return SimpleNamespace(**namespace)

    return read


@pytest.fixture(scope="session")
def r():
    """Skips without R and edgeR, except in CI."""
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", "library(edgeR)"], capture_output=True).returncode
    ):
        (pytest.fail if "CI" in os.environ else pytest.skip)("needs R and edgeR: install r-base-core and r-bioc-edger")
