"""A map's specials, each with the line or thing that has it, for the rules on logic."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from bspforge._base.findings import Fault, warning
from bspforge._base.record import changed
from bspforge._doom.check.subject import Subject, rounded
from bspforge._doom.games.specials import LineSpecial, line_meanings
from bspforge._doom.map.flags import linedef_flags
from bspforge._doom.map.model import Map

_TRIGGER_FLAGS = {
    "walk": ("playercross", "monstercross", "missilecross"),
    "switch": ("playeruse", "monsteruse"),
    "shoot": ("impact",),
    "push": ("playerpush", "monsterpush"),
}


class Action(NamedTuple):
    """Attributes:
    owner, record: "linedef" or "thing", and its number.
    special: None if the target lacks `number`.
    args: In Doom's format, only the tag.
    triggers: As LineSpecial.trigger, or "push". A thing has none.
    front, back: The line's sectors, or -1.
    """

    owner: str
    record: int
    number: int
    special: LineSpecial | None
    args: tuple[int, ...]
    triggers: frozenset[str]
    front: int
    back: int
    at: tuple[int, int]

    @property
    def tag(self) -> int:
        return self.args[0]

    @property
    def is_uncrossable(self) -> bool:
        """Whether it acts only when crossed, but is a wall."""
        return self.triggers == {"walk"} and self.back < 0

    def fault(self, kind: str, text: str, sectors: Iterable[int] = ()) -> Fault:
        """A warning. `text` goes on from "linedef 7 (special 1)"."""
        text = f"{self.owner} {self.record} (special {self.number}) {text}"
        return warning(kind, text, self.at, sectors=sectors, **{f"{self.owner}s": [self.record]})


def _triggers(level: Map, line: int, special: LineSpecial | None) -> frozenset[str]:
    if special and special.trigger:
        return frozenset([special.trigger])
    if not level.has_hexen_specials:
        return frozenset()
    bits, known = level.linedefs.get(line, "flags"), linedef_flags(level.format.name)
    present = {name for name, (mask, value) in known.items() if bits & mask == value}
    return frozenset(name for name, flags in _TRIGGER_FLAGS.items() if present.intersection(flags))


def _line_actions(subject: Subject) -> Iterator[Action]:
    level = subject.level
    tags, numbers = level.tags(), level.linedefs.column("special")
    lines = np.flatnonzero(numbers)
    middles, sectors = subject.ends[lines].mean(1).tolist(), subject.sectors[lines].tolist()
    for i, middle, (front, back) in zip(lines.tolist(), middles, sectors, strict=True):
        special = next(iter(line_meanings(numbers[i], subject.ports)), None)
        args = level.arguments(i) if level.has_hexen_specials else (tags[i],)
        triggers = _triggers(level, i, special)
        yield Action(
            "linedef", i, numbers[i], special, args, triggers, front, back, rounded(middle)
        )


def _thing_actions(subject: Subject) -> Iterator[Action]:
    level, things = subject.level, subject.level.things
    for i, number in enumerate(things.column("special") if level.has_hexen_specials else ()):
        if number:
            args = (
                tuple(things.get_bytes(i, "args"))
                if level.has_args
                else tuple(things.get(i, f"arg{n}") for n in range(5))
            )
            special = next(iter(line_meanings(number, subject.ports)), None)
            yield Action("thing", i, number, special, args, frozenset(), -1, -1, place(level, i))


def actions(subject: Subject) -> list[Action]:
    """There are none in a UDMF namespace whose specials are not known."""
    if not (subject.level.has_doom_specials or subject.level.has_hexen_specials):
        return []
    return [*_line_actions(subject), *_thing_actions(subject)]


def known_actions(subject: Subject) -> Iterator[tuple[Action, LineSpecial]]:
    return ((action, action.special) for action in actions(subject) if action.special)


def place(level: Map, thing: int) -> tuple[int, int]:
    return level.things.get(thing, "x"), level.things.get(thing, "y")


def sector_places(subject: Subject) -> dict[int, tuple[int, int]]:
    """For each sector that has a line, the middle of the one furthest west, and then south."""
    middles = subject.ends.mean(1).round().astype(int)
    order = np.lexsort(middles.T[::-1])[::-1]
    rows = zip(subject.sectors[order].tolist(), middles[order].tolist(), strict=True)
    return {sector: (x, y) for pair, (x, y) in rows for sector in pair if sector >= 0}


def with_crashes(subject: Subject, faults: Iterable[tuple[Fault, int]]) -> Iterator[Fault]:
    """Of warnings, each with the sector from which it stops vanilla, make the sure ones errors.

    Those in Hexen's format stay warnings, as such a map is far more often meant for ZDoom.
    """
    listed = list(faults)
    is_held = listed and subject.for_vanilla and subject.level.has_doom_specials
    reached = subject.reached if is_held else ()
    for fault, sector in listed:
        yield changed(fault, severity="error") if sector in reached else fault
