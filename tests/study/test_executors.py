import os
import subprocess
import sys
import time
from contextlib import ExitStack

import pytest

from debench import DebenchError
from debench.simulate import SimSeq
from debench.study import executors, sweep
from debench.study.executors import DaskCluster, LocalProcesses

SMALL = SimSeq(n_per_group=4, de_share=0.1, max_genes=200)

# Says which process ran it. The parent dawdles until another process has, and the doomed one kills itself.
OWN_MODULE = """
import os, signal, time
from pathlib import Path
import numpy as np, pandas as pd

def spread(counts):
    return counts.std(axis=1)

def method(counts, groups):
    seen = Path({folder!r})
    (seen / str(os.getpid())).touch()
    if os.environ.get("DOOMED"):
        os.kill(os.getpid(), signal.SIGKILL)
    if os.getpid() == {parent} and len(list(seen.iterdir())) == 1:
        time.sleep(0.3)
    return pd.DataFrame({{"p": np.exp(-spread(counts) / 50)}})
"""


@pytest.fixture
def seen(tmp_path, monkeypatch):
    """Puts `own_module:method` where only this process can import it; returns who has run it."""
    folder = tmp_path / "seen"
    folder.mkdir()
    (tmp_path / "own_module.py").write_text(OWN_MODULE.format(folder=str(folder), parent=os.getpid()))
    monkeypatch.syspath_prepend(tmp_path)
    __import__("own_module")
    yield lambda: {int(path.name) for path in folder.iterdir()}
    del sys.modules["own_module"]


def test_helpers_run_a_users_method_and_give_the_results_of_one_process(assert_same_scores, cohort, seen, monkeypatch):
    arguments = {
        "dataset": cohort,
        "scenarios": SMALL,
        "pipelines": ["limma_qn", "own_module:method"],
        "repetitions": 100,
    }
    with monkeypatch.context() as patch:
        patch.setattr(executors, "LocalProcesses", lambda workers: LocalProcesses(workers, worthwhile=0))
        together = sweep(**arguments, workers=2)
    assert len(seen()) == 2
    assert_same_scores(together.cells, sweep(**arguments, workers=1, fresh=True).cells)


def test_a_small_job_starts_no_helper():
    assert set(LocalProcesses(8).run(lambda task: os.getpid(), range(50))) == {os.getpid()}


def test_a_helper_that_dies_gives_a_clear_error():
    parent = os.getpid()
    with pytest.raises(DebenchError, match="A worker process died"):
        list(
            LocalProcesses(2, 0).run(lambda _: time.sleep(0.05) if os.getpid() == parent else os._exit(1), range(2000))
        )


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_a_dask_cluster_gives_the_local_results_even_when_a_worker_is_killed(
    assert_same_scores, cohort, seen, tmp_path
):
    distributed = pytest.importorskip("distributed")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    arguments = {
        "dataset": cohort,
        "scenarios": SMALL,
        "pipelines": ["limma_qn", "own_module:method"],
        "repetitions": 80,
    }
    with ExitStack() as stack:

        def start(module, *options, **environment):
            command = [sys.executable, "-m", f"distributed.cli.{module}", "--host", "127.0.0.1", "--no-dashboard"]
            command += ["--dashboard-address", "127.0.0.1:0", "--scheduler-file", "address.json", *options]
            process = subprocess.Popen(command, cwd=elsewhere, env=os.environ | environment, stderr=subprocess.DEVNULL)
            stack.enter_context(process)
            stack.callback(process.kill)
            return process

        start("dask_scheduler", "--port", "0")
        doomed = start("dask_worker", "--no-nanny", "--nthreads", "1", DOOMED="1")
        survivor = start("dask_worker", "--no-nanny", "--nthreads", "1")
        with distributed.Client(scheduler_file=str(elsewhere / "address.json"), set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
            address = client.scheduler.address
        on_cluster = sweep(**arguments, scheduler=address)
        assert doomed.poll() == -9
        assert seen() == {doomed.pid, survivor.pid}
    assert_same_scores(on_cluster.cells, sweep(**arguments, fresh=True).cells)


def test_an_address_that_is_no_scheduler_is_named():
    pytest.importorskip("distributed")
    with pytest.raises(DebenchError, match="No Dask scheduler answers at nonsense://"):
        list(DaskCluster("nonsense://127.0.0.1").run(str, [1]))
