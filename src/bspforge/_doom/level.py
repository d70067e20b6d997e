"""The level model: what a mapper drew, with every reference checked."""

from array import array
from collections.abc import Sequence

from bspforge._doom.maps import SOURCE_LUMPS, MapEntry
from bspforge._doom.table import Layout, Table
from bspforge._errors import BspforgeError

NO_SIDEDEF = 0xFFFF
TWO_SIDED = 4  # a linedef flag

_VERTEX = Layout("vertex", x="h", y="h")
_SIDEDEF = Layout("sidedef", x="h", y="h", upper="8s", lower="8s", middle="8s", sector="H")
_SECTOR = Layout(
    "sector",
    floor="h",
    ceiling="h",
    floor_flat="8s",
    ceiling_flat="8s",
    light="h",
    special="H",
    tag="H",
)
_LINEDEFS = {
    "doom": Layout(
        "linedef", start="H", end="H", flags="H", special="H", tag="H", front="H", back="H"
    ),
    "hexen": Layout(
        "linedef", start="H", end="H", flags="H", special="B", args="5s", front="H", back="H"
    ),
}


def _first_beyond(values: Sequence[int], count: int, allowed: int = -1) -> int | None:
    if max(values, default=-1) < count:
        return None
    return next((i for i, value in enumerate(values) if value >= count and value != allowed), None)


def _missing(referrer: str, kind: str, number: int, count: int) -> BspforgeError:
    extent = f"the last is {count - 1}" if count else "there are none"
    return BspforgeError(f"{referrer} names {kind} {number}, but {extent}")


class Level:
    def __init__(self, entry: MapEntry) -> None:
        for name in SOURCE_LUMPS:
            if name not in entry.lumps:
                raise BspforgeError(f"the {name} lump is missing")
        self.name = entry.name
        self.format = entry.format
        self.linedefs = Table("LINEDEFS", _LINEDEFS[self.format], entry.data("LINEDEFS"))
        self.sidedefs = Table("SIDEDEFS", _SIDEDEF, entry.data("SIDEDEFS"))
        self.vertices = Table("VERTEXES", _VERTEX, entry.data("VERTEXES"))
        self.sectors = Table("SECTORS", _SECTOR, entry.data("SECTORS"))
        self._check_references()

    def _check_references(self) -> None:
        for field, target, allowed in (
            ("start", self.vertices, -1),
            ("end", self.vertices, -1),
            ("front", self.sidedefs, NO_SIDEDEF),
            ("back", self.sidedefs, NO_SIDEDEF),
        ):
            values = self.linedefs.column(field)
            if (i := _first_beyond(values, len(target), allowed)) is not None:
                raise _missing(
                    f"linedef {i}", f"{field} {target.layout.record}", values[i], len(target)
                )
        sectors = self.sidedefs.column("sector")
        if _first_beyond(sectors, len(self.sectors)) is not None:
            # Old editors leave deleted sidedefs behind with any number in them.
            for i in sorted(self.used_sidedefs()):
                if sectors[i] >= len(self.sectors):
                    raise _missing(f"sidedef {i}", "sector", sectors[i], len(self.sectors))

    def used_sidedefs(self) -> set[int]:
        return {*self.linedefs.column("front"), *self.linedefs.column("back")} - {NO_SIDEDEF}

    def drawn_vertex_count(self) -> int:
        """How many vertices are the mapper's. Those after them were added by a node builder."""
        ends: array[int] = self.linedefs.column("start") + self.linedefs.column("end")
        return max(ends, default=-1) + 1

    def position(self, vertex: int) -> tuple[int, int]:
        x, y = memoryview(self.vertices.data).cast("h")[2 * vertex : 2 * vertex + 2]
        return x, y
