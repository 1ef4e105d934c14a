"""Warm CPU time of debench, of the R packages and of the Python ports."""

import math
import subprocess
import time
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import debench
from benchmarks.tables import Table, first_genes, write_table
from debench.methods import Comparison, get_pipeline

R_PACKAGES = {"edgeR": "edgeR", "limma": "limma", "DESeq": "DESeq2", "nonparametric": "samr"}
PILOT_GENES = 500


def cpu_seconds(work: Callable[[], object]) -> float:
    """The best of three runs, or the only one if it takes over half a second, as on the R side."""
    times: list[float] = []
    while len(times) < 3 and max(times, default=0) < 0.5:
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def run_debench(pipeline: str, table: Table) -> pd.DataFrame:
    counts, sheet = table
    return debench.compare(counts, sheet["group"], pipeline, covariates=sheet.drop(columns="group"))


def time_debench(pipeline: str, table: Table) -> float:
    return cpu_seconds(lambda: run_debench(pipeline, table))


def time_together(pipelines: Sequence[str], table: Table) -> float:
    """As a sweep runs them: on one table, sharing what they have in common."""
    counts, groups = table[0], table[1]["group"]

    def run_all() -> None:
        comparison = Comparison(counts, groups != groups.iloc[0])
        for name in pipelines:
            get_pipeline(name).run(comparison)

    return cpu_seconds(run_all)


@cache
def _r_has(package: str) -> bool:
    check = f"quit(status = !nzchar(system.file(package = '{package}')))"
    return subprocess.run(["Rscript", "-e", check], check=False).returncode == 0


def r_can_run(pipeline: str) -> bool:
    family = get_pipeline(pipeline).family
    return _r_has("DESeq" if pipeline in ("deseq", "limma_vst") else R_PACKAGES.get(family, family))


def _run_r(table: Table, folder: str, *arguments: str) -> str:
    write_table(table, Path(folder))
    command = ["Rscript", str(Path(__file__).with_name("pipelines.R")), folder, *arguments]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True, timeout=300).stdout


def time_r(pipeline: str, table: Table) -> float:
    with TemporaryDirectory() as folder:
        try:
            return float(_run_r(table, folder, pipeline).split()[-1])
        except subprocess.TimeoutExpired:  # samr does not finish at 200 v 200
            return math.nan


def answer_of_r(pipeline: str, table: Table) -> pd.DataFrame:
    with TemporaryDirectory() as folder:
        _run_r(table, folder, "--write", pipeline)
        return pd.read_csv(Path(folder, f"{pipeline}.tsv.gz"), sep="\t", index_col=0)


def time_port(port: Callable[[Table], object], table: Table) -> float:
    with warnings.catch_warnings(action="ignore"):
        port(first_genes(table, PILOT_GENES))  # A port may compile on first use, and only the branches that it takes.
        return cpu_seconds(lambda: port(table))
