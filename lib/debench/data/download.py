"""Source files of the catalog: downloaded once and checked, or read from a mirror."""

import csv
import warnings
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import requests
from requests.adapters import HTTPAdapter
from tqdm import tqdm
from urllib3.util import Retry

from debench.errors import DebenchError
from debench.settings import BUNDLED, DATA_MIRROR, cache_folder, folder_in

with warnings.catch_warnings():
    # In a notebook, pooch's import of tqdm.auto asks for widgets that are not used here.
    warnings.filterwarnings("ignore", "IProgress not found")
    import pooch

TIMEOUT_SECONDS = 30
MAX_WAIT_SECONDS = 60


class _CappedRetry(Retry):
    def parse_retry_after(self, retry_after: str) -> float:
        return min(super().parse_retry_after(retry_after), MAX_WAIT_SECONDS)


# A machine that is offline should say so at once, so connecting is tried only twice.
RETRY = _CappedRetry(
    total=4, connect=1, backoff_factor=0.5, status_forcelist=(429, 500, 502, 503, 504), raise_on_status=False
)


class SourceFile(NamedTuple):
    name: str
    size: int
    sha256: str
    url: str


def source_files(dataset: str) -> list[SourceFile]:
    """The manifest's rows for one dataset."""
    with (BUNDLED / "manifest.tsv").open(encoding="utf-8") as manifest:
        rows = [row for row in csv.DictReader(manifest, delimiter="\t") if row["dataset"] == dataset]
    return [SourceFile(row["file"], int(row["bytes"]), row["sha256"], row["url"]) for row in rows]


def fetch(dataset: str, files: Sequence[SourceFile] | None = None) -> dict[str, Path]:
    """Local paths, by file name, of a dataset's source files, each checked against its SHA-256."""
    files = source_files(dataset) if files is None else files
    if mirror := folder_in(DATA_MIRROR):
        return {file.name: _from_mirror(file, mirror) for file in files}
    paths = {file.name: cache_folder() / "downloads" / file.name for file in files}
    if missing := [file for file in files if not _is_intact(file, paths[file.name])]:
        total = sum(file.size for file in missing)
        progress = tqdm(desc=f"Downloading {dataset}", total=total, unit="B", unit_scale=True)
        with progress, requests.Session() as session:
            for scheme in ("http://", "https://"):
                session.mount(scheme, HTTPAdapter(max_retries=RETRY))
            for file in missing:
                _download(file, paths[file.name], session, progress)
    return paths


def _is_intact(file: SourceFile, path: Path) -> bool:
    return path.is_file() and pooch.file_hash(str(path)) == file.sha256


def _from_mirror(file: SourceFile, mirror: Path) -> Path:
    path = mirror / file.name
    if not _is_intact(file, path):
        fault = "does not have the catalog's SHA-256" if path.is_file() else "is missing"
        raise DebenchError(f"{path} {fault}. Mend the mirror, or unset DEBENCH_DATA_MIRROR to download the file.")
    return path


def _download(file: SourceFile, path: Path, session: requests.Session, progress: tqdm) -> None:
    """Pooch writes to a temporary file, and moves it into place only if the checksum is right."""

    def stream(url: str, temporary: str, _: object) -> None:
        retry, done = RETRY, progress.n
        while True:
            with session.get(url, stream=True, timeout=TIMEOUT_SECONDS) as response, Path(temporary).open("wb") as out:
                response.raise_for_status()
                try:
                    for chunk in response.iter_content(2**16):
                        progress.update(out.write(chunk))
                    return
                except requests.RequestException:
                    # The session retries only until the headers have arrived.
                    if not retry.total:
                        raise
            progress.update(done - progress.n)
            retry = retry.increment("GET", url)
            retry.sleep()

    pooch.get_logger().setLevel("WARNING")
    try:
        pooch.retrieve(file.url, file.sha256, fname=path.name, path=path.parent, downloader=stream)
    except (OSError, ValueError) as error:
        raise DebenchError(
            f"Could not download {file.name} from {file.url}: {_cause(error)}. "
            "Running again resumes with this file. Or put the files in a folder and name that in DEBENCH_DATA_MIRROR."
        ) from error


def _cause(error: Exception) -> str:
    match error:
        case requests.HTTPError() if error.response is not None:
            return f"the server answered {error.response.status_code} {error.response.reason}"
        case requests.exceptions.ChunkedEncodingError():
            return "the transfer was cut short"
        case requests.RequestException():
            return "the server cannot be reached or stopped answering"
        case OSError():
            return f"cannot write to {cache_folder()} ({error.strerror})"
        case _:
            return "what arrived does not have the catalog's SHA-256"
