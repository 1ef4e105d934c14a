"""What users stored with a released version still opens whole."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import debench
from debench.book.execute import run_page
from debench.book.own_report import rebuild_report
from debench.book.pages import read_page
from debench.settings import NO_PNG
from debench.simulate import SimSeq
from debench.study import sweep

RELEASED = Path(__file__).parent / "fixtures/released"


def test_a_store_serves_its_rates(tmp_path):
    store = shutil.copytree(RELEASED / "store", tmp_path / "released")
    scenario = SimSeq(n_per_group=10, de_share=0.2, max_genes=300)
    rates = sweep("cohort", scenario, ["limma_voom", "deseq2"], repetitions=2, store=store).rates()
    expected = pd.read_csv(RELEASED / "rates.tsv", sep="\t")
    pd.testing.assert_frame_equal(rates[expected.columns], expected)
    assert len(list(store.rglob("*.parquet"))) == 1  # nothing was computed and added


def test_a_snapshot_has_the_counts_that_were_read():
    plain = RELEASED.parent / "inputs/reads/plain"
    original = debench.load(plain / "counts.tsv", samples=plain / "samples.tsv")
    assert debench.load(RELEASED / "report/data/counts.npz").checksum == original.checksum


@pytest.mark.parametrize("file", sorted(RELEASED.glob("report/params/*/*.yml")), ids=lambda file: file.parent.name)
def test_a_reports_parameter_files_run(file):
    executed = run_page(read_page(file), {NO_PNG: "1"})
    assert sum(len(cell.get("outputs", ())) for cell in executed.cells) > 5


def test_a_report_is_rebuilt_and_its_files_are_left_as_they_were(tmp_path):
    report = shutil.copytree(RELEASED / "report", tmp_path / "report")
    before = {path: path.read_bytes() for path in report.glob("*/**/*.*")}
    assert "Your comparison" in rebuild_report(report).read_text("utf-8")
    assert {path: path.read_bytes() for path in before} == before
