"""Which checks a user's samples can support, and at what size."""

from dataclasses import dataclass

from debench.analysis.quality import overview
from debench.data import Dataset
from debench.methods import SIMULATED_TOOLS, STANDARD_WORKFLOWS
from debench.simulate import Source

CANDIDATES = [*STANDARD_WORKFLOWS, *SIMULATED_TOOLS, "edger_ql_v4", "edger_glm_filtered", "wilcoxon"]
DE_SHARE = 0.1
# Two arms are drawn from one group. Six samples split into 3 v 3 in only 10 ways; ten split into 5 v 5 in 126.
FEWEST_TO_SPLIT, FEWEST_TO_JUDGE = 6, 10
SIZES = (3, 5, 10, 20, 40)


@dataclass(frozen=True)
class Design:
    """How to resample a dataset: two arms of each of `n_per_group` samples, drawn from `source_group`."""

    source_group: str
    n_per_group: list[int]
    simulator: str
    can_judge: bool


def design_checks(data: Dataset) -> Design | None:
    """None if no group is large enough to split."""
    sizes = data.group_sizes
    if max(sizes.values()) < FEWEST_TO_SPLIT:
        return None
    # False calls come from noise, so the more variable group is the harder and the fairer test.
    bcv = overview(data).set_index("group")["bcv"]
    enough = [group for group, size in sizes.items() if size >= FEWEST_TO_JUDGE]
    source = bcv[enough].idxmax() if enough else max(sizes, key=sizes.__getitem__)
    largest = min(sizes[source] // 2, *sizes.values(), SIZES[-1])
    smaller = [n for n in SIZES if n < 0.8 * largest][-2:]
    return Design(source, [*smaller, largest], _simulator(data), bool(enough))


def _simulator(data: Dataset) -> str:
    """SimSeq borrows real differences between the groups, so it needs many genes that differ. Thinning needs none."""
    return "simseq" if Source(data).de_weights.mean() >= 1.5 * DE_SHARE else "thinning"
