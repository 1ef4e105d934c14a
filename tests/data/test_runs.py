"""Runs and lanes of one sample are summed, and never taken for replicates."""

import pandas as pd
import pytest

from debench import DebenchError, load


@pytest.fixture
def lanes(plain):
    return pd.concat([(plain // 3).add_suffix("_L001"), (plain - plain // 3).add_suffix("_L002")], axis=1)


@pytest.fixture
def sheet(lanes, groups):
    return pd.DataFrame({"sample": [*groups.index] * 2, "run": lanes.columns, "group": [*groups] * 2})


SHEETS = {
    "sample and run": lambda s: s,
    "runs as row names": lambda s: s.set_index("run").rename_axis(None),
    "lanes in the names alone": lambda s: s[["run", "group"]],
    "a column of lane numbers": lambda s: s.drop(columns="run").assign(lane=[1] * 6 + [2] * 6),
    "a row for each sample": lambda s: s.drop(columns="run").drop_duplicates(),
}


@pytest.mark.parametrize("write", SHEETS.values(), ids=SHEETS)
def test_runs_are_summed(lanes, sheet, assert_plain, write):
    data = load(lanes, samples=write(sheet))
    assert_plain(data)
    assert ["12 runs give 6 samples" in note for note in data.notes] == [True]


def test_first_run_named_as_its_sample(lanes, sheet, assert_plain):
    runs = [run.replace("_L001", "").replace("_L002", "_again") for run in lanes]
    assert_plain(load(lanes.set_axis(runs, axis=1), samples=sheet.assign(run=runs)))


def test_files_of_runs_are_summed(tmp_path, lanes, sheet, assert_plain):
    for number, run in enumerate(lanes):
        lanes[run].to_csv(tmp_path / f"{number}.txt", sep="\t", header=False)
    assert_plain(load(tmp_path, samples=sheet.drop(columns="run").assign(file=[f"{n}.txt" for n in range(12)])))


@pytest.mark.parametrize("heading", ["BioSample", "Experiment"])
def test_sra_run_table(plain, lanes, sheet, heading):
    runs = [f"SRR{number}" for number in range(12)]
    names = [f"{'SAMN' if heading == 'BioSample' else 'SRX'}{number}" for number in range(6)]
    table = pd.DataFrame({"Run": runs, "Bases": range(12), heading: names * 2, "treatment": sheet["group"]})
    for counts in (lanes.set_axis(runs, axis=1), plain.set_axis(names, axis=1)):
        assert load(counts, samples=table).counts.equals(plain.set_axis(names, axis=1))


def test_numbered_technical_replicates(plain, lanes, sheet):
    runs = [f"lib{number}" for number in range(12)]
    table = sheet[["group"]].assign(sample=runs, bio_rep=[1, 2, 3] * 4, tech_rep=[1] * 6 + [2] * 6)
    assert load(lanes.set_axis(runs, axis=1), samples=table).counts.equals(plain.set_axis(runs[:6], axis=1))
    with pytest.raises(DebenchError, match="tech_rep marks technical replicates"):
        load(lanes.set_axis(runs, axis=1), samples=table.drop(columns="bio_rep"))


@pytest.mark.parametrize("numbers", ["111111", "123123"], ids=["cell line", "donors"])
def test_biosample_in_both_groups_is_no_sample(plain, groups, assert_plain, numbers):
    assert_plain(load(plain, samples=groups.to_frame().assign(BioSample=[f"SAMN{number}" for number in numbers])))


def test_patients_numbered_like_lanes_stay_replicates(plain, groups):
    names = [f"{group}_L00{number}" for group in ("normal", "tumour") for number in (1, 2, 3)]
    assert load(plain.set_axis(names, axis=1), samples=groups.set_axis(names)).counts.shape == plain.shape


def test_faulty_runs_are_refused(lanes, sheet):
    with pytest.raises(DebenchError, match="lists S2_L002, which"):
        load(lanes.drop(columns="S2_L002"), samples=sheet)
    with pytest.raises(DebenchError, match="S1 more than once, in different groups"):
        load(lanes, samples=sheet.assign(group=["treated", *sheet["group"][1:]]))
    with pytest.raises(DebenchError, match=r"Too few replicates.*same BioSample were taken as runs"):
        load(lanes, samples=sheet.drop(columns="sample").assign(BioSample=sheet["group"]))
