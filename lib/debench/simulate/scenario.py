"""What every simulator shares: its settings, its random stream and the table it returns."""

import hashlib
import json
from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import asdict, dataclass, fields, replace
from itertools import islice, product
from math import inf, prod
from typing import Any, ClassVar, TypeVar

import numpy as np
import pandas as pd

from debench.errors import DebenchError
from debench.simulate.source import Source

MOST_SCENARIOS = 100_000
MOST_SIMULATED_COUNTS = 50_000_000
"""In a table that is larger than its source. Methods hold several copies of a table, at 8 bytes a count."""
LARGEST = {"n_per_group": 10_000, "depth_mean": 10_000, "depth_sd": 10_000}
"""The largest value of a setting. Depths are in millions of reads."""


@dataclass(frozen=True)
class SimulatedTable:
    """Counts of two equal arms, and the truth about them.

    Attributes
    ----------
    counts
        Genes × samples; the first half of the columns is arm 1.
    genes
        The source row of each gene.
    is_de
        Whether each gene truly differs between the arms.
    lfc
        True log2 fold change of each gene, where the simulator sets one.
    dropped, dropped_de
        The share of all genes with reads, and of the DE ones, lost by asking for a read in each arm.
    covariates
        By column, what the pipelines are to adjust for.
    """

    counts: np.ndarray
    genes: np.ndarray
    is_de: np.ndarray
    lfc: np.ndarray | None = None
    dropped: float = 0.0
    dropped_de: float = 0.0
    covariates: pd.DataFrame | None = None

    @property
    def in_other(self) -> np.ndarray:
        """Whether each column belongs to arm 2."""
        return np.repeat([False, True], self.counts.shape[1] // 2)


@dataclass(frozen=True, kw_only=True)
class Scenario(ABC):
    """A simulator with its settings.

    Parameters
    ----------
    n_per_group
        Samples in each arm.
    max_genes
        A table holds at most this many genes, drawn at random.
    read_in_each_group
        Keep only genes with a read in each arm. This looks at the labels, and drops on/off genes.
    """

    simulator: ClassVar[str]
    revision: ClassVar[str]
    """Part of the store's key: change it whenever the same seed would give another table."""
    samples_needed: ClassVar[tuple[int, int]]
    """How many times `n_per_group` samples a table takes from the baseline group and from the other."""

    n_per_group: int
    max_genes: int | None = None
    read_in_each_group: bool = False

    def __post_init__(self) -> None:
        # 0 and 0.0, or NumPy's numbers and Python's, must give one key and one seed.
        for field in fields(self):
            value = getattr(self, field.name)
            if value is not None:
                plain = float if field.type in (float, float | None) else bool if field.type is bool else int
                if isinstance(value, str) or not 0 <= value < inf or plain(value) != value:
                    raise DebenchError(f"{field.name} cannot be {value!r}.")
                if value > LARGEST.get(field.name, inf):
                    raise DebenchError(f"{field.name} can be at most {LARGEST[field.name]:,}, not {value:,}.")
                object.__setattr__(self, field.name, plain(value))
        if self.n_per_group < 2:
            raise DebenchError(f"n_per_group must be at least 2, not {self.n_per_group}.")

    @abstractmethod
    def _simulate(self, source: Source, rng: np.random.Generator) -> SimulatedTable: ...

    def draw(self, source: Source, rng: np.random.Generator) -> SimulatedTable:
        """One simulated table."""
        self.check_samples(self.n_per_group, source.name, len(source.baseline), len(source.other))
        genes = min(len(source.genes), self.max_genes or inf)
        if genes * 2 * self.n_per_group > max(MOST_SIMULATED_COUNTS, source.counts.size):
            raise DebenchError(
                f"A table of {genes:,} genes and {2 * self.n_per_group:,} samples has more than "
                f"{MOST_SIMULATED_COUNTS:,} counts. Lower n_per_group or max_genes."
            )
        table = self._simulate(source, rng)
        return _with_read_in_each_arm(table) if self.read_in_each_group else table

    @classmethod
    def check_samples(cls, n_per_group: int, dataset: str, baseline: int, other: int) -> None:
        """Refuse more samples per group than a source with these group sizes can give."""
        needs = zip((baseline, other), cls.samples_needed, strict=True)
        most = min((have // times for have, times in needs if times), default=n_per_group)
        if n_per_group > most:
            first, second = (times * n_per_group for times in cls.samples_needed)
            takes = f"{first} samples from the {baseline} in the source group"
            takes += f" and {second} from the {other} in the other" if second else ""
            advice = f"Choose n_per_group from 2 to {most}." if most >= 2 else "It is too small for this study."
            raise DebenchError(
                f"n_per_group = {n_per_group} is more than {dataset} can give: "
                f"{cls.simulator} would take {takes}. {advice}"
            )

    @property
    def settings(self) -> dict[str, Any]:
        """The simulator's name and every setting."""
        return {"simulator": self.simulator, **asdict(self)}

    @property
    def key(self) -> str:
        """All that decides a table, besides the source, the base seed and the repetition."""
        return json.dumps({**self.settings, "revision": self.revision}, sort_keys=True)

    def seeds(self, seed: int, repetition: int) -> tuple[np.random.Generator, int]:
        """The generator that draws one repetition's table, and the seed for pipelines that resample.

        Scenarios that differ only in depth, filters or effect size share a stream. They then pick the same
        samples, so their difference is not blurred by the luck of the draw.
        """
        name = f"{self.simulator} {self.n_per_group} {self.settings.get('de_share')}"
        stream = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], "little")
        for_table, for_pipelines = np.random.SeedSequence([seed, stream, repetition]).spawn(2)
        return np.random.default_rng(for_table), int(for_pipelines.generate_state(1)[0])

    def _choose_genes(self, source: Source, rng: np.random.Generator) -> np.ndarray:
        total = len(source.genes)
        return np.sort(rng.choice(total, min(total, self.max_genes or total), replace=False))


def arms_with_reads(counts: np.ndarray) -> np.ndarray:
    """For each gene, how many of the two arms have a read."""
    first, second = np.hsplit(counts, 2)
    return first.any(axis=1).astype(int) + second.any(axis=1)


def one_sided_share(arms: np.ndarray, weights: np.ndarray | float = 1.0) -> float:
    """Among genes with any read, the weighted share whose reads are all in one arm."""
    total = np.sum(weights * (arms > 0))
    return float(np.sum(weights * (arms == 1)) / total) if total else 0.0


def _with_read_in_each_arm(table: SimulatedTable) -> SimulatedTable:
    arms = arms_with_reads(table.counts)
    keep = arms == 2
    if keep.all():
        return table
    return replace(
        table,
        counts=table.counts[keep],
        genes=table.genes[keep],
        is_de=table.is_de[keep],
        lfc=None if table.lfc is None else table.lfc[keep],
        dropped=one_sided_share(arms),
        dropped_de=one_sided_share(arms, table.is_de),
    )


def as_list(value: Any) -> list[Any]:
    """A list, from one value or from several.

    >>> as_list("tmm"), as_list((3, 5))
    (['tmm'], [3, 5])
    """
    if isinstance(value, str) or not isinstance(value, Iterable):
        return [value]
    if len(values := list(islice(value, MOST_SCENARIOS + 1))) > MOST_SCENARIOS:
        raise DebenchError(f"A list of settings can have at most {MOST_SCENARIOS:,} values.")
    return values


AnyScenario = TypeVar("AnyScenario", bound=Scenario)


def grid(kind: type[AnyScenario], **settings: Any) -> list[AnyScenario]:
    """One scenario for every combination of the settings given as lists.

    >>> from debench.simulate.simseq import SimSeq
    >>> [(each.n_per_group, each.de_share) for each in grid(SimSeq, n_per_group=[3, 5], de_share=0.1)]
    [(3, 0.1), (5, 0.1)]
    """
    choices = list(map(as_list, settings.values()))
    if (size := prod(map(len, choices))) > MOST_SCENARIOS:
        raise DebenchError(f"This grid has {size:,} scenarios, and a sweep can have at most {MOST_SCENARIOS:,}.")
    return [kind(**dict(zip(settings, values, strict=True))) for values in product(*choices)]
