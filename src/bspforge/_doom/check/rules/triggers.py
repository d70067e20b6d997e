"""Lines that cannot be triggered, or must not be."""

from collections.abc import Iterator

from bspforge._base.findings import Fault
from bspforge._doom.check.actions import Action, known_actions, with_crashes
from bspforge._doom.check.subject import Subject
from bspforge._doom.games.specials import SECTOR_ACTIONS, LineSpecial
from bspforge._doom.map.udmf_keys import unread_key

# Many of ZDoom's other specials act as the map loads, and its table does not say which.
_TRIGGERED = {*SECTOR_ACTIONS, "teleport", "exit", "finale", "script", "light", "polyobject"}
_MORE_TRIGGERS = "anycross", "damagespecial", "deathspecial"  # ZDoom's


def _is_manual(special: LineSpecial, action: Action) -> bool:
    if special.action != "door" or special.way == "slide":
        return special.trigger == "manual"
    return special.trigger == "manual" or (not special.trigger and not action.tag)


def _one_sided_doors(subject: Subject) -> Iterator[tuple[Fault, int]]:
    result = "the game crashes" if subject.for_vanilla else "nothing happens"
    for action, special in known_actions(subject):
        is_usable = action.triggers and not action.is_uncrossable
        if action.back < 0 and is_usable and _is_manual(special, action):
            text = f"works the sector behind it, but has none, so {result} when it is used,"
            yield action.fault("one-sided-door", text), action.front


def faults(subject: Subject) -> Iterator[Fault]:
    yield from with_crashes(subject, _one_sided_doors(subject))
    linedefs = subject.level.linedefs
    for action, special in known_actions(subject):
        if action.owner != "linedef" or special.action not in _TRIGGERED:
            continue
        if action.is_uncrossable:
            why = "it has to be crossed, but is one-sided"
        elif subject.level.has_hexen_specials and not action.triggers:
            why = "no flag gives it a trigger"
        else:
            continue
        is_zdooms = subject.level.has_args and not action.triggers and subject.target == "zdoom"
        more = (unread_key(linedefs, action.record, name) for name in _MORE_TRIGGERS)
        if not is_zdooms and "true" not in more:
            yield action.fault("no-trigger", f"never acts: {why},")
