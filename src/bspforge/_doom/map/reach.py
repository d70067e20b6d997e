"""Which sectors a player can get to. When in doubt, a player can."""

from collections import defaultdict

from bspforge import _core
from bspforge._doom.games.engines import Game
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.doors import shut_heights
from bspforge._doom.map.model import IMPASSABLE, Map
from bspforge._doom.map.movers import movable_sectors


def reachable_sectors(level: Map, game: Game, core_map: _core.Map) -> set[int]:
    arrivals = thing_types(game.name, "player start", "deathmatch start", "destination")
    things = zip(*map(level.things.column, ("x", "y", "type")), strict=True)
    points = [(x, y) for x, y, kind in things if kind in arrivals]
    starts = set(_core.sectors_at(core_map, points)) - {-1}
    everything = set(range(len(level.sectors)))
    if not starts:
        return everything

    beside: dict[int, set[int]] = defaultdict(set)
    bordered: set[int | None] = set()
    sides = level.sectors_on("front"), level.sectors_on("back"), level.flagged(IMPASSABLE)
    for front, back, impassable in zip(*sides, strict=True):
        if front == back:
            continue
        bordered |= {front, back}
        if front is not None and back is not None and not impassable:
            beside[front].add(back)
            beside[back].add(front)

    heights, movable = shut_heights(level), movable_sectors(level)
    # For each sector, the highest floor that it was entered from: one can run across a gap.
    entered_from = {sector: heights[sector][0] for sector in starts}
    pending = list(starts)
    while pending:
        here = pending.pop()
        floor, ceiling = heights[here]
        for there in beside[here]:
            next_floor, next_ceiling = heights[there]
            fits = min(ceiling, next_ceiling) - max(floor, next_floor) >= game.height
            within_step = next_floor <= max(floor, entered_from[here]) + game.climb
            if not ((fits and within_step) or here in movable or there in movable):
                continue
            if there not in entered_from or floor > entered_from[there]:
                entered_from[there] = floor
                pending.append(there)
    # No line leads into a self-referencing sector.
    return entered_from.keys() | (everything - bordered)
