"""A patch's edits, held back so that the numbers in it keep their meaning until its end."""

from typing import NamedTuple

from bspforge._base.errors import BspforgeError
from bspforge._doom.games.limits import UNSIGNED_RECORDS
from bspforge._doom.map.model import TWO_SIDED, Map

Fields = dict[str, int | bytes]


class Side(NamedTuple):
    """A sidedef; or with a `shift`, a copy of it whose texture starts that much further on."""

    number: int
    shift: int = 0

    def shifted(self, more: int) -> "Side":
        return Side(self.number, self.shift + more)


class Line(NamedTuple):
    """A linedef's ends and sides. Its other fields are copied from the linedef `like`."""

    like: int
    start: int
    end: int
    front: Side | None
    back: Side | None


class PendingEdits:
    """The edits that a patch has made so far.

    Attributes:
        changed: Lines by number, which may be past the level's own. None removes one.
        sides: New values for sidedefs' fields.
    """

    def __init__(self, level: Map) -> None:
        self._level = level
        self.changed: dict[int, Line | None] = {}
        self.sides: dict[int, Fields] = {}

    def _original(self, number: int) -> Line:
        get, absent = self._level.linedefs.get, self._level.no_sidedef
        front, back = (
            None if (n := get(number, s)) == absent else Side(n) for s in ("front", "back")
        )
        return Line(number, get(number, "start"), get(number, "end"), front, back)

    def line(self, number: int) -> Line:
        return self.changed.get(number) or self._original(number)

    def numbers(self) -> list[int]:
        """The patch's numbers of the lines that remain, in their final order."""
        every = {*range(len(self._level.linedefs)), *self.changed}
        return sorted(every - {number for number, line in self.changed.items() if not line})

    def write(self, level: Map) -> None:
        """Make the edits in `level`, which may be a fresh reading of the same map."""
        lines, sides = level.linedefs, level.sidedefs
        line_count, side_count = len(lines), len(sides)
        for number, fields in self.sides.items():
            sides.set(number, **fields)

        def sidedef(side: Side | None) -> int:
            if side is None:
                return level.no_sidedef
            if not side.shift or not 0 <= side.number < side_count:
                return side.number
            if len(sides) >= UNSIGNED_RECORDS and not level.format.is_text:
                raise BspforgeError(f"it would have more than {UNSIGNED_RECORDS:,} sidedefs")
            x = sides.get(side.number, "x") + side.shift
            return sides.duplicate(side.number, x=(x + 0x8000) % 0x10000 - 0x8000)

        for number, line in sorted(self.changed.items()):
            if line is None:
                continue
            fields = {"start": line.start, "end": line.end}
            fields |= {"front": sidedef(line.front), "back": sidedef(line.back)}
            # Vanilla crashes on a flag without a back, and draws a back without one as a wall.
            if bool(line.back) != bool(self._original(line.like).back):
                flags = lines.get(line.like, "flags")
                fields["flags"] = flags & ~TWO_SIDED | TWO_SIDED * bool(line.back)
            lines.set(number if number < line_count else lines.duplicate(line.like), **fields)
        lines.remove([n for n, line in self.changed.items() if line is None and n < line_count])
