"""The lines that a player sets off, and what each may change."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Literal, NamedTuple

import numpy as np

from bspforge._base.record import changed
from bspforge._doom.games.arguments import LOCKS, named_arguments, with_arguments
from bspforge._doom.games.sector_specials import sector_special
from bspforge._doom.games.specials import LineSpecial
from bspforge._doom.map.arrays import Bools, names
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.flags import linedef_flags
from bspforge._doom.map.motion import MOVING_ACTIONS, Layout, Move, stops
from bspforge._doom.scene.plan import CEILING, FLOOR, Plan, SpecialLine

Way = Literal["walk", "use", "shoot"]

_WAYS: dict[str, Way] = {
    "walk": "walk", "switch": "use", "manual": "use", "shoot": "shoot",
    "playercross": "walk", "playeruse": "use", "playerpush": "use", "impact": "shoot",
}  # fmt: skip
_TALLER_THAN_ANY = 32000  # Boom passes over a missing texture when it looks for the shortest
_TIMED_SPEED, _TIMED_WAIT = 2, 150


class Trigger(NamedTuple):
    """Attributes:
    passes_use: The line behind it is used as well.
    """

    line: int
    ways: frozenset[Way]
    move: Move
    again: bool
    passes_use: bool


def planes_moved(special: LineSpecial) -> tuple[int, ...]:
    if (
        special.action in ("elevator", "pillar")
        or special.way == "split"
        or "floor sinks" in special.also
    ):
        return FLOOR, CEILING
    return (CEILING,) if special.action in ("door", "ceiling", "crusher") else (FLOOR,)


def _move(plan: Plan, line: SpecialLine) -> Move:
    special, args = line.special, {}
    if special.args:
        given = named_arguments(special, line.args)
        special = with_arguments(special, given)
        # Distances and heights are now in `plus`, and must not count twice.
        if special.action == "pillar":
            args = given
        elif special.to == "height" or (special.action, special.port) == ("stairs", "hexen"):
            args = {"height": 0, "negative": 0}
        if not line.args[0]:
            special = changed(special, tag="nothing")
    targets = [line.back] * (line.back >= 0) if special.tag == "nothing" else plan.targets(line)
    return Move(special=special, args=args, targets=targets, front=line.front)


def _triggers(plan: Plan) -> Iterator[Trigger]:
    known, locks = (
        linedef_flags(plan.level.format.name),
        plan.extras.numbers("linedef", "locknumber"),
    )
    for line in plan.specials:
        bits, special = plan.level.linedefs.get(line.line, "flags"), line.special
        flags = {name for name, (mask, value) in known.items() if bits & mask == value}
        ways = frozenset(
            _WAYS[n] for n in _WAYS.keys() & ({special.trigger} if special.trigger else flags)
        )
        if ways and not special.monsters_only:
            move = _move(plan, line)
            if key := LOCKS.get(int(locks[line.line])):
                move = changed(move, special=changed(move.special, key=key))
            again = special.again or "repeatspecial" in flags
            yield Trigger(line.line, ways, move, again, "passuse" in flags)


def _timers(plan: Plan) -> Iterator[tuple[int, Move]]:
    for i, number in enumerate(plan.level.sectors.column("special")):
        if number and (timed := sector_special(plan.port, number)) and timed.door:
            door = LineSpecial(
                port=plan.port, action="door", way=timed.door, speed=_TIMED_SPEED, wait=_TIMED_WAIT
            )
            yield timed.after, Move(special=door, args={}, targets=[i], front=i)


def _texture_heights(plan: Plan, artwork: Artwork) -> dict[bytes, int]:
    used = {name for part in ("upper", "lower") for name in names(plan.level.sidedefs, part)}
    pictures = {name: artwork.texture(name) if artwork.has_palette else None for name in used}
    return {
        name.encode("latin-1"): picture.image.height if picture else _TALLER_THAN_ANY
        for name, picture in pictures.items()
    }


def is_move(move: Move) -> bool:
    """Whether it changes floors or ceilings. Of some specials the table has only an outline."""
    special = move.special
    if special.action in ("floor", "ceiling") and not special.to:
        return False
    has_speed = special.speed > 0 or special.action in ("toggle", "change")
    return special.action in MOVING_ACTIONS and has_speed and bool(move.targets)


class Mechanisms:
    """Attributes:
    triggers: By linedef.
    timers: The doors that move by themselves, each after so many tics.
    is_moving: For each plane, whether it can move.
    new_flats: For each plane, the flats that it can be given.
    """

    def __init__(self, plan: Plan, artwork: Artwork) -> None:
        self.triggers = {trigger.line: trigger for trigger in _triggers(plan)}
        self.timers = list(_timers(plan))
        moves = [each.move for each in self.triggers.values() if is_move(each.move)]
        moves += (move for _, move in self.timers)
        by_texture = any("texture" in move.special.to for move in moves)
        self.layout = Layout(plan.level, _texture_heights(plan, artwork) if by_texture else {})
        self.is_moving: Bools = np.zeros(len(plan.heights), bool)
        self.new_flats: dict[int, set[str]] = defaultdict(set)
        for move in moves:
            self._allow(plan, move)

    def _allow(self, plan: Plan, move: Move) -> None:
        special, sectors = move.special, set(move.targets)
        if special.action in ("stairs", "donut"):
            sectors.update(*stops(move, self.layout, self.layout.start))
        for kind in planes_moved(special):
            for sector in sectors:
                plane = plan.plane(kind, sector)
                self.is_moving[plane] |= special.action != "change"
                if special.copies or special.action == "donut":
                    by_line = special.copies and not special.from_neighbour
                    models = [move.front] if by_line else self.layout.beside[sector]
                    self.new_flats[plane] |= {plan.flats[plan.plane(kind, i)] for i in models}
