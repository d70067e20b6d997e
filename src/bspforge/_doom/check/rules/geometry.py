"""Mistakes in what the mapper drew."""

from collections.abc import Iterator

from bspforge import _core
from bspforge._base.findings import Fault
from bspforge._base.record import changed
from bspforge._base.tasks import wait_for
from bspforge._doom.build.mistakes import read_mistakes, sidedef_mistakes
from bspforge._doom.check.subject import MOST_FAULTS, Subject
from bspforge._doom.map.prepared import NO_COLLISION


def find_mistakes(subject: Subject) -> list[Fault]:
    """At most MOST_FAULTS + 1 of a kind, and for each line the first eight that it meets."""
    prepared = subject.prepared
    rows = wait_for(_core.list_faults(subject.pool, prepared.core_map(), MOST_FAULTS + 1))
    return [
        mistake
        for mistake in read_mistakes(rows, prepared)
        # A build shrinks a scroller's spare line to nothing on purpose.
        if not (
            mistake.kind == "zero-length-line"
            and prepared.traits[mistake.linedefs[0]] & NO_COLLISION
        )
    ]


def faults(subject: Subject) -> Iterator[Fault]:
    for mistake in find_mistakes(subject):
        if mistake.kind == "crossing-lines":  # harmless with a line that separates no sectors
            front, back = subject.sectors[list(mistake.linedefs)].T
            mistake = changed(mistake, severity="error" if (front != back).all() else "warning")
        yield mistake
    yield from sidedef_mistakes(subject.prepared)
