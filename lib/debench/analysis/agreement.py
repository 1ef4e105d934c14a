"""debench's results beside those of the original R packages, gene by gene."""

from pathlib import Path

import numpy as np
import pandas as pd

from debench.methods import compare
from debench.normalize import size_factors
from debench.settings import project_path

RESAMPLING = ("samseq", "noiseq")
"""The pipelines whose results depend on random numbers that are not R's."""
_COMPARED = ("lfc", "lfc_se", "stat", "p", "q")


class ReferenceCase:
    """A count table, its groups and covariates, and a file of R's answers for each pipeline."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.name = folder, folder.name
        self.counts, self.covariates = self._read("counts.tsv.gz"), self._read("groups.tsv")
        self.groups = self.covariates.pop("group")
        answered = (path.name.removesuffix(".tsv.gz") for path in sorted(folder.glob("*.tsv.gz")))
        self.pipelines = [name for name in answered if name not in ("counts", "factors")]

    def _read(self, file: str) -> pd.DataFrame:
        return pd.read_csv(self.folder / file, sep="\t", index_col=0, keep_default_na=False, na_values=["NA", "NaN"])

    def side_by_side(self, pipeline: str, seed: int = 0) -> pd.DataFrame:
        """`compare`'s table, with R's values in `lfc_r`, `lfc_se_r`, `stat_r`, `p_r` and `q_r`."""
        theirs = self._read(f"{pipeline}.tsv.gz").rename(columns={"posterior": "stat"})
        theirs = theirs.reindex(columns=list(_COMPARED)).add_suffix("_r")
        return compare(self.counts, self.groups, pipeline, covariates=self.covariates, seed=seed).join(theirs)

    def size_factor_errors(self) -> pd.Series:
        """For each normalizer, the widest disagreement in the log ratio of two samples' factors."""
        theirs = self._read("factors.tsv.gz")
        return pd.Series(
            {name: np.ptp(np.log(size_factors(self.counts, name) / theirs[name]).to_numpy()) for name in theirs}
        )


def reference_cases() -> dict[str, ReferenceCase]:
    sheets = sorted(project_path("tests/fixtures/reference").glob("*/groups.tsv"))
    return {sheet.parent.name: ReferenceCase(sheet.parent) for sheet in sheets}


def gene_errors(both: pd.DataFrame) -> pd.DataFrame:
    """Each gene's error in ``lfc``, ``lfc_se``, ``stat``, and log10 of ``p`` and ``q``, from `side_by_side`.

    Errors are relative above 1. They are missing where R has no value, and infinite where only R has one.
    """
    both = both.assign(**np.log10(both[["p", "p_r", "q", "q_r"]].clip(lower=1e-200)))
    errors = {}
    for name in _COMPARED:
        ours, theirs = both[name], both[f"{name}_r"]
        error = ((ours - theirs).abs() / theirs.abs().clip(lower=1)).mask(ours == theirs, 0)
        errors[name] = error.fillna(np.inf).where(theirs.notna())
    return pd.DataFrame(errors)


def measure_agreement(both: pd.DataFrame) -> dict[str, float]:
    """The errors that 99% of genes stay within, the worst gene's in p, and the calls at q < 0.05 with their overlap."""
    errors, ours, theirs = gene_errors(both), both.q < 0.05, both.q_r < 0.05
    return {
        **errors.quantile(0.99, interpolation="lower").add_suffix("_error"),
        "worst_p_error": errors.p.max(),
        "missing_differs": int((both.q.isna() != both.q_r.isna()).sum()),
        "calls": int(ours.sum()),
        "calls_r": int(theirs.sum()),
        "overlap": (ours & theirs).sum() / (ours | theirs).sum() if (ours | theirs).any() else 1.0,
    }
