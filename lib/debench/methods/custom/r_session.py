"""One R process that runs a user's method on table after table. serve.R is its other half."""

import os
import shutil
import subprocess
import weakref
from collections import deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

from debench.data.covariates import is_slope
from debench.errors import DebenchError
from debench.settings import ONE_THREAD

_MARK = "debench is answered: "


class RError(Exception):
    """What R said."""


class RSession:
    """
    Attributes
    ----------
    takes_covariates
        Whether the script's function has that argument.
    versions, sourced
        The versions of R and of the packages that the script names, and checksums of the files that it sources.
    """

    def __init__(self, script: bytes) -> None:
        if not (program := shutil.which("Rscript")):
            raise DebenchError(
                "An R script needs R, and Rscript is not on the PATH. Install R (r-base-core on Debian and Ubuntu, or "
                "r-base from conda-forge), and the packages that the script uses."
            )
        with _exchange() as folder:
            (folder / "script").write_bytes(script.removeprefix("\N{BOM}".encode()))
            command = [program, str(Path(__file__).with_name("serve.R")), str(folder), _MARK]
            pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
            environment = {**ONE_THREAD, **os.environ}
            self._process: Any = subprocess.Popen(command, encoding="utf-8", errors="replace", env=environment, **pipes)
            self.close = weakref.finalize(self, _close, self._process)
            self.takes_covariates = self._answer(folder) == "TRUE"
            self.versions, self.sourced = _lines(folder / "versions"), _lines(folder / "sourced")

    def run(
        self, counts: pd.DataFrame, groups: pd.Series, covariates: pd.DataFrame, seed: int
    ) -> tuple[pd.DataFrame, float]:
        """The method's table, and the CPU seconds that it took."""
        lists = {"genes": counts.index, "samples": counts.columns, "groups": groups, "covariates": covariates.columns}
        for number, (_, column) in enumerate(covariates.items(), 1):
            lists[f"covariate{number}"] = ["slope" if is_slope(column) else "factor", *column]
        with _exchange() as folder:
            counts.to_numpy(float).T.tofile(folder / "counts")
            for name, values in lists.items():
                _write_lines(folder / name, values)
            print(seed % (2**31 - 1), folder, sep="\n", file=self._process.stdin, flush=True)
            seconds = float(self._answer(folder))
            columns = {name: _column(folder / f"column{i}") for i, name in enumerate(_lines(folder / "columns"), 1)}
            genes = dict(zip(_lines(folder / "genes"), counts.index, strict=True))  # In R, every name is text.
            return pd.DataFrame(columns, [genes.get(name, name) for name in _lines(folder / "rows")]), seconds

    def _answer(self, folder: Path) -> str:
        printed: deque[str] = deque(maxlen=5)
        try:
            for line in self._process.stdout:
                if line.startswith(_MARK):
                    status, _, value = line.removeprefix(_MARK).strip().partition(" ")
                    break
                printed.append(line)
            else:
                raise RError(" ".join(["R stopped.", *"".join(printed).split()]))
        except BaseException:  # Ctrl-C too: the answer would otherwise be taken for the next table's.
            self.close()
            raise
        if status == "error":
            raise RError(" ".join(" ".join(_lines(folder / "error")).split()))
        return value


@contextmanager
def _exchange() -> Iterator[Path]:
    """A folder for one request, so that a worker that is killed between two leaves no counts behind."""
    with TemporaryDirectory(prefix="debench-r-") as folder:
        yield Path(folder)


def _column(path: Path) -> Any:
    if path.exists():
        return _lines(path)
    values = np.fromfile(path.with_suffix(".numbers"))
    return np.where(np.isnan(values), np.nan, values)  # R's NA is a kind of NaN that arithmetic warns of.


def _lines(path: Path) -> list[str]:
    return path.read_text("utf-8", "replace").split("\n")[:-1]


def _write_lines(path: Path, values: Iterable[Any]) -> None:
    lines = (str(value).replace("\n", " ").replace("\r", " ") for value in values)
    path.write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _close(process: subprocess.Popen[str]) -> None:
    """An idle R leaves when its input ends, and tidies up. A busy one is killed."""
    with process, suppress(subprocess.TimeoutExpired):
        try:
            process.communicate(timeout=1)
        finally:
            process.kill()
