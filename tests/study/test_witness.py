import os
import sys
from dataclasses import replace
from threading import Event, current_thread, main_thread

import numpy as np
import pandas as pd
import pytest

from debench import DebenchError
from debench.methods import wilcoxon
from debench.simulate import MockGroups, NegativeBinomial, SimSeq, grid
from debench.study import saving, sweep
from debench.study.executors import LocalProcesses
from debench.study.store import Store

SMALL = SimSeq(n_per_group=4, de_share=0.1, max_genes=200)


def by_environment(counts, groups):
    return pd.DataFrame({"q": float(os.environ["Q"]) if len(groups) == 10 else 0.0}, counts.index)


def test_a_change_in_one_scenario_is_noticed_and_old_cells_never_come_back(cohort, register, monkeypatch):
    register("mine", by_environment)
    for q, repetitions in [(1, 4), (0, 2), (0, 5), (1, 5)]:
        monkeypatch.setenv("Q", str(q))
        outcomes = sweep(cohort, [SMALL, replace(SMALL, n_per_group=5)], "mine", repetitions=repetitions).outcomes()
        assert outcomes.query("n_per_group == 5").tpp.tolist() == [1 - q] * repetitions


def test_a_first_table_without_calls_still_tells(cohort, register, monkeypatch, computed):
    @register("mine")
    def calls_only(counts, groups):
        first, second = (counts.loc[:, groups == name].sum(axis=1) + 500 for name in groups.unique())
        return pd.DataFrame({"q": (second / first < float(os.environ["FOLD"])).astype(float)})

    for fold in ("12", "12", "20"):
        monkeypatch.setenv("FOLD", fold)
        outcomes = sweep(cohort, MockGroups(n_per_group=15, max_genes=300), "mine", repetitions=2).outcomes()
        assert outcomes.calls[0] == 0
    assert computed.count((1, "mine")) == 2


def test_an_edited_helper_counts_whole_and_only_once_it_is_loaded(cohort, register, tmp_path, monkeypatch, computed):
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    register("mine", lambda counts, groups: pd.DataFrame({"q": __import__("rare").q(counts)}, counts.index))
    for edit, is_loaded, expected in [(1, True, 1), (1, True, 1), (2, False, 2), (2, True, 3)]:
        (tmp_path / "rare.py").write_text(f"def q(counts):\n    return 0.0 if len(counts) else 1 / {edit}\n")
        if is_loaded:
            sys.modules.pop("rare", None)
        sweep(cohort, SMALL, "mine", repetitions=2)
        assert computed.count((1, "mine")) == expected
    del sys.modules["rare"]


def test_an_edited_built_in_is_noticed_with_or_without_witnesses(assert_same_scores, cohort, tmp_path, monkeypatch):
    before = sweep(cohort, SMALL, "wilcoxon", repetitions=3)
    Store(tmp_path / "record", before.plan.experiment).add(before.cells)
    monkeypatch.setenv("DEBENCH_RECORD", str(tmp_path / "record"))
    assert sweep(cohort, SMALL, "wilcoxon", repetitions=3).recorded
    test = wilcoxon.wilcoxon_test
    monkeypatch.setattr(wilcoxon, "wilcoxon_test", lambda table: replace(result := test(table), q=result.q * 0))
    after = sweep(cohort, SMALL, "wilcoxon", repetitions=3)
    assert after.rates().tpr.item() > 0.9
    assert_same_scores(after.cells, sweep(cohort, SMALL, "wilcoxon", repetitions=3, fresh=True).cells)


def test_a_method_without_a_seed_is_run_every_time(cohort, register, computed):
    register("mine", lambda c, g: pd.DataFrame({"p": np.random.default_rng().random(len(c))}, c.index))
    assert [sweep(cohort, SMALL, "mine", repetitions=3).rates().repetitions.item() for _ in range(2)] == [3, 3]
    assert len(computed) == 6


@pytest.mark.parametrize(
    ("method", "cause"),
    [
        (lambda counts, groups: pd.DataFrame({"p": []}), "scored no gene"),
        (lambda counts, groups: pd.DataFrame({"p": 0.5, "q": np.nan}, counts.index), "scored no gene"),
        (lambda counts, groups: sys.exit(), "sys.exit"),
    ],
)
def test_no_answer_is_a_failure(cohort, register, method, cause):
    register("mine", method)
    assert sweep(cohort, SMALL, "mine", repetitions=2).cells.failure.str.contains(cause).all()


def test_finished_cells_are_saved_while_a_method_hangs(cohort, monkeypatch):
    saved, add, test, calls = Event(), Store.add, wilcoxon.wilcoxon_test, []
    monkeypatch.setattr(saving, "_SECONDS_BETWEEN_WRITES", 0.01)
    monkeypatch.setattr(Store, "add", lambda *arguments: (add(*arguments), saved.set()))
    monkeypatch.setattr(
        wilcoxon, "wilcoxon_test", lambda table: calls.append(not calls or saved.wait(60)) or test(table)
    )
    sweep(cohort, SMALL, "wilcoxon", repetitions=2)
    assert calls == [True, True]


def test_a_helpers_work_is_kept_without_the_help_of_the_main_thread():
    parent, arrived = os.getpid(), Event()

    def keep(pid):
        if pid != parent:
            assert current_thread() is not main_thread()
            arrived.set()
        return arrived.wait(0.05) and pid

    assert set(LocalProcesses(2, 0).run(lambda _: os.getpid(), range(2000), keep)) - {False, parent}


@pytest.mark.parametrize(
    ("ask", "cause"),
    [
        (lambda: sweep("cohort", SMALL, "limma_qn", repetitions=10**9), "one sweep can hold"),
        (lambda: NegativeBinomial(n_per_group=10**6, de_share=0), "at most 10,000"),
        (lambda: sweep("airway", NegativeBinomial(n_per_group=9000, de_share=0), "limma_qn"), "Lower n_per_group"),
        (lambda: MockGroups(n_per_group=3, depth_mean=1e15), "depth_mean can be at most"),
        (lambda: grid(MockGroups, n_per_group=range(2, 10**9)), "at most 100,000"),
        (lambda: grid(MockGroups, n_per_group=range(2, 999), max_genes=range(20, 999)), "This grid has"),
    ],
)
def test_what_cannot_fit_is_refused(ask, cause):
    with pytest.raises(DebenchError, match=cause):
        ask()
