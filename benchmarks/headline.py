"""The methods that Debian's R can run, timed on whole tables on both sides, with nothing scaled or estimated."""

from argparse import Namespace

import pandas as pd

from benchmarks.tables import draw_table
from benchmarks.timing import time_debench, time_r, time_together
from debench.methods import SIMULATED_TOOLS

PIPELINES = [name for name in SIMULATED_TOOLS if name not in ("poissonseq", "quasiseq")]
SIZES = [(20_000, 3), (5_000, 10), (4_000, 40)]  # genes, samples per group


def run(options: Namespace) -> pd.DataFrame:
    parts = []
    for genes, n in SIZES:
        table = draw_table(genes, n, options.seed)
        times = {name: (time_debench(name, table), time_r(name, table)) for name in PIPELINES}
        part = pd.DataFrame(times, ["seconds", "r_seconds"]).T
        part.loc["one by one"] = part.sum()
        part.loc["together"] = time_together(PIPELINES, table), part.r_seconds["one by one"]
        parts.append(part.reset_index(names="pipeline").assign(genes=genes, n=n))
    return pd.concat(parts).assign(times_r=lambda results: results.r_seconds / results.seconds)
