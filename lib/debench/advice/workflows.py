"""The recorded study of today's workflows, arranged as the rule for choosing a method reads it."""

from collections.abc import Mapping, Sequence

import pandas as pd

from debench.study import SweepResults
from debench.study.record import recorded_sweep
from debench.study.verdicts import band_of

KINDS = {
    "cell lines and inbred strains": ("nutlin", "yeast", "bottomly"),
    "human tissue and populations": ("gtex", "pickrell"),
    "tumours": ("zhang", "lusc", "brca", "nivolumab"),
}
KIND_OF = {source: kind for kind, sources in KINDS.items() for source in sources}


def recorded_workflows(sources: Sequence[str] = tuple(KIND_OF)) -> dict[str, SweepResults]:
    return {source: recorded_sweep(f"workflows/{source}") for source in sources}


def pooled_outcomes(
    sweeps: Mapping[str, SweepResults], nominal: float | Sequence[float], strata: str | Sequence[str] = "all"
) -> pd.DataFrame:
    """The outcomes of several sources, each with its ``source``, its ``kind`` of sample and its ``band`` of sizes."""
    parts = []
    for source, results in sweeps.items():
        outcomes = results.outcomes(nominal, strata)
        bands = {n: band_of(n) for n in outcomes["n_per_group"].unique()}
        parts.append(
            outcomes.assign(source=source, kind=KIND_OF.get(source, ""), band=outcomes["n_per_group"].map(bands))
        )
    return pd.concat(parts, ignore_index=True)
