"""The level model: what a mapper drew, with every reference checked."""

from array import array

from bspforge._doom.maps import SOURCE_LUMPS, MapEntry
from bspforge._doom.table import Layout, Table
from bspforge._errors import BspforgeError, printable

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


_THING_BYTES = {"doom": 10, "hexen": 20}
_EMPTY_BEHAVIOR_BYTES = 16


def _looks_like_hexen(entry: MapEntry) -> bool:
    lines, size = entry.data("LINEDEFS"), _LINEDEFS["hexen"].size
    if not lines or len(lines) % size:
        return False
    ends = Table("LINEDEFS", _LINEDEFS["hexen"], lines).column("end")
    return max(ends) < len(entry.data("VERTEXES")) // _VERTEX.size


def _missing(referrer: str, kind: str, number: int, count: int) -> BspforgeError:
    extent = f"the last is {count - 1}" if count else "there are none"
    return BspforgeError(f"{referrer} names {kind} {number}, but {extent}")


class Level:
    def __init__(self, entry: MapEntry) -> None:
        for name in SOURCE_LUMPS:
            if name not in entry.lumps:
                cause = f"; the map ends at {printable(entry.followed_by)}" * bool(
                    entry.followed_by
                )
                raise BspforgeError(f"the {name} lump is missing{cause}")
        self.name = entry.name
        self.format = entry.format
        self._things = entry.data("THINGS")
        self.has_scripts = len(entry.data("BEHAVIOR")) > _EMPTY_BEHAVIOR_BYTES
        self.sidedefs = Table("SIDEDEFS", _SIDEDEF, entry.data("SIDEDEFS"))
        self.vertices = Table("VERTEXES", _VERTEX, entry.data("VERTEXES"))
        self.sectors = Table("SECTORS", _SECTOR, entry.data("SECTORS"))
        try:
            self.linedefs = Table("LINEDEFS", _LINEDEFS[self.format], entry.data("LINEDEFS"))
            self._last_vertex = self._last_named(("start", "end"), self.vertices)
            self._last_named(("front", "back"), self.sidedefs, absent=NO_SIDEDEF)
        except BspforgeError as error:
            if self.format == "doom" and _looks_like_hexen(entry):
                raise BspforgeError(
                    f"{error}; a Hexen map needs BEHAVIOR among its lumps"
                ) from None
            raise
        self._check_sectors()

    def _last_named(self, fields: tuple[str, str], target: Table, absent: int | None = None) -> int:
        """The highest record that two fields of the linedefs name, which must exist."""
        highest = -1
        for field in fields:
            numbers = self.linedefs.column(field)
            last = max(numbers if absent is None else set(numbers) - {absent}, default=-1)
            if last >= len(target):
                kind = f"{field} {target.layout.record}"
                raise _missing(f"linedef {numbers.index(last)}", kind, last, len(target))
            highest = max(highest, last)
        return highest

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
        return self.vertices.get(vertex, "x"), self.vertices.get(vertex, "y")

    def start_of(self, linedef: int) -> tuple[int, int]:
        return self.position(self.linedefs.get(linedef, "start"))

    def sectors_on(self, side: str) -> list[int | None]:
        """The sector on the "front" or "back" of each linedef."""
        sectors = self.sidedefs.column("sector")
        return [None if i == NO_SIDEDEF else sectors[i] for i in self.linedefs.column(side)]

    def tags(self) -> "array[int]":
        """Each linedef's tag. Hexen's have none."""
        if self.format == "hexen":
            return array("H", [0]) * len(self.linedefs)
        return self.linedefs.column("tag")

    def thing_count(self) -> int:
        return len(self._things) // _THING_BYTES[self.format]

    def thing_types(self) -> set[int]:
        size = _THING_BYTES[self.format]
        words = array("H", bytes(self._things[: self.thing_count() * size]))
        return set(words[3 if self.format == "doom" else 5 :: size // 2])

    def drop_added_vertices(self) -> None:
        """Those after the last that a linedef names were added by a node builder."""
        if self.linedefs.edited:
            self._last_vertex = self._last_named(("start", "end"), self.vertices)
        self.vertices.truncate(self._last_vertex + 1)

    def edited_lumps(self) -> dict[str, bytes]:
        tables = self.linedefs, self.sidedefs, self.vertices
        return {table.lump: bytes(table.data) for table in tables if table.edited}
