"""What users wait for: whole processes, in wall-clock seconds. Run it on an otherwise idle machine."""

import cProfile
import os
import pstats
import subprocess
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import debench
from benchmarks.tables import write_table
from debench.data import CATALOG
from debench.methods import SIMULATED_TOOLS
from debench.simulate import SimSeq
from debench.study import sweep

COMMAND = str(Path(sys.executable).with_name("debench"))
Measure = tuple[str, float]


def _wall_seconds(*command: str, runs: int = 3, **environment: str) -> float:
    times = []
    for _ in range(runs):
        start = time.perf_counter()
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL, env=os.environ | environment)
        times.append(time.perf_counter() - start)
    return min(times)


def _commands(folder: Path) -> Iterator[Measure]:
    yield "import debench (s)", _wall_seconds(sys.executable, "-c", "import debench")
    yield "debench --help (s)", _wall_seconds(COMMAND, "--help")
    airway = debench.load("airway")
    write_table((airway.counts, airway.groups.to_frame()), folder)
    files = [str(folder / "counts.tsv.gz"), "--samples", str(folder / "groups.tsv")]
    for name in ("limma_voom", "deseq2", "edger_robust", "quasiseq"):
        options = ["--pipeline", name, "--out", str(folder / f"{name}.tsv")]
        yield f"debench compare, airway, {name} (s)", _wall_seconds(COMMAND, "compare", *files, *options, runs=1)
    compile_all = (sys.executable, "-c", "import debench.methods as m; m.warm_up()")
    for use in ("first", "second"):
        seconds = _wall_seconds(*compile_all, runs=1, NUMBA_CACHE_DIR=str(folder / "kernels"))
        yield f"every pipeline on a tiny table, {use} use (s)", seconds


def _pages(folder: Path) -> Iterator[Measure]:
    """Reports start from an empty store. Without a mirror, only on the bundled data."""
    for name in ("crc_aza", "bottomly") if "DEBENCH_DATA_MIRROR" in os.environ else ("airway",):
        command = COMMAND, "report", name, "--out", str(folder / name)
        yield (
            f"debench report, {name} (s)",
            _wall_seconds(*command, runs=1, DEBENCH_STORE=str(folder / f"{name}.store")),
        )
    for page in ("simulation/nutlin_figure5", "lesson4_tests/default"):
        yield (
            f"debench run, {page} (s)",
            _wall_seconds(COMMAND, "run", f"params/{page}.yml", "--out", str(folder / "run")),
        )


def _second_loads() -> Iterator[Measure]:
    """Without a mirror, only the bundled datasets: a benchmark should not download."""
    times = {}
    for name, entry in CATALOG.items():
        if entry.bundled or "DEBENCH_DATA_MIRROR" in os.environ:
            times[name] = _wall_seconds(sys.executable, "-c", f"import debench; debench.load({name!r})", runs=2)
    slowest = max(times, key=times.__getitem__)
    yield f"slowest second load, as a process: {slowest} (s)", times[slowest]


def _sweeps(folder: Path, seed: int) -> Iterator[Measure]:
    def seconds(workers: int, repetitions: int) -> float:
        start, scenario = time.perf_counter(), SimSeq(n_per_group=10, de_share=0.1)
        options = {"repetitions": repetitions, "seed": seed, "workers": workers, "store": folder, "fresh": True}
        sweep("cohort", scenario, SIMULATED_TOOLS, **options)
        return time.perf_counter() - start

    profile = cProfile.Profile()
    seconds(1, 2)
    total = profile.runcall(seconds, 1, 40)
    inside = pstats.Stats(profile).stats.items()
    in_methods = sum(row[3] for (file, _, name), row in inside if name == "run" and file.endswith("registry.py"))
    yield "share of a 13-method sweep outside the methods", 1 - in_methods / total
    yield "two workers against one, 400 tables", seconds(1, 400) / seconds(2, 400)


def run(options: Namespace) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        rows = [
            *_commands(Path(folder)),
            *_pages(Path(folder)),
            *_second_loads(),
            *_sweeps(Path(folder) / "store", options.seed),
        ]
    return pd.DataFrame(rows, columns=["measure", "value"])
