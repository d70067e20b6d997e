"""What bars the way to a place that a finished playthrough has not got to."""

import heapq
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from bspforge._doom.games.specials import SECTOR_ACTIONS
from bspforge._doom.progress.course import Trigger
from bspforge._doom.progress.playthrough import Playthrough, opens
from bspforge._doom.progress.regions import GAP

# The way that the mapper meant is most likely the one whose obstacles something could move.
_MOVABLE, _FIXED, _WALL = 1, 30, 100
_VERBS = {"walk": "crossed", "use": "reached", "shoot": "shot"}


class Barrier(NamedTuple):
    """It is `movable` if some line would take it away."""

    text: str
    linedefs: tuple[int, ...] = ()
    sectors: tuple[int, ...] = ()
    movable: bool = False


class Barriers:
    def __init__(self, play: Playthrough) -> None:
        self._play, self._regions = play, play.course.regions
        self._unused: dict[int, list[Trigger]] = defaultdict(list)  # by the sector that it moves
        self._teleporters: dict[int, list[Trigger]] = defaultdict(list)  # by the region before it
        for trigger in play.course.triggers:
            special, edges = trigger.special, self._regions.edges_of.get(trigger.linedef)
            if special.action == "teleport" and edges and not special.monsters_only:
                self._teleporters[self._regions.region[2 * edges[0]]].append(trigger)
            elif special.action in SECTOR_ACTIONS and trigger.linedef not in play.fired:
                is_meant = bool(trigger.tag) or len(trigger.sectors) == 1  # not all untagged ones
                opening = special.action != "crusher" and not special.way.startswith("close")
                if opening and is_meant:
                    for sector, _ in play.course.layout.moves(special, trigger.sectors):
                        self._unused[sector].append(trigger)
        self._first = self._first_obstacles()

    def before(self, regions: Iterable[int], depth: int = 1) -> Barrier:
        """The first obstacle on the least obstructed way to any of these.

        If a line would move it, what bars the way to that line is added, to this `depth`.
        """
        ways = [self._first[region] for region in regions if region in self._first]
        return self._described(min(ways)[1], depth) if ways else Barrier("no way leads there")

    def before_line(self, trigger: Trigger, depth: int = 1) -> Barrier:
        regions, line = self._regions, trigger.linedef
        sides = [2 * edge for edge in regions.edges_of.get(line, [])]
        sides += [side + 1 for side in sides if trigger.how != "use"]
        for side in sides:
            if regions.region[side] in self._play.player.reached:
                return self._described(side, depth)
        return self.before((regions.region[side] for side in sides), depth)

    def _obstacle(self, side: int) -> str:
        player = self._play.player
        return player.obstacle(side, player.top(self._regions.region[side]))

    def _sectors_at(self, side: int) -> list[int]:
        """Those whose heights make the obstacle, the one behind the side first."""
        regions = self._regions
        if self._obstacle(side) == "gap":
            return [sector for end in regions.open_ends(side) for sector in end]
        return [regions.sector[side ^ 1], regions.sector[side]]

    def _steps(self, region: int) -> Iterator[tuple[int, int, int]]:
        """Each way out of a region: its cost, its side, and the region that it leads to."""
        regions = self._regions
        for side in regions.ways[region]:
            obstacle = self._obstacle(side)
            cost = 0 if not obstacle else _WALL if obstacle == "wall" else _FIXED
            if cost == _FIXED and not self._unused.keys().isdisjoint(self._sectors_at(side)):
                cost = _MOVABLE
            yield cost, side, regions.region[side ^ 1]
        for trigger in self._teleporters.get(region, ()):
            side = 2 * regions.edges_of[trigger.linedef][0]
            yield from ((_MOVABLE, side, there) for there in self._play.destinations(trigger))

    def _first_obstacles(self) -> dict[int, tuple[int, int]]:
        """For each region beyond reach, the way's cost and the side where it is barred."""
        reached = self._play.player.reached
        pending = [
            way for region in reached for way in self._steps(region) if way[2] not in reached
        ]
        heapq.heapify(pending)
        found = {}
        while pending:
            cost, side, region = heapq.heappop(pending)
            if region in found or region in reached or not self._regions.sectors[region]:
                continue
            found[region] = cost, side
            for more, _, there in self._steps(region):
                heapq.heappush(pending, (cost + more, side, there))
        return found

    def _described(self, side: int, depth: int) -> Barrier:
        regions, player = self._regions, self._play.player
        line, obstacle = regions.linedef[side >> 1], self._obstacle(side)
        if not obstacle:
            return Barrier(f"linedef {line} has no effect", (line,))
        if obstacle == "wall":
            return Barrier(f"linedef {line} cannot be crossed", (line,))
        sectors = self._sectors_at(side)
        movers = [(sector, each) for sector in sectors for each in self._unused.get(sector, ())]
        movers.sort(key=lambda mover: mover[1].linedef not in self._play.locked)
        if obstacle == "gap":
            x, y = map(round, regions.segment[side >> 1][:2])
            text, sectors = f"the gap at ({x}, {y}) is too narrow", []
        elif obstacle == "step":
            rise = self._play.heights.low["floor"][sectors[0]] - player.top(regions.region[side])
            text = f"the step at linedef {line} is {rise} high"
        elif (room := player.opening(side)) > 0:
            text = f"the opening at linedef {line} is only {room} high"
        else:
            text = f"sector {sectors[0]} is shut"
        lines: tuple[int, ...] = () if line == GAP else (line,)
        if not movers:
            return Barrier(text, lines, tuple(sectors[:1]))
        sector, trigger = movers[0]
        moved = "it" if text.startswith(f"sector {sector} ") else f"sector {sector}"
        text += f", and linedef {trigger.linedef}, which moves {moved}, "
        lines = tuple(dict.fromkeys([*lines, trigger.linedef]))
        if not opens(trigger.key, self._play.keys):
            return Barrier(text + self._lacking(trigger.key), lines, (sector,), movable=True)
        text += f"cannot be {_VERBS[trigger.how]}"
        if depth and (cause := self.before_line(trigger, depth - 1)).sectors != (sector,):
            text, lines = f"{text}: {cause.text}", tuple(dict.fromkeys(lines + cause.linedefs))
        return Barrier(text, lines, (sector,), movable=True)

    def _lacking(self, lock: str) -> str:
        name = {"any": "a key"}.get(lock, f"{lock} keys" if "all" in lock else f"the {lock} key")
        is_placed = opens(lock, {thing.type.key for thing in self._play.things} - {""})
        return f"needs {name}, which {'cannot be reached' if is_placed else 'the map lacks'}"
