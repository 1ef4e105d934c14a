"""The sample sheet: which samples there are, and which column says their group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from debench.data.readers.gdc import is_gdc_sheet, one_count_file_a_sample
from debench.data.readers.groups import choose_groups
from debench.data.readers.headings import (
    DESCRIPTIVE_KEYS,
    FILE_KEYS,
    GROUP_KEYS,
    PLAIN_GROUP_KEYS,
    SAMPLE_KEYS,
    SHEET_KEYS,
    design_role,
)
from debench.data.readers.labels import in_order, is_row_numbers, unnamed_groups
from debench.data.readers.limits import check_size
from debench.data.readers.matching import match_names, owners_of_labels, without_lane
from debench.data.readers.names import column_key, find_columns, listing, tidy
from debench.data.readers.runs import biosample_columns, samples_of_runs
from debench.data.readers.sheet_file import read_sheet_file
from debench.errors import DebenchError, unknown_name


@dataclass(frozen=True)
class Sheet:
    """`groups` and `facts`, the other columns, have the samples to compare.

    `runs` is the whole sheet indexed by sample, in which a sample may have several rows. `aliases` are its columns
    that may name a run or a sample. `is_numbered` says that these names may be mere row numbers.
    """

    groups: pd.Series
    baseline: str
    facts: pd.DataFrame
    runs: pd.DataFrame
    aliases: list[str]
    is_numbered: bool

    def count_found(self, labels: Sequence[str]) -> int:
        return self.fit(labels)[0]

    def fit(self, labels: Sequence[str]) -> tuple[int, int]:
        """A score: how many rows are found among the labels, and then how much the alias that finds them is trusted."""
        alias, found = self._best_match(labels)
        return len(found), -self.aliases.index(alias)

    def locate(self, labels: Sequence[str], source: str, notes: list[str]) -> tuple[dict[int, str], list[str]]:
        """The sample to compare at each position among the labels, and the labels that the sheet does not know."""
        alias, found = self._best_match(labels)
        known = {position for matches in found.values() for position in matches}
        unknown = [label for position, label in enumerate(labels) if position not in known]
        unlisted = [label for label in unknown if label and column_key(label) not in DESCRIPTIVE_KEYS]
        if self.is_numbered and (unlisted or len(found) < len(self.runs)):
            raise unnamed_groups()
        if column_key(alias) not in SHEET_KEYS and match_names([alias], unlisted):
            raise DebenchError(f"The sample sheet has no header: {alias}, on its first line, is a sample. Add one.")
        rows = np.flatnonzero(self.runs.index.isin(self.groups.index)).tolist()
        samples = self.runs.index[rows]
        names = samples if samples.is_unique else self.runs[alias].iloc[rows]
        if missing := [name for name, row in zip(names, rows, strict=True) if row not in found]:
            raise DebenchError(
                f"The sample sheet lists {listing(list(dict.fromkeys(missing)))}, which {source} does not have. "
                f"It has {listing([label for label in labels if label])}."
            )
        owners = owners_of_labels(samples.tolist(), [found[row] for row in rows], labels, source)
        renamed = [f"{labels[position]} for {name}" for position, name in owners.items() if labels[position] != name]
        if len(owners) == len(self.groups) < len(rows):
            notes.append("The sample sheet lists several runs of a sample, which were already summed in the counts.")
        if len(owners) == len(self.groups) and renamed:
            notes.append(f"Samples were recognised under other labels, such as {renamed[0]}.")
        return owners, unknown

    def _best_match(self, labels: Sequence[str]) -> tuple[str, dict[int, list[int]]]:
        """The alias that finds the most rows by their own names, or among equals by their lanes, and its matches."""
        found, scores = {}, {}
        for alias in self.aliases:
            found[alias] = match_names(self.runs[alias].tolist(), labels)
            # If the first run is named as its sample, the names of the runs find more labels than those of the samples.
            scores[alias] = len(found[alias]), len({positions[0] for positions in found[alias].values()})
            if min(scores[alias]) == len(self.runs):
                return alias, found[alias]
        best = [alias for alias in found if scores[alias] == max(scores.values())]
        if any(label != without_lane(label) for label in labels):
            found = {alias: match_names(self.runs[alias].tolist(), labels, lanes=True) for alias in best}
        alias = max(best, key=lambda alias: len(found[alias]))
        return alias, found[alias]


def read_sheet(
    samples: Any, *, group_column: str | None, groups: Sequence[str] | None, baseline: str | None, notes: list[str]
) -> Sheet:
    """Read a sheet from a file, a DataFrame, or a Series or mapping from sample to group."""
    is_file = isinstance(samples, str | PathLike)
    given = read_sheet_file(Path(samples).expanduser(), notes) if is_file else _from_python(samples)
    check_size((0, len(given)), "The sample sheet")
    table = given.astype(object).map(tidy).drop_duplicates()
    if (repeated := table.columns[table.columns.duplicated()]).size:
        raise DebenchError(f"The sample sheet has more than one column named {repeated[0]!r}.")
    if is_gdc_sheet(table):
        table = one_count_file_a_sample(table, notes)
    naming = [heading for heading in _naming_columns(table) if not heading or heading != group_column]
    if not naming:
        raise DebenchError(f"The column {group_column} names the samples, so it cannot also hold their groups.")
    if (unnamed := table.index[table[naming[0]] == ""]).size:
        raise DebenchError(f"Row {unnamed[0]} of the sample sheet has no sample name.")
    files = find_columns(table.columns.drop(naming[0]), FILE_KEYS)
    biosamples = biosample_columns(table)
    facts = table.drop(columns=[naming[0], *files, ""], errors="ignore")
    heading = _group_column(facts.drop(columns=biosamples, errors="ignore"), group_column, notes)

    names = samples_of_runs(table, naming, heading)
    table, facts = table.set_axis(names.tolist()), facts.set_axis(names.tolist())
    is_steady = facts.groupby(level=0).nunique().max() == 1
    is_first = ~table.index.duplicated()
    try:
        chosen, first = choose_groups(table[heading][is_first], groups, baseline, notes)
    except DebenchError as error:
        if is_first.all():
            raise
        raise DebenchError(
            f"{error} Rows with the same {names.name or 'name'} were taken as runs of one sample."
        ) from None
    if groups is None and baseline is None and getattr(given[heading].dtype, "ordered", False):
        first = next(name for name in map(tidy, in_order(given[heading])) if name in set(chosen))
    facts = facts.loc[is_first, is_steady].loc[chosen.index].drop(columns=[heading, names.name], errors="ignore")
    # A sheet that names each sample's file overrules what the files happen to be called.
    aliases = list(dict.fromkeys([*(file for file in files if file in naming), *naming, *biosamples]))
    is_numbered = isinstance(samples, pd.Series | pd.DataFrame) and is_row_numbers(samples.index) and not naming[0]
    return Sheet(chosen, first, facts, table, aliases, is_numbered)


def _from_python(samples: Any) -> pd.DataFrame:
    if isinstance(samples, Mapping | pd.Series):
        samples = pd.Series(samples).to_frame("group")
    if not isinstance(samples, pd.DataFrame):
        raise DebenchError(
            "samples must be a path, a DataFrame, or a Series or dict from sample to group. "
            "A list of groups goes only with counts that are already in memory."
        )
    if samples.empty:
        raise DebenchError("The sample sheet is empty.")
    table = samples.rename(columns=tidy)
    if not isinstance(samples.index, pd.RangeIndex) or table.shape[1] == 1:
        table.insert(0, "", samples.index.to_numpy(), allow_duplicates=True)
    return table


def _naming_columns(table: pd.DataFrame) -> list[str]:
    """The columns that may name samples, the one to call them by first."""
    if table.shape[1] == 2 and "" in table and not find_columns(table.columns, SAMPLE_KEYS):
        return [""]
    named = find_columns(table.columns, SAMPLE_KEYS)
    others = [heading for heading in table if heading not in named and table[heading].is_unique]
    # Row numbers and measurements could match numbered samples by chance.
    others = [heading for heading in others if not table[heading].str.fullmatch(r"[\d.]+").all()]
    if len(named) and not table[named[0]].is_unique and "" in others:
        return [*others, *named]
    return [*named, *others] or [table.columns[0]]


def _group_column(facts: pd.DataFrame, wanted: str | None, notes: list[str]) -> str:
    if wanted is not None:
        if tidy(wanted) in facts:
            return tidy(wanted)
        if found := find_columns(facts.columns, [column_key(wanted)]):
            return found[0]
        raise unknown_name("group column", wanted, facts.columns)
    if facts.columns.empty:
        raise DebenchError("The sample sheet has no column of groups beside the names of the samples.")
    if facts.shape[1] == 1:
        return facts.columns[0]
    grouping = [heading for heading in facts if 1 < facts[heading].nunique() < len(facts)]
    candidates = (
        find_columns(facts.columns, PLAIN_GROUP_KEYS)[:1]
        or find_columns(grouping, GROUP_KEYS)
        or [heading for heading in grouping if not design_role(heading)]
    )
    if len(candidates) != 1:
        raise DebenchError(
            f"Cannot tell which column of the sample sheet holds the groups: {listing(candidates or facts.columns)}. "
            "Name it with --group-column (group_column= in Python)."
        )
    if column_key(candidates[0]) != "group":
        notes.append(f"The groups were taken from the column {candidates[0]}.")
    return candidates[0]
