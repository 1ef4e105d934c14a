"""The results that ship with the book, in ``book/results``.

``v1/`` is a read-only store. ``pages/<notebook>/<name>/`` holds what the page of that parameter file asked to
`keep`: summary tables, and the plans of its sweeps.
"""

import json
from collections.abc import Iterable
from functools import reduce
from operator import or_
from pathlib import Path

import pandas as pd

from debench.errors import DebenchError, unknown_name
from debench.settings import RECORDING, folder_in, record_folder
from debench.study.plan import Plan
from debench.study.results import SweepResults
from debench.study.store import KEY, Store

PLAN_FILE = "sweep.json"


def keep(results: SweepResults | None = None, /, **tables: pd.DataFrame) -> None:
    """Put a page's sweep and summary tables in the record. Does nothing unless the record is being made."""
    if not (folder := folder_in(RECORDING)):
        return
    if results is not None:
        Path(folder, PLAN_FILE).write_text(json.dumps(results.plan.to_mapping()) + "\n", "utf-8")
    for name, table in tables.items():
        table.to_csv(Path(folder, f"{name}.tsv"), sep="\t", index=False, float_format="%.6g", lineterminator="\n")


def recorded_pages() -> set[str]:
    """The pages, such as ``"simulation/zhang"``, whose sweep is recorded."""
    pages = record_folder() / "pages"
    return {path.parent.relative_to(pages).as_posix() for path in pages.glob(f"*/*/{PLAN_FILE}")}


def recorded_plan(page: str) -> Plan:
    """The plan of a page's recorded sweep."""
    return Plan.from_mapping(json.loads(_file(page, PLAN_FILE).read_bytes()))


def recorded_sweep(*pages: str) -> SweepResults:
    """The recorded sweep of a page, or of several pages on one source together."""
    plans = list(map(recorded_plan, pages))
    cells = Store(record_folder(), plans[0].experiment, read_only=True).read()
    sweeps = [SweepResults(plan, plan.keys.merge(cells, on=KEY), recorded=True) for plan in plans]
    together = reduce(or_, sweeps)
    for page, each in zip(pages, sweeps, strict=True):
        if len(each.cells) < len(each.plan.keys):
            raise DebenchError(f"The record of {page} is incomplete. Restore book/results, or run `make record`.")
    return together


def recorded_table(page: str, name: str, dtype: type | None = None) -> pd.DataFrame:
    """A summary table that a page kept."""
    return pd.read_csv(_file(page, f"{name}.tsv"), sep="\t", dtype=dtype, keep_default_na=False, na_values=[""])


def recorded_tables(notebook: str, datasets: Iterable[str], name: str) -> pd.DataFrame:
    """The same table from a notebook's page on each dataset, stacked, with the column ``dataset``."""
    tables = {dataset: recorded_table(f"{notebook}/{dataset}", name) for dataset in datasets}
    return pd.concat(tables, names=["dataset"]).reset_index("dataset").reset_index(drop=True)


def _file(page: str, name: str) -> Path:
    pages = record_folder() / "pages"
    if not (path := pages / page / name).is_file():
        others = sorted(each.parent.relative_to(pages).as_posix() for each in pages.glob(f"*/*/{name}"))
        raise unknown_name(f"page with a recorded {name}", page, others or ["none; run `make record`"])
    return path
