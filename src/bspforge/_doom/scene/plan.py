"""A map seen from above, cut into convex subsectors, with its specials looked up."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from bspforge._base.record import Record
from bspforge._doom.bsp.tree_arrays import TreeArrays, subsectors_at, tree_arrays
from bspforge._doom.build.in_memory import build_in_memory
from bspforge._doom.build.options import BuildOptions
from bspforge._doom.games.engines import GAMES
from bspforge._doom.games.specials import LineSpecial, line_special
from bspforge._doom.map.arrays import Floats, Ints, line_ends, names, numbers, sectors_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table
from bspforge._doom.map.tags import by_tag
from bspforge._doom.scene.udmf_extras import Extras

SKY_FLATS = frozenset(game.sky.decode() for game in GAMES.values())
TICS_PER_SECOND = 35
FLOOR, CEILING = 0, 1

_GL_NODES = BuildOptions(effects="none", blockmap="keep", reject="keep", format="xgl3")


class SpecialLine(NamedTuple):
    """Attributes:
    args: In Doom's format the first is the tag.
    front, back: Its sectors; `back` may be -1.
    side: Its front sidedef.
    """

    line: int
    number: int
    special: LineSpecial
    args: tuple[int, ...]
    front: int
    back: int
    side: int


class Plan(Record):
    """What the parts of the Scene are made from. Its `tree` has GL nodes.

    Floors and ceilings are numbered together as *planes*: all floors, and then all ceilings.

    Attributes:
        port: Whose table of specials it is read by.
        lines: For each linedef, its start and end.
        line_sectors: For each linedef, the front and the back one, or -1.
        heights, flats: For each plane, as the map stores them.
        tagged, tagged_lines: The sectors and the linedefs that have each tag but 0.
    """

    level: Map
    port: str
    extras: Extras
    tree: TreeArrays
    lines: Floats
    line_sectors: Ints
    heights: Floats
    flats: list[str]
    specials: list[SpecialLine]
    tagged: Mapping[int, list[int]]
    tagged_lines: Mapping[int, list[int]]

    @property
    def sector_count(self) -> int:
        return len(self.flats) // 2

    def plane(self, kind: int, sector: int) -> int:
        return kind * self.sector_count + sector

    def outlines(self) -> Floats:
        """The subsectors' corners, clockwise, one subsector after another."""
        return self.tree.vertices[self.tree.start]

    def sectors_at(self, points: Floats) -> Ints:
        return self.tree.sector[subsectors_at(self.tree, points)]

    def lines_that(self, *actions: str) -> Iterator[SpecialLine]:
        return (each for each in self.specials if each.special.action in actions)

    def targets(self, line: SpecialLine) -> list[int]:
        """The sectors that have its tag."""
        return self.tagged.get(line.args[0], [])


def _special_lines(level: Map, port: str, sectors: Ints) -> Iterator[SpecialLine]:
    if not (level.has_doom_specials or level.has_hexen_specials):
        return
    tags = level.tags()
    for i, number in enumerate(level.linedefs.column("special")):
        if number and (special := line_special(port, number)) and sectors[i, 0] >= 0:
            first, *others = level.arguments(i)
            args, side = (tags[i] or first, *others), level.linedefs.get(i, "front")
            front, back = sectors[i].tolist()
            yield SpecialLine(i, number, special, args, front, back, side)


def _tagged(table: Table) -> dict[int, list[int]]:
    found = by_tag(table) if "tag" in table.layout.fields else {}
    found.pop(0, None)
    return found


def make_plan(entry: MapEntry, game: str) -> Plan:
    """The entry gets new nodes."""
    build_in_memory(entry, _GL_NODES)
    level = Map(entry)
    if level.has_hexen_specials:
        port = "hexen" if game == "heretic" and level.has_args else "zdoom"
    else:
        port = "id24" if game == "doom" else game
    extras, sectors = Extras(level), sectors_of(level)
    specials = list(_special_lines(level, port, sectors))
    tagged_lines = _tagged(level.linedefs)
    for each in specials:
        if each.special.action == "line id" and each.args[0]:
            tagged_lines.setdefault(each.args[0], []).append(each.line)
    return Plan(
        level=level,
        port=port,
        extras=extras,
        tree=tree_arrays(entry, level),
        lines=line_ends(level),
        line_sectors=sectors,
        heights=numbers(level.sectors, "floor", "ceiling").T.astype(float).ravel(),
        flats=names(level.sectors, "floor_flat") + names(level.sectors, "ceiling_flat"),
        specials=specials,
        tagged=_tagged(level.sectors),
        tagged_lines=tagged_lines,
    )
