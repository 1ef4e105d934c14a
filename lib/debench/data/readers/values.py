"""Make sure that the values of a table are raw read counts."""

import numpy as np
import pandas as pd

from debench.data.readers.limits import row_blocks
from debench.data.readers.names import listing
from debench.errors import DebenchError

MAX_COUNT = 10**12
# The log2 of any real count is below this, and the largest count of any real library is above it.
MAX_LOGGED = 30


def check_not_processed(counts: pd.DataFrame, source: str) -> None:
    if sign := _sign_of_processing(counts.to_numpy()):
        raise DebenchError(f"The values in {source} {sign}. The methods need raw read counts.")


def check_range(counts: pd.DataFrame, source: str) -> None:
    values = counts.to_numpy()
    if values.min() < 0 or values.max() > MAX_COUNT:
        row, column = np.argwhere((values < 0) | (values > MAX_COUNT))[0]
        fault = "negative" if values[row, column] < 0 else "too large to be a number of reads"
        raise DebenchError(
            f"In {source}, the count of gene {counts.index[row]} in sample {counts.columns[column]} "
            f"is {fault}: {values[row, column]:g}."
        )


def as_whole_counts(counts: pd.DataFrame, source: str, notes: list[str]) -> pd.DataFrame:
    """Rounded, and in the smallest type that holds them."""
    values = counts.to_numpy()
    if not _is_whole(values):
        notes.append("The counts are not whole numbers. They were taken as estimated counts, and rounded.")
    whole = np.rint(values, out=np.empty(values.shape, np.min_scalar_type(round(values.max()))), casting="unsafe")
    if (empty := counts.columns[~whole.any(axis=0)]).size:
        raise DebenchError(f"In {source}, there are no reads in sample {listing(empty)}. Remove it from the sheet.")
    return pd.DataFrame(whole, counts.index, counts.columns, copy=False)


def _is_whole(values: np.ndarray) -> bool:
    return all((values[rows] == np.rint(values[rows])).all() for rows in row_blocks(values.shape))


def _sign_of_processing(values: np.ndarray) -> str | None:
    totals, is_whole = values.sum(axis=0), _is_whole(values)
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
    return _sign_of_fpkm(values, np.median(totals))


def _sign_of_fpkm(values: np.ndarray, total: float) -> str | None:
    """FPKM adds up to a million over the mean length in kilobases, which is less than most libraries have reads."""
    some = values[:: len(row_blocks(values.shape))]
    positive = some[some > 0]
    # Estimated counts fall below 1 only where reads are shared out, and many genes have exactly one read.
    if total < 5e6 and (positive < 1).sum() > max(0.2 * positive.size, 10 * (positive == 1).sum()):
        return "look already normalized (FPKM or TPM): many lie between 0 and 1, and few are whole numbers"
    # The same, once the weak genes have been filtered out.
    if total < 1.5e6 and len(values) >= 5000 and (positive % 1 == 0).mean() < 0.02:
        return "look already normalized (FPKM or TPM): hardly any are whole, and they add up to too few reads"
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
