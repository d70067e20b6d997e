"""The commonest of Hexen's line specials, as the nearest of Doom's.

An exported line has that as its `rule`. The game itself goes by its `own_rule`.
"""

from functools import cache

from bspforge._doom.games.arguments import LOCKS
from bspforge._doom.games.specials import LineSpecial, line_special, line_specials
from bspforge._doom.map.model import Map
from bspforge._doom.map.udmf import PLAYER_USES, REPEATS

_HEXEN_REPEATS, _HEXEN_USE_TRIGGERS = 0x200, (1, 6)

_TRANSLATED = "door", "lift", "floor", "exit", "teleport"
_COLOURS = "red", "blue", "yellow"


def _motion(special: LineSpecial) -> tuple[object, ...]:
    return special.action, special.way, special.to, special.endless, special.secret


@cache
def _nearest(motion: tuple[object, ...], trigger: str, again: bool) -> int:
    """The first of Doom's with this motion and trigger, repeatable or not as asked if it can be."""
    doom = line_specials("doom")
    alike = (n for n, each in doom.items() if (_motion(each), each.trigger) == (motion, trigger))
    return min(alike, key=lambda n: (bool(doom[n].key), doom[n].again != again), default=0)


def _locked_door(key: str, trigger: str) -> int:
    doors = line_specials("doom", "door").items()
    return next(n for n, door in doors if (door.key, door.trigger) == (key, trigger))


def _activation(level: Map, line: int) -> tuple[str, bool]:
    """A line's trigger, and whether it is repeatable."""
    flags = level.linedefs.get(line, "flags")
    if level.format.is_text:
        used, again = bool(flags & PLAYER_USES), bool(flags & REPEATS)
    else:
        used, again = flags >> 10 & 7 in _HEXEN_USE_TRIGGERS, bool(flags & _HEXEN_REPEATS)
    return "switch" if used else "walk", again


def as_doom(level: Map, line: int) -> tuple[int, int]:
    """A special, or 0, and its tag."""
    if not (number := level.linedefs.get(line, "special")):
        return 0, 0
    special, values = line_special("zdoom", number), level.arguments(line)
    tag = values[0]
    # Doom has no special that moves by a distance of the mapper's choice.
    if not special or special.action not in _TRANSLATED or "distance" in special.args:
        return 0, tag
    arguments = dict(zip(special.args, values, strict=False))
    trigger, again = _activation(level, line)
    if special.action == "teleport":  # Doom's can find a sector, but not a thing
        sector = arguments.get("sector", 0)
        found = _nearest(_motion(special), trigger, again) if sector else 0
        return found, sector if found else tag
    # In a binary map the key may be one of Hexen's own.
    if (
        level.format.is_text
        and (key := LOCKS.get(arguments.get("key", 0), "").split(" ")[0]) in _COLOURS
    ):
        return _locked_door(key, "switch" if tag else "manual"), tag
    manual = special.action == "door" and not tag and _nearest(_motion(special), "manual", again)
    return manual or _nearest(_motion(special), trigger, again), tag
