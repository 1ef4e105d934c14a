"""A user's R script as a pipeline."""

from functools import cached_property
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from debench.errors import DebenchError
from debench.methods.comparison import Comparison
from debench.methods.custom.pipeline import CustomPipeline
from debench.methods.custom.r_session import RError, RSession

# One R process for each script in each worker, since starting R takes longer than most tables.
_sessions: dict[str, tuple[bytes, RSession]] = {}


class RScript(CustomPipeline):
    """The file defines ``method <- function(counts, groups)``. Its text travels to the workers."""

    def __init__(self, path: str) -> None:
        self.name, self.label = path, Path(path).name
        try:
            self._script = Path(path).expanduser().read_bytes()
        except OSError as error:
            raise DebenchError(f"Cannot read the R script {path}: {error.strerror}.") from None

    @cached_property
    def adjusts(self) -> bool:
        return self._session().takes_covariates

    @cached_property
    def revision(self) -> str:
        # A session from before may hold packages or sourced files that have changed since.
        session = self._session(anew=True)
        return sha256(repr([self._script, session.versions, session.sourced]).encode()).hexdigest()[:16]

    @property
    def versions(self) -> list[str]:
        """Of R, and of the packages that the script uses."""
        return self._session().versions

    def _session(self, *, anew: bool = False) -> RSession:
        script, session = _sessions.get(self.name, (None, None))
        if anew or session is None or script != self._script or not session.close.alive:
            try:
                session = RSession(self._script)
            except RError as error:
                raise DebenchError(f"R could not load {self.name}. {error}") from error
            _sessions[self.name] = self._script, session
        return session

    def _call(self, comparison: Comparison, counts: pd.DataFrame, groups: pd.Series, covariates: pd.DataFrame) -> Any:
        try:
            table, seconds = self._session().run(counts, groups, covariates, comparison.seed)
        except RError as error:
            raise DebenchError(f"{self.name} failed in R. {error}") from error
        comparison.memo.charge(seconds)
        return table
