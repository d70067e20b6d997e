"""The level model: what a mapper drew, with every reference checked."""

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
        # Vertices after the last that a linedef names were added by a node builder.
        self.vertices.truncate(1 + max(self._last(end, self.vertices) for end in ("start", "end")))
        for side in ("front", "back"):
            self._last(side, self.sidedefs, absent=NO_SIDEDEF)
        self._check_sectors()

    def _last(self, field: str, target: Table, absent: int | None = None) -> int:
        """The highest record that a field of the linedefs names, which must exist."""
        numbers = self.linedefs.column(field)
        last = max(numbers if absent is None else set(numbers) - {absent}, default=-1)
        if last >= len(target):
            kind = f"{field} {target.layout.record}"
            raise _missing(f"linedef {numbers.index(last)}", kind, last, len(target))
        return last

    def _check_sectors(self) -> None:
        sectors = self.sidedefs.column("sector")
        if max(sectors, default=-1) < len(self.sectors):
            return
        # Old editors leave deleted sidedefs behind with any number in them.
        for i in sorted(self.used_sidedefs()):
            if sectors[i] >= len(self.sectors):
                raise _missing(f"sidedef {i}", "sector", sectors[i], len(self.sectors))

    def used_sidedefs(self) -> set[int]:
        return {*self.linedefs.column("front"), *self.linedefs.column("back")} - {NO_SIDEDEF}

    def flagged(self, flag: int) -> bytes:
        """For each linedef, whether it has one of the eight low flags."""
        low_bytes = self.linedefs.column("flags").tobytes()[::2]
        return low_bytes.translate(bytes(bool(value & flag) for value in range(256)))

    def position(self, vertex: int) -> tuple[int, int]:
        x, y = memoryview(self.vertices.data).cast("h")[2 * vertex : 2 * vertex + 2]
        return x, y
