"""Which tables a benchmark has. They are a part of the recorded study of today's workflows, or all of it."""

import sys
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

from debench.advice.workflows import KIND_OF
from debench.data import Origin
from debench.errors import DebenchError, unknown_name
from debench.simulate import SIMULATORS, Scenario, Selection, grid
from debench.study.parameters import check_parameters
from debench.study.record import recorded_plan

BUNDLED = "cohort"
DEFAULTS: dict[str, Any] = {
    "datasets": list(KIND_OF),
    "simulators": ["thinning", "simseq"],
    "n_per_group": [3, 5, 10, 20],
    "de_share": [0.0, 0.05],
    "repetitions": 15,
    "max_genes": 5000,
    "seed": 0,
    "nominal": 0.05,
}
FULL: dict[str, Any] = {"n_per_group": [3, 5, 10, 20, 40], "de_share": [0.0, 0.05, 0.3], "repetitions": 100}


@dataclass(frozen=True)
class Part:
    """The tables of one source."""

    origin: Origin
    selection: Selection
    scenarios: list[Scenario]


@dataclass
class Grid:
    """`settings` has every key of `DEFAULTS`. `missing` gets each source that could not be had, with the reason,
    unless it `needs_all`.
    """

    settings: dict[str, Any]
    needs_all: bool = False
    missing: dict[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, changes: Mapping[str, Any], *, full: bool = False) -> "Grid":
        for name in changes.keys() - DEFAULTS.keys():
            raise unknown_name("setting of a benchmark", name, DEFAULTS)
        settings = DEFAULTS | (FULL if full else {}) | dict(changes)
        check_parameters(settings)
        for name, default in DEFAULTS.items():
            if isinstance(default, list) and not isinstance(settings[name], list):
                settings[name] = [settings[name]]
        if not any(settings["de_share"]):
            raise DebenchError("de_share needs a value above 0, or there is no power to compare.")
        return cls(settings)

    def parts(self) -> Iterator[Part]:
        """Each source that is at hand or can be downloaded. If there is none, the bundled synthetic cohort."""
        parts = [part for name in self.settings["datasets"] if (part := self._part(name)).scenarios]
        if not parts:
            raise DebenchError("No source has enough samples for these values of n_per_group and these simulators.")
        while parts:
            # Taken off the list, so that only one source's counts are in memory.
            if self._can_load((part := parts.pop(0)).origin):
                yield part
        if self.missing.keys() >= {name for name in self.settings["datasets"] if self._part(name).scenarios}:
            yield self._part(BUNDLED)

    def _can_load(self, origin: Origin) -> bool:
        try:
            if self.missing and not origin.is_at_hand:  # Each further attempt would wait as long, and fail alike.
                raise DebenchError("It was not tried, since another download had failed.")
            return bool(origin.data)
        except DebenchError as error:
            if self.needs_all:
                raise
            print(f"debench: warning: {origin.name} is left out. {error}", file=sys.stderr)
            self.missing[origin.name] = str(error)
            return False

    def _part(self, name: str) -> Part:
        origin, asked = Origin(name), self.settings
        selection, simulators = Selection(), asked["simulators"] if name == BUNDLED else ["thinning"]
        if name in KIND_OF:
            plan = recorded_plan(f"workflows/{name}")
            selection, simulators = plan.selection, [each.simulator for each in plan.scenarios] + ["negative_binomial"]
        baseline, other = selection.available(origin.group_sizes)
        sizes = [n for n in asked["n_per_group"] if n <= min(baseline // 2, other)]
        usable = [simulator for simulator in asked["simulators"] if simulator in simulators]
        scenarios = [
            scenario
            for simulator in usable
            for scenario in grid(
                SIMULATORS[simulator], n_per_group=sizes, de_share=asked["de_share"], max_genes=asked["max_genes"]
            )
            # Where nothing differs the simulators are alike, so only the first draws such tables.
            if scenario.settings["de_share"] > 0 or simulator == usable[0]
        ]
        return Part(origin, selection, scenarios)
