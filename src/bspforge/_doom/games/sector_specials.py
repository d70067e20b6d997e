"""What sector specials do, in each game and port.

A row of tables/PORT/sectors.txt is `numbers | details`; the details are the fields of
SectorSpecial. Times are tics.
"""

from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record, changed
from bspforge._doom.games.generalized import sector_fields
from bspforge._doom.games.rows import AS_IN_DOOM, details_in, find_row, lineage, rows_by_number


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


def _listed_special(port: str, number: int) -> SectorSpecial | None:
    if not (found := find_row(port, "sectors", number)):
        return None
    origin, (_, details) = found
    if details.strip() == AS_IN_DOOM:
        doom = _listed_special("doom", number)
        return doom and changed(doom, port=origin)
    return SectorSpecial(port=origin, **details_in(details))


@cache
def sector_specials(port: str) -> Mapping[int, SectorSpecial]:
    """All that the port has, but for the bits that Boom, MBF21 and ZDoom add to them."""
    numbers = (n for origin in lineage(port) for n in rows_by_number(origin, "sectors"))
    return {n: special for n in numbers if (special := _listed_special(port, n))}


@cache
def sector_special(port: str, number: int) -> SectorSpecial | None:
    """What a number does in a port; None if the port lacks it."""
    if (listed := _listed_special(port, number)) or number <= 0:
        return listed
    basic, fields = sector_fields(lineage(port), number)
    if listed := _listed_special(port, basic):
        return changed(listed, **fields)
    return SectorSpecial(**fields) if fields else None


def is_timed_door(number: int, *, hexen: bool) -> bool:
    """Whether a sector with this special moves by itself in some port."""
    special = sector_special("zdoom" if hexen else "id24", number)
    return bool(special and special.door)


@cache
def is_plain_sector_special(number: int) -> bool:
    """Whether it is 0, or one of Doom's that in no game is a door, a push or ice."""
    if not number or not _listed_special("doom", number):
        return not number
    meanings = (_listed_special(game, number) for game in ("doom", "heretic", "strife", "hexen"))
    return not any(each.door or each.push or each.friction for each in meanings if each)
