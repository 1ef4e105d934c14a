"""From counts of transcripts to counts of genes (Soneson, Love and Robinson 2015)."""

import re
from typing import Any

import numpy as np
import pandas as pd

from debench.data.readers.annotation import gene_facts, read_gene_table, texts_under
from debench.data.readers.gtf import KIND_PREFIX
from debench.data.readers.headings import ID_KEYS, TRANSCRIPT_KEYS
from debench.data.readers.matrix import Cells
from debench.data.readers.names import column_key, find_columns, listing
from debench.errors import DebenchError

KEEP = "none"
_TRANSCRIPT = re.compile(r"(transcript:)?(ENS[A-Z]*T|FBtr)\d{5}|TRINITY_\w+_i\d+$")
# Tables of genes have such names too, so these settle it only in a file that a tool writes for transcripts.
_REFSEQ = re.compile(r"(rna-)?[NX][MR]_\d")
_LIKELY = re.compile(
    rf"{_REFSEQ.pattern}|(?i:tx|transcript|iso|tcons|(tr?|uc)_?\d)"
    r"|.*(\||(\.\d\d?|-\d{3}|-R[A-Z]|[\d._-](?i:t|tx|i|iso)\d+)$)"
)
_GENE = re.compile(r"ENS[A-Z]*G\d")
# In NCBI's FASTA files, the part before the bar is the database and not the id.
_DATABASE = re.compile(r"[a-z]{2,3}\|")
_VERSION = re.compile(r"\.\d+$")
_ACCESSION = re.compile(r"(ENS[A-Z]*|[NX][MR]_)\d")
# Names are judged by about this many of them.
SAMPLED = 1000


def wants_genes(tx2gene: Any) -> bool:
    return tx2gene is not None and not (isinstance(tx2gene, str) and tx2gene == KEEP)


def as_genes(cells: Cells, tx2gene: Any, source: str, notes: list[str]) -> Cells:
    """Sum transcripts by the map `tx2gene`. Without one, make sure that the rows are not transcripts."""
    if tx2gene is None:
        _check_not_transcripts(cells, source, notes)
    if not wants_genes(tx2gene):
        return cells
    genes, facts = _genes_of(cells.counts.index, read_gene_table(tx2gene, "transcript_id", notes))
    counts = cells.counts.groupby(genes).sum()
    if (unmapped := genes.isna()).any():
        share = 1 - counts.to_numpy().sum() / max(cells.counts.to_numpy().sum(), 1)
        notes.append(
            f"{unmapped.sum():,} of {len(genes):,} transcripts, with {share:.1%} of the reads, are not in tx2gene and "
            f"were left out: {listing(genes.index[unmapped])}."
        )
    summed = f"{(~unmapped).sum():,} transcripts were summed to {len(counts):,} genes"
    if cells.abundances is None or cells.lengths is None:
        notes.append(f"{summed}. There are no lengths in {source}, so a change of isoform is not corrected for.")
        return Cells(counts, facts)
    notes.append(f"{summed}, as tximport's lengthScaledTPM counts.")
    return Cells(_length_scaled(counts, cells.abundances, cells.lengths, genes), facts)


def _length_scaled(
    counts: pd.DataFrame, abundances: pd.DataFrame, lengths: pd.DataFrame, genes: pd.Series
) -> pd.DataFrame:
    """Each gene's abundance times its mean length over the samples, scaled to the library sizes of `counts`."""
    abundance = abundances.groupby(genes).sum().to_numpy()
    # RSEM gives a length of 0 to a transcript that is shorter than the fragments.
    bases = (abundances * lengths.clip(lower=1).to_numpy()).groupby(genes).sum().to_numpy()
    is_seen = abundance > 0
    length = np.divide(bases, abundance, out=np.ones_like(bases), where=is_seen)
    # Where a gene was not seen, its length is the geometric mean of its lengths in the other samples.
    typical = np.exp(np.log(length).sum(axis=1) / np.maximum(is_seen.sum(axis=1), 1))
    scaled = abundance * np.where(is_seen, length, typical[:, None]).mean(axis=1, keepdims=True)
    totals = scaled.sum(axis=0)
    return pd.DataFrame(
        scaled * counts.to_numpy().sum(axis=0) / np.where(totals, totals, 1), counts.index, counts.columns
    )


