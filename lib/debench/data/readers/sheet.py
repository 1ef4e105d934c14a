"""The sample sheet: which samples there are, and which column says their group."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from debench.data.readers.design import choose_groups, ignored_design, looks_like_design
from debench.data.readers.grid import HEAD, full_rows, read_grid, table_below, without_remarks
from debench.data.readers.limits import check_size
from debench.data.readers.matching import match_names, one_label_each
from debench.data.readers.names import column_key, find_columns, listing, tidy
from debench.errors import DebenchError, unknown_name

SAMPLE_KEYS = ("sample", "sampleid", "samplename", "samples", "id", "name", "run", "library")
FILE_KEYS = ("filename", "file", "path", "bam", "fileid")
PLAIN_GROUP_KEYS = ("group", "groups", "condition")
GROUP_KEYS = ("treatment", "genotype", "phenotype", "status", "class", "type", "sampletype", "tissuetype")
GDC_KEYS = ("fileid", "filename", "caseid", "sampleid")


@dataclass(frozen=True)
class Sheet:
    """`groups` has the samples to compare. `aliases` has all samples, with each column that may name them."""

    groups: pd.Series
    baseline: str
    aliases: pd.DataFrame
    headings: list[str]

    def count_found(self, labels: Sequence[str]) -> int:
        return len(self._best_match(labels))

    def locate(self, labels: Sequence[str], source: str, notes: list[str]) -> tuple[list[int], list[str]]:
        """The position among the labels of each sample to compare, and the labels that the sheet does not know."""
        found = self._best_match(labels)
        names = self.groups.index.tolist()
        rows = self.aliases.index.get_indexer(self.groups.index)
        positions = one_label_each(names, [found.get(row, []) for row in rows], labels, source)
        for name, position in zip(names, positions, strict=True):
            if name != labels[position]:
                notes.append(f"Samples were recognised under other labels, such as {labels[position]} for {name}.")
                break
        known = {position for matches in found.values() for position in matches}
        return positions, [label for position, label in enumerate(labels) if position not in known]

    def _best_match(self, labels: Sequence[str]) -> dict[int, list[int]]:
        return max((match_names(names.tolist(), labels) for _, names in self.aliases.items()), key=len)


def read_sheet(
    samples: Any, *, group_column: str | None, groups: Sequence[str] | None, baseline: str | None, notes: list[str]
) -> Sheet:
    """Read a sheet from a file, a DataFrame, or a Series or mapping from sample to group."""
    table = (
        _read_file(Path(samples).expanduser(), notes) if isinstance(samples, str | PathLike) else _from_python(samples)
    )
    check_size((0, len(table)), "The sample sheet")
    table = table.map(tidy).drop_duplicates()
    if (repeated := table.columns[table.columns.duplicated()]).size:
        raise DebenchError(f"The sample sheet has more than one column named {repeated[0]!r}.")
    is_gdc = len(find_columns(table.columns, GDC_KEYS)) == len(GDC_KEYS)
    naming = [heading for heading in _naming_columns(table) if not heading or heading != group_column]
    if not naming:
        raise DebenchError(f"The column {group_column} names the samples, so it cannot also hold their groups.")
    if is_gdc:
        table = _one_file_a_sample(table, naming[0], notes)
    table = table.set_axis(_sample_names(table[naming[0]]))
    files = find_columns(naming[1:], FILE_KEYS)
    facts = table.drop(columns=[naming[0], *files])
    heading = _group_column(facts, group_column, notes)
    chosen, baseline = choose_groups(table[heading], groups, baseline, notes)
    notes.extend(ignored_design(facts.loc[chosen.index].drop(columns=heading), chosen))
    # A sheet that names each sample's file overrules what the files happen to be called.
    return Sheet(chosen, baseline, table[list(dict.fromkeys([*files, *naming]))], table.columns.tolist())


def _read_file(path: Path, notes: list[str]) -> pd.DataFrame:
    grid = read_grid(path, notes, ("samples", "samplesheet", "metadata", "coldata", "design"))
    if grid.shape[1] < 2:
        raise DebenchError(f"The sample sheet {path} needs two columns, one of samples and one of groups.")
    rows = full_rows(grid)
    known = {*SAMPLE_KEYS, *FILE_KEYS, *PLAIN_GROUP_KEYS, *GROUP_KEYS}
    hits = grid.head(HEAD).map(lambda cell: column_key(cell) in known).sum(axis=1)
    # A title may hold one such word; a header holds more, or is as wide as the table.
    hits = hits[(hits > 1) | (hits.index.isin(rows.index[:3]) & (hits > 0))]
    if hits.size:
        return table_below(grid, hits.idxmax(), path)
    # Over a single column of groups, R and pandas write a header of one word.
    above = grid.loc[: rows.index[0] - 1].tail(1)
    words = " ".join(above.to_numpy().ravel()).split()
    if grid.shape[1] == 2 and len(words) == 1 and words[0].isidentifier() and column_key(words[0]) not in SAMPLE_KEYS:
        return table_below(grid, above.index[0], path)
    second = rows.iloc[:, 1].map(column_key)
    if grid.shape[1] == 2 and (second == second.iloc[0]).sum() > 1:
        notes.append(f"{path.name} has no header, so its columns were taken as sample and group.")
        return without_remarks(grid.loc[rows.index[0] :]).set_axis(["sample", "group"], axis=1)
    return table_below(grid, rows.index[0], path)


def _from_python(samples: Any) -> pd.DataFrame:
    if isinstance(samples, Mapping | pd.Series):
        samples = pd.Series(samples).rename("group").rename_axis("sample").reset_index()
    if not isinstance(samples, pd.DataFrame):
        raise DebenchError(
            "samples must be a path, a DataFrame, or a Series or dict from sample to group. "
            "A list of groups goes only with counts that are already in memory."
        )
    table = samples.astype(object).rename(columns=tidy)
    if not isinstance(samples.index, pd.RangeIndex) or table.shape[1] == 1:
        table.insert(0, "", samples.index.to_numpy(), allow_duplicates=True)
    return table


def _naming_columns(table: pd.DataFrame) -> list[str]:
    """The columns that may name samples, the one to call them by first."""
    named = find_columns(table.columns, SAMPLE_KEYS)
    others = [heading for heading in table if heading not in named and table[heading].is_unique]
    # Row numbers and measurements could match numbered samples by chance.
    others = [heading for heading in others if not table[heading].str.fullmatch(r"[\d.]+").all()]
    if len(named) and not table[named[0]].is_unique and "" in others:
        return [*others, *named]
    return [*named, *others] or [table.columns[0]]


def _sample_names(names: pd.Series) -> pd.Index:
    if (names == "").any():
        raise DebenchError(f"Row {names.index[names == ''][0]} of the sample sheet has no sample name.")
    if not names.is_unique:
        raise DebenchError(f"The sample sheet lists {listing(names[names.duplicated()].unique())} more than once.")
    return pd.Index(names.tolist())


def _one_file_a_sample(table: pd.DataFrame, sample_column: str, notes: list[str]) -> pd.DataFrame:
    """The GDC lists some samples twice, sequenced from two aliquots. They are not independent replicates."""
    repeated = table[sample_column].duplicated()
    if repeated.any():
        notes.append(f"Of the several files of {listing(table[sample_column][repeated].unique())}, the first was used.")
    return table[~repeated]


def _group_column(facts: pd.DataFrame, wanted: str | None, notes: list[str]) -> str:
    if wanted is not None:
        if tidy(wanted) in facts:
            return tidy(wanted)
        if found := find_columns(facts.columns, [column_key(wanted)]):
            return found[0]
        raise unknown_name("group column", wanted, facts.columns)
    if facts.shape[1] == 1:
        return facts.columns[0]
    grouping = [heading for heading in facts if 1 < facts[heading].nunique() < len(facts)]
    candidates = (
        find_columns(facts.columns, PLAIN_GROUP_KEYS)[:1]
        or find_columns(grouping, GROUP_KEYS)
        or [heading for heading in grouping if not looks_like_design(heading)]
    )
    if len(candidates) != 1:
        raise DebenchError(
            f"Cannot tell which column of the sample sheet holds the groups: {listing(candidates or facts.columns)}. "
            "Name it with --group-column (group_column= in Python)."
        )
    if column_key(candidates[0]) != "group":
        notes.append(f"The groups were taken from the column {candidates[0]}.")
    return candidates[0]
