"""Choosing the samples and genes of a real comparison, and sorting its genes into kinds."""

import numpy as np
import pandas as pd

from debench.data import Dataset
from debench.errors import DebenchError
from debench.normalize import normalized_counts
from debench.study.scoring import BIOTYPES, QUARTILES, quartiles


def prepare(
    data: Dataset,
    *,
    subsample: int | None = None,
    read_in_each_group: bool = False,
    max_genes: int | None = None,
    seed: int = 0,
    adjusted: bool = False,
) -> Dataset:
    """A seeded choice of at most `subsample` samples a group, and of at most `max_genes` genes that have reads.

    Unless it is `adjusted`, it has no covariates, as in the papers.
    """
    rng = np.random.default_rng(seed)
    place_in_group = pd.Series(rng.random(len(data.groups)), data.groups.index).groupby(data.groups).rank()
    data = (data if adjusted else data.adjusted_for([])).select(
        samples=(place_in_group <= (subsample or np.inf)).to_numpy()
    )
    genes = np.flatnonzero(groups_with_reads(data) >= (2 if read_in_each_group else 1))
    if not len(genes):
        raise DebenchError(f"No gene of {data.name} has a read in each group.")
    return data.select(genes=data.counts.index[np.sort(rng.permutation(genes)[:max_genes])])


def groups_with_reads(data: Dataset) -> np.ndarray:
    """For each gene, how many of the two groups have a read. A gene with 1 is on in one and off in the other."""
    return np.sum([data.counts.loc[:, data.groups == group].any(axis=1) for group in data.group_sizes], axis=0)


def strata(data: Dataset) -> dict[str, np.ndarray]:
    """Masks for all genes, each biotype that is present, and each quartile of mean normalized count."""
    quartile = quartiles(rle_counts(data).mean(axis=1).to_numpy())
    masks = {
        "all": np.ones(len(quartile), dtype=bool),
        **{biotype: (data.genes["biotype"] == biotype).to_numpy() for biotype in BIOTYPES},
        **{name: quartile == number for number, name in enumerate(QUARTILES)},
    }
    return {name: mask for name, mask in masks.items() if mask.any()}


def rle_counts(data: Dataset) -> pd.DataFrame:
    try:
        return normalized_counts(data.counts, "rle").fillna(0)
    except DebenchError:  # RLE needs a gene without zeros, which a sparse table may lack.
        return normalized_counts(data.counts, "tmm").fillna(0)