def _genes_of(transcripts: pd.Index, table: pd.DataFrame) -> tuple[pd.Series, pd.DataFrame]:
    """The gene of each transcript, missing where the map has none, and what the map says of the genes."""
    headings = list(dict.fromkeys(table.columns))
    if len(headings) < 2:
        raise DebenchError("tx2gene needs two columns, one of transcripts and one of genes.")
    bare = set(map(_unversioned, map(_bare, transcripts)))
    some = table.iloc[:: 1 + len(table) // (10 * SAMPLED)]
    # Among columns that fit equally well, as ids with and without versions do, the likeliest heading wins.
    candidates = [*find_columns(headings, TRANSCRIPT_KEYS), *headings]
    own = max(
        candidates,
        key=lambda heading: len(bare.intersection(map(_unversioned, map(_bare, texts_under(some, heading))))),
    )
    position = headings.index(own)
    beside = [*headings[position + 1 :], *reversed(headings[:position])]
    table = table.set_axis(texts_under(table, (find_columns(beside, ID_KEYS) or beside)[0]))
    pairs = pd.Series(table.index, texts_under(table, own).map(_bare))
    pairs = pairs[(pairs != "") & (pairs.index != "")]

    names = transcripts.map(_bare)
    if (twice := _conflicts(pairs).intersection(names)).size:
        raise DebenchError(f"tx2gene gives more than one gene for transcript {listing(twice)}.")
    genes = np.full(len(names), None)
    # Both sides lose their versions only as accessions: in worms, Y74C9A.2 and Y74C9A.3 are different genes.
    for of_counts, of_map in ((str, str), (_unversioned, str), (str, _unversioned), (_accession, _accession)):
        if (missing := pd.isna(genes)).any():
            lookup = pairs.rename(of_map)
            lookup = lookup[~lookup.index.duplicated() & ~lookup.index.isin(_conflicts(lookup))]
            genes[missing] = lookup.reindex(names[missing].map(of_counts)).to_numpy()
    if pd.isna(genes).all():
        raise DebenchError(
            f"tx2gene has none of the transcripts: it lists {listing(pairs.index[:3])}, "
            f"and the counts have {listing(transcripts[:3])}."
        )
    return pd.Series(genes, transcripts), gene_facts(table)


def _conflicts(pairs: pd.Series) -> pd.Index:
    distinct = pairs.index[~pd.MultiIndex.from_arrays([pairs.index, pairs]).duplicated()]
    return distinct[distinct.duplicated()]


def _bare(name: str) -> str:
    """Without what GENCODE's FASTA files put after a transcript's id, and GFF3 files before it."""
    return KIND_PREFIX.sub("", name if _DATABASE.match(name) else name.partition("|")[0])


def _unversioned(name: str) -> str:
    return _VERSION.sub("", name)


def _accession(name: str) -> str:
    return _unversioned(name) if _ACCESSION.match(name) else name


def _check_not_transcripts(cells: Cells, source: str, notes: list[str]) -> None:
    ids = cells.counts.index
    some = ids[:: 1 + len(ids) // SAMPLED]

    def mostly(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.match(name)) for name in some) > len(some)

    may_be = bool(cells.layout.weights)
    if (
        column_key(ids.name) in TRANSCRIPT_KEYS
        or mostly(_TRANSCRIPT)
        or (may_be and mostly(_LIKELY) and not mostly(_GENE))
    ):
        raise DebenchError(
            f"The rows of {source} are transcripts, such as {ids[0]:.100}, not genes. Give the gene of each with "
            f"--tx2gene, a table or a GTF file (tx2gene= in Python), or test them as they are with --tx2gene {KEEP}."
        )
    if may_be or mostly(_REFSEQ):
        notes.append(f"Each row, such as {ids[0]}, was taken as a gene. If they are transcripts, give --tx2gene.")
