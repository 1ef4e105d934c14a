"""The sample sheet of a GDC cart, which has a row for each file of any kind."""

import pandas as pd

from debench.data.readers.names import find_columns, listing

GDC_KEYS = ("fileid", "filename", "caseid", "sampleid")


def is_gdc_sheet(table: pd.DataFrame) -> bool:
    return len(find_columns(table.columns, GDC_KEYS)) == len(GDC_KEYS)


def one_count_file_a_sample(table: pd.DataFrame, notes: list[str]) -> pd.DataFrame:
    _, file, _, sample = find_columns(table.columns, GDC_KEYS)
    has_counts = table[file].str.contains(r"gene_counts|htseq[._]counts")
    if has_counts.any() and not has_counts.all():
        notes.append(f"Files of the cart that hold no gene counts were left out: {listing(table[file][~has_counts])}.")
        table = table[has_counts]
    # Where samples were pooled, a cell has a value for each: "Tumor, Tumor".
    table = table.map(lambda cell: ", ".join(dict.fromkeys(cell.split(", "))))
    # Some samples were sequenced from two aliquots. They are not independent replicates.
    repeated = table[sample].duplicated()
    if repeated.any():
        notes.append(f"Of the several files of {listing(table[sample][repeated].unique())}, the first was used.")
    return table[~repeated]
