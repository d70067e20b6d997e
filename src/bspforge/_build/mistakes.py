"""Putting a mapper's mistakes into words."""

import struct
from collections.abc import Iterator
from itertools import compress
from operator import eq

from bspforge import _core
from bspforge._build.report import Notice
from bspforge._doom.level import NO_SIDEDEF, Level

_MOST_LISTED = 20  # of each kind, as in the core

# In the order of FaultKind in core/survey/faults.hpp.
_GEOMETRY = (
    ("zero-length-line", "linedef {0} has no length"),
    ("duplicate-lines", "linedefs {0} and {1} are duplicates"),
    ("overlapping-lines", "linedefs {0} and {1} overlap"),
    ("crossing-lines", "linedefs {0} and {1} cross"),
    ("unsplit-line", "linedef {0} has no vertex where linedef {1} meets it"),
    ("duplicate-vertices", "vertices {0} and {1} are duplicates"),
    ("unclosed-sector", "sector {0} is not closed: its outline breaks by linedef {1}"),
    ("long-wall", "linedef {0} is longer than the 32,767 units that vanilla draws properly"),
)
_FAULT = struct.Struct("5i")


def _placed(kind: str, text: str, position: tuple[int, int]) -> Notice:
    return Notice(kind=kind, message=f"{text} at {position}", position=position)


def _the_rest(kind: str, count: int) -> Iterator[Notice]:
    if count > _MOST_LISTED:
        yield Notice(kind=kind, message=f"{count - _MOST_LISTED:,} more of the kind {kind}")


def geometry_mistakes(built: _core.Built) -> Iterator[Notice]:
    faults = sorted(_FAULT.iter_unpack(built.faults))
    for number, ((kind, text), count) in enumerate(zip(_GEOMETRY, built.fault_counts, strict=True)):
        for found, first, second, x, y in faults:
            if found == number:
                yield _placed(kind, text.format(first, second), (x, y))
        yield from _the_rest(kind, count)


def sidedef_mistakes(level: Level) -> Iterator[Notice]:
    fronts, backs, starts = map(level.linedefs.column, ("front", "back", "start"))
    alike = compress(range(len(fronts)), map(eq, fronts, backs))
    shared = [i for i in alike if fronts[i] != NO_SIDEDEF]
    bare = []
    if NO_SIDEDEF in fronts:
        bare = [i for i, front in enumerate(fronts) if front == NO_SIDEDEF]
    for kind, text, found in (
        ("shared-sidedef", "linedef {0} has sidedef {1} on both faces", shared),
        ("no-front-sidedef", "linedef {0} has no front sidedef, which crashes vanilla,", bare),
    ):
        for i in found[:_MOST_LISTED]:
            yield _placed(kind, text.format(i, fronts[i]), level.position(starts[i]))
        yield from _the_rest(kind, len(found))
