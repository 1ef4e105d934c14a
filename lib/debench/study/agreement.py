"""debench's results beside those of the original R packages, gene by gene."""

from pathlib import Path

import numpy as np
import pandas as pd

from debench.methods import compare
from debench.normalize import size_factors
from debench.paths import project_path

RESAMPLING = ("samseq", "noiseq")
"""The pipelines whose results depend on random numbers that are not R's."""


class ReferenceCase:
    """A count table, its groups, and a file of R's answers for each pipeline."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.counts, self.groups = self._read("counts.tsv.gz"), self._read("groups.tsv").group
        answered = (path.name.removesuffix(".tsv.gz") for path in sorted(folder.glob("*.tsv.gz")))
        self.pipelines = [name for name in answered if name not in ("counts", "factors")]

    def _read(self, file: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / file, sep="\t", index_col=0, keep_default_na=False, na_values=["NA", "NaN"])

    def side_by_side(self, pipeline: str, seed: int = 0) -> pd.DataFrame:
        """`compare`'s table, with R's values in `lfc_r`, `stat_r`, `p_r` and `q_r`."""
        theirs = self._read(f"{pipeline}.tsv.gz").rename(columns={"posterior": "stat"})
        theirs = theirs.reindex(columns=["lfc", "stat", "p", "q"]).add_suffix("_r")
        return compare(self.counts, self.groups, pipeline, seed=seed).join(theirs)

    def size_factor_errors(self) -> pd.Series:
        """For each normalizer, the widest disagreement in the log ratio of two samples' factors."""
        theirs = self._read("factors.tsv.gz")
        return pd.Series({name: np.ptp(np.log(size_factors(self.counts, name) / theirs[name])) for name in theirs})


def reference_cases() -> list[ReferenceCase]:
    return [
        ReferenceCase(path.parent) for path in sorted(project_path("tests/fixtures/reference").glob("*/groups.tsv"))
    ]


def _error(ours: pd.Series, theirs: pd.Series) -> float:
    """The error that 99% of genes stay within, relative above 1. A value that only R has counts as wrong."""
    errors = ((ours - theirs).abs() / theirs.abs().clip(lower=1))[np.isfinite(theirs)].fillna(np.inf)
    return float(errors.quantile(0.99, interpolation="lower"))


def measure_agreement(both: pd.DataFrame) -> dict[str, float]:
    """Errors, calls and their overlap at q < 0.05, from `ReferenceCase.side_by_side`. NaN where R has no such value."""
    logs = np.log10(both[["p", "p_r", "q", "q_r"]].clip(lower=1e-200))
    ours, theirs = both.q < 0.05, both.q_r < 0.05
    return {
        "p_error": _error(logs.p, logs.p_r),
        "q_error": _error(logs.q, logs.q_r),
        "lfc_error": _error(both.lfc, both.lfc_r),
        "stat_correlation": both.stat.corr(both.stat_r, method="spearman") if both.stat_r.notna().any() else np.nan,
        "missing_differs": int((both.q.isna() != both.q_r.isna()).sum()),
        "calls": int(ours.sum()),
        "calls_r": int(theirs.sum()),
        "overlap": (ours & theirs).sum() / (ours | theirs).sum() if (ours | theirs).any() else 1.0,
    }
