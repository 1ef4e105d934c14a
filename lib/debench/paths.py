"""Where the notebooks, parameter files and recorded results are, in a checkout or an installed wheel."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent


def project_path(relative: str | Path = "") -> Path:
    """A file or folder named as in the repository, such as ``"book/results"``."""
    installed = PACKAGE / "project"
    return (installed if installed.is_dir() else PACKAGE.parents[1]) / relative
