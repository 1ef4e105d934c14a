"""From a user's count table to the layout that the numerics work in."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from debench.errors import DebenchError
from debench.stats.arrays import Floats, Mask, take_genes


def expressed_counts(counts: Any, genes: Sequence[Any] | None, samples: Sequence[Any] | None) -> tuple[Floats, Mask]:
    """Check genes × samples counts; return the genes that have a read, as samples × genes, and which they are."""
    try:
        given = np.asarray(counts)
        table = np.array(given.T, dtype=float, order="C")
    except (TypeError, ValueError) as error:
        raise DebenchError(f"Counts must be numbers, with gene names in the index: {error}.") from None
    if table.ndim != 2 or not table.size:
        raise DebenchError(f"Counts must be a table of genes × samples, not of shape {given.shape}.")
    genes = range(1, table.shape[1] + 1) if genes is None else genes
    samples = range(1, len(table) + 1) if samples is None else samples
    if given.dtype.kind not in "iu" or table.min() < 0:
        wrong = ~np.isfinite(table) | (table < 0) | (table != np.rint(table))
        if wrong.any():
            sample, gene = np.argwhere(wrong)[0]
            raise DebenchError(
                f"Counts must be whole numbers from 0 up, but gene {genes[gene]} has {table[sample, gene]:g} in sample "
                f"{samples[sample]}. debench.load rounds estimated counts; normalized values cannot be used."
            )
    empty = np.flatnonzero(table.max(axis=1) == 0)
    if len(empty):
        raise DebenchError(f"Sample {samples[empty[0]]} has no reads. Leave it out.")
    expressed = table.max(axis=0) > 0
    return table if expressed.all() else take_genes(table, expressed), expressed
