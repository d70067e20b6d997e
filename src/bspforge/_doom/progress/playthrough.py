"""All that a player can bring about in a map: a fixed point, in which nothing gained is lost."""

from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain

from bspforge._doom.games.bosses import BossDeath, boss_deaths
from bspforge._doom.games.specials import SECTOR_ACTIONS
from bspforge._doom.games.things import PLAYER_RADIUS, PLAYER_STARTS
from bspforge._doom.progress.agenda import Agenda
from bspforge._doom.progress.course import Course, Thing, Trigger
from bspforge._doom.progress.heights import FAR, Heights, Move
from bspforge._doom.progress.regions import Segment
from bspforge._doom.progress.walker import Player, Walker

_USE_RANGE = 64
_JUMP, _CROUCHED = 64, 28  # the ledge that a jump gets onto, and a crouching player's height
_SHORTEST_MONSTER = 36
_TOUCH_SLACK = 8  # a key is taken before the step that touches it is found to be blocked
_FLIGHT = "wings of wrath"


def opens(lock: str, keys: set[str]) -> bool:
    """`lock` is as LineSpecial.key."""
    colours = {key.split()[0] for key in keys}
    enough = {
        "": True,
        "any": bool(keys),
        "all three": len(colours) >= 3,
        "all six": len(keys) >= 6,
    }
    return enough.get(lock, lock in keys or lock in colours)


