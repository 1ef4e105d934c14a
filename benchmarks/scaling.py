"""How time and memory grow with the table."""

import multiprocessing
from argparse import Namespace
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd

from benchmarks.tables import draw_table, first_genes
from benchmarks.timing import run_debench, time_debench
from debench.methods import ASSEFA_TOOLS

BASE, MORE_GENES, MORE_SAMPLES, LARGEST = (6_000, 10), (60_000, 10), (6_000, 100), (60_000, 250)
PIPELINES = (*ASSEFA_TOOLS, "edger_ql_v4", "wilcoxon", "noiseq", "uq_pgq2+exact", "uq_pgq2+wald", "quantile+voom")


def _measure(pipeline: str, size: tuple[int, int], seed: int) -> tuple[float, float, float]:
    """Seconds, the memory that the call adds, and the whole process's peak, in MB. Linux only."""
    table = draw_table(*size, seed)
    run_debench(pipeline, first_genes(table, 300))
    Path("/proc/self/clear_refs").write_text("5")  # resets the peak
    before = _status("VmRSS")
    seconds = time_debench(pipeline, table)
    return seconds, _status("VmHWM") - before, _status("VmHWM")


def _status(field: str) -> float:
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith(field))
    return int(line.split()[1]) / 1000


def run(options: Namespace) -> pd.DataFrame:
    rows = []
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), max_tasks_per_child=1) as fresh_processes:
        for name in PIPELINES:
            sizes = (BASE, MORE_GENES, MORE_SAMPLES, LARGEST)
            base, genes, samples, largest = (
                fresh_processes.submit(_measure, name, s, options.seed).result() for s in sizes
            )
            rows.append(
                {
                    "pipeline": name,
                    "time_10x_genes": genes[0] / base[0],
                    "time_10x_samples": samples[0] / base[0],
                    "mb_base": base[1],
                    "mb_10x_genes": genes[1],
                    "mb_10x_samples": samples[1],
                    "largest_seconds": largest[0],
                    "largest_peak_mb": largest[2],
                }
            )
            print(rows[-1], flush=True)
    return pd.DataFrame(rows)
