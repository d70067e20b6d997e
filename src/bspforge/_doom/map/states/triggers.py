"""What sets a map's floors and ceilings moving, and from which sectors."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence

from bspforge._base.record import Record
from bspforge._doom.games.bosses import boss_deaths
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import LineSpecial, line_meanings
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.flags import linedef_flags
from bspforge._doom.map.model import IMPASSABLE, Map
from bspforge._doom.map.states.motion import MOVING_ACTIONS, Action

_USE_RANGE = 48  # from the edge of the body
_HEXEN_TRIGGERS = {
    "playercross": "walk",
    "playeruse": "switch",
    "playerpush": "switch",
    "impact": "shoot",
    "missilecross": "shoot",
}


class Trigger(Record):
    """One way to start an action. A teleporter's targets are where it leads.

    Attributes:
        name: Such as "linedef 12".
        group: Triggers that do the same share this number.
        places: The sectors from which a player can work it.
        crossing: The two sides of a line that is walked over.
    """

    action: Action
    name: str
    linedef: int | None = None
    group: int
    places: Sequence[int]
    crossing: tuple[int, int] | None = None


class _Finder:
    def __init__(self, level: Map, things: Callable[[int], Iterable[tuple[int, int]]]) -> None:
        self.level, self.things = level, things
        self.sides = list(zip(level.sectors_on("front"), level.sectors_on("back"), strict=True))
        self.impassable = level.flagged(IMPASSABLE)
        self.groups: dict[object, int] = {}
        self.tagged: dict[int, list[int]] = defaultdict(list)
        for sector, tag in enumerate(level.sectors.column("tag")):
            if tag:
                self.tagged[tag].append(sector)
        self.borders: dict[int, list[tuple[int, int]]] = defaultdict(list)
        for i, (front, back) in enumerate(self.sides):
            if front is not None and back is not None and front != back:
                self.borders[front].append((i, back))
                self.borders[back].append((i, front))
        self.coordinates = level.coordinates()
        self.ends = level.linedefs.column("start"), level.linedefs.column("end")

    def group(self, *likeness: object) -> int:
        return self.groups.setdefault(likeness, len(self.groups))

    def are_near(self, a: int, b: int) -> bool:
        """Whether the boxes of two linedefs are within a player's reach of each other."""
        for axis in self.coordinates:
            own, other = ([axis[end[i]] for end in self.ends] for i in (a, b))
            if max(min(own) - max(other), min(other) - max(own)) >= _USE_RANGE:
                return False
        return True

    def way_of(self, linedef: int, special: LineSpecial) -> str:
        if special.trigger or not self.level.has_args:
            return special.trigger
        bits, flags = self.level.linedefs.get(linedef, "flags"), linedef_flags("hexen")
        ways = (way for n, way in _HEXEN_TRIGGERS.items() if bits & flags[n][0] == flags[n][1])
        return next(ways, "")

    def targets(self, special: LineSpecial, tag: int, back: int | None) -> list[int]:
        if special.action == "teleport":
            landings = (
                pair for kind in thing_types("doom", "destination") for pair in self.things(kind)
            )
            if special.tag == "thing":
                return [at for i, at in landings if self.level.things.get(i, "id") == tag]
            return sorted({at for _, at in landings}.intersection(self.tagged[tag]))[:1]
        if special.trigger == "manual" or (special.args and special.action == "door" and not tag):
            return [] if back is None else [back]
        return self.tagged[tag]

    def of_line(self, i: int, number: int, special: LineSpecial) -> Trigger | None:
        (front, back), way, values = self.sides[i], self.way_of(i, special), self.level.arguments(i)
        args = dict(zip(special.args, values, strict=False))
        targets = self.targets(special, values[0], back)
        if front is None or not way or not targets or args.get("speed") == 0:
            return None
        places, crossing = [front], None
        if way == "walk":
            if back is None or self.impassable[i]:
                return None
            crossing = front, back
            places += [back] * (special.action != "teleport" and back != front)
        elif way != "manual":  # a switch may be in a niche, or behind a ledge
            near = (to for n, to in self.borders[front] if way == "shoot" or self.are_near(i, n))
            places += dict.fromkeys(near)
        # Two switches that raise a floor by a step raise it by two.
        adds_up = (
            way != "walk" and special.action == "floor" and special.to.startswith(("own", "next"))
        )
        source = front if special.copies or special.to == "front floor" else None
        return Trigger(
            action=Action(special=special, args=args, targets=targets, front=front),
            name=f"linedef {i}",
            linedef=i,
            group=self.group(number, values, targets[0], source, i if adds_up else None),
            places=places,
            crossing=crossing,
        )

    def of_lines(self, ports: tuple[str, ...]) -> Iterator[Trigger]:
        for i, number in enumerate(self.level.linedefs.column("special")):
            for special in line_meanings(number, ports)[:1] if number else ():
                leads_away = special.action == "teleport" and special.tag != "line"
                acts = special.action in MOVING_ACTIONS or leads_away
                if (
                    acts
                    and not special.monsters_only
                    and (found := self.of_line(i, number, special))
                ):
                    yield found

    def without_line(
        self, name: str, special: LineSpecial, targets: list[int], places: Iterable[int]
    ) -> Trigger:
        action = Action(special=special, args={}, targets=targets, front=targets[0])
        return Trigger(action=action, name=name, group=self.group(name), places=list(places))

    def of_bosses(self, game: str) -> Iterator[Trigger]:
        for death in boss_deaths(game, self.level.name):
            homes = dict.fromkeys(at for _, at in self.things(death.thing))
            if death.special and homes and (targets := self.tagged[death.tag]):
                name = f"the death of the last {thing_types(game)[death.thing].name}"
                places = homes | {to: None for home in homes for _, to in self.borders[home]}
                (special,) = line_meanings(death.special, (game,))
                yield self.without_line(name, special, targets, places)

    def of_timers(self, port: str) -> Iterator[Trigger]:
        for i, number in enumerate(self.level.sectors.column("special")):
            if number and (timed := sector_special(port, number)) and timed.door:
                special = LineSpecial(port=port, action="door", way=timed.door)
                places = dict.fromkeys(to for _, to in self.borders[i])
                yield self.without_line(f"the timer of sector {i}", special, [i], places)


def find_triggers(
    level: Map,
    game: str,
    ports: tuple[str, ...],
    things: Callable[[int], Iterable[tuple[int, int]]],
) -> list[Trigger]:
    """For a binary map. `things` gives the number and the sector of each thing of a type."""
    finder = _Finder(level, things)
    return [*finder.of_lines(ports), *finder.of_bosses(game), *finder.of_timers(ports[0])]
