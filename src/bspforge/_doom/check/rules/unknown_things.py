"""Things of a type that the game, the target and the project all lack."""

from collections.abc import Iterator

from bspforge._base.findings import Fault, error, warning
from bspforge._doom.check.actions import place
from bspforge._doom.check.project.art import Art
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.things import SINGLE, SKILLS, modes_of, thing_types

_KIND = "unknown-thing"
_ANY_SKILL = sum(SKILLS) | 0x3_0000  # UDMF has flags for the first and the last skill too
_NUMBERS = range(1, 32768)  # engines pass over the others
_BRAIN_PARTS = frozenset({88, 89})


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


def _unread_types(subject: Subject) -> set[int]:
    """In a game of episodes, vanilla reads no further than the first of Doom II's monsters."""
    if (subject.game.name, subject.target) != (
        "doom",
        "vanilla",
    ) or not subject.project.has_episodes:
        return set()
    return {
        n for n, each in thing_types("doom", "monster").items() if each.sequel_sprite
    } | _BRAIN_PARTS


def _end_of_loading(subject: Subject, sequels: set[int]) -> Iterator[Fault]:
    kinds = subject.level.things.column("type")
    types = thing_types("doom")
    if (first := next((i for i, kind in enumerate(kinds) if kind in sequels), None)) is not None:
        later = len(kinds) - first - 1
        text = f"thing {first} ({types[kinds[first]].name}) is Doom II's, so vanilla leaves it out"
        text += f", and the {later:,} after it," * bool(later)
        yield (error if later else warning)(
            _KIND, text, place(subject.level, first), things=[first]
        )


def _lacks_sprite(subject: Subject, art: Art, kind: int) -> bool:
    """A project that changes any thing may have given this one other frames or sprites."""
    thing = subject.thing_types[kind]
    is_shown = thing.sequel_sprite and not (subject.has_custom_code or subject.project.patch.things)
    return bool(is_shown and art.sprites and thing.sequel_sprite not in art.sprites)


def faults(subject: Subject) -> Iterator[Fault]:
    if not (art := subject.project.art):
        return
    is_vanilla, types = subject.target == "vanilla", subject.thing_types
    make, unread = error if is_vanilla else warning, _unread_types(subject)
    yield from _end_of_loading(subject, unread)
    for i, kind, is_single in _spawned(subject):
        if kind not in types:
            cause = f"has the unknown type {kind}"
        elif kind not in unread and _lacks_sprite(subject, art, kind):
            cause = f"({types[kind].name}) is Doom II's, and no file has its sprite"
        else:
            continue
        fatal = "the game exits" + " in multiplayer" * (not is_single)
        text = f"thing {i} {cause}, so {fatal if is_vanilla else 'it does not appear'},"
        yield make(_KIND, text, place(subject.level, i), things=[i])
