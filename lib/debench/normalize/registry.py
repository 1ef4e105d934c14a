"""The normalizers by name. Importing this is cheap: the compiled code loads on first use."""

from pkgutil import resolve_name
from typing import NamedTuple

import numpy as np

from debench.errors import unknown_name
from debench.stats.arrays import Floats


class Normalizer(NamedTuple):
    label: str
    factors: str | None = None  # in scaling.py
    transform: str | None = None  # in transforms.py
    random: bool = False
    revision: int = 1  # raise it whenever the numbers change, so that stored results are not reused

    def size_factors(self, counts: Floats) -> Floats:
        return resolve_name(f"debench.normalize.scaling:{self.factors}")(counts)

    def apply(self, counts: Floats, seed: int) -> tuple[Floats, Floats]:
        """A samples × genes matrix, and the size factors that remain to be divided out of it."""
        if self.transform is None:
            return counts, self.size_factors(counts)
        transform = resolve_name(f"debench.normalize.transforms:{self.transform}")
        return transform(counts, seed) if self.random else transform(counts), np.ones(len(counts))


NORMALIZERS = {
    "tc": Normalizer("total count", "total_count"),
    "med": Normalizer("median", "median_count"),
    "uq": Normalizer("UQ", "upper_quartile"),
    "tmm": Normalizer("TMM", "trimmed_mean_of_m"),
    "rle": Normalizer("RLE", "median_of_ratios"),
    "poissonseq": Normalizer("PoissonSeq", "poissonseq_depth"),
    "samseq": Normalizer("SAMseq", "goodness_of_fit_depth", "resample_to_common_depth", random=True),
    "quantile": Normalizer("quantile", transform="quantile_normalize"),
    "uq_pgq2": Normalizer("UQ-pgQ2", transform="uq_pgq2"),
    "med_pgq2": Normalizer("Med-pgQ2", transform="med_pgq2"),
}


def get_normalizer(name: str) -> Normalizer:
    if name not in NORMALIZERS:
        raise unknown_name("normalizer", name, NORMALIZERS)
    return NORMALIZERS[name]
