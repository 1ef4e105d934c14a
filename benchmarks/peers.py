"""debench against R and the Python ports, side by side on the same tables."""

from argparse import Namespace
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pandas as pd

from benchmarks.tables import Table, draw_table, first_genes
from benchmarks.timing import PILOT_GENES, r_can_run, time_debench, time_port, time_r, time_together
from debench.methods import ASSEFA_TOOLS, LI_PIPELINES, SIMULATED_TOOLS

SIZES = [(20_000, 3), (5_000, 10), (30_000, 40), (60_000, 200)]  # genes, samples a group

# Seconds by size from one run in which R had every package. They stand in for the packages that Debian lacks.
RECORDED = Path(__file__).with_name("recorded_r_seconds.tsv")


def _race(peer: Callable[[Table], float], pipeline: str, table: Table, cap: float) -> tuple[float, int]:
    """Times faster than the peer, and on how many genes: all, or as many as the peer gets through in `cap` seconds."""
    genes, seconds = PILOT_GENES, peer(first_genes(table, PILOT_GENES))
    # The pilot includes the peer's fixed costs, so this errs toward too few genes, and is repeated.
    while genes < len(table[0]) and seconds < cap / 2:
        genes = min(int(genes * cap / max(seconds, 1e-3)), len(table[0]))
        seconds = peer(first_genes(table, genes))
    return seconds / time_debench(pipeline, first_genes(table, genes)), genes


def _one_size(genes: int, n: int, seed: int, cap: float) -> pd.DataFrame:
    from benchmarks.ports import PORTS

    table, rows = draw_table(genes, n, seed), []
    for name in ASSEFA_TOOLS if n <= 10 else SIMULATED_TOOLS:  # R's baySeq needs hours beyond that
        row = {"genes": genes, "n": n, "pipeline": name, "seconds": time_debench(name, table)}
        if r_can_run(name):
            row["times_r"], row["r_genes"] = _race(partial(time_r, name), name, table, cap)
            row["r_seconds"] = row["times_r"] * row["seconds"]
        if name in PORTS:
            row["port"], port = PORTS[name]
            row["times_port"], row["port_genes"] = _race(partial(time_port, port), name, table, cap / 2)
        rows.append(row)
        print(row, flush=True)
    results = pd.DataFrame(rows).set_index("pipeline")
    results["estimate"] = results.r_seconds.isna()
    if results.estimate.any():
        recorded = pd.read_csv(RECORDED, sep="\t").query("genes == @genes and n == @n").set_index("pipeline").r_seconds
        pace = results.r_seconds.sum() / recorded[results.index[~results.estimate]].sum()
        results["r_seconds"] = results.r_seconds.fillna(recorded * pace)
    simulated = results.loc[list(SIMULATED_TOOLS)]
    together = {"genes": genes, "n": n, "seconds": time_together(SIMULATED_TOOLS, table)}
    results.loc["13 tools"] = together | {"r_seconds": simulated.r_seconds.sum(), "estimate": simulated.estimate.any()}
    return results.reset_index()


def run(options: Namespace) -> pd.DataFrame:
    seed, cap = options.seed, options.cap
    table = draw_table(30_000, 10, seed)
    second_paper = {"genes": 30_000, "n": 10, "pipeline": "12 pipelines", "seconds": time_together(LI_PIPELINES, table)}
    second_paper |= {"r_seconds": sum(time_r(name, table) for name in LI_PIPELINES), "r_genes": 30_000}
    results = pd.concat([*(_one_size(*size, seed, cap) for size in SIZES), pd.DataFrame([second_paper])])
    return results.assign(times_r=results.r_seconds / results.seconds)
