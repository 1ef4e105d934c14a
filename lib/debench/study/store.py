"""Scored cells on disk, safe against killed runs, concurrent runs, damaged files and a full disk.

A cell is one pipeline on one repetition of one scenario. Cells that share data, selection, seed and scoring
share a folder, ``v1/<digest of those>/``. Its Parquet files are never changed, and each is named by the digest
of its own bytes, so writers need no lock and damage is always noticed.
"""

import hashlib
import json
import warnings
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from debench.errors import DebenchError, DebenchWarning
from debench.files import write_atomically

FORMAT = 1
KEY = ["scenario", "pipeline", "revision", "repetition"]
"""The columns that identify a cell within its folder. `failure` and the scores follow them."""
WITNESS = "witness"
"""The last column: how the pipeline behaved when the cell was computed. The record and early stores lack it."""

_FILES_BEFORE_MERGING = 8


class Store:
    """The cells under `root` that belong to one experiment, a mapping of all that they have in common."""

    def __init__(self, root: Path, experiment: dict[str, Any], *, read_only: bool = False) -> None:
        self._experiment = json.dumps(experiment, sort_keys=True)
        self._read_only = read_only
        self.folder = root / f"v{FORMAT}" / _digest(self._experiment.encode())

    def read(self) -> pd.DataFrame:
        """Every stored cell; of two with one key and one witness, the newer."""
        return _merge_files(self._read_files())

    def add(self, cells: pd.DataFrame) -> Path:
        """Write cells to a new file, which appears whole or not at all."""
        content = self._encode(cells)
        path = self.folder / f"{_digest(content)}.parquet"
        try:
            write_atomically(path, content)
        except OSError as error:
            raise DebenchError(
                f"Cannot write results to {self.folder}: {error.strerror}. What was stored before is safe. "
                "Make room, or set DEBENCH_STORE to another folder, and run again."
            ) from error
        return path

    def compact(self, *, beyond: int = _FILES_BEFORE_MERGING) -> None:
        """Merge the files into one if there are more than `beyond`. None goes until its cells are in the new one."""
        if len(list(self.folder.glob("*.parquet"))) > beyond and (files := self._read_files()):
            merged = self.add(_merge_files(files))
            for path in files.keys() - {merged}:
                path.unlink(missing_ok=True)

    def _read_files(self) -> dict[Path, pd.DataFrame]:
        while True:
            # A file that vanishes was merged by another run, into one that a new listing shows.
            with suppress(FileNotFoundError):
                listed = [path for path in self.folder.glob("*.parquet") if path.is_file()]
                contents = {path: path.read_bytes() for path in sorted(listed, key=_age)}
                break
        files = {}
        for path, content in contents.items():
            if _digest(content) == path.stem:
                files[path] = pq.ParquetFile(pa.BufferReader(content)).read(use_threads=False).to_pandas()
                continue
            warnings.warn(f"{path} is damaged, so its results will be computed again.", DebenchWarning, stacklevel=2)
            if not self._read_only:
                with suppress(OSError):
                    path.unlink()
        return files

    def _encode(self, cells: pd.DataFrame) -> bytes:
        # Neighbouring rows then hold similar numbers, and split into byte planes those compress to a byte or less.
        table = pa.Table.from_pandas(cells.sort_values(KEY), preserve_index=False)
        table = table.replace_schema_metadata({"debench_format": str(FORMAT), "experiment": self._experiment})
        numbers = [field.name for field in table.schema if pa.types.is_integer(field.type)]
        buffer = pa.BufferOutputStream()
        pq.write_table(
            table,
            buffer,
            compression="zstd",
            use_dictionary=[name for name in table.column_names if name not in numbers],
            use_byte_stream_split=numbers,
            write_statistics=False,
        )
        return buffer.getvalue().to_pybytes()


def merge(parts: Sequence[pd.DataFrame], key: Sequence[str] = KEY) -> pd.DataFrame:
    """The cells of all parts; of two with one key, the later."""
    parts = [part for part in parts if len(part)]
    if not parts:
        return pd.DataFrame(columns=[*KEY, "failure"])
    return pd.concat(parts, ignore_index=True).drop_duplicates(key, keep="last", ignore_index=True)


def missing(keys: pd.DataFrame, cells: pd.DataFrame) -> pd.DataFrame:
    """The keys that no cell has."""
    return keys[~pd.MultiIndex.from_frame(keys).isin(pd.MultiIndex.from_frame(cells[KEY]))] if len(cells) else keys


def _merge_files(files: dict[Path, pd.DataFrame]) -> pd.DataFrame:
    parts = list(files.values())
    return merge(parts, [*KEY, WITNESS] if any(WITNESS in part for part in parts) else KEY)


def _age(path: Path) -> tuple[int, str]:
    return path.stat().st_mtime_ns, path.name


def _digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]
