"""An output folder in which debench replaces only what it wrote itself."""

import os
from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path

from debench.errors import DebenchError
from debench.files import write_atomically


class OutputFolder:
    """Keeps a ledger of what it wrote, by name and content, so that a file edited since counts as the user's."""

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root)
        if self.root.exists() and not self.root.is_dir():
            raise DebenchError(f"{self.root} is a file; the output needs a folder.")
        self.private = self.root / ".debench"
        self._ledger = self.private / "written"
        self._written = set(self._ledger.read_text().split()) if self._ledger.exists() else set()

    def is_foreign(self, relative: str | Path) -> bool:
        """Whether something is there that debench did not write."""
        return os.path.lexists(self.root / relative) and not self._is_ours(relative)

    def check(self, relative: str | Path) -> None:
        """Refuse if writing this file would replace someone else's."""
        if self.is_foreign(relative):
            raise DebenchError(
                f"{self.root / relative} was not written by debench, or was edited since. "
                "Move it away or choose another output folder."
            )

    def write(self, relative: str | Path, content: str | bytes) -> Path:
        """Write one file, whole or not at all."""
        content = content.encode() if isinstance(content, str) else content
        path = self.root / relative
        self.check(relative)
        if (entry := self._entry(relative, content)) not in self._written:
            self.private.mkdir(parents=True, exist_ok=True)
            with self._ledger.open("a") as ledger:
                print(entry, file=ledger)
            self._written.add(entry)
        write_atomically(path, content)
        return path

    def write_all(self, files: Mapping[Path, str | bytes]) -> None:
        """Write the files, or none if any would replace someone else's."""
        for relative in files:
            self.check(relative)
        for relative, content in files.items():
            self.write(relative, content)

    def prune(self, folder: str | Path, keep: Collection[Path]) -> None:
        """Delete what debench wrote in `folder` earlier, except the files in `keep`."""
        for path in (self.root / folder).rglob("*"):
            if (relative := path.relative_to(self.root)) not in keep and self._is_ours(relative):
                path.unlink()

    def _is_ours(self, relative: str | Path) -> bool:
        path = self.root / relative
        return path.is_file() and self._entry(relative, path.read_bytes()) in self._written

    @staticmethod
    def _entry(relative: str | Path, content: bytes) -> str:
        return sha256(Path(relative).as_posix().encode() + b"\0" + content).hexdigest()
