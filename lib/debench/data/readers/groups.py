"""Choose the two groups to compare."""

from collections.abc import Sequence

import pandas as pd

from debench.data.readers.names import listing, tidy
from debench.errors import DebenchError, unknown_name

MIN_REPLICATES = 2


def choose_groups(
    labels: pd.Series, wanted: Sequence[str] | None, baseline: str | None, notes: list[str]
) -> tuple[pd.Series, str]:
    """The group of each sample to compare, and the baseline: the one named, or else the first."""
    labels = _one_spelling(labels, notes)
    found = [label for label in labels.unique() if label]
    if wanted is None:
        if (labels == "").any():
            raise DebenchError(f"The sample sheet gives no group for {listing(labels.index[labels == ''])}.")
        pair = found
        if len(pair) == 1:
            raise DebenchError(f"The sample sheet has only one group, {pair[0]}; a comparison needs two.")
        if len(pair) != 2:
            raise DebenchError(
                f"The sample sheet has {len(found)} groups: {listing(found)}. "
                "Choose two with --groups BASELINE OTHER (groups=[...] in Python and in parameter files)."
            )
    else:
        pair = [] if isinstance(wanted, str) else [_find_group(name, found) for name in wanted]
        if len(pair) != 2 or pair[0] == pair[1]:
            raise DebenchError(f"groups must be a list of two different groups out of {listing(found)}.")
    chosen = labels[labels.isin(pair)]
    if len(chosen) < len(labels):
        notes.append(
            f"Samples in neither {pair[0]} nor {pair[1]} were left out: {listing(labels.index.drop(chosen.index))}."
        )
    sizes = chosen.value_counts()[pair]
    if sizes.min() < MIN_REPLICATES:
        raise DebenchError(
            f"Too few replicates: {pair[0]} has {sizes.iloc[0]} and {pair[1]} has {sizes.iloc[1]}. "
            f"Each group needs at least {MIN_REPLICATES} samples, or its variability cannot be estimated."
        )
    return chosen, pair[0] if baseline is None else _find_group(baseline, pair)


def _one_spelling(labels: pd.Series, notes: list[str]) -> pd.Series:
    """Labels that differ only in case are one group, unless case is all that tells the groups apart."""
    folded = labels.str.casefold()
    if folded[folded != ""].nunique() < 2:
        return labels
    usual = labels.groupby(folded.to_numpy()).transform(lambda spellings: max(spellings, key=list(spellings).count))
    if changes := sorted({f"{old} as {new}" for old, new in zip(labels, usual, strict=True) if old != new}):
        notes.append(f"Groups that differ only in letter case were taken as one: {listing(changes)}.")
    return usual


def _find_group(name: object, groups: list[str]) -> str:
    exact = [group for group in groups if group == tidy(name)]
    matches = exact or [group for group in groups if group.casefold() == tidy(name).casefold()]
    if len(matches) != 1:
        raise unknown_name("group", name, groups)
    return matches[0]
