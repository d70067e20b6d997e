"""What its arguments make of a special in Hexen format, as ZDoom and dsda-doom read them."""

from collections.abc import Mapping, Sequence

from bspforge._base.record import changed
from bspforge._doom.games.generalized import COPIES, DOOR_WAYS, Fields, plane_goals
from bspforge._doom.games.specials import LineSpecial

_COLOURS = "red", "blue", "yellow"
_KEYS = [f"{colour} {kind}" for kind in ("card", "skull") for colour in _COLOURS]
LOCKS = {
    **dict(enumerate(_KEYS, 1)),
    **dict(enumerate(2 * _COLOURS, 129)),
    100: "any",
    101: "all six",
    228: "any",
    229: "all three",
}

_TICS_PER_SECOND, _CRUSHER_GAP = 35, 8
_CHANGES = 0, 1, 5, 3, 7, 2, 6, 0  # an argument `change`, as the low bits of a generic special
_LIFT_GOALS = {1: "lowest floor", 2: "next floor", 3: "lowest ceiling"}

Arguments = Mapping[str, int]


def _copying(bits: int) -> Fields:
    return {"copies": COPIES[bits & 3], "from_neighbour": bool(bits & 4), "copies_last": True}


def _generic(special: LineSpecial, given: Arguments) -> Fields:
    """Those that stand for Boom's generalized ranges."""
    action, bits, goal = special.action, given.get("bits", 0), given.get("goal", 0)
    if action == "door" and "kind" in given:
        is_manual = given["kind"] & 128
        return {"way": DOOR_WAYS[given["kind"] & 3]} | ({"tag": "nothing"} if is_manual else {})
    if action == "stairs" and "bits" in given:
        also = "the next use goes the other way"
        return {"way": "up" if bits & 1 else "down", "any_flat": bool(bits & 2), "also": also}
    if action == "lift" and "goal" in given:
        if goal in _LIFT_GOALS:
            return {"way": "down", "to": _LIFT_GOALS[goal], "plus": 8 * (goal == 1), "unit": 0}
        return {"endless": True, "unit": 0} if goal == 4 else {"way": "up", "to": "own floor"}
    if "goal" in given:
        by_distance = not 1 <= goal <= 6
        return _copying(bits) | {
            "way": "up" if bits & 8 else "down",
            "to": plane_goals(action)[-1 if by_distance else goal - 1],
            "unit": int(by_distance),
            "crushes": bool(bits & 16),
        }
    return {}


def _offset(special: LineSpecial, given: Arguments) -> int:
    if "height" in given:
        return given["height"] * special.unit * (-1 if given.get("negative") else 1)
    distance = given.get("distance", 0) * special.unit * (-1 if special.way == "down" else 1)
    gap = given.get("gap", 0) * (-1 if special.action == "floor" else 1)
    is_hexens_crusher = special.action == "crusher" and special.port == "hexen"
    lip = given.get("lip", 0) + given.get("adjust", 128) - 128 + _CRUSHER_GAP * is_hexens_crusher
    return special.plus + distance + gap + lip


def named_arguments(special: LineSpecial, values: Sequence[int]) -> dict[str, int]:
    return dict(zip(special.args, values, strict=False))


def with_arguments(special: LineSpecial, given: Arguments) -> LineSpecial:
    """The special with its speed, wait, distance, key and so on filled in."""
    special = changed(special, **_generic(special, given))
    fields: Fields = {
        name: given[name] / 8 for name in ("speed", "up_speed", "floor_speed") if name in given
    }
    fields |= {
        "wait": given.get("wait", given.get("eighths", 0) * _TICS_PER_SECOND // 8),
        "plus": _offset(special, given),
        "crushes": special.crushes or given.get("damage", 0) > 0,
        "key": LOCKS.get(given.get("key", 0), ""),
        "level": given.get("level", 0),
    }
    if special.action == "crusher" and special.port == "hexen":
        fields["up_speed"] = fields["speed"] / 2
    if special.action == "door" and special.way == "open and close" and "kind" not in given:
        fields["way"] = special.way if fields["wait"] or "key" not in given else "open"
    if given.get("change", 0) in range(1, 7):
        fields |= _copying(_CHANGES[given["change"]])
    if given.get("reversed"):
        fields["way"] = "reversed"
    return changed(special, **fields)
