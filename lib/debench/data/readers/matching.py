"""Find the samples of a sheet among the labels of columns or files, which tools decorate with paths and suffixes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from debench.data.readers.names import listing
from debench.errors import DebenchError

# What aligners and counters append to a sample's name.
_SUFFIXES = re.compile(
    r"(?:[._-]?(?:aligned|readspergene)|[._-](?:bam|sam|cram|sorted|sortedbycoord|markdup|dedup|out|tab|txt|tsv|csv"
    r"|gz|bz2|xz|counts?|htseq|featurecounts|quant|sf|genes?|results|rna_seq|(?:augmented_)?star_gene_counts))+$",
    re.IGNORECASE,
)


def match_names(names: Sequence[str], labels: Sequence[str]) -> dict[int, list[int]]:
    """For each name that is found, the positions of the labels that fit it best. Never by mere prefix.

    >>> match_names(["S1", "S10"], ["bam/S10.bam", "bam/S1.sorted.bam", "bam/S11.bam"])
    {0: [1], 1: [0]}
    """
    found: dict[int, list[int]] = {}
    for keys_of_name, keys_of_label in _FROM_STRICT_TO_LOOSE:
        if len(found) == len(names):
            break
        taken = {position for positions in found.values() for position in positions}
        by_key = defaultdict(list)
        for position, label in enumerate(labels):
            if label and position not in taken:
                for key in keys_of_label(label):
                    by_key[key].append(position)
        for row, name in enumerate(names):
            if row not in found and (key := keys_of_name(name)) in by_key:
                found[row] = by_key[key]
    return found


def one_label_each(names: Sequence[str], found: Sequence[list[int]], labels: Sequence[str], source: str) -> list[int]:
    """The one position for each name, refusing names with none or several, and labels that fit two names."""
    if missing := [name for name, positions in zip(names, found, strict=True) if not positions]:
        raise DebenchError(
            f"The sample sheet lists {listing(missing)}, which {source} does not have. "
            f"It has {listing([label for label in labels if label])}."
        )
    owners: dict[int, str] = {}
    for name, positions in zip(names, found, strict=True):
        if len(positions) > 1:
            raise DebenchError(
                f"Sample {name} is in {source} more than once: {listing([labels[p] for p in positions])}."
            )
        if (first := owners.setdefault(positions[0], name)) != name:
            raise DebenchError(f"Samples {first} and {name} both fit {labels[positions[0]]} in {source}.")
    return list(owners)


def _spelling(name: str) -> str:
    """Without case, and with punctuation as R's read.table rewrites it, which also puts an X before a digit."""
    return re.sub(r"[\s._-]|[^\w+]", ".", re.sub(r"^X(?=\d)", "", name).casefold())


def _stem(name: str) -> str:
    return _spelling(_SUFFIXES.sub("", re.split(r"[/\\]", name)[-1]))


def _folders(label: str) -> set[str]:
    return set(map(_spelling, re.split(r"[/\\]", label)[:-1]))


_FROM_STRICT_TO_LOOSE: list[tuple[Callable[[str], str], Callable[[str], set[str]]]] = [
    (str, lambda label: {label}),
    (_spelling, lambda label: {_spelling(label)}),
    (_stem, lambda label: {_stem(label)} - {""}),
    (_spelling, _folders),
]
