"""Count tables with known truth, made from a real dataset.

A scenario, such as ``SimSeq(n_per_group=5, de_share=0.1)``, draws tables from a `Source`.
Adding a simulator is one file and one entry in `SIMULATORS`.
"""

from debench.simulate.blocks import Batches, Pairs
from debench.simulate.labelled import simulate_table
from debench.simulate.mock_groups import MockGroups
from debench.simulate.negative_binomial import NegativeBinomial
from debench.simulate.real_groups import RealGroups
from debench.simulate.scenario import Scenario, SimulatedTable, as_list, grid
from debench.simulate.simseq import SimSeq
from debench.simulate.source import Selection, Source
from debench.simulate.thinned_signal import ThinnedSignal

SIMULATORS: dict[str, type[Scenario]] = {
    kind.simulator: kind for kind in (SimSeq, ThinnedSignal, NegativeBinomial, MockGroups, RealGroups, Pairs, Batches)
}

__all__ = [
    "SIMULATORS",
    "Batches",
    "MockGroups",
    "NegativeBinomial",
    "Pairs",
    "RealGroups",
    "Scenario",
    "Selection",
    "SimSeq",
    "SimulatedTable",
    "Source",
    "ThinnedSignal",
    "as_list",
    "grid",
    "simulate_table",
]
