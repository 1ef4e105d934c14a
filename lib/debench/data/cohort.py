"""A made-up patient cohort, so that the studies that need many samples run with no download.

It has what makes real tumours hard for a negative binomial model: heavy tails, genes that move together, outliers, and
noncoding genes with few reads. Nothing in it was measured.
"""

import numpy as np
import pandas as pd

from debench.data.dataset import Dataset

SEED = 2018
GROUPS = ("low_risk", "high_risk")
N_PER_GROUP = 90
N_MRNA, N_LNCRNA = 2400, 1600
N_PROGRAMS = 12
DE_SHARE = 0.35


def make_cohort() -> Dataset:
    """Poisson counts around log expression = level + group effect + shared programs + own noise + outliers."""
    # Unlike Generator's, RandomState's streams are frozen across NumPy releases, which keeps the checksum fixed.
    random = np.random.RandomState(SEED)
    is_lncrna = random.permutation(N_MRNA + N_LNCRNA) < N_LNCRNA
    in_other = np.repeat([False, True], N_PER_GROUP)
    shape = (is_lncrna.size, in_other.size)

    level = random.normal(np.where(is_lncrna, 1.3, 5.6), np.where(is_lncrna, 1.5, 1.6))
    spread = np.where(is_lncrna, 0.60, 0.36) * random.lognormal(0, 0.35, shape[0])
    variation = 0.5 * _shared_programs(random, shape) + 0.7 * random.standard_t(5, shape).clip(-6, 6)
    log_expression = (
        level[:, None]
        + np.outer(_log_fold_changes(random, spread), in_other - 0.5)
        + spread[:, None] * variation
        + _outliers(random, is_lncrna, shape)
    )
    depth = random.lognormal(0, 0.25, shape[1])
    counts = random.poisson(np.exp(log_expression) * depth)

    ids = [f"SYN{number:04d}" for number in range(1, shape[0] + 1)]
    samples = [f"P{number:03d}" for number in range(1, shape[1] + 1)]
    return Dataset.assemble(
        "cohort",
        pd.DataFrame(counts, ids, samples),
        [GROUPS[side] for side in in_other.astype(int)],
        baseline=GROUPS[0],
        genes=pd.DataFrame({"biotype": np.where(is_lncrna, "lncRNA", "mRNA")}, ids),
    )


def _log_fold_changes(random: np.random.RandomState, spread: np.ndarray) -> np.ndarray:
    """Natural-log changes of a share of the genes: most near one standard deviation, a few far larger."""
    size = spread * (0.4 + random.gamma(2, 0.35, spread.size))
    return size * random.choice([-1, 0, 1], spread.size, p=[DE_SHARE / 2, 1 - DE_SHARE, DE_SHARE / 2])


def _shared_programs(random: np.random.RandomState, shape: tuple[int, int]) -> np.ndarray:
    """Each gene follows one of a few hidden programs, up or down, which makes genes correlate."""
    activity = random.standard_normal((N_PROGRAMS, shape[1]))
    followed = random.randint(N_PROGRAMS, size=shape[0])
    return random.standard_normal(shape[0])[:, None] * activity[followed]


def _outliers(random: np.random.RandomState, is_lncrna: np.ndarray, shape: tuple[int, int]) -> np.ndarray:
    """Some genes, noncoding ones most often, are switched on many-fold in a few patients."""
    is_prone = random.random_sample(shape[0]) < np.where(is_lncrna, 0.25, 0.06)
    is_outlier = is_prone[:, None] & (random.random_sample(shape) < 0.025)
    return is_outlier * random.uniform(1.5, 4.5, shape)
