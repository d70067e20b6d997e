"""The commonest of Hexen's line specials, as the nearest of Doom's. Speeds and waits are Doom's."""

from bspforge._doom.map.model import Map
from bspforge._doom.map.udmf import PLAYER_USES, REPEATS

_HEXEN_REPEATS, _HEXEN_USE_TRIGGERS = 0x200, (1, 6)

# Doom's numbers for a line that is walked over once and again, and used once and again.
_LIFT, _RAISE_DOOR, _EXIT = (10, 88, 21, 62), (4, 90, 29, 63), (52, 52, 11, 11)
_TAGGED = {
    10: (3, 75, 50, 42),
    11: (2, 86, 103, 61),
    12: _RAISE_DOOR,
    13: _RAISE_DOOR,
    21: (38, 82, 23, 60),
    25: (119, 128, 18, 69),
    62: _LIFT,
    206: _LIFT,
    74: _EXIT,
    243: _EXIT,
    244: (124, 124, 51, 51),
}
_OPEN_DOOR, _LOCKED_DOOR, _TELEPORT = 11, 13, 70
_MANUAL = {_OPEN_DOOR: 31, 12: 1, _LOCKED_DOOR: 1}  # with tag 0, the sector behind the line
_LOCKS = ((28, 134), (26, 99), (27, 136))  # ZDoom's red, blue and yellow: manual, and by switch
_KEYS = (*range(1, 7), *range(129, 135))


def as_doom(level: Map, line: int) -> tuple[int, int]:
    """A special, or 0, and its tag."""
    special, flags = level.linedefs.get(line, "special"), level.linedefs.get(line, "flags")
    if not special:
        return 0, 0
    tag, second, _, key, _ = level.arguments(line)
    if level.format.is_text:
        used, again = bool(flags & PLAYER_USES), bool(flags & REPEATS)
    else:
        used, again = flags >> 10 & 7 in _HEXEN_USE_TRIGGERS, bool(flags & _HEXEN_REPEATS)
    if special == _TELEPORT and second and not used:
        return 97 if again else 39, second
    if special == _LOCKED_DOOR and key in _KEYS and level.format.is_text:
        return _LOCKS[(key % 128 - 1) % 3][bool(tag)], tag
    if special in _MANUAL and not tag:
        return _MANUAL[special], 0
    return _TAGGED[special][2 * used + again] if special in _TAGGED else 0, tag
