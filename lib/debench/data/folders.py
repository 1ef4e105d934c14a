"""Where data lives on disk."""

import os
from pathlib import Path

from platformdirs import user_cache_path

BUNDLED = Path(__file__).parent / "bundled"


def cache_folder() -> Path:
    """The folder for downloads and parsed tables: `DEBENCH_CACHE`, or else the user's cache. Safe to delete."""
    return Path(os.environ.get("DEBENCH_CACHE") or user_cache_path("debench")).expanduser()
