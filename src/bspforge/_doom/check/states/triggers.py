"""What sets a map's floors and ceilings moving, and from which sectors."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.check.actions import Action, known_actions
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.bosses import boss_deaths
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import LineSpecial, line_meanings
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.map.motion import MOVING_ACTIONS, Move
from bspforge._doom.map.tags import by_tag

_USE_RANGE = 48  # from the edge of the body


class Trigger(Record):
    """One way to start a move. A teleporter's targets are where it leads.

    Attributes:
        name: Such as "linedef 12".
        group: Triggers that do the same share this number.
        places: The sectors from which a player can work it.
        crossing: The two sides of a line that is walked over.
    """

    move: Move
    name: str
    linedef: int | None = None
    group: int
    places: Sequence[int]
    crossing: tuple[int, int] | None = None


class _Finder:
    def __init__(self, subject: Subject) -> None:
        self.subject = subject
        self.level = level = subject.level
        self.impassable = level.flagged(IMPASSABLE)
        self.groups: dict[object, int] = {}
        self.tagged = defaultdict(list, by_tag(level.sectors) | {0: []})
        self.boxes = subject.ends.min(1), subject.ends.max(1)
        self.is_border = (subject.sectors >= 0).all(1)

    def group(self, *likeness: object) -> int:
        return self.groups.setdefault(likeness, len(self.groups))

    def around(self, sector: int, linedef: int | None = None) -> list[int]:
        """The sector and its neighbours; with `linedef`, those within a player's reach of it."""
        sides, (low, high) = self.subject.sectors, self.boxes
        lines = np.flatnonzero(self.is_border & ((sides[:, 0] == sector) | (sides[:, 1] == sector)))
        if linedef is not None:
            gaps = np.maximum(low[lines] - high[linedef], low[linedef] - high[lines])
            lines = lines[gaps.max(1) < _USE_RANGE]
        return list(dict.fromkeys([sector, *sides[lines].ravel().tolist()]))

    def targets(self, special: LineSpecial, tag: int, back: int) -> list[int]:
        if special.action == "teleport":
            landings = self.subject.things_of(*thing_types("doom", "destination"))
            if special.tag == "thing":
                return [at for i, at in landings if self.level.things.get(i, "id") == tag]
            return sorted({at for _, at in landings}.intersection(self.tagged[tag]))[:1]
        if special.trigger == "manual" or (special.args and special.action == "door" and not tag):
            return [] if back < 0 else [back]
        return self.tagged[tag]

    def of_line(self, action: Action, special: LineSpecial) -> Trigger | None:
        i, front, back = action.record, action.front, action.back
        way, args = (
            min(action.triggers, default=""),
            dict(zip(special.args, action.args, strict=False)),
        )
        targets = self.targets(special, action.tag, back)
        if front < 0 or not way or not targets or args.get("speed") == 0:
            return None
        places, crossing = [front], None
        if way == "walk":
            if back < 0 or self.impassable[i]:
                return None
            crossing = front, back
            places += [back] * (special.action != "teleport" and back != front)
        elif way != "manual":  # a switch may be in a niche, or behind a ledge
            places = self.around(front, None if way == "shoot" else i)
        # Two switches that raise a floor by a step raise it by two.
        adds_up = (
            way != "walk" and special.action == "floor" and special.to.startswith(("own", "next"))
        )
        source = front if special.copies or special.to == "front floor" else None
        return Trigger(
            move=Move(special=special, args=args, targets=targets, front=front),
            name=f"linedef {i}",
            linedef=i,
            group=self.group(
                action.number, action.args, targets[0], source, i if adds_up else None
            ),
            places=places,
            crossing=crossing,
        )

    def of_lines(self) -> Iterator[Trigger]:
        for action, special in known_actions(self.subject):
            leads_away = special.action == "teleport" and special.tag != "line"
            acts = (special.action in MOVING_ACTIONS or leads_away) and not special.monsters_only
            if acts and action.owner == "linedef" and (found := self.of_line(action, special)):
                yield found

    def without_line(
        self, name: str, special: LineSpecial, targets: list[int], places: Iterable[int]
    ) -> Trigger:
        move = Move(special=special, args={}, targets=targets, front=targets[0])
        return Trigger(move=move, name=name, group=self.group(name), places=list(places))

    def of_bosses(self, game: str) -> Iterator[Trigger]:
        for death in boss_deaths(game, self.level.name):
            homes = dict.fromkeys(at for _, at in self.subject.things_of(death.thing))
            if death.special and homes and (targets := self.tagged[death.tag]):
                name = f"the death of the last {thing_types(game)[death.thing].name}"
                places = dict.fromkeys(i for home in homes for i in self.around(home))
                (special,) = line_meanings(death.special, (game,))
                yield self.without_line(name, special, targets, places)

    def of_timers(self, port: str) -> Iterator[Trigger]:
        for i, number in enumerate(self.level.sectors.column("special")):
            if number and (timed := sector_special(port, number)) and timed.door:
                special = LineSpecial(port=port, action="door", way=timed.door)
                places = self.around(i)
                yield self.without_line(f"the timer of sector {i}", special, [i], places)


def find_triggers(subject: Subject) -> list[Trigger]:
    """For a binary map."""
    finder = _Finder(subject)
    return [
        *finder.of_lines(),
        *finder.of_bosses(subject.game.name),
        *finder.of_timers(subject.ports[0]),
    ]
