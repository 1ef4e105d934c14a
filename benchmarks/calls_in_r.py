"""Write tests/study/calls_in_r.tsv: the true and false calls that the R packages make on airway and on recorded tables.

It needs R and the real datasets. From the root of the repository: python -m benchmarks.calls_in_r
"""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

import debench
from benchmarks.timing import answer_of_r
from debench.data import load_taqman
from debench.simulate import Source
from debench.study.record import recorded_plan

Row = dict[str, Any]

# Page, pipelines, group size, share of DE genes, and the number of repetitions.
SWEEPS = [
    ("simulation/zhang_figure4", ["edger_glm", "limma_voom"], 40, 0.05, 5),
    ("intra_group/lusc", ["tmm+exact"], 5, None, 2),
    ("intra_group/lusc", ["tmm+exact"], 40, None, 1),
]


def count_calls(
    pipeline: str, counts: pd.DataFrame, in_other: Any, is_true: Any, is_false: Any, min_lfc: float = 0
) -> Row:
    answer = answer_of_r(pipeline, (counts, pd.DataFrame({"group": np.where(in_other, "b", "a")}, counts.columns)))
    called = (answer.q <= 0.05) & (answer.lfc.abs() >= min_lfc)
    return {"pipeline": pipeline, "true": (called & is_true).sum(), "false": (called & is_false).sum()}


def on_simulated_tables(
    page: str, pipelines: list[str], n: int, de_share: float | None, repetitions: int
) -> Iterator[Row]:
    plan = recorded_plan(page)
    source = Source(debench.load(plan.dataset), plan.selection)
    (scenario,) = (s for s in plan.scenarios if (s.n_per_group, s.settings.get("de_share")) == (n, de_share))
    for repetition in range(repetitions):
        table = scenario.draw(source, scenario.seeds(plan.seed, repetition)[0])
        counts = pd.DataFrame(table.counts).add_prefix("s").add_prefix("g", axis=0)
        for name in pipelines:
            calls = count_calls(name, counts, table.in_other, table.is_de, ~table.is_de, plan.scoring.min_lfc)
            yield {"page": page, "n_per_group": n, "de_share": de_share, "repetition": repetition, **calls}


def against_taqman() -> Iterator[Row]:
    assays, data = load_taqman().drop_duplicates("symbol").set_index("symbol"), debench.load("abrf")
    change = np.log2(assays.filter(regex=r"^B\d").mean(axis=1) / assays.filter(regex=r"^A\d").mean(axis=1)).abs()
    counts = data.counts[data.counts.any(axis=1)]
    change = data.genes.symbol[counts.index].dropna().drop_duplicates().map(change).reindex(counts.index)
    for name in ("tmm+exact", "uq_pgq2+exact"):
        yield {"page": "maqc/abrf", **count_calls(name, counts, data.groups == data.other, change > 2, change < 0.2)}


def on_airway() -> Row:
    """The truth is unknown, so all calls count as true."""
    data = debench.load("airway")
    answer = answer_of_r("limma_voom_filtered", (data.counts, data.groups.to_frame().join(data.covariates)))
    return {"page": "airway", "pipeline": "limma_voom_filtered", "true": (answer.q <= 0.05).sum(), "false": 0}


if __name__ == "__main__":
    rows = [*(row for sweep in SWEEPS for row in on_simulated_tables(*sweep)), *against_taqman(), on_airway()]
    pd.DataFrame(rows).to_csv("tests/study/calls_in_r.tsv", sep="\t", index=False, float_format="%g")
