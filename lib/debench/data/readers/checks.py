"""Make sure that a table holds raw read counts of distinct genes."""

import re

import numpy as np
import pandas as pd

from debench.data.readers.names import listing
from debench.errors import DebenchError

MAX_COUNT = 10**12
# The log2 of any real count is below this, and the largest count of any real library is above it.
MAX_LOGGED = 30
_HTSEQ_TOTALS = ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
_STAR_TOTALS = ("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous")
_SUMMARY_ROWS = [*_HTSEQ_TOTALS, *(f"__{name}" for name in _HTSEQ_TOTALS), *_STAR_TOTALS]
_TOTAL_ROWS = ("total", "total:", "totals", "grand total", "sum")
# What spreadsheets make of MARCH1, SEPT2, DEC1 and OCT4.
_MONTH = "(?:feb|mar|apr|sep|oct|nov|dec)t?"
_DATE = re.compile(rf"\d\d?[-. ]+{_MONTH}(?:-\d+)?|{_MONTH}-\d\d|\d{{4}}-\d\d-\d\d.*|\d\d?[/.]\d\d?[/.]\d{{2,4}}", re.I)


def drop_summary_rows(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Drop the rows in which HTSeq and STAR count the reads that belong to no gene, and a spreadsheet's sums."""
    is_summary = table.index.isin(_SUMMARY_ROWS) | table.index.astype(str).str.lower().isin(_TOTAL_ROWS)
    if is_summary.any():
        notes.append(f"Summary rows, which are not genes, were dropped: {listing(table.index[is_summary])}.")
    return table[~is_summary]


def check_gene_ids(ids: pd.Index, source: str) -> None:
    if ids.empty:
        raise DebenchError(f"There are no genes in {source}.")
    if "" in ids:
        row = int(np.argmax(ids == ""))
        raise DebenchError(f"In {source}, {f'the gene after {ids[row - 1]}' if row else 'the first gene'} has no id.")
    if ids.has_duplicates:
        repeated = ids[ids.duplicated()].unique()
        advice = (
            "A spreadsheet probably made dates of names such as MARCH1 and MARC1; go back to the original file."
            if any(map(_DATE.fullmatch, repeated))
            else "Give each row its own id, or add up the rows of one gene."
        )
        raise DebenchError(f"In {source}, a gene id is repeated: {listing(repeated)}. {advice}")


def as_raw_counts(counts: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    """Whole, non-negative counts. Estimated counts are rounded; normalized or logged values are refused."""
    values = counts.to_numpy()
    is_whole = (values == np.rint(values)).all()
    if sign := _sign_of_processing(values, is_whole):
        raise DebenchError(f"The values in {source} {sign}. The methods need raw read counts.")
    for is_wrong, fault in ((values < 0, "negative"), (values > MAX_COUNT, "too large to be a number of reads")):
        if is_wrong.any():
            row, column = np.argwhere(is_wrong)[0]
            raise DebenchError(
                f"In {source}, the count of gene {counts.index[row]} in sample {counts.columns[column]} "
                f"is {fault}: {values[row, column]:g}."
            )
    if not is_whole:
        notes.append("The counts are not whole numbers. They were taken as estimated counts, and rounded.")
        counts = counts.round()
    if (empty := counts.columns[counts.sum() == 0]).size:
        raise DebenchError(f"In {source}, there are no reads in sample {listing(empty)}. Remove it from the sheet.")
    if dates := [gene for gene in counts.index if _DATE.fullmatch(gene)]:
        notes.append(f"A spreadsheet probably made dates of some gene names, which were kept so: {listing(dates)}.")
    return counts


def _sign_of_processing(values: np.ndarray, is_whole: bool) -> str | None:
    totals = values.sum(axis=0)
    # Libraries subsampled to exactly a million reads are counts; rounded TPM only comes near.
    if np.allclose(totals, 1e6, rtol=0.005) and not (is_whole and (totals == 1e6).all()):
        return "look already normalized (TPM or CPM): every sample adds up to a million"
    if is_whole:
        return None
    if values.max() < MAX_LOGGED:
        return f"look logged: they are not whole numbers, and the largest is {values.max():.3g}"
    if totals.min() > 0.995 * totals.max():
        return "look already normalized: they are not whole numbers, and all samples have the same total"
    if _is_rescaled(values):
        return "look already normalized: each sample is whole numbers times a factor of its own"
    if _is_too_steady(values):
        return "look already normalized (FPKM or TPM): small values vary less between samples than counts can"
    return None


def _is_rescaled(values: np.ndarray) -> bool:
    """Counts over a size factor come in steps. So do estimates cut to a few decimals, but the same in every sample."""
    steps = []
    for column in values.T:
        gaps = np.diff(np.unique(column[column > 0])[:20])
        multiples = gaps / gaps.min(initial=np.inf)
        if gaps.size == 19 and np.abs(multiples - np.rint(multiples)).max() < 0.1 and np.median(multiples) < 2.5:
            steps.append(gaps.min())
    return 2 * len(steps) >= values.shape[1] and max(steps) > 1.02 * min(steps)


def _is_too_steady(values: np.ndarray) -> bool:
    """Counting noise alone makes the variance of a count as large as its mean."""
    means = values.mean(axis=1)
    low = values[(means > 0.2) & (means < 2)]
    return len(low) >= 50 and bool(np.median(low.var(axis=1, ddof=1) / low.mean(axis=1)) < 0.35)
