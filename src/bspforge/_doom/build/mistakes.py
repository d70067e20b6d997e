"""Putting a mapper's mistakes into words."""

import struct
from collections.abc import Iterator
from itertools import compress
from operator import eq, ne

from bspforge import _core
from bspforge._base.findings import Notice, placed
from bspforge._base.record import Record
from bspforge._doom.map.model import TWO_SIDED
from bspforge._doom.map.prepared import NO_SEGS, PreparedMap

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
    (
        "misplaced-loop",
        "the outside of linedef {0}'s loop does not name the sector that it lies in",
    ),
)
_FAULT = struct.Struct("5i")


class Mistake(Record):
    """`first` and `second` are the linedefs, vertices or sector that _GEOMETRY names, or -1."""

    kind: str
    first: int
    second: int
    position: tuple[int, int]

    @property
    def text(self) -> str:
        return dict(_GEOMETRY)[self.kind].format(self.first, self.second)


def read_mistakes(faults: bytes, prepared: PreparedMap) -> Iterator[Mistake]:
    """From the core's rows, without those that an effect makes on purpose."""
    level = prepared.level
    lines = (i for i in prepared.rewired if i < len(level.linedefs))
    intended = {
        level.position(level.linedefs.get(i, end)) for i in lines for end in ("start", "end")
    }
    for number, first, second, x, y in sorted(_FAULT.iter_unpack(faults)):
        kind, _ = _GEOMETRY[number]
        if kind not in ("unclosed-sector", "zero-length-line") or (x, y) not in intended:
            yield Mistake(kind=kind, first=first, second=second, position=(x, y))


def geometry_mistakes(built: _core.Built, prepared: PreparedMap) -> Iterator[Notice]:
    return (placed(m.kind, m.text, m.position) for m in read_mistakes(built.faults, prepared))


def note_sidedef_mistakes(prepared: PreparedMap) -> None:
    """With them go the faults that were met in reading the level."""
    prepared.notices += prepared.level.faults
    fronts, backs = map(prepared.level.linedefs.column, ("front", "back"))
    absent = prepared.level.no_sidedef
    high_bytes = backs.tobytes()[backs.itemsize - 1 :: backs.itemsize]
    has_back = high_bytes.translate(bytes(high != 0xFF for high in range(256)))
    if high_bytes.count(0xFF) != backs.count(absent):
        has_back = bytes(back != absent for back in backs)
    flagged = prepared.level.flagged(TWO_SIDED)
    numbers = range(len(fronts))
    suspects = set(compress(numbers, map(eq, fronts, backs)))
    if has_back != flagged:
        suspects.update(compress(numbers, map(ne, has_back, flagged)))
    if absent in fronts:
        suspects.update(i for i in numbers if fronts[i] == absent)
    for i in sorted(suspects):
        if fronts[i] == absent:
            harm = "" if prepared.level.format.is_text else ", which crashes vanilla,"
            prepared.warn("no-front-sidedef", i, f"has no front sidedef{harm}")
        elif prepared.traits[i] & NO_SEGS == NO_SEGS:
            continue
        elif fronts[i] == backs[i]:
            prepared.warn("shared-sidedef", i, f"has sidedef {fronts[i]} on both faces")
        elif flagged[i]:
            prepared.warn("two-sided-flag", i, "has the two-sided flag but no back sidedef")
        else:
            prepared.warn("two-sided-flag", i, "has two sides but not the two-sided flag")
