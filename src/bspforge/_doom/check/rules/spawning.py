"""Players, things and monsters that the game cannot place."""

from collections.abc import Iterator
from functools import cache

from bspforge._base.findings import Fault, error, warning
from bspforge._doom.check.actions import place
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import (
    DEATHMATCH_START,
    PLAYER_STARTS,
    SINGLE,
    SKILLS,
    modes_of,
    thing_types,
)
from bspforge._doom.map.flags import thing_flags

_FEWEST_DEATHMATCH_STARTS = 4
_MONSTER_SPAWNER = 89
_RESERVED = 0x100  # with this flag, Boom ignores its own


def _starts(subject: Subject) -> Iterator[Fault]:
    """A map with only player 1's start is taken to be for one player."""
    types = subject.level.things.column("type")
    missing = [str(n) for n in PLAYER_STARTS[1:] if n not in types]
    if 0 < len(missing) < len(PLAYER_STARTS[1:]):
        text = (
            f"there are starts for a cooperative game, but none for player {' or '.join(missing)}"
        )
        yield warning("few-starts", text)
    spots = [i for i, kind in enumerate(types) if kind == DEATHMATCH_START]
    if subject.for_vanilla and 0 < len(spots) < _FEWEST_DEATHMATCH_STARTS:
        text = f"a deathmatch needs {_FEWEST_DEATHMATCH_STARTS} starts, and exits with {len(spots)}"
        yield warning("few-starts", text, min(place(subject.level, i) for i in spots), things=spots)


def _lacks(subject: Subject, flags: int) -> str:
    """What a thing with these flags has none of, so that it never appears."""
    level = subject.level
    known = thing_flags(level.format.name)
    present = {name for name, (mask, value) in known.items() if flags & mask == value}
    if not any(name.startswith("skill") for name in present):
        return "skill"
    if level.format.name == "doom":
        has_modes = subject.ports[0] in ("boom", "mbf21", "id24") and not flags & _RESERVED
    else:
        has_modes = True
    if has_modes and present.isdisjoint(("single", "coop", "dm")):
        return "mode of play"
    has_classes = subject.game.name == "hexen" and subject.for_vanilla and level.has_args
    return "class" if has_classes and not any(name.startswith("class") for name in present) else ""


def _absent_things(subject: Subject) -> Iterator[Fault]:
    level, lacks = subject.level, cache(lambda flags: _lacks(subject, flags))
    types = {**thing_types("zdoom"), **subject.thing_types} if level.has_hexen_specials else {}
    types = types or dict(subject.thing_types)
    things = zip(level.things.column("type"), level.things.column("flags"), strict=True)
    for i, (kind, flags) in enumerate(things):
        # An unknown type may be one that is only noted.
        if (lacked := lacks(flags)) and kind in types and not types[kind].unspawned:
            text = f"thing {i} ({types[kind].name}) never appears, as it is set for no {lacked},"
            yield warning("thing-never-appears", text, place(level, i), things=[i])


def _spawners(subject: Subject) -> Iterator[Fault]:
    level, types = subject.level, subject.thing_types
    spawner = types.get(_MONSTER_SPAWNER) if subject.game.name == "doom" else None
    if not spawner or spawner.patched or _MONSTER_SPAWNER not in level.thing_types():
        return
    skills = [
        (
            kind,
            flags & sum(SKILLS)
            if modes_of(flags, hexen=level.format.name != "doom") & SINGLE
            else 0,
        )
        for kind, flags in zip(*map(level.things.column, ("type", "flags")), strict=True)
    ]
    supplied = 0
    for kind, bits in skills:
        supplied |= bits if kind in types and types[kind].listed == "brain_targets" else 0
    for i, (kind, bits) in enumerate(skills):
        if kind == _MONSTER_SPAWNER and bits & ~supplied:
            when = " on some skills" * bool(bits & supplied)
            result = (
                "the game crashes once it wakes" if subject.for_vanilla else "it spawns nothing"
            )
            text = f"thing {i} (monster spawner) has no spawn spot{when}, so {result},"
            make = error if subject.for_vanilla else warning
            yield make("no-spawn-spot", text, place(level, i), things=[i])


def faults(subject: Subject) -> Iterator[Fault]:
    yield from _starts(subject)
    yield from _absent_things(subject)
    if not subject.has_custom_code:
        yield from _spawners(subject)
