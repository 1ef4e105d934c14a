import errno
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pandas as pd
import pytest
from pandas.testing import assert_frame_equal

from debench import DebenchError, DebenchWarning
from debench.simulate import Selection, SimSeq, grid
from debench.study import Scoring, saving, sweep
from debench.study.store import Store

SMALL = SimSeq(n_per_group=4, de_share=0.1, max_genes=200)
LONG_RUN = """
from debench.simulate import SimSeq
from debench.study import saving, sweep
saving._SECONDS_BETWEEN_WRITES = 0.02
sweep("cohort", SimSeq(n_per_group=4, de_share=0.1, max_genes=200), "limma_qn", repetitions=100_000)
"""


def stored_files(tmp_path):
    return sorted((tmp_path / "store").rglob("*.parquet"))


def test_results_do_not_depend_on_what_else_is_in_the_sweep(cohort):
    alone = sweep(cohort, SMALL, "limma_voom", repetitions=2).outcomes()
    wider = grid(SimSeq, n_per_group=[6, 4], de_share=[0.2, 0.1], max_genes=200)
    among = sweep(cohort, wider, ["limma_qn", "limma_voom"], repetitions=3, fresh=True).outcomes()
    same = among.query("n_per_group == 4 and de_share == 0.1 and pipeline == 'limma_voom' and repetition < 2")
    assert_frame_equal(alone, same.reset_index(drop=True))


def test_more_repetitions_or_pipelines_cost_only_the_new_cells_and_the_first_table(
    assert_same_scores, cohort, computed
):
    sweep(cohort, SMALL, "limma_qn", repetitions=2)
    computed.clear()
    grown = sweep(cohort, SMALL, ["limma_qn", "limma_voom"], repetitions=3)
    assert sorted(computed) == [
        (0, "limma_qn"),
        (0, "limma_voom"),
        (1, "limma_voom"),
        (2, "limma_qn"),
        (2, "limma_voom"),
    ]
    assert_same_scores(grown.cells, sweep(cohort, SMALL, ["limma_qn", "limma_voom"], repetitions=3, fresh=True).cells)


@pytest.mark.parametrize(
    "change",
    [
        {"seed": 1},
        {"scoring": Scoring(min_lfc=1)},
        {"scoring": Scoring.including(0.03)},
        {"selection": Selection(biotypes=["mRNA"])},
        {"scenarios": replace(SMALL, max_genes=201)},
        {"scenarios": replace(SMALL, read_in_each_group=True)},
        {"fresh": True},
    ],
    ids=lambda change: next(iter(change)),
)
def test_a_changed_parameter_never_gets_a_stored_answer(cohort, computed, change):
    arguments = {"dataset": cohort, "scenarios": SMALL, "pipelines": "limma_qn", "repetitions": 2}
    sweep(**arguments)
    sweep(**arguments)
    assert computed.count((1, "limma_qn")) == 1
    sweep(**arguments | change)
    assert computed.count((1, "limma_qn")) == 2


def test_changed_counts_or_a_changed_simulator_are_computed_again(cohort, computed, monkeypatch):
    sweep(cohort, SMALL, "limma_qn", repetitions=2)
    edited = cohort.counts.copy()
    edited.iloc[0, 0] += 1
    sweep(replace(cohort, counts=edited), SMALL, "limma_qn", repetitions=2)
    monkeypatch.setattr(SimSeq, "revision", "next")
    sweep(cohort, SMALL, "limma_qn", repetitions=2)
    assert computed.count((1, "limma_qn")) == 3


def test_changing_a_users_method_does_not_serve_its_old_results(cohort, register):
    register("mine", lambda counts, groups: pd.DataFrame({"q": 1.0}, counts.index))
    assert sweep(cohort, SMALL, "mine", repetitions=1).rates().tpr.item() == 0
    register("mine", lambda counts, groups: pd.DataFrame({"q": 0.0}, counts.index))
    assert sweep(cohort, SMALL, "mine", repetitions=1).rates().tpr.item() == 1


