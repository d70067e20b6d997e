"""The types of thing in each game and port, and when a thing appears.

A row of tables/PORT/things.txt is `numbers | role | name | RADIUSxHEIGHT | details`; the details
are the other fields of ThingType.
"""

from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record
from bspforge._doom.games.rows import details_in, lineage, numbers_in, read_rows

# The same in every game.
PLAYER_STARTS = (1, 2, 3, 4)
DEATHMATCH_START = 11
PLAYER_RADIUS = 16

EASY, MEDIUM, HARD = SKILLS = 1, 2, 4
SINGLE, COOPERATIVE, DEATHMATCH = MODES = 1, 2, 4


class ThingType(Record):
    """Attributes:
    port: The first game or port that has it.
    role: "player start", "monster", "key", "weapon", "ammo", "health", "armor", "item",
        "obstacle", "decoration", "destination" of a teleport...
    hanging: It starts at the ceiling.
    stride: How far a monster goes at a step.
    key: Which key it is.
    unspawned: The engine only notes its place, whatever its skills and modes.
    listed: The engine's list that it takes a place in; see Game.thing_lists.
    sequel_sprite: The sprite of a thing that came with Doom II, and that Doom's IWAD lacks.
    patched: A project's DEHACKED or actors change it, so its role and key may not hold.
    """

    number: int
    name: str
    port: str = ""
    role: str = ""
    radius: int = 0
    height: int = 0
    solid: bool = False
    shootable: bool = False
    hanging: bool = False
    stride: int = 0
    key: str = ""
    unspawned: bool = False
    listed: str = ""
    sequel_sprite: str = ""
    patched: bool = False

    @property
    def monster(self) -> bool:
        return self.role == "monster"


@cache
def thing_types(port: str, *roles: str) -> Mapping[int, ThingType]:
    """All that the port has, or those with these roles."""
    found = {}
    for origin in lineage(port):
        for numbers, cell, name, size, details in read_rows(origin, "things", *roles):
            if (role := cell.strip()) in roles or not roles:
                radius, height = map(int, size.split("x"))
                fields = details_in(details)
                fields.update(port=origin, role=role, radius=radius, height=height)
                for n in numbers_in(numbers):
                    found[n] = ThingType(number=n, name=name.strip(), **fields)
    return found


def modes_of(flags: int, *, hexen: bool) -> int:
    """The MODES in which a thing of a binary map appears. Its SKILLS are its lowest flags."""
    if hexen:
        return flags >> 8 & 7
    barring = (0x10, 0x40, 0x20)  # the last two are Boom's
    return sum(mode for mode, flag in zip(MODES, barring, strict=True) if not flags & flag)
