"""A GTF or GFF3 file as a table of transcripts and genes."""

import re
from pathlib import Path
from urllib.parse import unquote

import pandas as pd

from debench.data.readers.grid import reading
from debench.data.readers.limits import MAX_GTF_LINES, MAX_LINES, too_large
from debench.data.readers.text import numbered_lines
from debench.errors import DebenchError

# Ensembl and NCBI put the kind of a GFF3 feature before its id.
KIND_PREFIX = re.compile("^(gene|transcript|rna)[:-]")
_ATTRIBUTE = re.compile(r'\b(\w++)[ =]+(?:"([^"]*)"|([^;]*))')
# A pattern that begins with fixed text is found several times faster.
_GTF_IDS = re.compile(r"_id(?:(?<=gene_id)|(?<=transcript_id)) +[^;]*")
_GFF3_PARTS = re.compile("exon|intron|CDS|.*(UTR|codon).*")
_COLUMNS = {
    "transcript_id": ("transcript_id",),
    "gene_id": ("gene_id",),
    "symbol": ("gene_name", "gene_symbol", "gene", "Name"),
    "biotype": ("gene_biotype", "gene_type", "biotype"),
}


def is_gtf(path: Path) -> bool:
    return any(suffix.lower() in (".gtf", ".gff", ".gff3") for suffix in path.suffixes[-2:])


def read_gtf(path: Path) -> pd.DataFrame:
    """A row for each transcript and each gene, with the gene's symbol and biotype if the file has them."""
    rows: dict[object, tuple[str | None, ...]] = {}
    with reading(path):
        for number, line in numbered_lines(path, MAX_GTF_LINES):
            if line.startswith("##FASTA"):
                break
            fields = line.split("\t", 8)
            if len(fields) < 9 or line.startswith("#"):
                if rows and len(fields) > 1 and not line.startswith("#"):
                    raise DebenchError(f"Line {number} of {path} does not have nine columns.")
                continue
            # A GTF file may have only exons, each of which repeats the ids of its transcript and gene.
            if ids := tuple(_GTF_IDS.findall(fields[8])):
                if ids not in rows:
                    rows[ids] = _row(_attributes(fields[8]))
            elif "ID=" in fields[8] and not ("Parent=" in fields[8] and _GFF3_PARTS.fullmatch(fields[2])):
                attributes = _attributes(fields[8])
                rows[attributes.get("ID")] = _gff3_row(attributes, rows)
            if len(rows) > MAX_LINES:
                raise too_large(path)
    table = pd.DataFrame(rows.values(), columns=list(_COLUMNS), dtype=object).dropna(subset="gene_id")
    if table.empty:
        raise DebenchError(
            f"{path} has no genes: a GTF or GFF3 file has nine columns between tabs, with gene_id or ID."
        )
    facts = table.groupby("gene_id").transform("first")[["symbol", "biotype"]].dropna(axis=1, how="all")
    return table[["transcript_id", "gene_id"]].join(facts)


def _attributes(text: str) -> dict[str, str]:
    return {key: quoted or unquote(plain.strip()) for key, quoted, plain in _ATTRIBUTE.findall(text)}


def _row(attributes: dict[str, str]) -> tuple[str | None, ...]:
    return tuple(next(filter(None, map(attributes.get, keys)), None) for keys in _COLUMNS.values())


def _gff3_row(attributes: dict[str, str], earlier: dict[object, tuple[str | None, ...]]) -> tuple[str | None, ...]:
    """A feature without a parent is a gene. Any other is a transcript, whose name and biotype are not the gene's."""
    own_id = KIND_PREFIX.sub("", attributes.get("ID", ""))
    if not (parent := attributes.get("Parent")):
        return _row({"gene_id": own_id, **attributes})
    gene = earlier[parent][1] if parent in earlier else attributes.get("gene_id", KIND_PREFIX.sub("", parent))
    return attributes.get("transcript_id", own_id), gene, None, None
