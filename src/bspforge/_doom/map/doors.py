"""A level's heights with every door open."""

from collections import defaultdict

from bspforge._doom.games.specials import is_manual
from bspforge._doom.map.model import Map
from bspforge._doom.map.movers import tagged_or_timed_sectors

Heights = tuple[int, int]  # floor and ceiling

LIP = 4  # a door stops this far below the lowest ceiling beside it


def shut_heights(level: Map) -> list[Heights]:
    return list(zip(level.sectors.column("floor"), level.sectors.column("ceiling"), strict=True))


def _operable(level: Map) -> set[int]:
    """The sectors that something is known to open.

    This is narrower than `movable_sectors`: opening a sector that stays shut would add views that
    no player has.
    """
    found = tagged_or_timed_sectors(level)
    lines = zip(level.linedefs.column("special"), level.sectors_on("back"), strict=True)
    for i, (kind, back) in enumerate(lines):
        if not kind or back is None:
            continue
        if not level.arguments(i)[0] if level.has_hexen_specials else is_manual(kind):
            found.add(back)
    return found


def open_heights(level: Map) -> list[Heights]:
    """Each sector's heights, with shut doors raised and shut lifts lowered."""
    shut = shut_heights(level)
    doors = {i for i in _operable(level) if shut[i][1] <= shut[i][0]}
    beside = defaultdict(list)
    for pair in zip(level.sectors_on("front"), level.sectors_on("back"), strict=True):
        for door, other in (pair, pair[::-1]):
            if door in doors and other is not None and shut[other][1] > shut[other][0]:
                beside[door].append(shut[other])
    heights = list(shut)
    for door, others in beside.items():
        floor, ceiling = shut[door]
        lowest_floor, lowest_ceiling = map(min, zip(*others, strict=True))
        rises = lowest_ceiling - LIP > floor
        heights[door] = (
            (floor, lowest_ceiling - LIP) if rises else (min(floor, lowest_floor), ceiling)
        )
    return heights