class Playthrough:
    """Attributes:
    player: With the regions that it gets to.
    keys: Those that it gets.
    fired: The linedefs whose special takes effect.
    locked: Those that it gets to, but lacks the key for.
    ends: How the map can end: "exit", "secret exit" or both.
    """

    def __init__(self, course: Course, things: list[Thing]) -> None:
        """`things` are those of one skill. Nothing is tried before `run`."""
        self.course, self.things, self._regions = course, things, course.regions
        self.heights, self._agenda = Heights(course.layout), Agenda()
        game, setting = course.rules.game, (course.regions, self.heights, self._agenda)
        body = (_JUMP, _CROUCHED) if course.rules.jumps else (game.climb, game.height)
        self.player = Player(*setting, *body)
        # A doll is taken to be pushed wherever it fits, and a monster to fly.
        self._dolls = Walker(*setting, game.climb, game.height)
        self._monsters = Walker(*setting, FAR, _SHORTEST_MONSTER)
        self._landings = [thing for thing in things if thing.type.role == "destination"]
        self._with_monsters = {thing.region for thing in things if thing.type.monster}
        self.keys: set[str] = set()
        self.fired: set[int] = set()
        self.locked: dict[int, Trigger] = {}
        self.ends: set[str] = set()
        self._moved: set[int] = set()
        self._in_earshot: set[int] = set()  # the sectors that sight, shots or noise may get to
        self._start()

    def run(self, is_done: Callable[[], bool] = lambda: False) -> None:
        """Go on until nothing more can happen, or until `is_done`."""
        self._agenda.run(is_done)

    def visits(self, sector: int) -> bool:
        return not self.player.reached.isdisjoint(self._regions.of_sector[sector])

    def _start(self) -> None:
        course, later = self.course, partial(self._agenda.add, slow=True)
        self._note_moved(self.heights.free(course.free))
        for sector, special in course.specials.items():
            if special.door:
                self._move([(sector, Move("ceiling", "lowest ceiling", -4))])
            if special.exit_below or "exit" in special.kills:
                self._agenda.add(partial(self._end_in, sector, special.kills or "exit"))
        if any(thing.type.patched for thing in course.things):
            # A changed thing may stand for a key that the map lacks. With code, it may drop any.
            placed = {thing.type.key.partition(" ")[0] for thing in course.things}
            for kind in course.rules.types.values():
                is_lacked = kind.key.partition(" ")[0] not in placed
                if kind.key and (is_lacked or course.rules.custom_code):
                    self.keys.add(kind.key)
        *dolls, start = (thing for thing in self.things if thing.type.number == PLAYER_STARTS[0])
        self.player.enter(start.region)
        for doll in dolls:
            self._dolls.enter(doll.region)
        for trigger in course.triggers:
            self._arm(trigger)
        for thing in self.things:
            if thing.type.key or thing.type.name == _FLIGHT:
                self._agenda.add(partial(self._pick_up, thing))
        for death in boss_deaths(course.rules.game.name, course.level.name):
            if bosses := [thing for thing in self.things if thing.type.number == death.thing]:
                later(partial(self._kill, death, bosses))
        later(self._start_listening)

    def _arm(self, trigger: Trigger) -> None:
        special = trigger.special
        if special.action not in (*SECTOR_ACTIONS, "teleport", "exit", "finale"):
            return
        if trigger.linedef < 0:
            self._fire(trigger, self.player)
        elif trigger.how == "shoot":
            self._agenda.add(partial(self._shoot, trigger))
        else:
            walkers: list[Walker] = [] if special.monsters_only else [self.player]
            walkers += [self._dolls] * bool(
                walkers and trigger.how == "walk" and self._dolls.reached
            )
            walkers += [self._monsters] * (special.monsters or special.monsters_only)
            attempt = self._cross if trigger.how == "walk" else self._use
            for walker in walkers:
                self._agenda.add(partial(attempt, trigger, walker))

    def _edges(self, linedef: int) -> list[int]:
        return self._regions.edges_of.get(linedef, [])

    def _cross(self, trigger: Trigger, walker: Walker) -> Iterable[int]:
        region = self._regions.region
        awaited: list[int] = []
        from_front_only = trigger.special.action == "teleport"
        for edge in self._edges(trigger.linedef):
            for side in (2 * edge,) if from_front_only else (2 * edge, 2 * edge + 1):
                near, far = region[side], region[side ^ 1]
                awaited += near, far
                if near not in walker.reached:
                    continue
                obstacle = walker.obstacle(side, walker.top(near))
                if obstacle in ("", "gap") or (obstacle == "step" and far in walker.reached):
                    return self._fire(trigger, walker)
        return awaited

    def _use(self, trigger: Trigger, walker: Walker) -> Iterable[int]:
        regions = self._regions
        awaited: set[int] = set()
        for edge in self._edges(trigger.linedef):
            # ZDoom lets some lines be used from behind.
            for side in (2 * edge, 2 * edge + 1)[: 1 + bool(trigger.special.args)]:
                if regions.region[side] in walker.reached:
                    return self._fire(trigger, walker)
            front, segment = regions.region[2 * edge], regions.segment[edge]
            awaited.update((front, regions.region[2 * edge + 1]))
            if walker is self.player:
                passes = partial(self._is_open_before, segment)
                near, more = self.player.within(front, segment, _USE_RANGE, passes)
                if not walker.reached.isdisjoint(near):
                    return self._fire(trigger, walker)
                awaited |= more
        return awaited

    def _is_open_before(self, switch: Segment, side: int) -> bool:
        """Whether a hand gets through a side, and some of that lies in front of the switch."""
        (x, y, x1, y1), other = switch, self._regions.segment[side >> 1]
        in_front = any((x1 - x) * (other[i + 1] - y) <= (y1 - y) * (other[i] - x) for i in (0, 2))
        return in_front and self.player.opening(side) > 0

    def _shoot(self, trigger: Trigger) -> Iterable[int]:
        sides = [2 * edge + back for edge in self._edges(trigger.linedef) for back in (0, 1)]
        if any(self._regions.sector[side] in self._in_earshot for side in sides):
            return self._fire(trigger, self.player)
        return [self._regions.region[side] for side in sides]

    def _fire(self, trigger: Trigger, walker: Walker) -> Iterable[int]:
        """The result is a finished task's."""
        special = trigger.special
        if not opens(trigger.key, self.keys):
            self.locked[trigger.linedef] = trigger
        elif special.action == "teleport":
            for region in self.destinations(trigger):
                walker.enter(region)
        elif special.action in ("exit", "finale"):
            self.ends.add("secret exit" if special.secret else "exit")
        elif trigger.linedef not in self.fired or trigger.linedef < 0:
            self._move(self.course.layout.moves(special, trigger.sectors))
            self.fired.add(trigger.linedef)
        return ()

    def destinations(self, teleporter: Trigger) -> list[int]:
        """The regions that it may lead to."""
        course, regions = self.course, self._regions
        if teleporter.special.tag == "line":
            lines = course.lines_like(teleporter)
            return [
                regions.region[2 * e + b] for n in lines for e in self._edges(n) for b in (0, 1)
            ]
        landings = self._landings
        if teleporter.special.args:  # ZDoom takes any thing with the id if no landing has it
            named = [thing for thing in self.things if thing.id == teleporter.tag]
            return [thing.region for thing in (named if teleporter.tag else landings)]
        # Which sector holds a landing in the void is up to the tree.
        inside = {region for sector in teleporter.sectors for region in regions.of_sector[sector]}
        found = [thing.region for thing in landings if thing.region in inside]
        is_lost = not all(regions.sectors[thing.region] for thing in landings)
        return found or (sorted(inside) if is_lost and teleporter.tag else [])

    def _move(self, moves: list[tuple[int, Move]]) -> None:
        self._note_moved(self.heights.apply(moves))

    def _note_moved(self, sectors: set[int]) -> None:
        self._moved |= sectors
        for sector in sectors:
            for region in self._regions.of_sector[sector]:
                self._agenda.wake(region)

    def _end_in(self, sector: int, end: str) -> Iterable[int]:
        regions = self._regions.of_sector[sector]
        if self.visits(sector) or not self._dolls.reached.isdisjoint(regions):
            self.ends.add(end)
            return ()
        return regions

    def _pick_up(self, item: Thing) -> Iterable[int]:
        if awaited := self._touch(item):
            return awaited
        if not item.type.key:
            self.player.climb = FAR
            self._note_moved(set(range(len(self._regions.of_sector))))
            return ()
        self.keys.add(item.type.key)
        for line in list(self.locked):
            self._fire(self.locked.pop(line), self.player)
        return ()

    def _touch(self, item: Thing) -> set[int]:
        """As a task. An item that is carried off is taken to come to hand."""
        regions, player = self._regions, self.player
        sectors = regions.sectors[item.region]
        if not sectors or not self.course.conveyors.isdisjoint(sectors):
            return set()
        feet = min(self.heights.low["floor"][i] for i in sectors) - self.course.rules.game.height
        feet -= player.climb if self.course.rules.jumps else 0
        spot: Segment = [*item.at, *item.at]
        span = item.type.radius + PLAYER_RADIUS + _TOUCH_SLACK
        around, awaited = player.within(item.region, spot, span, lambda _: True)
        for near in around:
            if near in self._dolls.reached:
                return set()
            if near in player.reached:
                if player.top(near) >= feet or not (more := player.leap(near, [spot], feet, span)):
                    return set()
                awaited |= more
        return awaited

    def _open_beside(self, sector: int) -> Iterable[int]:
        floors, ceilings = self.heights.low["floor"], self.heights.high["ceiling"]
        return (
            other
            for other in self.course.layout.beside[sector]
            if min(ceilings[sector], ceilings[other]) > max(floors[sector], floors[other])
        )

    def _connected(self, sectors: Iterable[int]) -> set[int]:
        """With all the sectors that openings join them to, but for those already in earshot."""
        found = set(pending := list(sectors))
        for sector in pending:
            fresh = set(self._open_beside(sector)) - found - self._in_earshot
            found |= fresh
            pending += fresh
        return found

    def _listen(self, sector: int) -> Iterable[int]:
        """Wait for the player's noise, which goes by whole sectors, to get to a silent one."""
        regions = self._regions
        if sector in self._in_earshot:
            return ()
        if not self.visits(sector) and self._in_earshot.isdisjoint(self._open_beside(sector)):
            near = (regions.of_sector[each][:1] for each in self.course.layout.beside[sector])
            return chain(regions.of_sector[sector], *near)
        heard = self._connected([sector])
        self._in_earshot |= heard
        for region in {region for each in heard for region in regions.of_sector[each]}:
            self._agenda.wake(region)
            if region in self._with_monsters:
                self._monsters.enter(region)
        return ()

    def _start_listening(self) -> Iterable[int]:
        """Most maps are finished without it, so this is a slow task."""
        regions = self._regions
        for thing in self.things:
            is_carried = not self.course.conveyors.isdisjoint(regions.sectors[thing.region])
            if thing.type.shootable and is_carried:
                self._monsters.enter(thing.region)
        for sector in range(len(regions.of_sector)):
            self._agenda.add(partial(self._listen, sector))
        return ()

    def _kill(self, death: BossDeath, bosses: list[Thing]) -> Iterable[int]:
        """A boss may die if it can be shot at, or if anything moves where it is shut in."""
        regions, alive = self._regions, 0
        awaited: set[int] = set()
        for boss in bosses:
            sectors = regions.sectors[boss.region]
            if not sectors or not self._in_earshot.isdisjoint(sectors):
                continue
            shut_in = self._connected(sectors)
            if shut_in.isdisjoint(self._moved | self.course.conveyors):
                alive += 1
                awaited.update(region for sector in shut_in for region in regions.of_sector[sector])
        # Only a monster waits for the rest of its kind before it ends the map.
        if alive == len(bosses) or (alive and (death.special or bosses[0].type.monster)):
            return awaited
        if special := self.course.meaning(death.special):
            self._move(self.course.layout.moves(special, self.course.tagged.get(death.tag, [])))
        else:
            self.ends.add("exit")
        return ()
