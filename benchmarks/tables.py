"""Synthetic count tables to time methods on, drawn afresh from a seed."""

from pathlib import Path

import numpy as np
import pandas as pd

Table = tuple[pd.DataFrame, pd.DataFrame]  # counts, and a sheet with the group and then any covariates


def draw_table(genes: int, n_per_group: int, seed: int, effects: np.ndarray | None = None) -> Table:
    """Like bulk RNA-seq: means over five orders of magnitude, a dispersion trend, 10% DE and a few outliers.

    `effects` multiply the means, samples × genes.
    """
    rng = np.random.default_rng([seed, genes, n_per_group])
    mean = np.minimum(
        np.exp(np.where(rng.random(genes) < 0.35, rng.normal(1, 1.5, genes), rng.normal(6, 1.6, genes))), 2e5
    )
    shape = 1 / ((0.08 + 1 / (1 + mean)) * rng.lognormal(0, 0.7, genes))
    change = np.exp(rng.normal(0, 0.8, genes) * (rng.random(genes) < 0.1))
    counts = np.empty((2 * n_per_group, genes), np.int32)
    for j, depth in enumerate(rng.lognormal(0, 0.3, len(counts))):
        expected = mean * depth * (change if j >= n_per_group else 1) * np.where(rng.random(genes) < 0.002, 8, 1)
        expected *= 1 if effects is None else effects[j]
        counts[j] = rng.poisson(rng.gamma(shape, expected / shape))
    counts[0, counts.max(axis=0) == 0] = 1  # some R packages refuse a gene without reads
    table = pd.DataFrame(counts.T, index=[f"g{g}" for g in range(genes)], columns=[f"s{j}" for j in range(len(counts))])
    return table, pd.DataFrame({"group": np.repeat(["a", "b"], n_per_group)}, table.columns)


def first_genes(table: Table, genes: int) -> Table:
    return table[0].iloc[:genes], table[1]


def write_table(table: Table, folder: Path) -> None:
    table[0].rename_axis("gene").to_csv(
        folder / "counts.tsv.gz", sep="\t", compression={"method": "gzip", "compresslevel": 1}
    )
    table[1].rename_axis("sample").to_csv(folder / "groups.tsv", sep="\t")
