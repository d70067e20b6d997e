"""Specials whose bits are their settings, as the fields of LineSpecial and SectorSpecial."""

from collections.abc import Collection

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

Fields = dict[str, "Any"]

_TRIGGERS = "walk", "switch", "shoot", "manual"
COPIES = "", "flat and no special", "flat", "flat and special"
DOOR_WAYS = "open and close", "open", "close and open", "close"
_KEYS = "red card", "blue card", "yellow card", "red skull", "blue skull", "yellow skull"
_DAMAGE = 0, 5, 10, 20
_DEATHS = "unprotected player", "player", "exit", "secret exit"


def _bits(number: int, first: int, count: int = 1) -> int:
    return number >> first & (1 << count) - 1


def _speed(number: int, slowest: int) -> int:
    return slowest << _bits(number, 3, 2)


def plane_goals(own: str) -> tuple[str, ...]:
    """For the "floor" or the "ceiling", by the number that a special has for each."""
    others = {
        "floor": ("lowest ceiling", "own ceiling", "lower texture"),
        "ceiling": ("highest floor", "own floor", "upper texture"),
    }
    beside = (f"{which} {own}" for which in ("highest", "lowest", "next"))
    return *beside, *others[own], *[f"own {own}"] * 2


def _plane(number: int, own: str) -> Fields:
    up, goal, copies = _bits(number, 6), _bits(number, 7, 3), COPIES[_bits(number, 10, 2)]
    return {
        "action": own,
        "way": "up" if up else "down",
        "to": plane_goals(own)[goal],
        "plus": {6: 24, 7: 32}.get(goal, 0) * (1 if up else -1),
        "speed": _speed(number, 1),
        "copies": copies,
        "copies_last": bool(copies),
        # One bit serves both: it picks the model if there is something to copy.
        "from_neighbour" if copies else "monsters": bool(_bits(number, 5)),
        "crushes": bool(_bits(number, 12)),
    }


def _floor(number: int) -> Fields:
    return _plane(number, "floor")


def _ceiling(number: int) -> Fields:
    return _plane(number, "ceiling")


def _door(number: int) -> Fields:
    way = DOOR_WAYS[_bits(number, 5, 2)]
    return {
        "action": "door",
        "way": way,
        "speed": _speed(number, 2),
        "wait": (35, 150, 300, 1050)[_bits(number, 8, 2)] if " and " in way else 0,
        "monsters": bool(_bits(number, 7)),
    }


def _locked_door(number: int) -> Fields:
    keys = ["any", *_KEYS, "all six"]
    if _bits(number, 9):  # a card and a skull of one colour count alike
        keys = ["any", *(key.split()[0] for key in _KEYS), "all three"]
    stays_open = _bits(number, 5)
    return {
        "action": "door",
        "way": DOOR_WAYS[stays_open],
        "speed": _speed(number, 2),
        "wait": 0 if stays_open else 150,
        "key": keys[_bits(number, 6, 3)],
    }


def _lift(number: int) -> Fields:
    goal = ("lowest floor", "next floor", "lowest ceiling", "")[_bits(number, 8, 2)]
    return {
        "action": "lift",
        **({"way": "down", "to": goal} if goal else {"endless": True}),
        "speed": _speed(number, 2),
        "wait": (35, 105, 175, 350)[_bits(number, 6, 2)],
        "monsters": bool(_bits(number, 5)),
    }


def _stairs(number: int) -> Fields:
    up = _bits(number, 8)
    return {
        "action": "stairs",
        "way": "up" if up else "down",
        "plus": (4, 8, 16, 24)[_bits(number, 6, 2)] * (1 if up else -1),
        "speed": (0.25, 0.5, 2, 4)[_bits(number, 3, 2)],
        "any_flat": bool(_bits(number, 9)),
        "monsters": bool(_bits(number, 5)),
        "also": "the next use goes the other way",
    }


def _crusher(number: int) -> Fields:
    return {
        "action": "crusher",
        "speed": _speed(number, 1),
        "crushes": True,
        "silent": bool(_bits(number, 6)),
        "monsters": bool(_bits(number, 5)),
        # Boom and MBF never look for a crusher when a line is crossed.
        "needs": "MBF21" if _TRIGGERS[_bits(number, 1, 2)] == "walk" else "",
    }


_RANGES = {
    range(0x2F80, 0x3000): _crusher,
    range(0x3000, 0x3400): _stairs,
    range(0x3400, 0x3800): _lift,
    range(0x3800, 0x3C00): _locked_door,
    range(0x3C00, 0x4000): _door,
    range(0x4000, 0x6000): _ceiling,
    range(0x6000, 0x8000): _floor,
}


def is_generalized(number: int) -> bool:
    return any(number in numbers for numbers in _RANGES)


def line_fields(number: int) -> Fields:
    """Empty outside Boom's ranges."""
    for numbers, decode in _RANGES.items():
        if number in numbers:
            trigger = _TRIGGERS[_bits(number, 1, 2)]
            tag = "nothing" if trigger == "manual" else "sector"
            return {"trigger": trigger, "again": bool(number & 1), "tag": tag} | decode(number)
    return {}


def _sector_bits(number: int, first: int) -> Fields:
    return {
        "damage": _DAMAGE[_bits(number, first, 2)],
        "secret": bool(_bits(number, first + 2)),
        "friction": bool(_bits(number, first + 3)),
        "push": "by line" if _bits(number, first + 4) else "",
    }


def sector_fields(lineage: Collection[str], number: int) -> tuple[int, Fields]:
    """The special in its low bits, and the fields that the higher ones set in such a port."""
    if "zdoom" in lineage and number > 0xFF:
        added = {field: value for field, value in _sector_bits(number, 8).items() if value}
        return number & 0xFF, {"port": "zdoom"} | added
    if "boom" not in lineage or number <= 0x1F:
        return number, {}
    basic = number & 0x1F
    # Of the low bits only lights and doors still count, but 4 sets both bits for damage.
    number |= 0x60 if basic == 4 else 0
    fields = _sector_bits(number, 5) | {"port": "boom", "exit_below": 0}
    if "mbf21" in lineage and _bits(number, 12):
        fields |= {"port": "mbf21", "damage": 0, "kills": _DEATHS[_bits(number, 5, 2)]}
    if "mbf21" in lineage and _bits(number, 13):
        fields |= {"port": "mbf21", "kills_monsters": True}
    return basic, fields
