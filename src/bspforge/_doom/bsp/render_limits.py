"""What the core needs to count the renderer's limits; see core/render_limits/surfaces.hpp."""

from array import array
from collections.abc import Collection, Hashable, Iterable, Mapping

from bspforge import _core
from bspforge._doom.games.engines import VIEW_LIMITS, Game
from bspforge._doom.map.doors import open_heights, shut_heights
from bspforge._doom.map.model import IMPASSABLE, TWO_SIDED, Map
from bspforge._doom.map.reach import reachable_sectors

# A sector's floor, ceiling, floor flat, ceiling flat and special.
_Sector = tuple[int, int, bytes, bytes, int]
_Changes = Mapping[int, _Sector]

_MOST_CELLS = 500_000
_TEXTURES = ("upper", "lower", "middle")  # in the order of their bits
_IMPASSABLE_MARK = 8
_ROW = 8  # numbers for each sector; the last says whether it is in reach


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


class SectorRows:
    """Floors and ceilings that the renderer would merge into one visplane get the same number."""

    def __init__(self, level: Map, game: Game) -> None:
        table = level.sectors
        self._game, self._lights = game, table.column("light")
        self._planes, self._looks = _Numbering(), _Numbering()
        self._changed: dict[Hashable, array[int]] = {}
        flats = map(table.texts, ("floor_flat", "ceiling_flat"))
        self._rest = list(zip(*flats, table.column("special"), strict=True))
        self.shut, self.open = map(self._rows, (shut_heights(level), open_heights(level)))

    def _row(self, sector: int, state: _Sector) -> "array[int]":
        return self.row(state, self._lights[sector])

    def row(self, state: _Sector, light: int) -> "array[int]":
        (floor, ceiling, below, above, special), game = state, self._game

        def plane(height: int, flat: bytes, special: int) -> int:
            key = (flat, special) if flat == game.sky else (flat, special, height, light)
            return self._planes[key]

        planes = (
            plane(floor, below, special * (special in game.floor_specials)),
            plane(ceiling, above, 0),
        )
        looks = self._looks[below, light, special * game.specials_show], self._looks[above, light]
        return array("i", (floor, ceiling, *planes, *looks, above == game.sky, False))

    def _rows(self, heights: list[tuple[int, int]]) -> "array[int]":
        rows = array("i")
        for i, ((floor, ceiling), (below, above, special)) in enumerate(
            zip(heights, self._rest, strict=True)
        ):
            rows += self._row(i, (floor, ceiling, below, above, special))
        return rows

    def packed(self, start: "array[int]", changes: _Changes, reached: Collection[int]) -> bytes:
        rows = start[:]
        for change in changes.items():
            if change not in self._changed:
                self._changed[change] = self._row(*change)
            rows[_ROW * change[0] : _ROW * (change[0] + 1)] = self._changed[change]
        rows[_ROW - 1 :: _ROW] = array("i", map(reached.__contains__, range(len(self._rest))))
        return rows.tobytes()


def make_surfaces(
    level: Map,
    core_map: _core.Map,
    game: Game,
    limits: Mapping[str, int],
    *,
    everywhere: bool,
    later: Iterable[tuple[_Changes, _Changes, Collection[int]]] = (),
    rows: SectorRows | None = None,
) -> _core.Surfaces:
    """For a map in a binary format. `everywhere` lets the player stand in any sector.

    The core numbers the start as state 0, and those that come `later` from 1. Each of them has
    the sectors that differ with doors shut, and with doors open, and those that are in reach.
    """
    reachable = (
        range(len(level.sectors)) if everywhere else reachable_sectors(level, game, core_map)
    )
    rows = rows or SectorRows(level, game)
    states = [(rows.packed(rows.shut, {}, reachable), rows.packed(rows.open, {}, reachable))]
    for shut, opened, reached in later:
        states.append(
            (rows.packed(rows.shut, shut, reached), rows.packed(rows.shut, opened, reached))
        )
    return _core.make_surfaces(
        core_map,
        vertices=array(
            "i", (value << 16 for value in array("h", bytes(level.vertices.data)))
        ).tobytes(),
        sidedefs=_side_rows(level, game),
        states=states,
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
