"""Where a player can go without moving any sector for good. When in doubt, a player cannot."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from bspforge._doom.check.states.triggers import Trigger
from bspforge._doom.games.engines import Game
from bspforge._doom.map.model import IMPASSABLE, Map
from bspforge._doom.map.motion import Changes, Layout, SectorState, stops


class Paths:
    """The ways between a map's sectors, whatever their heights.

    Attributes:
        exits: For each sector, its neighbours. Each has the group of triggers that a player cannot
            avoid on the way there, or None.
        triggers: Those that can be worked from each sector.
        keys: For each key's colour or name, the sectors in which one lies.
    """

    def __init__(
        self,
        level: Map,
        game: Game,
        layout: Layout,
        triggers: Sequence[Trigger],
        keys: Mapping[str, set[int]],
    ) -> None:
        self.game, self.layout, self.keys = game, layout, keys
        self.triggers: dict[int, list[Trigger]] = defaultdict(list)
        for trigger in triggers:
            for place in trigger.places:
                self.triggers[place].append(trigger)
        gates = {
            t.linedef: t.group
            for t in triggers
            if t.crossing and t.move.lasts and t.move.special.action != "teleport"
        }
        self.exits: list[dict[int, int | None]] = [{} for _ in layout.start]
        sides = level.sectors_on("front"), level.sectors_on("back"), level.flagged(IMPASSABLE)
        for i, (front, back, impassable) in enumerate(zip(*sides, strict=True)):
            if front is None or back is None or front == back or impassable:
                continue
            if self.exits[front].get(back, 0) is not None:
                self.exits[front][back] = self.exits[back][front] = gates.get(i)

    def is_locked(self, trigger: Trigger, visited: Collection[int]) -> bool:
        """A key that the map lacks may come from another map."""
        if not (key := trigger.move.special.key):
            return False
        colour = key.split()[0]
        held = [
            any(sector in visited for sector in sectors)
            for name, sectors in self.keys.items()
            if colour in (name, "any", "all")
        ]
        return bool(held) and not (all if colour == "all" else any)(held)


class Walk:
    """All that a player gets to from some sectors, with lifts, teleporters and doors that close.

    Attributes:
        reached: Each sector, with the highest floor that it was entered from: one can run across a
            gap.
        doors: Those that close again, as they are when open.
        found: By group, the other triggers that can be worked, each with a sector to do it from.
    """

    def __init__(
        self,
        paths: Paths,
        now: Sequence[SectorState],
        starts: Collection[int],
        used: Collection[int],
        visited: Collection[int],
    ) -> None:
        """`used` has the groups that have acted, and `visited` the sectors of earlier walks."""
        self._paths, self._now, self._used = paths, now, used
        self._low = [state.floor for state in now]
        self._high = self._low.copy()
        self._top = [state.ceiling for state in now]
        self._pending = list(starts)
        self.reached = {sector: now[sector].floor for sector in starts}
        self.doors: Changes = {}
        self.found: dict[int, tuple[Trigger, int]] = {}
        self._done: set[int] = set()
        self._waiting: list[tuple[Trigger, int]] = []
        self._keyed = {i for sectors in paths.keys.values() for i in sectors if i in visited}
        self._explored: set[int] = set()
        while self._pending:
            self._spread()
            self._keyed.update(i for s in paths.keys.values() for i in s if i in self.reached)
            self._waiting = [pair for pair in self._waiting if not self._work(*pair)]

    def _can_step(self, here: int, there: int) -> bool:
        low, top, game = self._low, self._top, self._paths.game
        if min(top[here], top[there]) - max(low[here], low[there]) < game.height:
            return False
        return low[there] <= max(self._high[here], self.reached[here]) + game.climb

    def _spread(self) -> None:
        reached, pending, paths = self.reached, self._pending, self._paths
        while pending:
            here = pending.pop()
            if here not in self._explored:
                self._explored.add(here)
                self._waiting += ((trigger, here) for trigger in paths.triggers.get(here, ()))
            floor = self._high[here]
            for there, gate in paths.exits[here].items():
                if there in reached and reached[there] >= floor:
                    continue
                if (gate is None or gate in self._used) and self._can_step(here, there):
                    reached[there] = floor
                    pending.append(there)

    def _work(self, trigger: Trigger, place: int) -> bool:
        """False if that cannot be done from there yet."""
        move = trigger.move
        if trigger.group in self._done:
            return True
        if trigger.crossing and not self._can_step(place, sum(trigger.crossing) - place):
            return False
        is_remote = trigger.linedef is not None and not trigger.crossing and place != move.front
        if is_remote and self._top[move.front] <= self._low[move.front]:
            return False
        if self._paths.is_locked(trigger, self._keyed):
            return False
        self._done.add(trigger.group)
        if move.special.action == "teleport":
            landings = [sector for sector in move.targets if sector not in self.reached]
            self.reached |= {sector: self._low[sector] for sector in landings}
            self._pending += landings
        elif move.special.way == "open and close":
            self.doors |= self._widen(trigger)
        else:
            self.found[trigger.group] = trigger, place
            if not move.lasts:
                self._widen(trigger)
        return True

    def _widen(self, trigger: Trigger) -> Changes:
        """Lets the player use the far ends of a move that returns."""
        ends = stops(trigger.move, self._paths.layout, self._now)
        for i, state in (pair for end in ends for pair in end.items()):
            self._low[i] = min(self._low[i], state.floor)
            self._high[i] = max(self._high[i], state.floor)
            self._top[i] = max(self._top[i], state.ceiling)
            self._pending += (n for n in (i, *self._paths.exits[i]) if n in self.reached)
        return ends[0]