def test_an_unforeseen_error_is_tried_again_next_time(cohort, register, computed):
    register("mine", lambda counts, groups: __import__("not_installed_yet"))
    for _ in range(2):
        assert len(sweep(cohort, SMALL, "mine", repetitions=2).failures()) == 1
    assert len(computed) == 4


def test_too_many_samples_are_refused_before_any_work(computed):
    with pytest.raises(DebenchError, match="n_per_group from 2 to 40"):
        sweep("zhang", grid(SimSeq, n_per_group=[5, 41], de_share=0.1), "limma_qn")
    assert not computed


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_killed_sweep_resumes_to_the_tables_of_an_unbroken_one(assert_same_scores, cohort, tmp_path, computed):
    with subprocess.Popen([sys.executable, "-c", LONG_RUN], stderr=subprocess.DEVNULL) as run:
        while len(stored_files(tmp_path)) < 3:
            assert run.poll() is None
            time.sleep(0.01)
        run.send_signal(signal.SIGKILL)
    done = sum(len(pd.read_parquet(path)) for path in stored_files(tmp_path))
    resumed = sweep(cohort, SMALL, "limma_qn", repetitions=done + 5)
    assert len(computed) == 1 + 5
    assert_same_scores(resumed.cells, sweep(cohort, SMALL, "limma_qn", repetitions=done + 5, fresh=True).cells)


def test_runs_that_share_a_store_lose_nothing_while_they_write_merge_and_read(cohort, tmp_path):
    cells = sweep(cohort, SMALL, "limma_qn", repetitions=24).cells

    def run(part):
        store = Store(tmp_path / "shared", {})
        for repetition in range(part, 24, 3):
            store.add(cells.iloc[[repetition]])
            store.compact(beyond=1)
            assert set(range(part, repetition + 1, 3)) <= set(store.read().repetition)

    with ThreadPoolExecutor(3) as pool:
        list(pool.map(run, range(3)))
    assert_frame_equal(Store(tmp_path / "shared", {}).read().sort_values("repetition", ignore_index=True), cells)


@pytest.mark.parametrize(
    "damage",
    [
        lambda data: data[: len(data) // 2],
        lambda data: b"",
        lambda data: data[:600] + bytes([data[600] ^ 1]) + data[601:],
    ],
    ids=["cut short", "emptied", "one bit flipped"],
)
def test_a_damaged_file_is_computed_again(assert_same_scores, cohort, tmp_path, computed, damage):
    sweep(cohort, SMALL, "limma_qn", repetitions=2)
    (first,) = stored_files(tmp_path)
    whole = sweep(cohort, SMALL, "limma_qn", repetitions=3)
    first.write_bytes(damage(first.read_bytes()))
    computed.clear()
    with pytest.warns(DebenchWarning, match="is damaged"):
        assert_same_scores(sweep(cohort, SMALL, "limma_qn", repetitions=3).cells, whole.cells)
    sweep(cohort, SMALL, "limma_qn", repetitions=3)
    assert computed == [(0, "limma_qn"), (1, "limma_qn"), (0, "limma_qn")]


def test_a_full_disk_is_named_and_harms_nothing(cohort, tmp_path, monkeypatch, computed):
    def full(_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    sweep(cohort, SMALL, "limma_qn", repetitions=2)
    before = stored_files(tmp_path)
    with monkeypatch.context() as patch:
        patch.setattr(os, "fsync", full)
        patch.setattr(saving, "_SECONDS_BETWEEN_WRITES", 0)
        with pytest.raises(DebenchError, match=r"Cannot write results to .*No space left on device"):
            sweep(cohort, SMALL, "limma_qn", repetitions=1000)
    assert len(computed) < 1000
    assert list(before[0].parent.iterdir()) == before


def test_a_sweep_that_ends_in_an_error_keeps_what_it_finished(cohort, tmp_path):
    big = replace(SMALL, de_share=0.99, max_genes=None)
    with pytest.raises(DebenchError, match="Lower de_share"):
        sweep(cohort, [replace(SMALL, n_per_group=5), big], "limma_qn", repetitions=1)
    assert [len(pd.read_parquet(path)) for path in stored_files(tmp_path)] == [1]
