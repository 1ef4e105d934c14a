"""The files that known tools write. To teach debench another, add it to `LAYOUTS`."""

import re
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from debench.data.readers.names import column_key
from debench.errors import DebenchError

# The part of a file by which it is recognised, in rows and in cells.
OPENING = 12


@dataclass(frozen=True)
class Layout:
    """One kind of file. Headings are spelt as `column_key` gives them.

    Attributes
    ----------
    name
        What the file is, for messages.
    file
        A pattern for the end of its name, by which it is picked from a folder.
    opening
        A pattern for its first lines, with a space between cells. The group `metadata` counts rows below the header.
    counts
        In a file of one sample, the column that is known to hold counts.
    weights
        In a file that may list transcripts, the columns of abundance and of effective length.
    summary_rows
        Rows that count the reads which belong to no gene.
    refusal
        Why the file cannot be used, and what to give in its place.
    """

    name: str
    file: str = ""
    opening: str = ""
    counts: str = ""
    weights: tuple[str, ...] = ()
    summary_rows: tuple[str, ...] = ()
    refusal: str = ""

    def is_its_file(self, name: str) -> bool:
        return bool(self.file and re.search(rf"(?:{self.file})(\.gz|\.bz2|\.xz)?$", name))

    def metadata_lines(self, grid: pd.DataFrame) -> list[int]:
        """The lines that the opening, which ends just above the header, declares to describe the samples."""
        match = re.search(self.opening, _opening(grid), re.MULTILINE)
        if not match or "metadata" not in match.groupdict():
            return []
        return grid.index[len(match[0].splitlines()) + 1 :][: int(match["metadata"])].tolist()


_SALMON = "^name length effectivelength tpm numreads"
_RSEM = "length effectivelength expectedcount tpm"
_HTSEQ_ROWS = ("no_feature", "ambiguous", "too_low_aQual", "not_aligned", "alignment_not_unique")
_FPKM = "it has normalized values (FPKM), and the methods need raw read counts"

UNKNOWN = Layout("a table")
LAYOUTS = (
    Layout("Salmon's transcripts", r"(?<!genes)\.sf", _SALMON, "numreads", ("tpm", "effectivelength")),
    Layout("Salmon's genes", r"genes\.sf", _SALMON, "numreads"),
    Layout(
        "kallisto's output",
        r"abundance\.tsv",
        "^targetid length efflength estcounts tpm",
        "estcounts",
        ("tpm", "efflength"),
    ),
    Layout(
        "RSEM's transcripts",
        r"isoforms\.results",
        f"^transcriptid geneid {_RSEM}",
        "expectedcount",
        ("tpm", "effectivelength"),
    ),
    Layout("RSEM's genes", r"genes\.results", f"^geneid transcriptids {_RSEM}", "expectedcount"),
    Layout("the GDC's STAR counts", r"star_gene_counts\.tsv", "^gene.* unstranded strandedfirst", "unstranded"),
    Layout(
        "STAR's counts",
        r"ReadsPerGene\.out\.tab",
        summary_rows=("N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous"),
    ),
    Layout("HTSeq's counts", summary_rows=tuple(prefix + name for name in _HTSEQ_ROWS for prefix in ("", "__", "X__"))),
    Layout(
        "DEXSeq's counts",
        summary_rows=("_ambiguous", "_ambiguous_readpair_position", "_empty", "_lowaqual", "_notaligned"),
    ),
    Layout("the counts of samtools idxstats", summary_rows=("*",)),
    Layout("a spreadsheet", summary_rows=("Total", "total", "TOTAL", "Grand Total", "Sum")),
    Layout("GCT 1.3", opening=r"\A13 *\n\d+ \d+ \d+ (?P<metadata>\d+)"),
    Layout(
        "the summary that featureCounts writes",
        opening=r"^status .*\nassigned .*\nunassigned",
        refusal="give the table of counts beside it, whose name does not end in .summary",
    ),
    Layout(
        "a table from recount3",
        opening=r"^annotation([a-z]\d{3}|ercc|sirv) *$",
        refusal="it has base coverage, not reads. Convert it with recount3's compute_read_counts",
    ),
    Layout("Cufflinks' output", r"genes\.fpkm_tracking", "^trackingid classcode .*fpkm", refusal=_FPKM),
    Layout("StringTie's output", r"t_data\.ctab", "^(geneid genename|tid chr) .* (coverage|cov) fpkm", refusal=_FPKM),
)
# STAR's file has no header.
STAR_COLUMNS = ["unstranded", "forward", "reverse"]
# What tools leave beside their counts, and hidden files.
SIDE_FOLDERS = re.compile(r"\..*|logs|aux_info|libParams|.*(_STAR(tmp|genome|pass1)|\.stat)")
SIDE_FILES = re.compile(
    r"\..*|.*\.(bam|bai|sam|cram|crai|bw|bg|log|err|summary|json|parcel|h5|html|pdf|png|zip|(fastq|fq)(\.gz)?)"
    r"|.*(Log\.(\w+\.)?out|SJ\.out\.tab)|(MANIFEST|annotations)\.txt"
)


def recognise(grid: pd.DataFrame, path: Path) -> Layout:
    """The layout that a file's first lines show, or its name among several. One that has no counts is refused."""
    opening = _opening(grid)
    fitting = [layout for layout in LAYOUTS if layout.opening and re.search(layout.opening, opening, re.MULTILINE)]
    layout = max(fitting, key=lambda layout: layout.is_its_file(path.name), default=UNKNOWN)
    if layout.refusal:
        raise DebenchError(f"{path} is {layout.name}: {layout.refusal}.")
    return layout


def _opening(grid: pd.DataFrame) -> str:
    return "\n".join(" ".join(map(column_key, row)) for row in grid.iloc[:OPENING, :OPENING].to_numpy())
