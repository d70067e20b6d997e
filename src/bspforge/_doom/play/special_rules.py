"""Doom's specials as the rules that web/sim/specials.js and sector-effects.js read."""

from bspforge._base.record import Record
from bspforge._doom.games.sector_specials import sector_specials
from bspforge._doom.games.specials import LineSpecial, line_specials

Rule = dict[str, object]

_TRIGGERS = {"walk": "walk", "switch": "use", "manual": "use", "shoot": "shoot"}
_DOOR_WAIT = 150  # a rule gives every door a wait, even one that never returns

# The actions that the game can play, each with the fields that it reads.
_LINE_FIELDS = {
    "door": "way speed wait key",
    "lift": "speed wait endless",
    "floor": "to speed plus crushes copies",
    "ceiling": "to speed plus",
    "crusher": "speed",
    "stairs": "speed plus",
    "donut": "speed",
    "stop": "stops",
    "teleport": "",
    "light": "level to",
    "exit": "secret",
}
_SECTOR_FIELDS = "light dark in_step damage exit_below secret door after"


def _given(special: Record, fields: str, **instead: object) -> Rule:
    values = vars(special) | instead
    return {field: values[field] for field in fields.split() if values[field]}


def _line_rule(special: LineSpecial) -> Rule:
    return {"trigger": _TRIGGERS[special.trigger], "again": special.again} | _given(
        special,
        f"manual action {_LINE_FIELDS[special.action]} monsters monsters_only",
        manual=special.trigger == "manual",
        wait=special.wait or _DOOR_WAIT,
        copies="neighbour" if special.from_neighbour else special.copies,
    )


def line_rules() -> dict[str, Rule]:
    playable = line_specials("doom", *_LINE_FIELDS)
    return {str(number): _line_rule(special) for number, special in playable.items()}


def sector_rules() -> dict[str, Rule]:
    table = sector_specials("doom")
    return {str(number): _given(special, _SECTOR_FIELDS) for number, special in table.items()}
