"""Pairs and batches: debench against R on the same tables, and how the time grows with the pairs."""

from argparse import Namespace

import numpy as np
import pandas as pd

from benchmarks.tables import Table, draw_table
from benchmarks.timing import time_debench, time_r

PIPELINES = ("edger_glm", "edger_ql", "deseq2", "limma_voom_filtered")
# The covariate, its number of levels, samples per group, genes, and whether R is timed too.
DESIGNS = [
    ("batch", 3, 15, 10_000, True),
    ("pair", 12, 12, 5_000, True),
    ("pair", 30, 30, 1_000, True),
    ("pair", 10, 10, 20_000, False),
    ("pair", 100, 100, 20_000, False),
]


def draw_design(covariate: str, levels: int, n_per_group: int, genes: int, seed: int) -> Table:
    """Each level has an effect of its own on each gene, and as many samples in one group as in the other."""
    level = np.tile(np.arange(n_per_group) % levels, 2)
    effects = np.random.default_rng([seed, levels]).lognormal(0, 0.5, (levels, genes))[level]
    counts, sheet = draw_table(genes, n_per_group, seed, effects)
    return counts, sheet.assign(**{covariate: [f"{covariate}{number}" for number in level]})


def run(options: Namespace) -> pd.DataFrame:
    parts = []
    for covariate, levels, n, genes, with_r in DESIGNS:
        table = draw_design(covariate, levels, n, genes, options.seed)
        times = {name: (time_debench(name, table), time_r(name, table) if with_r else np.nan) for name in PIPELINES}
        part = pd.DataFrame(times, ["seconds", "r_seconds"]).T
        part.loc["three count models"] = part.iloc[:3].sum(skipna=False)
        parts.append(part.reset_index(names="pipeline").assign(covariate=covariate, levels=levels, n=n, genes=genes))
        print(parts[-1], flush=True)
    return pd.concat(parts).assign(times_r=lambda results: results.r_seconds / results.seconds)
