"""What `debench compare` writes: one pipeline's result for every gene, and beside it a record of how it was made."""

import json
import sys
from hashlib import sha256
from pathlib import Path
from typing import Any

from debench.data import load
from debench.errors import Caution, DebenchError
from debench.files import write_atomically
from debench.methods import DEFAULT_PIPELINE, get_pipeline
from debench.methods.compare import tabulate
from debench.report.tables import to_tsv

_LEVEL = 0.05


def write_gene_table(counts: str, pipeline: str | None, out: Path, *, seed: int = 0, **data_options: Any) -> Path:
    """Compare the two groups and write the table. It may replace only an earlier such table that nobody has edited."""
    chosen = get_pipeline(pipeline or DEFAULT_PIPELINE)
    _check_replaceable(out)
    data = load(counts, **data_options)
    genes, remarks = tabulate(data, None, chosen, seed=seed)
    table = to_tsv(genes.rename_axis("gene")).encode()
    _check_replaceable(out)
    write_atomically(out, table)
    record = {"counts": data.name, **genes.attrs, "table_sha256": sha256(table).hexdigest()}
    write_atomically(_record_of(out), _sealed(record))

    for remark in [*data.reading_notes, *remarks]:
        print(f"debench: warning: {remark}" if isinstance(remark, Caution) else remark, file=sys.stderr)
    sizes = data.group_sizes
    print(
        f"{chosen.label}, {data.other} ({sizes[data.other]}) over {data.baseline} ({sizes[data.baseline]}): "
        f"{(genes['q'] <= _LEVEL).sum():,} of the {genes['q'].count():,} genes tested have q <= {_LEVEL}.",
        file=sys.stderr,
    )
    return out


def _record_of(table: Path) -> Path:
    return table.with_name(f"{table.name}.json")


def _sealed(record: dict[str, Any]) -> bytes:
    """As JSON that ends with a checksum of the rest, so that an edit shows."""
    rest = {name: value for name, value in record.items() if name != "sha256"}
    checksum = sha256(json.dumps(rest).encode()).hexdigest()
    return f"{json.dumps(rest | {'sha256': checksum}, indent=2, ensure_ascii=False)}\n".encode()


def _check_replaceable(out: Path) -> None:
    if out.exists() and not out.is_file():
        raise DebenchError(f"{out} is not a file; --out takes the name of the table to write.")
    record, beside = {}, _record_of(out)
    if beside.exists():
        try:
            is_ours = _sealed(record := json.loads(beside.read_bytes())) == beside.read_bytes()
        except (ValueError, AttributeError):
            is_ours = False
        if not is_ours:
            raise _foreign(beside)
    if out.exists() and (table := out.read_bytes()) and sha256(table).hexdigest() != record.get("table_sha256"):
        raise _foreign(out)


def _foreign(path: Path) -> DebenchError:
    return DebenchError(f"{path} was not written by debench, or was edited since. Move it away or choose another name.")
