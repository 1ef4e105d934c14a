"""The largest input that debench takes."""

from debench.errors import DebenchError

MAX_GENES = 250_000
MAX_TRANSCRIPTS = 1_000_000
MAX_SAMPLES = 5_000
MAX_CELLS = 200_000_000
# Room in a file for titles, annotation columns and rows of totals.
MARGIN = 100
# Blank lines count too, and a spreadsheet may export a million of them.
MAX_LINES = 2_000_000
MAX_GTF_LINES = 20_000_000
MAX_LINE_LENGTH = 8_000_000
MAX_BLANK_CHARACTERS = 100_000_000
# Large tables are worked on in blocks of this many cells, so that no step needs a copy of the whole.
BLOCK = 1_000_000


def too_large(source: object) -> DebenchError:
    return DebenchError(
        f"{source} is too large: the limit is {MAX_GENES:,} genes, {MAX_SAMPLES:,} samples and {MAX_CELLS:,} cells. "
        "Sum transcripts to genes with --tx2gene, or single cells to samples."
    )


def check_size(shape: tuple[int, ...], source: object, *, max_rows: int = MAX_GENES, margin: int = 0) -> None:
    rows, samples = shape
    if rows > max_rows + margin or samples > MAX_SAMPLES + margin or rows * samples > MAX_CELLS:
        raise too_large(source)


def check_file_size(shape: tuple[int, ...], source: object, max_rows: int) -> None:
    """The same, before it is known which way round the table stands."""
    check_size((max(shape), min(shape)), source, max_rows=max_rows, margin=MARGIN)


def row_blocks(shape: tuple[int, ...]) -> list[slice]:
    step = max(1, BLOCK // max(1, shape[1]))
    return [slice(start, start + step) for start in range(0, shape[0], step)]
