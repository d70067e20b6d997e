"""Specials as the rules that web/sim/specials.js and sector-effects.js read."""

from collections.abc import Iterable

from bspforge._base.record import Record
from bspforge._doom.games.generalized import is_generalized
from bspforge._doom.games.sector_specials import SectorSpecial, sector_special, sector_specials
from bspforge._doom.games.specials import LineSpecial, line_special, line_specials

Rule = dict[str, object]

PORT = "mbf21"  # the latest whose specials are played

_TRIGGERS = {"walk": "walk", "switch": "use", "manual": "use", "shoot": "shoot", "always": "always"}
_DOOR_WAIT = 150  # Doom's rules give every door a wait, even one that never returns
_COPYING = "copies from_neighbour copies_last"

# The actions that the game can play, each with the fields that it reads.
_DOOMS_FIELDS = {
    "door": "way speed wait key",
    "lift": "speed wait endless way to plus",
    "floor": f"to speed plus crushes way {_COPYING}",
    "ceiling": f"to speed plus crushes way floor_speed {_COPYING}",
    "crusher": "speed up_speed",
    "stairs": "speed plus any_flat",
    "donut": "speed",
    "stop": "stops",
    "teleport": "silent way",
    "light": "level to",
    "exit": "secret",
}
_LINE_FIELDS = _DOOMS_FIELDS | {
    "elevator": "way to plus speed",
    "toggle": "",
    "change": _COPYING,
    "scroller": "part control",
    "transfer": "part",
    **dict.fromkeys(("friction", "wind", "current", "point force"), ""),
}
# What a special's further effects are called in a rule.
_ALSO: dict[str, Rule] = {
    "the floor sinks to the lowest": {"floor_sinks": "too"},
    "if it is busy the floor sinks": {"floor_sinks": "instead"},
    "the next use goes the other way": {"alternates": True},
    "stops after one stroke": {"once": True},
}
_SECTOR_FIELDS = "light dark in_step damage exit_below secret door after kills kills_monsters"
_LIGHTS = "", "blink", "strobe", "glow", "flicker"


def _given(special: Record, fields: str, **instead: object) -> Rule:
    values = vars(special) | instead
    return {field: values[field] for field in fields.split() if values[field]}


def is_playable(special: LineSpecial) -> bool:
    return special.action in _LINE_FIELDS and special.also in ("", *_ALSO)


def effect_rule(special: LineSpecial) -> Rule:
    """What it does, but not how it is set off."""
    is_dooms_copy = special.from_neighbour and not special.copies_last
    return _given(
        special,
        f"action {_LINE_FIELDS[special.action]} to_line",
        copies="neighbour" if is_dooms_copy else special.copies,
        to_line=special.action == "teleport" and special.tag == "line",
    ) | _ALSO.get(special.also, {})


def _line_rule(number: int, special: LineSpecial) -> Rule:
    rule = {"trigger": _TRIGGERS[special.trigger], "again": special.again} | effect_rule(special)
    if special.action in ("door", "lift"):
        rule.setdefault("wait", _DOOR_WAIT)
    return rule | _given(
        special,
        "manual monsters monsters_only generalized",
        manual=special.trigger == "manual",
        generalized=is_generalized(number),
    )


def line_rules(numbers: Iterable[int] | None = None) -> dict[str, Rule]:
    """Of those numbers that the game can play; by default, of all of Doom's."""
    wanted = line_specials("doom", *_DOOMS_FIELDS) if numbers is None else numbers
    found = ((number, line_special(PORT, number)) for number in wanted)
    return {
        str(n): _line_rule(n, special) for n, special in found if special and is_playable(special)
    }


def is_playable_sector(special: SectorSpecial) -> bool:
    return special.light in _LIGHTS and special.push in ("", "by line") and not special.hazard


def sector_rules(port: str, numbers: Iterable[int]) -> dict[str, Rule]:
    """`friction` and `pushes` let a line's special act; `ice` needs no line."""
    rules = {}
    for number in numbers:
        if special := sector_special(port, number):
            rules[str(number)] = _given(
                special,
                f"{_SECTOR_FIELDS} friction pushes ice",
                light=special.light * (special.light in _LIGHTS),
                pushes=special.push == "by line",
                ice=special.friction and number in sector_specials(port),
            )
    return rules
