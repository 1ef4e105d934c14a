"""Run the examples of the README and docs/, page by page, in a scratch folder.

A block after ``<!-- file: NAME -->`` is written to that file. One after ``<!-- not run: REASON -->`` is only checked.
"""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

import pytest

import debench
from debench.cli import build_parser
from debench.data import CATALOG

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
BLOCK = re.compile(r"(?:^<!-- (file|not run): ([^\n]+) -->\n+)?^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
SHELLS = ("sh", "bash")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


class Block(NamedTuple):
    mark: str
    detail: str
    language: str
    code: str


def blocks(page):
    return [Block(*found) for found in BLOCK.findall(page.read_text("utf-8"))]


def commands(block):
    lines = block.code.replace("\\\n", " ").splitlines() if block.language in SHELLS else []
    return [words for line in lines for part in line.split("&&") if (words := shlex.split(part, comments=True))]


def as_python(block):
    if block.mark == "file":
        return f"__import__('pathlib').Path({block.detail!r}).write_text({block.code!r}, 'utf-8')"
    if block.language in SHELLS:
        installing = [words for words in commands(block) if Path(words[0]).name in ("make", "pip", "git", "micromamba")]
        assert not installing, "Mark this block with <!-- not run: REASON -->."
        return f"__import__('subprocess').run(['bash', '-e', '-c', {block.code!r}], check=True)"
    return block.code


def runnable(page):
    return [b for b in blocks(page) if b.mark == "file" or (not b.mark and b.language in ("python", *SHELLS))]


@pytest.mark.parametrize("page", list(filter(runnable, PAGES)), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    for folder in ("notebooks", "params"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copytree(ROOT / "tests/fixtures/inputs/reads/plain", tmp_path, dirs_exist_ok=True)
    (tmp_path / ".venv").symlink_to(sys.prefix)
    (tmp_path / "examples.py").write_text("\n".join(map(as_python, runnable(page))), "utf-8")
    environment = {
        **os.environ,
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "DEBENCH_CACHE": str(tmp_path / "cache"),
        "DEBENCH_STORE": str(tmp_path / "store"),
        # An empty mirror turns an example that would download into an error.
        "DEBENCH_DATA_MIRROR": str(tmp_path / "mirror"),
    }
    run = subprocess.run([sys.executable, "examples.py"], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr[-3000:]


@each_page
def test_examples_that_are_not_run_are_well_formed(page):
    targets = re.findall(r"^(\w+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    for block in (block for block in blocks(page) if block.mark == "not run"):
        if block.language == "python":
            compile(block.code, page.name, "exec")
        for words in commands(block):
            program, *arguments = words[next((i for i, word in enumerate(words) if "=" not in word), 0) :]
            if Path(program).name == "debench":
                build_parser().parse_args(arguments)
            if program == "make":
                assert arguments[0] in targets
            for path in (word for word in arguments if word.startswith(("params/", "notebooks/", "tests/"))):
                assert (ROOT / path).exists()


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub("`[^`]*`", "", BLOCK.sub("", page.read_text("utf-8")))
    targets = re.findall(r"\]\((?!https?:)([^)#\s]+)", prose)
    assert [target for target in targets if not (page.parent / target).exists()] == []


def test_reference_covers_the_public_names_and_the_catalog():
    reference, datasets = ((ROOT / "docs" / name).read_text("utf-8") for name in ("api.md", "datasets.md"))
    assert [name for name in debench.__all__ if f"`{name}" not in reference] == []
    for name, entry in CATALOG.items():
        assert f"| `{name}` | {entry.shape[0]:,} × {entry.shape[1]} |" in datasets
