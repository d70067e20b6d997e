"""Mistakes in what the mapper drew."""

from collections.abc import Iterator

from bspforge import _core
from bspforge._base.findings import Fault, Finding
from bspforge._base.record import changed
from bspforge._doom.build.mistakes import read_mistakes, sidedef_mistakes
from bspforge._doom.check.subject import MOST_FINDINGS, Subject, awaited
from bspforge._doom.map.prepared import NO_COLLISION


def find_mistakes(subject: Subject) -> list[Fault]:
    """At most one more of a kind than MOST_FINDINGS. A line's first eight meetings are found."""
    prepared = subject.prepared
    faults = awaited(_core.list_faults(subject.pool, prepared.core_map(), MOST_FINDINGS + 1))
    return [
        mistake
        for mistake in read_mistakes(faults, prepared)
        # A build retires a scroller's spare line by shrinking it.
        if not (
            mistake.kind == "zero-length-line"
            and prepared.traits[mistake.numbers[0]] & NO_COLLISION
        )
    ]


def geometry_faults(subject: Subject) -> Iterator[Finding]:
    for mistake in find_mistakes(subject):
        if mistake.kind == "crossing-lines":  # harmless with a line that parts no sectors
            front, back = subject.sectors[list(mistake.numbers)].T
            mistake = changed(mistake, severity="error" if (front != back).all() else "warning")
        yield mistake.finding()
    yield from (mistake.finding() for mistake in sidedef_mistakes(subject.prepared))
