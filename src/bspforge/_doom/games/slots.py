"""Doom's things in the order of the engine's table, by which DEHACKED names them.

A row of tables/mbf/dehacked/slots.txt is `slot | class name | number in a map | first frames |
flags | details`. The first frames are those of STATES, and the details are other fields of Slot.
What things.txt says of a thing with a number is not repeated, and unused flags are left out.
"""

from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record
from bspforge._doom.games.rows import details_in, read_rows
from bspforge._doom.games.things import thing_types

PLAYER_SLOT = 1
STATES = "spawn", "see", "pain", "melee", "missile", "death"


class Slot(Record):
    """Attributes:
    name: ZDoom's name of the class, which UMAPINFO uses.
    number: Its type in a map; 0 if it cannot be placed.
    starts: The first frame of each of STATES; 0 if it has no such state.
    flags: By the names that BEX gives them, in lower case.
    speed: A monster's stride, or how far a missile flies in a tic.
    drops: The slot of what it leaves as it dies, or 0.
    """

    name: str = ""
    number: int = 0
    starts: Mapping[str, int] = dict.fromkeys(STATES, 0)
    flags: frozenset[str] = frozenset()
    radius: int = 0
    height: int = 0
    health: int = 0
    speed: int = 0
    pain_chance: int = 0
    mass: int = 0
    damage: int = 0
    drops: int = 0


@cache
def built_in_slots() -> Mapping[int, Slot]:
    slots = {}
    for slot, name, number, frames, flag_names, details in read_rows("mbf", "dehacked/slots"):
        fields, flags = {"health": 1000, "mass": 100} | details_in(details), flag_names.split()
        if number.strip():
            thing = thing_types("mbf")[int(number)]
            fields |= {"number": thing.number, "speed": thing.stride}
            fields |= {"radius": thing.radius, "height": thing.height}
            flags += ["solid"] * thing.solid + ["shootable"] * thing.shootable
            flags += ["spawnceiling"] * thing.hanging
        starts = dict.fromkeys(STATES, 0) | dict(
            zip(STATES, map(int, frames.split()), strict=False)
        )
        slots[int(slot)] = Slot(name=name.strip(), starts=starts, flags=frozenset(flags), **fields)
    return slots


@cache
def slot_numbers() -> dict[int, int]:
    """For each slot whose thing can be placed in a map, its number."""
    return {index: slot.number for index, slot in built_in_slots().items() if slot.number}
