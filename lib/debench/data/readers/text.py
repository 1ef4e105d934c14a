"""A text file, plain or compressed, as numbered lines and as rows of cells."""

import bz2
import csv
import gzip
import lzma
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from statistics import median_low
from typing import Any

from debench.data.readers.limits import MAX_BLANK_CHARACTERS, MAX_LINE_LENGTH, MAX_LINES
from debench.errors import DebenchError

OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
SEPARATORS = "\t;,|"
# The separator and the header are looked for in this many lines.
HEAD = 50


def numbered_lines(path: Path, max_lines: int = MAX_LINES) -> Iterator[tuple[int, str]]:
    """The lines that are not blank."""
    blank = 0
    with OPENERS.get(path.suffix.lower(), open)(path, "rt", encoding="utf-8-sig") as file:
        for number, line in enumerate(iter(partial(file.readline, MAX_LINE_LENGTH + 1), ""), 1):
            if number > max_lines:
                raise DebenchError(f"{path} is too large: it has more than {max_lines:,} lines.")
            if len(line) > MAX_LINE_LENGTH:
                raise DebenchError(f"Line {number} of {path} is too long: over {MAX_LINE_LENGTH:,} characters.")
            if "\0" in line:
                raise DebenchError(f"Line {number} of {path} has NUL bytes: the file is damaged, or not UTF-8 text.")
            if not line.isspace():
                yield number, line
            elif (blank := blank + len(line)) > MAX_BLANK_CHARACTERS:
                raise DebenchError(f"{path} is too large: it has over {MAX_BLANK_CHARACTERS:,} blank characters.")


def text_rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row's line number and cells. A quoted cell may go on over lines, but it never swallows a row."""
    # featureCounts lists every exon of a gene in one cell, which can be longer than csv allows by default.
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_LENGTH))
    head = [line[:100_000] for _, line in islice(numbered_lines(path), HEAD) if not line.startswith("#")]
    separator = _find_separator(head)
    usual = median_low([len(_split(line, separator, quoted=False)) for line in head] or [0])

    def is_row(line: str) -> bool:
        return len(_split(line, separator, quoted=False)) >= usual

    lines = numbered_lines(path)

    def finish(number: int, line: str) -> Iterator[tuple[int, list[str]]]:
        """The rows from a line that leaves a quotation open, up to one that does not."""
        record = [line]
        for next_number, line in chain(lines, [(0, "")]):
            if len(record) == 1 and is_row(record[0]) and (not line or is_row(line)):
                yield number, [cell.strip(' "') for cell in _split(record.pop(), separator, quoted=False)]
                number = next_number
            record.append(line)
            if not _is_open(cells := _split("".join(record), separator)):
                yield number, cells
                return
            if not line or len(record) > HEAD or sum(map(is_row, record)) > 1:
                raise DebenchError(f"Line {number} of {path} has a quotation mark that is not closed.")

    for number, line in lines:
        cells = _split(line, separator)
        if '"' in line and _is_open(cells):
            yield from finish(number, line)
        else:
            yield number, cells


def _split(line: str, separator: str, *, quoted: bool = True) -> list[str]:
    line = " ".join(line.split()) if separator == " " else line.rstrip(separator + " \n")
    if quoted and ('"' in line or " " in line):
        return next(csv.reader([line + "\n"], delimiter=separator, skipinitialspace=True))
    return line.split(separator)


def _is_open(cells: list[str]) -> bool:
    """Only a quotation that is still open takes in the end of the line."""
    return bool(cells) and cells[-1].endswith("\n")


def _find_separator(lines: list[str]) -> str:
    """The separator that cuts the most lines into the same number of cells."""
    agreement = {}
    for separator in SEPARATORS:
        if 2 * sum(separator in line for line in lines) > len(lines):
            widths = (len(next(csv.reader([line], delimiter=separator, skipinitialspace=True))) for line in lines)
            agreement[separator] = max(Counter(width for width in widths if width > 1).values(), default=0)
    return max(agreement, key=agreement.__getitem__) if any(agreement.values()) else " "
