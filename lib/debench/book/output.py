"""An output folder in which debench replaces only what it wrote itself, one command at a time."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager, suppress
from hashlib import sha256
from pathlib import Path
from typing import Self

import locket

from debench.errors import DebenchError
from debench.files import write_atomically

FRONT_PAGE = Path("html/index.html")
_UNFINISHED = b"<!doctype html><title>Unfinished</title><p>This report is being written, or was cut off. Run it again."


class OutputFolder:
    """Keeps a ledger of what it wrote, by name and content, so that a file edited since counts as the user's."""

    def __init__(self, root: str | Path) -> None:
        self.root = Path(root)
        if self.root.exists() and not self.root.is_dir():
            raise DebenchError(f"{self.root} is a file; the output needs a folder.")
        self.private = self.root / ".debench"
        self._ledger = self.private / "written"
        self._written = self._read_ledger()
        self._is_held = False

    @contextmanager
    def held(self, *, patience: float = 0) -> Iterator[Self]:
        """Keep other commands out. If one is at work here, wait `patience` seconds for it, and then refuse."""
        if self._is_held:
            yield self
            return
        made = [folder for folder in (self.private, *self.private.parents) if not folder.exists()]
        self.private.mkdir(parents=True, exist_ok=True)
        lock = locket.lock_file(str(self.private.resolve() / "lock"), timeout=patience)
        try:
            lock.acquire()
        except locket.LockError:
            raise DebenchError(
                f"Another debench command is writing to {self.root}. Wait for it, or choose another output folder."
            ) from None
        try:
            self._written, self._is_held = self._read_ledger(), True
            yield self
        finally:
            self._is_held = False
            with suppress(OSError):
                if made and not self._written:  # A refusal leaves nothing behind.
                    (self.private / "lock").unlink()
                    for folder in made:
                        folder.rmdir()
            lock.release()

    @contextmanager
    def replacing(self, *inputs: str) -> Iterator[None]:
        """Make way for new pages and for the folders of their `inputs`, and put the old ones back on failure.

        Meanwhile a notice stands in for the pages, so even a killed run leaves none beside other inputs.
        """
        before = {path: (self.root / path).read_bytes() for folder in (*inputs, "html") for path in self._own(folder)}

        def clear() -> None:
            self.write(FRONT_PAGE, _UNFINISHED)
            for folder in ("html", *inputs):
                self.prune(folder, keep=[FRONT_PAGE])

        try:
            clear()
            yield
        except BaseException:
            clear()
            self.write_all(before)
            self.prune("html", keep=before)
            raise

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
        for relative in sorted(files, key=lambda relative: relative == FRONT_PAGE):  # last, as a sign of the end
            self.write(relative, files[relative])

    def prune(self, folder: str | Path, keep: Collection[Path]) -> None:
        """Delete what debench wrote in `folder` earlier, except the files in `keep`."""
        for relative in set(self._own(folder)).difference(keep):
            (self.root / relative).unlink()

    def _own(self, folder: str | Path) -> list[Path]:
        return list(filter(self._is_ours, (path.relative_to(self.root) for path in (self.root / folder).rglob("*"))))

    def _read_ledger(self) -> set[str]:
        return set(self._ledger.read_text(errors="replace").split()) if self._ledger.exists() else set()

    def _is_ours(self, relative: str | Path) -> bool:
        path = self.root / relative
        return path.is_file() and self._entry(relative, path.read_bytes()) in self._written

    @staticmethod
    def _entry(relative: str | Path, content: bytes) -> str:
        return sha256(Path(relative).as_posix().encode() + b"\0" + content).hexdigest()
