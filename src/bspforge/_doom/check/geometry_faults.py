"""Mistakes in what the mapper drew."""

from collections.abc import Iterator

from bspforge import _core
from bspforge._base.check_report import error, warning
from bspforge._base.findings import Finding
from bspforge._doom.build.mistakes import Mistake, note_sidedef_mistakes, read_mistakes
from bspforge._doom.check.subject import MOST_FINDINGS, Subject, awaited
from bspforge._doom.map.prepared import NO_COLLISION, PreparedMap

# These leave some place without one right sector, or make the engine read what is not there.
_ERRORS = frozenset(
    {"unclosed-sector", "misplaced-loop", "no-front-sidedef"}
    | {"missing-sidedef", "missing-sector", "lump-missing"}
)


def find_mistakes(subject: Subject) -> list[Mistake]:
    """At most one more of a kind than MOST_FINDINGS. A line's first eight meetings are found."""
    prepared = subject.prepared
    faults = awaited(_core.list_faults(subject.pool, prepared.core_map(), MOST_FINDINGS + 1))
    return [
        mistake
        for mistake in read_mistakes(faults, prepared)
        # A build retires a scroller's spare line by shrinking it.
        if not (
            mistake.kind == "zero-length-line" and prepared.traits[mistake.first] & NO_COLLISION
        )
    ]


def _is_grave(mistake: Mistake, subject: Subject) -> bool:
    if mistake.kind == "crossing-lines":  # harmless with a line that parts no sectors
        front, back = subject.sectors[[mistake.first, mistake.second]].T
        return bool((front != back).all())
    return mistake.kind in _ERRORS


def geometry_faults(subject: Subject) -> Iterator[Finding]:
    for mistake in find_mistakes(subject):
        finding = error if _is_grave(mistake, subject) else warning
        yield finding(mistake.kind, mistake.text, mistake.position)
    prepared = PreparedMap(subject.prepared.level)
    prepared.traits = subject.prepared.traits
    note_sidedef_mistakes(prepared)
    for notice in prepared.notices:
        yield Finding(severity="error" if notice.kind in _ERRORS else "warning", **vars(notice))
