"""Small files that would fill the memory, and the cost of large ones."""

import gzip
import tracemalloc

import numpy as np
import openpyxl
import pandas as pd
import pytest

from debench import DebenchError, load
from debench.data.readers import grid, gtf, limits


@pytest.fixture
def load_as(inputs):
    def load_with(role, path):
        files = {"counts": inputs / "reads/plain/counts.tsv", "samples": inputs / "reads/plain/samples.tsv", role: path}
        return load(**files)

    return load_with


@pytest.mark.parametrize(
    ("role", "name"),
    [("counts", "x.gz"), ("samples", "x.gz"), ("annotation", "x.gz"), ("tx2gene", "x.gz"), ("tx2gene", "x.gtf.gz")],
)
@pytest.mark.parametrize(
    ("unit", "message"),
    [(b"\n", "more than .* lines"), (b" " * 99 + b"\n", "too large"), (b"a\t", "Line 1 .* too long")],
    ids=["empty lines", "spaces", "one line"],
)
def test_endless_file_is_refused(tmp_path, monkeypatch, load_as, role, name, unit, message):
    monkeypatch.setattr(gtf, "MAX_GTF_LINES", 1000)
    (tmp_path / name).write_bytes(gzip.compress(unit * (10**6 // len(unit))) * 1000)
    with pytest.raises(DebenchError, match=message):
        load_as(role, tmp_path / name)


@pytest.mark.parametrize("role", ["counts", "samples", "annotation", "tx2gene"])
def test_far_cell_in_a_workbook_is_refused_by_line(tmp_path, plain, load_as, role):
    plain.to_excel(tmp_path / "x.xlsx")
    workbook = openpyxl.load_workbook(tmp_path / "x.xlsx")
    workbook.active["XFD200000"] = 1
    workbook.save(tmp_path / "x.xlsx")
    with pytest.raises(DebenchError, match="Line 200000"):
        load_as(role, tmp_path / "x.xlsx")


def test_too_many_cells(inputs, monkeypatch, load_as):
    with pytest.raises(DebenchError, match="200,000,000 cells"):
        load(np.broadcast_to(1, (100_000, 2002)), samples=["a", "b"] * 1001)
    monkeypatch.setattr(grid, "MAX_CELLS", 1000)
    with pytest.raises(DebenchError, match="too large"):
        load_as("counts", inputs / "reads/plain/counts.tsv")


def test_reading_costs_about_twenty_bytes_a_cell(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "BLOCK", 50_000)
    counts = pd.DataFrame(np.random.default_rng(0).poisson(300, (3000, 400))).add_prefix("S").add_prefix("g", axis=0)
    counts.to_csv(tmp_path / "counts.csv")
    tracemalloc.start()
    data = load(tmp_path / "counts.csv", samples=pd.Series(["a"] * 200 + ["b"] * 200, counts.columns))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert data.counts.equals(counts)
    assert peak / counts.size < 20
