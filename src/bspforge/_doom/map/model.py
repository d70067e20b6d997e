"""The editable map: what a mapper drew, as ports read it."""

from array import array
from functools import cache, cached_property

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import error
from bspforge._doom.map import binary
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.formats import DOOM, HEXEN, Decoded

IMPASSABLE, TWO_SIDED = 1, 4  # linedef flags

_EMPTY_BEHAVIOR_BYTES = 16


def _missing(referrer: str, kind: str, number: int, count: int) -> str:
    extent = f"the last is {count - 1}" if count else "there are none"
    return f"{referrer} names {kind} {number}, but {extent}"


@cache
def _has_any(flags: int) -> bytes:
    """For each value of a byte, whether it has any of these bits."""
    return bytes(bool(value & flags) for value in range(256))


def _decode(entry: MapEntry) -> Decoded:
    if not entry.format.is_text:
        return binary.decode(entry)
    from bspforge._doom.map import udmf  # noqa: PLC0415 - 1 ms

    return udmf.decode(entry.data("TEXTMAP"))


class Map:
    """The same tables and fields in every format, though UDMF's are wider.

    Effects, patches and scripts all edit these tables, and `edited_lumps` stores the result.

    Attributes:
        namespace: A UDMF map's namespace, in lower case; otherwise empty.
        has_doom_specials, has_hexen_specials: Which game's numbers its specials have. Both are
            false in an unknown UDMF namespace.
        has_args: Its binary linedefs and things have five arguments, and linedefs no tag.
        has_effects: Node builders' special tags and specials act on it: it is binary, with tags.
        no_sidedef: What a linedef names in place of a side that it lacks.
        most_records: How many of each kind its format holds.
        faults: What is wrong with the lumps, but does not keep ports from loading them.
    """

    def __init__(self, entry: MapEntry, *, checked: bool = True) -> None:
        """With `checked=False`, references to records that do not exist are left as they are."""
        decoded = _decode(entry)
        self.name, self.format, self.namespace = entry.name, entry.format, decoded.namespace
        self.tables, self._encode = decoded.tables, decoded.encode
        self.vertices, self.things = self.tables["vertex"], self.tables["thing"]
        self.linedefs, self.sidedefs = self.tables["linedef"], self.tables["sidedef"]
        self.sectors = self.tables["sector"]
        self.no_sidedef, self.most_records = decoded.no_sidedef, decoded.most_records
        self.has_doom_specials = decoded.specials == "doom"
        self.has_hexen_specials = decoded.specials == "hexen"
        self.has_args = self.format is HEXEN
        self.has_effects = self.format is DOOM
        self.has_scripts = len(entry.data("BEHAVIOR")) > _EMPTY_BEHAVIOR_BYTES
        self.faults = [error("lump-missing", text) for text in entry.lost_lumps()] + decoded.faults
        if not checked:
            return
        try:
            self._last_vertex = self._checked_last_vertex()
        except BspforgeError as fault:
            hint = "; a Hexen map needs BEHAVIOR among its lumps" * binary.lacks_behavior(entry)
            raise BspforgeError(f"{fault}{hint}") from None
        self._check_sidedefs()
        self._check_sectors()

    @cached_property
    def is_fractional(self) -> bool:
        """Whether a linedef ends between whole coordinates."""
        if not self.format.is_text:
            return False
        xs, ys = map(self.vertices.column, ("x_fraction", "y_fraction"))
        ends = (i for end in ("start", "end") for i in self.linedefs.column(end))
        return (any(xs) or any(ys)) and any(xs[i] or ys[i] for i in ends)

    def _checked_last_vertex(self) -> int:
        return max(map(self._last_vertex_at, ("start", "end")))

    def _last_vertex_at(self, end: str) -> int:
        """The highest vertex at this end of any linedef. A missing one is fatal in every port."""
        numbers, count = self.linedefs.column(end), len(self.vertices)
        first, last = _core.value_range(numbers)
        if last >= count or first < 0:
            wrong = last if last >= count else first
            i = numbers.index(wrong)
            linedef = f"{self.linedefs.place(i)}linedef {i}"
            raise BspforgeError(_missing(linedef, f"{end} vertex", wrong, count))
        return last

    def _check_sidedefs(self) -> None:
        """Read a side whose sidedef is missing as absent, as ports that descend from Boom do."""
        count = len(self.sidedefs)
        for side in ("front", "back"):
            numbers = self.linedefs.column(side)
            first, last = _core.value_range(numbers, ignored=self.no_sidedef)
            if first >= 0 and last < count:
                continue
            wrong = [
                i for i, n in enumerate(numbers) if n != self.no_sidedef and not 0 <= n < count
            ]
            for i in wrong:
                text = _missing(f"linedef {i}", f"{side} sidedef", numbers[i], count)
                text += ", so the line lacks that side"
                self.faults.append(error("missing-sidedef", text, self.start_of(i), linedefs=[i]))
            self.linedefs.read_as(side, wrong, self.no_sidedef)

    def _check_sectors(self) -> None:
        """Read a reference to a missing sector as sector 0, as ports do."""
        sectors, count = self.sidedefs.column("sector"), len(self.sectors)
        first, last = _core.value_range(sectors)
        if first >= 0 and last < count:
            return
        # Old editors leave deleted sidedefs behind with any number in them.
        users = {
            n: i for side in ("back", "front") for i, n in enumerate(self.linedefs.column(side))
        }
        users.pop(self.no_sidedef, None)
        wrong = [i for i, sector in enumerate(sectors) if i in users and not 0 <= sector < count]
        for i in wrong:
            text = _missing(f"sidedef {i}", "sector", sectors[i], count)
            if not count:
                raise BspforgeError(self.sidedefs.place(i) + text)
            text += f", so ports take sector 0 for linedef {users[i]}"
            self.faults.append(
                error(
                    "missing-sector",
                    text,
                    self.start_of(users[i]),
                    linedefs=[users[i]],
                    sidedefs=[i],
                )
            )
        self.sidedefs.read_as("sector", wrong, 0)

    def used_sidedefs(self) -> set[int]:
        return {*self.linedefs.column("front"), *self.linedefs.column("back")} - {self.no_sidedef}

    def flagged(self, flag: int) -> bytes:
        """For each linedef, whether it has any of these flags, all from the eight low bits."""
        flags = self.linedefs.column("flags")
        low_bytes = flags.tobytes()[:: flags.itemsize]
        return low_bytes.translate(_has_any(flag))

    def coordinates(self) -> "tuple[array[int], array[int]]":
        """Every vertex's x and y: whole in 16 bits, or in UDMF 16.16 in 32."""
        pairs = array("i" if self.format.is_text else "h")
        pairs.frombytes(self.vertices.data)
        return pairs[::2], pairs[1::2]

    def thing_coordinates(self) -> "tuple[array[int], array[int]]":
        """Every thing's x and y, in the same form as `coordinates`."""
        if not self.format.is_text:
            return self.things.column("x"), self.things.column("y")
        words = array("i")
        words.frombytes(self.things.data)
        step = self.things.layout.size // words.itemsize
        return words[::step], words[1::step]

    def position(self, vertex: int) -> tuple[int, int]:
        """A vertex's x and y, rounded down."""
        return self.vertices.get(vertex, "x"), self.vertices.get(vertex, "y")

    def exact_position(self, vertex: int) -> tuple[float, float]:
        get, fine = self.vertices.get, self.format.is_text
        x, y = (
            get(vertex, a) + (get(vertex, f"{a}_fraction") / 65536 if fine else 0) for a in "xy"
        )
        return x, y

    def start_of(self, linedef: int) -> tuple[int, int]:
        return self.position(self.linedefs.get(linedef, "start"))

    def sectors_on(self, side: str) -> list[int | None]:
        """The sector on the "front" or "back" of each linedef."""
        sectors, absent = self.sidedefs.column("sector"), self.no_sidedef
        return [None if i == absent else sectors[i] for i in self.linedefs.column(side)]

    def tags(self) -> "array[int]":
        """Each linedef's tag. Only those with Doom's kind of specials have one."""
        if not self.has_doom_specials:
            return array("H", [0]) * len(self.linedefs)
        tags = self.linedefs.column("tag")
        # Editors write UDMF's general default, -1, in these namespaces too.
        return array("i", (max(tag, 0) for tag in tags)) if self.format.is_text else tags

    def arguments(self, linedef: int) -> tuple[int, ...]:
        """The five arguments of a linedef's special. In Doom's format the first is the tag."""
        if self.format.is_text:
            return tuple(self.linedefs.get(linedef, f"arg{i}") for i in range(5))
        if self.format is DOOM:
            return self.linedefs.get(linedef, "tag"), 0, 0, 0, 0
        return tuple(self.linedefs.get_bytes(linedef, "args"))

    def thing_types(self) -> set[int]:
        return set(self.things.values("type"))

    def drop_added_vertices(self) -> None:
        """Drop the vertices after the last that a linedef uses: a node builder added them."""
        if self.format.is_text:
            return
        if self.linedefs.edited:
            self._last_vertex = self._checked_last_vertex()
        self.vertices.truncate(self._last_vertex + 1)

    def edited_lumps(self) -> dict[str, bytes]:
        return self._encode(self.tables.values())
