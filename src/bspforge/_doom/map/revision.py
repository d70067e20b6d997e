"""Changes to a level's linedefs and sidedefs, and the lumps that result."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bspforge._base.errors import BspforgeError
from bspforge._doom.games.limits import UNSIGNED_RECORDS
from bspforge._doom.map.model import NO_SIDEDEF, TWO_SIDED, Map
from bspforge._doom.map.table import Table

Fields = dict[str, int | str]


class Side(NamedTuple):
    """A sidedef; or with a `shift`, a copy of it whose texture starts that much further on."""

    number: int
    shift: int = 0

    def shifted(self, more: int) -> "Side":
        return Side(self.number, self.shift + more)


class Line(NamedTuple):
    """It has all else from the linedef `like`."""

    like: int
    start: int
    end: int
    front: Side | None
    back: Side | None


class Rewrite(NamedTuple):
    """Each entry is a record to start from, and the fields that differ."""

    changed: Mapping[int, Fields | None]  # in place; None removes the record
    added: list[tuple[int, Fields]]


class Revision:
    """Attributes:
    changed: Lines by number, which may be past the level's own. None removes one.
    sides: New values for sidedefs' fields.
    """

    def __init__(self, level: Map) -> None:
        self._level = level
        self.changed: dict[int, Line | None] = {}
        self.sides: dict[int, Fields] = {}

    def position(self, vertex: int) -> tuple[float, float]:
        get, fine = self._level.vertices.get, self._level.format.is_text
        x, y = (
            get(vertex, a) + (get(vertex, f"{a}_fraction") / 65536 if fine else 0) for a in "xy"
        )
        return x, y

    def _original(self, number: int) -> Line:
        get, absent = self._level.linedefs.get, self._level.no_sidedef
        front, back = (
            None if (n := get(number, s)) == absent else Side(n) for s in ("front", "back")
        )
        return Line(number, get(number, "start"), get(number, "end"), front, back)

    def line(self, number: int) -> Line:
        return self.changed.get(number) or self._original(number)

    def numbers(self) -> list[int]:
        """Those of the lines that are left, in the order that they get."""
        every = {*range(len(self._level.linedefs)), *self.changed}
        return sorted(every - {number for number, line in self.changed.items() if not line})

    def _rewrites(self) -> tuple[Rewrite, Rewrite]:
        """Of the linedefs, and of the sidedefs."""
        level, copies = self._level, list[tuple[int, Fields]]()

        def sidedef(side: Side | None) -> int:
            if side is None:
                return level.no_sidedef
            if not side.shift or not 0 <= side.number < len(level.sidedefs):
                return side.number
            fields = self.sides.get(side.number, {})
            x = int(fields.get("x", level.sidedefs.get(side.number, "x"))) + side.shift
            copies.append((side.number, fields | {"x": (x + 0x8000) % 0x10000 - 0x8000}))
            return len(level.sidedefs) + len(copies) - 1

        def fields_of(line: Line) -> Fields:
            fields: Fields = {"start": line.start, "end": line.end}
            fields |= {"front": sidedef(line.front), "back": sidedef(line.back)}
            # Vanilla crashes on a flag without a back, and draws a back without one as a wall.
            if bool(line.back) != bool(self._original(line.like).back):
                flags = level.linedefs.get(line.like, "flags")
                fields["flags"] = flags & ~TWO_SIDED | TWO_SIDED * bool(line.back)
            return fields

        count, lines = len(level.linedefs), sorted(self.changed.items())
        own = {n: line and fields_of(line) for n, line in lines if n < count}
        added = [(line.like, fields_of(line)) for n, line in lines if n >= count and line]
        return Rewrite(own, added), Rewrite(self.sides, copies)

    def lumps(self) -> dict[str, bytes]:
        level, (lines, sides) = self._level, self._rewrites()
        if level.format.is_text:
            from bspforge._doom.map.udmf_writer import rewritten

            return {"TEXTMAP": rewritten({level.linedefs: lines, level.sidedefs: sides})}
        if len(level.sidedefs) + len(sides.added) > NO_SIDEDEF:
            raise BspforgeError(f"it would have more than {UNSIGNED_RECORDS:,} sidedefs")
        tables = (level.linedefs, lines), (level.sidedefs, sides)
        return {table.lump: b"".join(_records(table, rewrite)) for table, rewrite in tables}


def _records(table: Table, rewrite: Rewrite) -> Iterator[bytes]:
    own = ((i, rewrite.changed.get(i, {})) for i in range(len(table)))
    for like, fields in (*own, *rewrite.added):
        if fields is not None:
            record = Table(table.lump, table.layout, table.record(like))
            record.set(0, **{k: v.encode() if isinstance(v, str) else v for k, v in fields.items()})
            yield bytes(record.data)
