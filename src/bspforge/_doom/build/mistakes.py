"""Putting a mapper's mistakes into words."""

import struct
from collections.abc import Iterator

from bspforge import _core
from bspforge._base.findings import Fault, error, warning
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
_ERROR_KINDS = ("unclosed-sector", "misplaced-loop")  # they leave some area in a wrong sector
_FAULT = struct.Struct("5i")


def read_mistakes(faults: bytes, prepared: PreparedMap) -> Iterator[Fault]:
    """The faults in the core's rows, less those that an effect causes on purpose."""
    level = prepared.level
    lines = (i for i in prepared.rewired if i < len(level.linedefs))
    intended = {
        level.position(level.linedefs.get(i, end)) for i in lines for end in ("start", "end")
    }
    for number, first, second, x, y in sorted(_FAULT.iter_unpack(faults)):
        kind, text = _GEOMETRY[number]
        if kind not in ("unclosed-sector", "zero-length-line") or (x, y) not in intended:
            records = {"linedefs": (first, second)[: text.count("{")]}
            if kind == "unclosed-sector":
                records = {"sectors": (first,), "linedefs": (second,)}
            elif kind == "duplicate-vertices":
                records = {}
            report = error if kind in _ERROR_KINDS else warning
            yield report(kind, text.format(first, second), (x, y), **records)


def sidedef_mistakes(prepared: PreparedMap) -> Iterator[Fault]:
    """The faults found while reading the map, then those in how linedefs use their sidedefs."""
    level = prepared.level
    yield from level.faults
    fronts, backs = map(level.linedefs.column, ("front", "back"))
    absent = level.no_sidedef
    flagged = level.flagged(TWO_SIDED)
    for i in _core.odd_sided_linedefs(fronts, backs, flagged, absent):
        at = level.start_of(i)
        if fronts[i] == absent:
            harm = "" if level.format.is_text else ", which crashes vanilla,"
            yield error(
                "no-front-sidedef", f"linedef {i} has no front sidedef{harm}", at, linedefs=[i]
            )
        elif prepared.traits[i] & NO_SEGS == NO_SEGS:
            continue
        elif fronts[i] == backs[i]:
            yield warning(
                "shared-sidedef",
                f"linedef {i} has sidedef {fronts[i]} on both faces",
                at,
                linedefs=[i],
                sidedefs=[fronts[i]],
            )
        elif flagged[i]:
            yield warning(
                "two-sided-flag",
                f"linedef {i} has the two-sided flag but no back sidedef",
                at,
                linedefs=[i],
            )
        else:
            yield warning(
                "two-sided-flag",
                f"linedef {i} has two sides but not the two-sided flag",
                at,
                linedefs=[i],
            )
