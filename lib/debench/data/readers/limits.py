"""The largest input that debench takes."""

from debench.errors import DebenchError

MAX_GENES = 250_000
MAX_SAMPLES = 5_000
# Room in a file for titles, annotation columns and rows of totals.
MARGIN = 100


def check_size(shape: tuple[int, ...], source: str, *, margin: int = 0) -> None:
    genes, samples = shape
    if genes > MAX_GENES + margin or samples > MAX_SAMPLES + margin:
        raise DebenchError(
            f"{source} is too large: the limit is {MAX_GENES:,} genes and {MAX_SAMPLES:,} samples. "
            "Sum transcripts to genes, or single cells to samples, first."
        )


def check_file_size(shape: tuple[int, ...], source: str) -> None:
    """The same, before it is known which way round the table stands."""
    check_size((max(shape), min(shape)), source, margin=MARGIN)
