"""Things of a type that the game, the target and the project all lack."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, error, warning
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import SINGLE, SKILLS, modes_of, thing_types

_KIND = "unknown-thing"
_ANY_SKILL = sum(SKILLS) | 0x3_0000  # UDMF has flags for the first and the last skill too
_NUMBERS = range(1, 32768)  # engines pass over the others
_BRAIN_PARTS = 88, 89


def _spawned(subject: Subject) -> Iterator[tuple[int, int, bool]]:
    """The number and type of each thing that some game has, and whether single player does."""
    level = subject.level
    as_in_hexen = level.has_args or level.format.is_text
    for i, (kind, flags) in enumerate(
        zip(level.things.column("type"), level.things.column("flags"), strict=True)
    ):
        modes = modes_of(flags, hexen=as_in_hexen)
        if kind in _NUMBERS and flags & _ANY_SKILL and (modes or subject.target == "vanilla"):
            yield i, kind, bool(modes & SINGLE)


def _place(subject: Subject, thing: int) -> tuple[int, int]:
    return subject.level.things.get(thing, "x"), subject.level.things.get(thing, "y")


def _end_of_loading(subject: Subject) -> Iterator[Fault]:
    """In a game of episodes, vanilla reads no further than the first of Doom II's monsters."""
    kinds = subject.level.things.column("type")
    types = thing_types("doom")
    sequels = {n for n, t in types.items() if t.sequel_sprite and (t.monster or n in _BRAIN_PARTS)}
    if (first := next((i for i, kind in enumerate(kinds) if kind in sequels), None)) is not None:
        later = len(kinds) - first - 1
        text = f"thing {first} ({types[kinds[first]].name}) is Doom II's, so vanilla leaves it out"
        text += f", and the {later:,} after it," * bool(later)
        yield (error if later else warning)(_KIND, text, _place(subject, first), things=[first])


def _lacks_sprite(subject: Subject, art: Art, kind: int) -> bool:
    thing = subject.thing_types[kind]
    is_shown = thing.sequel_sprite and not (thing.patched or subject.project.patch.things)
    return bool(is_shown and art.sprites and thing.sequel_sprite not in art.sprites)


def faults(subject: Subject) -> Iterator[Fault]:
    if not (art := subject.project.art):
        return
    is_vanilla, types = subject.target == "vanilla", subject.thing_types
    if is_vanilla and subject.game.name == "doom" and subject.project.has_episodes:
        yield from _end_of_loading(subject)
    for i, kind, is_single in _spawned(subject):
        if kind not in types:
            text = f"thing {i} has the unknown type {kind}, so "
            if is_vanilla:
                text += "the game exits" + " in multiplayer" * (not is_single)
            else:
                text += "it does not appear"
            yield (error if is_vanilla else warning)(
                _KIND, text + ",", _place(subject, i), things=[i]
            )
        elif _lacks_sprite(subject, art, kind):
            text = f"thing {i} ({types[kind].name}) is Doom II's, and no file has its sprite,"
            yield warning(_KIND, text, _place(subject, i), things=[i])
