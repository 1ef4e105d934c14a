"""Find the samples of a sheet among the labels of columns or files, which tools decorate with paths and suffixes."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence

from debench.data.readers.names import listing
from debench.errors import DebenchError

# What aligners and counters append to a sample's name, or call the file in a sample's folder.
_SUFFIXES = re.compile(
    r"(?:[._/-]?(?:aligned|readspergene)|[._/-](?:bam|sam|cram|sorted|sortedbycoord|markdup|dedup|out|output|tab|txt"
    r"|tsv|csv|gz|bz2|xz|counts?|htseq|dexseq|featurecounts|star|salmon|kallisto|rsem|quants?|sf|abundance|genes?"
    r"|isoforms|results|rna_seq|(?:augmented_)?star_gene_counts))+$",
    re.IGNORECASE,
)
_LANE = re.compile(r"[._-]L00[1-8](?![^\W_])")


def match_names(names: Sequence[str], labels: Sequence[str], *, lanes: bool = False) -> dict[int, list[int]]:
    """For each name that is found, the positions of the labels that fit it best. Never by mere prefix.

    With `lanes`, a name that is not found otherwise takes the labels of all its lanes.

    >>> match_names(["S1", "S10"], ["bam/S10.bam", "bam/S1.sorted.bam", "bam/S11.bam"])
    {0: [1], 1: [0]}
    """
    found: dict[int, list[int]] = {}
    for keys_of_name, keys_of_label in [*_FROM_STRICT_TO_LOOSE, *([(_stem, _laneless)] if lanes else [])]:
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


def owners_of_labels(
    samples: Sequence[str], found: Sequence[list[int]], labels: Sequence[str], source: str
) -> dict[int, str]:
    """The sample at each position that was found. Only lanes may share a name, and no label may fit two samples."""
    owners: dict[int, str] = {}
    for sample, positions in zip(samples, found, strict=True):
        fitting = [labels[position] for position in positions]
        if len(set(fitting)) < len(fitting) or len(set(map(without_lane, fitting))) > 1:
            raise DebenchError(f"Sample {sample} is in {source} more than once: {listing(fitting)}.")
        for position in positions:
            if (first := owners.setdefault(position, sample)) != sample:
                raise DebenchError(f"Samples {first} and {sample} both fit {labels[position]} in {source}.")
    return owners


def without_lane(name: str) -> str:
    """Without the lane that Illumina's software puts in a name.

    >>> without_lane("S1_L002_R1"), without_lane("S1_L0021")
    ('S1_R1', 'S1_L0021')
    """
    return _LANE.sub("", name)


def _spelling(name: str) -> str:
    """Without case, and with punctuation as R's read.table rewrites it, which also puts an X before a digit."""
    return re.sub(r"[\s._-]|[^\w+]", ".", re.sub(r"^X(?=\d)", "", name).casefold())


def _stem(name: str) -> str:
    return _spelling(_SUFFIXES.sub("", name.replace("\\", "/")).rpartition("/")[2])


def _laneless(label: str) -> set[str]:
    return {_stem(without_lane(label))} - {""} if _LANE.search(label) else set()


def _folders(label: str) -> set[str]:
    return {key(folder) for folder in re.split(r"[/\\]", label)[:-1] for key in (_spelling, _stem)} - {""}


_FROM_STRICT_TO_LOOSE: list[tuple[Callable[[str], str], Callable[[str], set[str]]]] = [
    (str, lambda label: {label}),
    (_spelling, lambda label: {_spelling(label)}),
    (_stem, lambda label: {_stem(label)} - {""}),
    (_spelling, _folders),
]
