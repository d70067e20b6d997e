"""What sector specials do, in each game and port.

A row of tables/PORT/sectors.txt is `numbers | details`; the details are the fields of
SectorSpecial. Times are tics.
"""

from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record, changed
from bspforge._doom.games.generalized import sector_fields
from bspforge._doom.games.rows import AS_IN_DOOM, details_in, lineage, numbers_in, read_rows


class SectorSpecial(Record):
    """Attributes:
    light: "blink", "strobe", "glow", "flicker"... A strobe is `dark` for so long, and may be
        `in_step` with the others.
    damage, period: What a player on the floor loses, and how often.
    exit_below: The level ends once the player's health is less than this.
    hazard: What Strife adds each tic to a count that hurts later.
    kills: "player", "unprotected player", or everyone with an "exit" or a "secret exit".
    door, after: The way in which it moves by itself, and when.
    push, way, force: A "wind" or "current" with its direction and force, in 32nds of a unit a
        tic; or "by line", where a line's special gives them.
    friction: Its floor is ice, or has the friction that a line's special gives.
    """

    port: str
    light: str = ""
    dark: int = 0
    in_step: bool = False
    damage: int = 0
    period: int = 32
    exit_below: int = 0
    hazard: int = 0
    kills: str = ""
    kills_monsters: bool = False
    secret: bool = False
    door: str = ""
    after: int = 0
    push: str = ""
    way: str = ""
    force: int = 0
    friction: bool = False
    also: str = ""


@cache
def sector_specials(port: str) -> Mapping[int, SectorSpecial]:
    """All that the port has, but for the bits that Boom, MBF21 and ZDoom add to them."""
    found: dict[int, SectorSpecial] = {}
    for origin in lineage(port):
        for numbers, details in read_rows(origin, "sectors"):
            for n in numbers_in(numbers):
                if details.strip() == AS_IN_DOOM:
                    found[n] = changed(sector_specials("doom")[n], port=origin)
                else:
                    found[n] = SectorSpecial(port=origin, **details_in(details))
    return found


@cache
def sector_special(port: str, number: int) -> SectorSpecial | None:
    """None if the port lacks it."""
    table = sector_specials(port)
    if number in table or number <= 0:
        return table.get(number)
    basic, fields = sector_fields(lineage(port), number)
    if basic in table and basic != number:
        return changed(table[basic], **fields)
    return SectorSpecial(**fields) if fields else None


def is_timed_door(number: int, *, hexen: bool) -> bool:
    """Whether a sector with this special moves by itself in some port."""
    special = sector_special("zdoom" if hexen else "id24", number)
    return bool(special and special.door)


@cache
def plain_sector_specials() -> frozenset[int]:
    """None, and those of Doom's that neither move a sector nor act on what only overlaps it."""
    active = {
        number
        for game in ("doom", "heretic", "strife", "hexen")
        for number, special in sector_specials(game).items()
        if special.door or special.push or special.friction
    }
    return frozenset({0, *sector_specials("doom")} - active)
