import os
import re
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
import yaml
from pandas.testing import assert_frame_equal

import debench
from debench import DebenchError
from debench.book import recording
from debench.methods import get_pipeline
from debench.settings import RECORDING, project_path
from debench.simulate import MockGroups, SimSeq
from debench.study import record, sweep
from debench.study.plan import identify
from debench.study.store import Store

SMALL = SimSeq(n_per_group=10, de_share=0.2, max_genes=300)


@pytest.fixture
def small_record(tmp_path, monkeypatch):
    """A record of one page, made as `debench record` makes it, and an empty store."""
    page = tmp_path / "record/pages/simulation/small"
    page.mkdir(parents=True)
    monkeypatch.setenv("DEBENCH_RECORD", str(tmp_path / "record"))
    monkeypatch.setenv(RECORDING, str(page))
    sweep("cohort", MockGroups(n_per_group=3, max_genes=100), "limma_qn", repetitions=1)
    results = sweep("cohort", SMALL, ["limma_qn", "limma_voom"], repetitions=2)
    record.keep(results, note=pd.DataFrame({"name": ["NA"], "value": [0.5]}))
    recording._copy_cells("simulation/small")
    shutil.rmtree(tmp_path / "store")
    return results


def test_a_recorded_sweep_needs_no_data_and_says_so(small_record, monkeypatch):
    monkeypatch.setattr("debench.data.origin.load", None)
    again = sweep("cohort", SMALL, ["limma_qn", "limma_voom"], repetitions=2)
    assert (again.recorded, small_record.recorded) == (True, False)
    assert_frame_equal(again.rates(), small_record.rates())
    assert_frame_equal(record.recorded_sweep("simulation/small").rates(), small_record.rates())
    assert record.recorded_table("simulation/small", "note").to_dict("list") == {"name": ["NA"], "value": [0.5]}


def test_going_beyond_the_record_costs_only_the_new_cells_and_leaves_it_alone(small_record, computed):
    files = sorted(record.record_folder().rglob("*"))
    assert not sweep("cohort", SMALL, "limma_qn", repetitions=3).recorded
    assert computed == [(0, "limma_qn"), (2, "limma_qn")]
    assert sorted(record.record_folder().rglob("*")) == files


def test_the_record_holds_only_the_cells_that_its_pages_use(small_record):
    assert len(Store(record.record_folder(), small_record.plan.experiment).read()) == 4


def test_the_check_notices_a_record_that_the_code_no_longer_gives(small_record):
    assert recording.check_record() == 2
    altered = small_record.cells.copy()
    altered.loc[altered.pipeline == "limma_voom", "false@0.05 Q2"] += 2
    store = Store(record.record_folder(), small_record.plan.experiment)
    shutil.rmtree(store.folder)
    store.add(altered)
    with pytest.raises(DebenchError, match="differs from a new run of limma_voom"):
        recording.check_record()


def test_a_page_that_is_not_recorded_is_named(small_record):
    with pytest.raises(DebenchError, match="Did you mean 'simulation/small'"):
        record.recorded_sweep("simulation/smal")


def test_the_shipped_record_is_small_and_covers_every_real_data_page():
    files = [path for path in project_path("book/results").rglob("*") if path.is_file()]
    assert sum(path.stat().st_size for path in files) <= 40e6
    kept = {
        path.parent.relative_to(project_path("book/results/pages")).as_posix()
        for path in files
        if "pages" in path.parts[-4:]
    }
    assert kept == set(recording.pages_to_record())


@pytest.mark.parametrize("page", sorted(record.recorded_pages()))
def test_the_shipped_record_is_of_todays_grids_data_and_pipelines(page):
    settings = yaml.safe_load(project_path(f"params/{page}.yml").read_bytes())
    plan = record.recorded_sweep(page).plan
    assert plan.checksum == debench.data.describe(settings["dataset"]).checksum
    assert plan.pipelines == identify(get_pipeline(each.name) for each in plan.pipelines)
    assert plan.repetitions == settings["repetitions"]
    assert {each.n_per_group for each in plan.scenarios} == set(settings["n_per_group"])


def test_the_shipped_record_has_the_calls_that_r_makes_on_the_same_tables():
    """benchmarks/calls_in_r.py writes the file."""
    in_r = pd.read_csv(Path(__file__).with_name("calls_in_r.tsv"), sep="\t")
    for page, theirs in in_r.query("page != 'airway'").groupby("page"):
        if page.startswith("maqc"):
            ours = record.recorded_table(page, "scores").rename(columns={"tp": "true", "fp": "false"})
        else:
            ours = record.recorded_sweep(page).outcomes()
        keys = [name for name in ("pipeline", "n_per_group", "de_share", "repetition") if name in ours]
        both = theirs.merge(ours, on=keys, suffixes=("_r", ""))
        assert len(both) == len(theirs)
        # A gene within rounding of the threshold may fall on either side.
        assert np.abs(both[["true", "false"]].to_numpy() - both[["true_r", "false_r"]].to_numpy()).max() <= 1, page


def test_each_verdict_quotes_only_figures_that_its_table_shows():
    def figures(text):
        return set(re.findall(r"\d+%|\d+[.,]\d+%?", text))

    for claim in record.recorded_table("scorecard/claims", "verdicts").itertuples():
        table = record.recorded_table("scorecard/claims", claim.id, str).to_csv(sep="\t")
        assert figures(f"{claim.measured} {claim.our_size}") <= figures(table), claim.id


@pytest.mark.skipif("DEBENCH_DATA_MIRROR" not in os.environ, reason="needs the real datasets: set DEBENCH_DATA_MIRROR")
def test_a_sample_of_the_shipped_record_can_be_recomputed():
    assert recording.check_record(["simulation/nutlin_figure5"]) == 13
