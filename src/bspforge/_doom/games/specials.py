"""What line specials do, in each game and port.

A row of tables/PORT/lines.txt is `numbers | action | details`; the details are the other fields of
LineSpecial.

A line's number has its trigger before it, as in "WR:88m": W walk, S switch, G shoot or D manual,
then 1 for once or R for repeatable. "A:48" is always on. A final "m" lets monsters trigger it. A
bare number leaves all that to the line's flags.

Speeds are units a tic, and times are tics, of which a second has 35.
"""

from collections.abc import Mapping
from functools import cache

from bspforge._base.record import Record, changed
from bspforge._doom.games.rows import (
    AS_IN_DOOM,
    details_in,
    find_row,
    lineage,
    numbers_in,
    read_rows,
)

SCROLL_LEFT, HERETIC_SCROLL_RIGHT = 48, 99

# Nothing in a map says which of these it is for. "id24" includes Doom, Boom, MBF and MBF21.
DOOM_FORMAT_PORTS = ("id24", "heretic", "strife", "others")

# These change a sector's heights or flat, or stop such a change.
SECTOR_ACTIONS = frozenset(
    {"door", "floor", "ceiling", "lift", "crusher", "stairs", "donut", "elevator", "pillar"}
    | {"toggle", "waggle", "change", "stop"}
)

_TRIGGERS = {"W": "walk", "S": "switch", "G": "shoot", "D": "manual", "A": "always", "": ""}
_TAG_ARGUMENTS = ("sector", "line", "thing", "polyobject", "script", "map")


class LineSpecial(Record):
    """Attributes:
    port: The first game or port that has it.
    action: One of SECTOR_ACTIONS, or "teleport", "exit", "light", "scroller", "transfer"...
    trigger: "walk", "switch", "shoot", "always", or "manual" for one that is used and works the
        sector behind its line. Empty if the line's flags say.
    again: It is repeatable.
    tag: What the tag, or the first argument, names: "sector", "line", "thing", "polyobject",
        "script", "map", a plain "number", or "nothing".
    args: In Hexen's format, what each argument is. They then give the speed, wait, distance and
        key; `unit` multiplies the distance or height.
    way: A door's "open", "close", "open and close" or "close and open"; a mover's "up" or "down",
        which it takes at once if its goal lies the other way; a scroller's direction, or whether
        the "line" or its sidedef's "offsets" give that.
    to, plus: The goal, and what is added to it; for stairs, the step. The goal is the sector's
        "own floor" or "own ceiling"; the "lowest", "highest" or "next" floor or ceiling beside it;
        the "front floor" of the line; a "height"; or the shortest "lower texture" or "upper
        texture" away. A light goes `to` the "brightest" or "darkest" beside it, or to `level`.
    copies: The "flat", "flat and special" or "flat and no special" of the line's front sector, or,
        `from_neighbour`, of the sector beside it whose height is the goal.
    endless: A lift that travels between the lowest and the highest floor until it is stopped.
    any_flat: Stairs spread whatever the next sector's flat is.
    stops: The action that a "stop" halts.
    part: What scrolls, or is transferred from the line's front sector.
    control: The front sector's heights drive the scroller, by "displacement" or "acceleration".
    key: As ThingType.key. A colour of Doom's alone means its card or its skull; Boom also has
        "any", "all three" and "all six".
    linked: The values of a portal's "type" argument with which sight passes through it.
    copies_last: The copy is made when the sector arrives, as it always is `from_neighbour`.
    up_speed, floor_speed: Where they differ from `speed`: a crusher's; that of a floor that sinks.
    needs, also: In words, a further condition and a further effect.
    """

    port: str
    action: str
    trigger: str = ""
    again: bool = False
    monsters: bool = False
    monsters_only: bool = False
    tag: str = "sector"
    args: tuple[str, ...] = ()
    unit: int = 1
    way: str = ""
    to: str = ""
    plus: int = 0
    speed: float = 0
    up_speed: float = 0
    floor_speed: float = 0
    wait: int = 0
    crushes: bool = False
    copies: str = ""
    from_neighbour: bool = False
    copies_last: bool = False
    endless: bool = False
    any_flat: bool = False
    silent: bool = False
    stops: str = ""
    level: int = 0
    secret: bool = False
    part: str = ""
    control: str = ""
    key: str = ""
    linked: tuple[int, ...] = ()
    needs: str = ""
    also: str = ""


def _line_row(port: str, numbers: str, action: str, details: str) -> dict[int, LineSpecial]:
    fields = details_in(details)
    fields.setdefault("port", port)
    if "args" in fields:
        fields["args"] = args = tuple(fields["args"].split())
        fields["tag"] = args[0] if args and args[0] in _TAG_ARGUMENTS else "nothing"
    if "linked" in fields:
        fields["linked"] = tuple(numbers_in(str(fields["linked"])))
    found: dict[int, LineSpecial] = {}
    for word in numbers.split():
        code, _, span = word.rpartition(":")
        special = LineSpecial(
            action=action,
            trigger=_TRIGGERS[code[:1]],
            again=code.endswith("R"),
            monsters=span.endswith("m"),
            **fields,
        )
        if special.trigger == "manual":
            special = changed(special, tag="nothing")
        found |= dict.fromkeys(numbers_in(span.removesuffix("m")), special)
    return found


@cache
def line_specials(port: str, *actions: str) -> Mapping[int, LineSpecial]:
    """All that the port has, or those with these actions. Boom's generalized ones are left out."""
    found: dict[int, LineSpecial] = {}
    words = (*actions, AS_IN_DOOM) if actions else ()
    for origin in lineage(port):
        for numbers, cell, details in read_rows(origin, "lines", *words):
            if (action := cell.strip()) == AS_IN_DOOM:
                doom = line_specials("doom", *actions)
                found |= {
                    n: changed(doom[n], port=origin) for n in numbers_in(numbers) if n in doom
                }
            elif action in actions or not actions:
                found |= _line_row(origin, numbers, action, details)
    return found


@cache
def line_special(port: str, number: int) -> LineSpecial | None:
    """What a number does in a port; None if the port lacks it."""
    if found := find_row(port, "lines", number):
        origin, (word, cell, details) = found
        if (action := cell.strip()) == AS_IN_DOOM:
            doom = line_special("doom", number)
            return doom and changed(doom, port=origin)
        return _line_row(origin, word, action, details)[number]
    if "boom" not in lineage(port):
        return None
    from bspforge._doom.games import generalized  # noqa: PLC0415 - a plain build never gets here

    fields = generalized.line_fields(number)
    return LineSpecial(port="boom", **fields) if fields else None


def line_meanings(number: int, ports: tuple[str, ...] = DOOM_FORMAT_PORTS) -> list[LineSpecial]:
    """What it does in each of the ports that have it."""
    return [special for port in ports if (special := line_special(port, number))]


@cache
def is_manual(number: int) -> bool:
    """Whether, in Doom's format, it may work the sector behind its line."""
    return any(special.trigger == "manual" for special in line_meanings(number))


def is_port_specific(number: int) -> bool:
    """Whether, in Doom's format, ports disagree on it or let a WAD define it."""
    known = line_special("id24", number) or number in line_specials("others", "node builder")
    return number > 0 and not known
