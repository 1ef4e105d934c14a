"""Writing a file so that it appears whole or not at all, and so that later damage shows."""

import os
import uuid
from contextlib import suppress
from glob import escape
from hashlib import sha256
from pathlib import Path


def write_atomically(path: Path, content: bytes) -> None:
    """Leave the whole new file, or what was there before."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{uuid.uuid4().hex}.partial")
    try:
        with partial.open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())
        partial.replace(path)
    finally:
        with suppress(OSError):
            partial.unlink()


def write_checked(path: Path, content: bytes) -> None:
    """Keep a file for `read_checked`. The digest of its content joins its name."""
    write_atomically(_with_digest(path, content), content)


def read_checked(path: Path) -> bytes | None:
    """What `write_checked` kept, unless it is absent or damaged."""
    for kept in path.parent.glob(f"{escape(path.stem)}.*{path.suffix}"):
        with suppress(OSError):
            if kept == _with_digest(path, content := kept.read_bytes()):
                return content
    return None


def _with_digest(path: Path, content: bytes) -> Path:
    return path.with_suffix(f".{sha256(content).hexdigest()[:20]}{path.suffix}")
