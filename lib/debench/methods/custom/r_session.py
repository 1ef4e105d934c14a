"""One R process that runs a user's method on table after table. serve.R is its other half."""

import os
import shutil
import subprocess
import weakref
from collections import deque
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp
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
        self._folder = Path(mkdtemp(prefix="debench-r-"))
        (self._folder / "script").write_bytes(script.removeprefix("\N{BOM}".encode()))
        command = [program, str(Path(__file__).with_name("serve.R")), str(self._folder), _MARK]
        pipes: Any = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
        environment = {**ONE_THREAD, **os.environ}
        self._process: Any = subprocess.Popen(command, encoding="utf-8", errors="replace", env=environment, **pipes)
        self.close = weakref.finalize(self, _close, self._process, self._folder)
        self.takes_covariates = self._answer() == "TRUE"
        self.versions, self.sourced = self._read("versions"), self._read("sourced")

    def run(
        self, counts: pd.DataFrame, groups: pd.Series, covariates: pd.DataFrame, seed: int
    ) -> tuple[pd.DataFrame, float]:
        """The method's table, and the CPU seconds that it took."""
        counts.to_numpy(float).T.tofile(self._folder / "counts")
        lists = {"genes": counts.index, "samples": counts.columns, "groups": groups, "covariates": covariates.columns}
        for number, (_, column) in enumerate(covariates.items(), 1):
            lists[f"covariate{number}"] = ["slope" if is_slope(column) else "factor", *column]
        for name, values in lists.items():
            self._write(name, values)
        print(seed % (2**31 - 1), file=self._process.stdin, flush=True)
        seconds = float(self._answer())
        names = self._read("columns")
        columns = [self._column(f"column{number}") for number in range(1, len(names) + 1)]
        genes = dict(zip(self._read("genes"), counts.index, strict=True))  # In R, every name is text.
        rows = [genes.get(name, name) for name in self._read("rows")]
        return pd.DataFrame(dict(zip(names, columns, strict=True)), rows), seconds

    def _answer(self) -> str:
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
            raise RError(" ".join(" ".join(self._read("error")).split()))
        return value

    def _column(self, name: str) -> Any:
        numbers = self._folder / f"{name}.numbers"
        if not numbers.exists():
            return self._read(name)
        values = np.fromfile(numbers)
        return np.where(np.isnan(values), np.nan, values)  # R's NA is a kind of NaN that arithmetic warns of.

    def _read(self, name: str) -> list[str]:
        return (self._folder / name).read_text("utf-8", "replace").split("\n")[:-1]

    def _write(self, name: str, values: Iterable[Any]) -> None:
        lines = (str(value).replace("\n", " ").replace("\r", " ") for value in values)
        (self._folder / name).write_text("".join(f"{line}\n" for line in lines), "utf-8")


def _close(process: Any, folder: Path) -> None:
    with process:
        process.kill()
    shutil.rmtree(folder, ignore_errors=True)
