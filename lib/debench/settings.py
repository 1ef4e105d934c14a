"""Every DEBENCH_* variable, and the folders and the number of workers that they set."""

import os
import stat
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import gettempdir, mkdtemp

from debench.errors import DebenchError

VERSION = "0.3.0"
PACKAGE = Path(__file__).resolve().parent
BUNDLED = PACKAGE / "data/bundled"

# For users.
CACHE = "DEBENCH_CACHE"
DATA_MIRROR = "DEBENCH_DATA_MIRROR"
STORE = "DEBENCH_STORE"
RECORD = "DEBENCH_RECORD"
WORKERS = "DEBENCH_WORKERS"
FRESH = "DEBENCH_FRESH"  # sweeps ignore stored results

# From the process that builds a page to the kernel that runs it.
NOTEBOOK = "DEBENCH_NOTEBOOK"  # the file that is running
COMMAND = "DEBENCH_COMMAND"  # the command that re-runs the page
STRICT = "DEBENCH_STRICT"  # a claim that does not hold fails the page
NO_PNG = "DEBENCH_NO_PNG"  # charts go without their still picture
RECORDING = "DEBENCH_RECORDING"  # the folder in which the page leaves what it keeps for the record

# The options of `debench.load`, for code that passes them on and would be slowed by importing it.
LOAD_OPTIONS = (
    "samples",
    "group_column",
    "groups",
    "baseline",
    "annotation",
    "counts_column",
    "layer",
    "tx2gene",
    "adjust_for",
)

ONE_THREAD = dict.fromkeys(("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"), "1")

# JupyterLab installs this optional checker of web addresses, and jsonschema then spends a second importing it, in
# every process. Nothing that builds a page needs it.
UNWANTED_IMPORT = "rfc3987_syntax"
# Imports make many objects and no garbage, so collecting it at Python's usual pace takes a fifth of their time.
COLLECT_AFTER = 100_000
QUICK_START = f"import gc, sys; sys.modules.setdefault({UNWANTED_IMPORT!r}, None); gc.set_threshold({COLLECT_AFTER})"


def folder_in(variable: str) -> Path | None:
    """The path that a variable holds, if it is set."""
    return Path(path).expanduser() if (path := os.environ.get(variable)) else None


def project_path(relative: str | Path = "") -> Path:
    """A file or folder named as in the repository, such as ``"book/results"``, in a checkout or an installed wheel."""
    installed = PACKAGE / "project"
    return (installed if installed.is_dir() else PACKAGE.parents[1]) / relative


def cache_folder() -> Path:
    """For downloads and parsed tables. Safe to delete."""
    from platformdirs import user_cache_path

    usual = user_cache_path("debench")
    nearest = next(folder for folder in (usual, *usual.parents) if os.path.lexists(folder))
    return folder_in(CACHE) or (usual if os.access(nearest, os.W_OK | os.X_OK) else private_folder())


@cache
def private_folder() -> Path:
    """A temporary folder that only this user can open, for caches where the home is read-only."""
    with suppress(OSError, AttributeError):  # Windows has no user ids.
        folder = Path(gettempdir(), f"debench-{os.getuid()}")
        folder.mkdir(0o700, exist_ok=True)
        # Anyone can take that name first, and numba runs what it finds in its cache.
        found = folder.lstat()
        if stat.S_ISDIR(found.st_mode) and found.st_uid == os.getuid() and not found.st_mode & 0o077:
            return folder
    return Path(mkdtemp(prefix="debench-"))


def store_folder() -> Path:
    return folder_in(STORE) or cache_folder() / "results"


def record_folder() -> Path:
    return folder_in(RECORD) or project_path("book/results")


def worker_count(asked: int | None = None) -> int:
    """The number asked for, or else that in the environment, or else one for each core."""
    from loky import cpu_count

    count = str(asked or os.environ.get(WORKERS) or cpu_count())
    if not count.isdecimal() or not 1 <= int(count) <= 4096:
        raise DebenchError(f"The number of workers ({WORKERS}) must be a whole number from 1 to 4096, not {count!r}.")
    return int(count)
