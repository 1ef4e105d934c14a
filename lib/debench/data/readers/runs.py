"""Runs and lanes of one sample. As replicates they would hide the variation between samples, so they are summed."""

import re

import numpy as np
import pandas as pd

from debench.data.readers.headings import SAMPLE_KEYS
from debench.data.readers.matching import without_lane
from debench.data.readers.names import column_key, find_columns, listing
from debench.errors import DebenchError

BIOSAMPLE_KEYS = ("biosample", "biosampleid", "biologicalsample", "sampleaccession")
# Samples and libraries in BioSample, SRA, ENA, DDBJ and GEO.
_ACCESSION = r"(SAM[NED][A-Z]?|[SED]R[SX]|GSM)\d+"
_TECHNICAL = re.compile("tech(nical)?rep")
_RUN_HEADING = re.compile("run|lane|fastq|fq|file|flowcell|unit|tech")


def biosample_columns(table: pd.DataFrame) -> list[str]:
    """The columns that say which sample a run is of, whatever the rows are called."""
    accessions = [heading for heading in table if table[heading].str.fullmatch(_ACCESSION).all()]
    return [*find_columns(table.columns, BIOSAMPLE_KEYS), *accessions]


def samples_of_runs(table: pd.DataFrame, naming: list[str], group: str) -> pd.Series:
    """The sample of each row of a sheet, named for the column that says so. `naming` begins with the rows' names."""
    names, groups = table[naming[0]], table[group].str.casefold()
    of_runs = [heading for heading in table if heading in naming or _RUN_HEADING.search(column_key(heading))]
    if (twice := names[table.duplicated(of_runs)]).size:
        raise DebenchError(f"The sample sheet lists {listing(twice.unique())} more than once.")
    biosamples = [heading for heading in biosample_columns(table) if not _is_source(table[heading], groups)]
    for heading in (naming[0], *biosamples):
        samples = table[heading].mask(table[heading].isin(["", "NA"]), names)
        if (split := _in_several_groups(samples, groups)).size:
            raise DebenchError(f"The sample sheet lists {listing(split)} more than once, in different groups.")
        if not samples.is_unique:
            return samples
    # Row names may be runs, or the column beside them a mere description; L001 may be a lane, or a patient.
    beside = [table[heading] for heading in find_columns(table.columns, SAMPLE_KEYS[:3])[:1] if heading != group]
    for samples in (*beside, names.map(without_lane)):
        has_replicates = samples.groupby(groups.to_numpy()).nunique().min() > 1
        if not samples.is_unique and all(samples) and has_replicates and _in_several_groups(samples, groups).empty:
            return samples
    technical = [heading for heading in table if _TECHNICAL.match(column_key(heading)) and table[heading].nunique() > 1]
    return (
        _samples_of_technical_replicates(table, names, technical[0])
        if technical and not biosample_columns(table)
        else names
    )


def sum_runs(counts: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    """Add up the columns that have the same name."""
    if counts.columns.is_unique:
        return counts
    codes, samples = counts.columns.factorize()
    notes.append(
        f"Runs of one sample are not replicates, so they were summed: {len(codes)} runs give {len(samples)} samples, "
        f"with several in {listing(samples[np.bincount(codes) > 1])}."
    )
    sums = np.zeros((len(samples), len(counts)))
    for code, run in zip(codes, counts.to_numpy().T, strict=True):
        sums[code] += run
    return pd.DataFrame(sums.T, counts.index, samples, copy=False)


def _samples_of_technical_replicates(table: pd.DataFrame, names: pd.Series, technical: str) -> pd.Series:
    """Rows that are described alike but for the number of the replicate are one sample, named for the first."""
    alike = [heading for heading in table if not (table[heading].is_unique or _RUN_HEADING.search(column_key(heading)))]
    if not alike or not table.duplicated(alike).any() or table.duplicated([*alike, technical]).any():
        raise DebenchError(
            f"The column {technical} marks technical replicates. Add a column biosample that says which sample each "
            "is of, so that they can be summed."
        )
    return (
        names.groupby([table[heading].to_numpy() for heading in alike]).transform("first").rename(" and ".join(alike))
    )


def _is_source(accessions: pd.Series, groups: pd.Series) -> bool:
    """One accession for all is a cell line, and one that is once in each group is a donor."""
    return accessions.nunique() == 1 or not pd.MultiIndex.from_arrays([accessions, groups]).has_duplicates


def _in_several_groups(samples: pd.Series, groups: pd.Series) -> pd.Index:
    sizes = groups.groupby(samples.to_numpy(), sort=False).nunique()
    return sizes.index[sizes > 1]
