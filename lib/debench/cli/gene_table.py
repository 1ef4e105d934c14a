"""What `debench compare` writes: one pipeline's result for every gene."""

import sys
from pathlib import Path
from typing import Any

from debench.data import load
from debench.errors import DebenchError
from debench.files import write_atomically
from debench.methods import compare, get_pipeline
from debench.report.tables import to_tsv

_HEADER = b"gene\tlfc\tstat\tp\tq\tmean\tnote\n"
_LEVEL = 0.05


def write_gene_table(counts: str, pipeline: str, out: Path, *, seed: int = 0, **data_options: Any) -> Path:
    """Compare the two groups and write the table. It may replace an earlier such table, and nothing else."""
    label = get_pipeline(pipeline).label
    _check_replaceable(out)
    data = load(counts, **data_options)
    for note in data.notes:
        print(note, file=sys.stderr)
    genes = compare(data.counts, data.groups, pipeline, seed=seed)
    write_atomically(out, to_tsv(genes.rename_axis("gene")).encode())
    sizes = data.group_sizes
    print(
        f"{label}, {data.other} ({sizes[data.other]}) over {data.baseline} ({sizes[data.baseline]}): "
        f"{(genes['q'] <= _LEVEL).sum():,} of {len(genes):,} genes have q <= {_LEVEL}.",
        file=sys.stderr,
    )
    return out


def _check_replaceable(out: Path) -> None:
    if out.exists() and not out.is_file():
        raise DebenchError(f"{out} is not a file; --out takes the name of the table to write.")
    if out.exists():
        with out.open("rb") as existing:
            if existing.read(len(_HEADER)) not in (_HEADER, b""):
                raise DebenchError(f"{out} exists and was not written by debench. Choose another name.")
