"""What debench raises and warns, and the wording that its refusals share."""

from collections.abc import Iterable
from difflib import get_close_matches


class DebenchError(ValueError):
    """Input that debench cannot use. The message is one line that names the cause."""


class DebenchWarning(UserWarning):
    """Input that debench can use, but that probably is not what the user meant."""


class Caution(str):
    """A note on something that may make the result wrong."""


def unknown_name(kind: str, name: object, choices: Iterable[str]) -> DebenchError:
    """The error for a name that is not among the choices, with the nearest one suggested.

    >>> print(unknown_name("normalizer", "tnm", ["rle", "tmm"]))
    Unknown normalizer 'tnm'. Did you mean 'tmm'? Choose from: rle, tmm.
    """
    choices = list(choices)
    nearest = get_close_matches(str(name).lower(), choices, n=1)
    hint = f" Did you mean {nearest[0]!r}?" if nearest else ""
    return DebenchError(f"Unknown {kind} {name!r}.{hint} Choose from: {', '.join(choices)}.")
