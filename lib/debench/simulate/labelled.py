"""A simulated table with names on it, for use outside a sweep."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from debench.data import Dataset, load
from debench.simulate.scenario import Scenario
from debench.simulate.source import Selection, Source

ARMS = ("baseline", "other")


class LabelledTable(NamedTuple):
    data: Dataset
    truth: pd.DataFrame


def simulate_table(
    source: str | Dataset | Source,
    scenario: Scenario,
    *,
    repetition: int = 0,
    seed: int = 0,
    selection: Selection | None = None,
) -> LabelledTable:
    """The very table that a sweep with these settings gives its methods, and the truth about it.

    Returns
    -------
    data
        A `Dataset` with the groups ``baseline`` and ``other``. Genes without a read are left out.
    truth
        By gene: ``differs``, and ``lfc``, the log2 fold change of other over baseline where the simulator sets one.

    Examples
    --------
    >>> from debench.simulate.thinned_signal import ThinnedSignal
    >>> data, truth = simulate_table("cohort", ThinnedSignal(n_per_group=20, de_share=0.1, max_genes=500))
    >>> data.group_sizes, int(truth.differs.sum())
    ({'baseline': 20, 'other': 20}, 50)
    """
    if not isinstance(source, Source):
        source = Source(source if isinstance(source, Dataset) else load(source), selection)
    table = scenario.draw(source, scenario.seeds(seed, repetition)[0])
    groups = np.take(ARMS, table.in_other).tolist()
    samples = [f"{arm}_{number}" for arm in ARMS for number in range(1, scenario.n_per_group + 1)]
    genes, has_reads = pd.Index(source.genes[table.genes], name="gene"), table.counts.any(axis=1)
    data = Dataset.assemble(
        f"{scenario.simulator} from {source.name}",
        pd.DataFrame(table.counts, genes, samples)[has_reads],
        groups,
        baseline=ARMS[0],
        genes=pd.DataFrame({"biotype": source.biotypes[table.genes]}, genes).replace("", None),
        sheet=None if table.covariates is None else table.covariates.astype(str).set_axis(samples),
    )
    truth = pd.DataFrame({"differs": table.is_de, "lfc": np.nan if table.lfc is None else table.lfc}, genes)
    return LabelledTable(data.adjusted_for(list(data.sheet)), truth[has_reads])
