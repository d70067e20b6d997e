"""Making the Faults of a world, and the wording that they share."""

import difflib
from functools import lru_cache

from bspforge._base.errors import printable
from bspforge._base.findings import Fault
from bspforge._base.record import changed

_LONGEST_QUOTE = 120

# The kinds that fail the engine's own worldcheck tool, or make the engine lose what was written.
# Every other kind is a warning.
_ERRORS = {
    "asset-case",
    "bad-script",
    "bad-value",
    "damaged-asset",
    "missing-asset",
    "no-start",
    "start-in-solid",
    "tiny-mesh",
    "too-few-numbers",
    "unnamed-zone",
}


def make_fault(kind: str, text: str, remedy: str) -> Fault:
    severity = "error" if kind in _ERRORS else "warning"
    return Fault(kind=kind, text=text, severity=severity, remedy=remedy)


def in_file(fault: Fault, path: str, line: int | None = None) -> Fault:
    return changed(fault, file=path, line=line)


def quoted(text: str) -> str:
    return f"`{printable(text[:_LONGEST_QUOTE])}{'...' * (len(text) > _LONGEST_QUOTE)}`"


@lru_cache(1024)
def suggestion(word: str, known: tuple[str, ...], otherwise: str) -> str:
    """The remedy for a word that may be a misspelling of a known one."""
    lowered = {each.lower(): each for each in known}
    if word.lower() in lowered:
        return f"Write {quoted(lowered[word.lower()])}: letter case counts."
    close = difflib.get_close_matches(word[:_LONGEST_QUOTE].lower(), lowered, 1, 0.7)
    return f"Did you mean {quoted(lowered[close[0]])}?" if close else otherwise
