"""A map together with what the build asks of its linedefs and sectors."""

from collections.abc import Iterable

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault, warning
from bspforge._doom.games.limits import UNSIGNED_RECORDS
from bspforge._doom.map.model import TWO_SIDED, Map

# A linedef's traits, as bits; the same as Trait in core/make_map.hpp.
SEE_THROUGH = 1  # sight passes: it is two-sided, or a wall that some engine looks through
NO_FRONT_SEG = 2
NO_BACK_SEG = 4
NO_COLLISION = 8  # it is left out of the blockmap
PRECIOUS = 16  # partitions avoid splitting it
UNREACHABLE = 32  # the tree may ignore its hidden sides
MOVES = 64  # a polyobject moves it

NO_SEGS = NO_FRONT_SEG | NO_BACK_SEG
DUPLICATE_LINE = NO_SEGS | UNREACHABLE  # it only repeats what other lines draw


class PreparedMap:
    """What the geometry pass works on, and what the core's map is made from.

    Attributes:
        traits: For each linedef, the bits above.
        mixable: For each sector, whether it may share a subsector.
        applied: How many times each effect or change was applied.
        rewired: The linedefs whose outline an effect has broken on purpose.
        polyobjects: The corners of each, in 16.16, where it rests.
    """

    def __init__(self, level: Map) -> None:
        self.level = level
        self.traits = bytearray(level.flagged(TWO_SIDED))
        self.mixable = bytearray(len(level.sectors))
        self.applied: dict[str, int] = {}
        self.faults: list[Fault] = []
        self.rewired: set[int] = set()
        self.polyobjects: list[list[tuple[int, int]]] = []

    def count(self, effect: str, times: int = 1) -> None:
        if times:
            self.applied[effect] = self.applied.get(effect, 0) + times

    def mark(self, linedefs: Iterable[int], traits: int, effect: str | None = None) -> None:
        for linedef in linedefs:
            self.traits[linedef] |= traits
            if traits & NO_SEGS:
                self.rewired.add(linedef)
            if effect:
                self.count(effect)

    def add_linedef(self, like: int, **changes: int | bytes) -> int:
        if len(self.traits) >= UNSIGNED_RECORDS:
            raise BspforgeError(f"its effects would make more than {UNSIGNED_RECORDS:,} linedefs")
        self.traits.append(self.traits[like] & SEE_THROUGH)
        return self.level.linedefs.duplicate(like, **changes)

    def warn_map(self, kind: str, message: str) -> None:
        self.faults.append(warning(kind, message))

    def warn_linedef(self, kind: str, linedef: int, text: str) -> None:
        self.faults.append(warning(kind, f"linedef {linedef} {text}", self.level.start_of(linedef)))

    def core_map(self) -> _core.Map:
        level = self.level
        x, y = level.coordinates()
        thing_x, thing_y = level.thing_coordinates()
        return _core.make_map(
            x=x,
            y=y,
            start=level.linedefs.column("start"),
            end=level.linedefs.column("end"),
            front=level.linedefs.column("front"),
            back=level.linedefs.column("back"),
            traits=self.traits,
            sector=level.sidedefs.column("sector"),
            mixable=self.mixable,
            polyobjects=self.polyobjects,
            thing_x=thing_x,
            thing_y=thing_y,
        )
