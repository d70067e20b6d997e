"""The level model: what a mapper drew, with every reference checked."""

from array import array

from bspforge._doom.maps import SOURCE_LUMPS, MapEntry
from bspforge._doom.table import Layout, Table
from bspforge._errors import BspforgeError, printable

NO_SIDEDEF = 0xFFFF  # in the binary formats
IMPASSABLE, TWO_SIDED = 1, 4  # linedef flags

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
_THINGS = {
    "doom": Layout("thing", x="h", y="h", angle="h", type="H", flags="H"),
    "hexen": Layout(
        "thing", id="H", x="h", y="h", z="h", angle="h", type="H", flags="H", special="B", args="5s"
    ),
}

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
    """The same tables and fields in every format, though UDMF's are wider.

    Attributes:
        namespace: UDMF's, in lower case; otherwise empty.
        no_sidedef: What a linedef names in place of a side that it lacks.
        is_fractional: Whether a linedef ends between whole coordinates.
    """

    def __init__(self, entry: MapEntry, *, checked: bool = True) -> None:
        """Unless `checked`, records may name others that do not exist."""
        self._checked = checked
        self.name = entry.name
        self.format = entry.format
        self.has_scripts = len(entry.data("BEHAVIOR")) > _EMPTY_BEHAVIOR_BYTES
        if self.format == "udmf":
            self._read_text(entry)
        else:
            self._read_lumps(entry)
        if checked:
            self._check_sectors()

    def _read_lumps(self, entry: MapEntry) -> None:
        if self.format == "doom64":
            raise BspforgeError("Doom 64's maps cannot be read")
        for name in SOURCE_LUMPS:
            if name not in entry.lumps:
                cause = f"; the map ends at {printable(entry.followed_by)}" * bool(
                    entry.followed_by
                )
                raise BspforgeError(f"the {name} lump is missing{cause}")
        self.namespace = ""
        self.no_sidedef = NO_SIDEDEF
        self.is_fractional = False
        self.has_hexen_specials = self.format == "hexen"
        self._has_tags = self.format == "doom"
        things, thing = entry.data("THINGS"), _THINGS[self.format]
        # Engines ignore a partial last thing.
        self.things = Table("THINGS", thing, things[: len(things) - len(things) % thing.size])
        self.sidedefs = Table("SIDEDEFS", _SIDEDEF, entry.data("SIDEDEFS"))
        self.vertices = Table("VERTEXES", _VERTEX, entry.data("VERTEXES"))
        self.sectors = Table("SECTORS", _SECTOR, entry.data("SECTORS"))
        try:
            self.linedefs = Table("LINEDEFS", _LINEDEFS[self.format], entry.data("LINEDEFS"))
            self._check_linedefs()
        except BspforgeError as error:
            if self.format == "doom" and _looks_like_hexen(entry):
                raise BspforgeError(
                    f"{error}; a Hexen map needs BEHAVIOR among its lumps"
                ) from None
            raise

    def _read_text(self, entry: MapEntry) -> None:
        from bspforge._doom import udmf

        self.namespace, tables = udmf.read_textmap(entry.data("TEXTMAP"))
        self.no_sidedef = -1
        self.has_hexen_specials = self.namespace in udmf.HEXEN_NAMESPACES
        self._has_tags = self.namespace in udmf.DOOM_NAMESPACES
        self.things, self.vertices = tables["thing"], tables["vertex"]
        self.linedefs, self.sidedefs = tables["linedef"], tables["sidedef"]
        self.sectors = tables["sector"]
        self._check_linedefs()
        xs, ys = map(self.vertices.column, ("x_fraction", "y_fraction"))
        self.is_fractional = (
            self._checked
            and (any(xs) or any(ys))
            and any(xs[i] or ys[i] for end in ("start", "end") for i in self.linedefs.column(end))
        )

    def _check_linedefs(self) -> None:
        if not self._checked:
            return
        self._last_vertex = self._last_named(("start", "end"), self.vertices)
        self._last_named(("front", "back"), self.sidedefs, absent=self.no_sidedef)

    def _last_named(self, fields: tuple[str, str], target: Table, absent: int | None = None) -> int:
        """The highest record that two fields of the linedefs name, which must exist."""
        highest = -1
        for field in fields:
            numbers = self.linedefs.column(field)
            last = max(set(numbers) - {absent} if absent == NO_SIDEDEF else numbers, default=-1)
            first = min(numbers, default=0) if self.format == "udmf" else 0
            if last >= len(target) or (first < 0 and first != absent):
                wrong = last if last >= len(target) else first
                i = numbers.index(wrong)
                kind = f"{field} {target.layout.record}"
                raise _missing(f"{self.linedefs.place(i)}linedef {i}", kind, wrong, len(target))
            highest = max(highest, last)
        return highest

    def _check_sectors(self) -> None:
        sectors, count = self.sidedefs.column("sector"), len(self.sectors)
        negative = self.format == "udmf" and min(sectors, default=0) < 0
        if max(sectors, default=-1) < count and not negative:
            return
        # Old editors leave deleted sidedefs behind with any number in them.
        for i in sorted(self.used_sidedefs()):
            if not 0 <= sectors[i] < count:
                raise _missing(f"{self.sidedefs.place(i)}sidedef {i}", "sector", sectors[i], count)

    def used_sidedefs(self) -> set[int]:
        return {*self.linedefs.column("front"), *self.linedefs.column("back")} - {self.no_sidedef}

    def flagged(self, flag: int) -> bytes:
        """For each linedef, whether it has one of the eight low flags."""
        flags = self.linedefs.column("flags")
        low_bytes = flags.tobytes()[:: flags.itemsize]
        return low_bytes.translate(bytes(bool(value & flag) for value in range(256)))

    def coordinates(self) -> "tuple[array[int], array[int]]":
        """Every vertex's x and y: whole in 16 bits, or in UDMF 16.16 in 32."""
        pairs = array("i" if self.format == "udmf" else "h")
        pairs.frombytes(self.vertices.data)
        return pairs[::2], pairs[1::2]

    def thing_coordinates(self) -> "tuple[array[int], array[int]]":
        """Every thing's x and y, in the same form."""
        if self.format != "udmf":
            return self.things.column("x"), self.things.column("y")
        words = array("i")
        words.frombytes(self.things.data)
        step = self.things.layout.size // words.itemsize
        return words[::step], words[1::step]

    def position(self, vertex: int) -> tuple[int, int]:
        """Rounded down."""
        return self.vertices.get(vertex, "x"), self.vertices.get(vertex, "y")

    def start_of(self, linedef: int) -> tuple[int, int]:
        return self.position(self.linedefs.get(linedef, "start"))

    def sectors_on(self, side: str) -> list[int | None]:
        """The sector on the "front" or "back" of each linedef."""
        sectors, absent = self.sidedefs.column("sector"), self.no_sidedef
        return [None if i == absent else sectors[i] for i in self.linedefs.column(side)]

    def tags(self) -> "array[int]":
        """Each linedef's tag. Only those with Doom's kind of specials have one."""
        if not self._has_tags:
            return array("H", [0]) * len(self.linedefs)
        tags = self.linedefs.column("tag")
        # Editors write UDMF's general default, -1, in these namespaces too.
        return array("i", (max(tag, 0) for tag in tags)) if self.format == "udmf" else tags

    def arguments(self, linedef: int) -> tuple[int, ...]:
        """The five of a linedef's special. In Doom's format the tag stands for the first."""
        if self.format == "udmf":
            return tuple(self.linedefs.get(linedef, f"arg{i}") for i in range(5))
        if self.format == "doom":
            return self.linedefs.get(linedef, "tag"), 0, 0, 0, 0
        offset, _ = self.linedefs.layout.fields["args"]
        return tuple(self.linedefs.record(linedef)[offset : offset + 5])

    def thing_count(self) -> int:
        return len(self.things)

    def thing_types(self) -> set[int]:
        return set(self.things.column("type"))

    def drop_added_vertices(self) -> None:
        """Those after the last that a linedef names were added by a node builder."""
        if self.format == "udmf":
            return
        if self.linedefs.edited:
            self._last_vertex = self._last_named(("start", "end"), self.vertices)
        self.vertices.truncate(self._last_vertex + 1)

    def edited_lumps(self) -> dict[str, bytes]:
        if self.format == "udmf":
            return {}
        tables = self.linedefs, self.sidedefs, self.vertices
        return {table.lump: bytes(table.data) for table in tables if table.edited}
