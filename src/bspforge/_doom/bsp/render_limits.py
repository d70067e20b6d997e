"""What the core needs to count the renderer's limits; see core/render_limits/surfaces.hpp."""

from array import array
from collections.abc import Collection, Hashable, Mapping

from bspforge import _core
from bspforge._doom.games.engines import VIEW_LIMITS, Game
from bspforge._doom.map.doors import Heights, open_heights, shut_heights
from bspforge._doom.map.model import IMPASSABLE, TWO_SIDED, Map
from bspforge._doom.map.reach import reachable_sectors

_MOST_CELLS = 500_000
_TEXTURES = ("upper", "lower", "middle")  # in the order of their bits
_IMPASSABLE_MARK = 8


def _side_rows(level: Map, game: Game) -> bytes:
    """For each side of each linedef: the sector seen through it or -1, and its textures' bits."""
    marks = [0] * len(level.sidedefs)
    for bit, field in enumerate(_TEXTURES):
        for i, name in enumerate(level.sidedefs.texts(field)):
            marks[i] |= (not name.startswith(b"-") and name not in game.blank_textures) << bit
    rows = array("i", [0]) * (4 * len(level.linedefs))
    flags = level.flagged(TWO_SIDED), level.flagged(IMPASSABLE)
    for at, (own, other) in ((0, ("front", "back")), (2, ("back", "front"))):
        sides = zip(level.linedefs.column(own), level.sectors_on(other), *flags, strict=True)
        for i, (sidedef, behind, two_sided, impassable) in enumerate(sides):
            textures = 0 if sidedef == level.no_sidedef else marks[sidedef]
            rows[4 * i + at] = behind if two_sided and behind is not None else -1
            rows[4 * i + at + 1] = textures | _IMPASSABLE_MARK * impassable
    return rows.tobytes()


class _Numbering(dict[Hashable, int]):
    """Gives equal keys the same number, counting from 0."""

    def __missing__(self, key: Hashable) -> int:
        return self.setdefault(key, len(self))


def _sector_rows(
    level: Map, game: Game, heights: list[Heights], reachable: Collection[int], planes: _Numbering
) -> bytes:
    """Floors and ceilings that the renderer would merge into one visplane get the same number."""

    def plane(height: int, flat: bytes, light: int, special: int) -> int:
        return planes[(flat, special) if flat == game.sky else (flat, special, height, light)]

    table, looks, rows = level.sectors, _Numbering(), array("i")
    flats = map(table.texts, ("floor_flat", "ceiling_flat"))
    columns = zip(heights, *flats, table.column("light"), table.column("special"), strict=True)
    for i, ((floor, ceiling), below, above, light, special) in enumerate(columns):
        rows.extend(
            (
                floor,
                ceiling,
                plane(floor, below, light, special * (special in game.floor_specials)),
                plane(ceiling, above, light, 0),
                looks[below, light, special * game.specials_show],
                looks[above, light],
                above == game.sky,
                i in reachable,
            )
        )
    return rows.tobytes()


def make_surfaces(
    level: Map, core_map: _core.Map, game: Game, limits: Mapping[str, int], *, everywhere: bool
) -> _core.Surfaces:
    """For a map in a binary format. `everywhere` lets the player stand in any sector."""
    reachable = (
        range(len(level.sectors)) if everywhere else reachable_sectors(level, game, core_map)
    )
    planes = _Numbering()
    return _core.make_surfaces(
        core_map,
        vertices=array(
            "i", (value << 16 for value in array("h", bytes(level.vertices.data)))
        ).tobytes(),
        sidedefs=_side_rows(level, game),
        shut=_sector_rows(level, game, shut_heights(level), reachable, planes),
        open=_sector_rows(level, game, open_heights(level), reachable, planes),
        eye=game.eye,
        height=game.height,
        stored_drawsegs=max(game.limits["drawsegs"], limits["drawsegs"]),
    )


def step_for(level: Map, wanted: int) -> int:
    """The size of a sweep's cells: as wanted, or doubled until there are few enough."""
    width, height = (max(column) - min(column) for column in level.coordinates())
    while width * height > _MOST_CELLS * wanted**2:
        wanted *= 2
    return wanted


def in_order(limits: Mapping[str, int]) -> list[int]:
    """The renderer's limits as the core takes them."""
    return [limits[name] for name in VIEW_LIMITS]
