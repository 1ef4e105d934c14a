"""Groups that are given in Python: joined to samples by name if they have names, and otherwise by position."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from debench.errors import DebenchError, unknown_name


def label_samples(groups: Any, samples: pd.Index, baseline: Any = None) -> tuple[list[str], list[str]]:
    """Labels as text in the order of the samples, and the two group names, baseline first.

    >>> labels, names = label_samples({"b": 1, "a": 0}, pd.Index(["a", "b"]))
    >>> labels, names
    (['0', '1'], ['1', '0'])
    """
    if not samples.is_unique:
        raise DebenchError(f"The counts have two columns named {samples[samples.duplicated()][0]!r}.")
    groups = _by_sample(groups, samples)
    if not groups.index.is_unique:
        raise DebenchError(f"The groups name sample {groups.index[groups.index.duplicated()][0]!r} twice.")
    label_of = {sample: str(label) for sample, label in groups.items() if not pd.isna(label)}
    if unlabelled := [sample for sample in samples if sample not in label_of]:
        raise DebenchError(f"Sample {unlabelled[0]!r} has no group. Label it, or leave it out of the counts.")
    if absent := label_of.keys() - set(samples):
        raise DebenchError(f"Sample {min(absent, key=str)!r} has a group but is not in the counts.")
    names = in_order(groups)
    if len(names) != 2:
        raise DebenchError(
            f"A comparison needs two groups, and these are: {', '.join(names)}. Keep the samples of two."
        )
    if baseline is not None and str(baseline) not in names:
        raise unknown_name("baseline", baseline, names)
    if baseline is not None and str(baseline) == names[1]:
        names.reverse()
    return [label_of[sample] for sample in samples], names


def in_order(groups: pd.Series) -> list[str]:
    """The groups that occur, as text: in the order of an ordered Categorical, or else as they appear."""
    groups = groups.sort_values() if getattr(groups.dtype, "ordered", False) else groups
    return list(dict.fromkeys(str(label) for label in groups if not pd.isna(label)))


def is_row_numbers(index: pd.Index) -> bool:
    """Whether an index may be what `read_csv` numbered the rows with, perhaps filtered or sorted since."""
    return index.name is None and index.dtype.kind in "iu"


def unnamed_groups() -> DebenchError:
    return DebenchError(
        "The groups are indexed by row numbers, not by the names of the samples. Join them by name, as with "
        'sheet.set_index("sample").group, or give a list in the order of the columns.'
    )


def _by_sample(groups: Any, samples: pd.Index) -> pd.Series:
    if isinstance(groups, set) or getattr(groups, "ndim", 1) != 1:
        raise DebenchError("The groups must be one label a sample: a Series or dict by name, or a list.")
    if not isinstance(groups, pd.Series | Mapping):
        groups = pd.Series(groups)
        if len(groups) != len(samples):
            raise DebenchError(f"There are {len(samples)} samples but {len(groups)} group labels.")
        return groups.set_axis(samples)
    series = groups if isinstance(groups, pd.Series) else pd.Series(groups)
    if series.index.equals(samples):
        return series
    # read_csv gives numbered samples as text in a header, and as numbers in a column.
    by_text = dict(zip(map(str, samples), samples, strict=True))
    if set(map(str, series.index)) == by_text.keys() and len(by_text) == len(samples):
        return series.set_axis([by_text[str(name)] for name in series.index])
    if isinstance(groups, pd.Series) and is_row_numbers(groups.index):
        raise unnamed_groups()
    return series
