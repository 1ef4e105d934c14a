"""Keep each parsed table, because reading R files takes seconds and reading Parquet does not."""

import warnings
from collections.abc import Callable
from contextlib import suppress

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from debench.errors import DebenchWarning
from debench.files import write_atomically
from debench.settings import cache_folder


def cached_table(key: str, parse: Callable[[], pd.DataFrame]) -> pd.DataFrame:
    """The table kept under `key`, parsed afresh if it is absent or damaged."""
    path = cache_folder() / "tables" / f"{key}.parquet"
    with (
        suppress(OSError, ValueError, pa.ArrowException),
        pq.ParquetFile(path, page_checksum_verification=True) as file,
    ):
        return file.read().to_pandas()
    table = parse()
    try:
        write_atomically(path, table.to_parquet(write_page_checksum=True))
    except OSError as error:
        warnings.warn(f"Cannot keep the parsed table in {path.parent}: {error}", DebenchWarning, stacklevel=2)
    return table
