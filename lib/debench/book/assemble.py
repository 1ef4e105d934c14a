"""Assemble page sources into HTML with jupyter-book, with every script on board."""

import json
import re
import shutil
import subprocess
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from hashlib import sha256
from importlib.metadata import distribution, version
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from debench.book.page_cache import digest_folders, installed_versions
from debench.book.publish import without_tags
from debench.errors import DebenchError
from debench.files import read_checked, write_checked
from debench.report import outputs
from debench.settings import QUICK_START, cache_folder, project_path

_THIS_CODE = Path(__file__).read_text("utf-8")
_MATHJAX = "sphinx-mathjax-offline/static/mathjax/tex-svg-full.js"
# It builds a page of its own first, which loads all that a build needs, and then waits for the real sources.
_JUPYTER_BOOK = f"""
{QUICK_START}
import os
from jupyter_book.cli.main import main
options = ["--warningiserror", "--keep-going", "--quiet"]
main(["build", "rehearsal", *options], standalone_mode=False)
if sys.stdin.read():
    main(["build", "book", *options], standalone_mode=False)
os._exit(0)
"""


class Assembler(ExitStack):
    """jupyter-book in a process of its own, which gets ready while the pages run. Use it once, in a ``with``."""

    def __enter__(self) -> "Assembler":
        self._folder = Path(self.enter_context(TemporaryDirectory()))
        rehearsal = {"index.md": "# Title\n\n```python\nx = 1\n```"}
        _write_sources(self._folder / "rehearsal", rehearsal, {"format": "jb-book", "root": "index"}, "")
        (self._folder / "rehearsal/_extra").mkdir()
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
        launch = [sys.executable, "-c", _JUPYTER_BOOK]
        self._process = self.enter_context(subprocess.Popen(launch, text=True, cwd=self._folder, **pipes))
        self.callback(self._process.kill)
        return self

    def assemble(
        self, sources: Mapping[str, str], contents: Mapping[str, Any], title: str, cache: Path | None = None
    ) -> dict[str, bytes]:
        """The files of the site by relative path. `sources` are by file name; `contents` is jupyter-book's."""
        _write_sources(self._folder / "book", sources, contents, title)
        site = self._cached(cache) if cache else self._build()
        return {path.relative_to(site).as_posix(): path.read_bytes() for path in site.rglob("*") if path.is_file()}

    def _cached(self, cache: Path) -> Path:
        decisive = [digest_folders([self._folder / "book"]), installed_versions(), _THIS_CODE]
        key = sha256(json.dumps(decisive).encode()).hexdigest()

        def name_of(site: Path) -> Path:
            return cache / f"{key}.{digest_folders([site])[:20]}"

        if kept := next((kept for kept in cache.glob(f"{key}.*") if kept == name_of(kept)), None):
            return kept
        site = self._build()
        shutil.rmtree(cache, ignore_errors=True)
        return shutil.copytree(site, name_of(site))

    def _build(self) -> Path:
        print("Assembling the pages", file=sys.stderr)
        book = self._folder / "book"
        _write_scripts(book / "_static")
        _, errors = self._process.communicate("go")
        if self._process.returncode:
            lines = re.sub(r"\x1b\[[\d;]*m", "", errors).replace(f"{book}/", "").strip().splitlines()
            problems = [line for line in lines if re.search("WARNING|ERROR|CRITICAL", line)] or lines[-3:]
            raise DebenchError(f"jupyter-book could not assemble the pages: {'; '.join(problems[:5])}")
        return book / "_build/html"


def _write_sources(book: Path, sources: Mapping[str, str], contents: Mapping[str, Any], title: str) -> None:
    shutil.copytree(project_path("book/_static"), book / "_static", copy_function=shutil.copyfile)
    (book / "_static").chmod(0o700)  # The copy of a read-only install is read-only too.
    shutil.copyfile(project_path("book/references.bib"), book / "references.bib")
    config = yaml.safe_load(project_path("book/_config.yml").read_bytes())
    config["title"] = without_tags(title) or config["title"]
    for name, text in {**sources, "_config.yml": yaml.safe_dump(config), "_toc.yml": yaml.safe_dump(contents)}.items():
        (book / name).write_text(text, encoding="utf-8")


def _vega_script() -> bytes:
    """Vega, Vega-Lite and Vega-Embed in one file. Bundling takes a second, so it is kept."""
    kept = cache_folder() / f"vega-lite-{outputs.VEGA_LITE_VERSION}-by-{version('vl-convert-python')}.js"
    if not (script := read_checked(kept)):
        import vl_convert

        bundle = vl_convert.javascript_bundle(vl_version=outputs.VEGA_LITE_VERSION)  # type: ignore[call-arg]
        # In a function, or the bundle's top-level names collide with the theme's and every chart stays blank.
        script = f"(function () {{\n{bundle}\n}})();".encode()
        with suppress(OSError):  # A cache that others share may be read-only.
            write_checked(kept, script)
    return script


def _write_scripts(static: Path) -> None:
    (static / "vega.js").write_bytes(_vega_script())
    # jupyter-book loads every .js file under _static on every page; MathJax is only for pages with maths.
    (static.parent / "_extra/_static").mkdir(parents=True)
    shutil.copy(str(distribution("sphinx-mathjax-offline").locate_file(_MATHJAX)), static.parent / "_extra/_static")
