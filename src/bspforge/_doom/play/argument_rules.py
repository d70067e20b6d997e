"""The rule of a line whose special has Hexen's or ZDoom's arguments."""

import math

from bspforge._doom.games.arguments import LOCKS, Arguments, named_arguments, with_arguments
from bspforge._doom.games.specials import SECTOR_ACTIONS, LineSpecial, line_special
from bspforge._doom.map.flags import linedef_flags
from bspforge._doom.map.model import Map
from bspforge._doom.map.udmf_keys import records_with_key
from bspforge._doom.play.special_rules import Rule, effect_rule, is_playable

# For each flag, who sets the line off and how. From above, a wall is used rather than pushed.
_TRIGGERS = {
    "playercross": "player walk",
    "playeruse": "player use",
    "impact": "player shoot",
    "playerpush": "player use",
    "monstercross": "monster walk",
    "monsteruse": "monster use",
    "monsterpush": "monster use",
}
_STANDING = "scroller", "transfer", "friction", "wind", "current", "point force"
_NEEDS_NO_ARGUMENTS = "toggle", "change", "stop"
_SCROLLED = "floor", "things", "floor and things"
_FACINGS = {0: "kept", 2: "by line", 3: "against line"}
_USE_THROUGH, _MONSTERS_TOO = 6 << 10, 0x2000  # in the flags of Hexen's format, as ZDoom reads them


def is_played(special: LineSpecial) -> bool:
    """The table only outlines some, and Hexen's stairs need specials in their sectors."""
    if special.action in SECTOR_ACTIONS and special.action not in _NEEDS_NO_ARGUMENTS:
        is_hexens_stairs = special.action == "stairs" and special.port == "hexen"
        return is_playable(special) and len(special.args) > 1 and not is_hexens_stairs
    if special.action == "light":
        return "level" in special.args or special.to in ("darkest", "brightest", "strobe")
    return is_playable(special) and bool(special.part or special.action != "scroller")


def _force(special: LineSpecial, given: Arguments) -> Rule:
    """Without a `vector`, the line's own gives the direction and the strength."""
    if special.action == "scroller" and "bits" in given:
        bits, kind = given["bits"], min(max(given["kind"], 0), 2)
        control = ("", "displacement", "acceleration", "acceleration")[bits & 3]
        rule: Rule = {"part": _SCROLLED[kind]} | ({"control": control} if control else {})
        return rule if bits & 4 else rule | {"vector": [given["x"] - 128, given["y"] - 128]}
    if (not given.get("force") and special.action == "friction") or given.get(
        "by_line", "force" not in given
    ):
        return {}
    angle = given.get("angle", 0) * math.tau / 256
    return {"vector": [round(given["force"] * f(angle), 6) for f in (math.cos, math.sin)]}


def _target(special: LineSpecial, given: Arguments) -> Rule:
    if special.action == "teleport" and special.tag == "line":
        return {"tag": given["destination"]}
    tag = given.get("sector", 0) * (special.tag != "nothing")
    rule: Rule = {"tag": tag} | ({"thing": given["thing"]} if given.get("thing") else {})
    if special.action == "teleport" and special.silent:
        rule["facing"] = _FACINGS.get(given["turns"], "as landing")
    return rule | ({"manual": True} if special.action in SECTOR_ACTIONS and not tag else {})


class ArgumentRules:
    def __init__(self, level: Map) -> None:
        self._level, self._flags = level, linedef_flags(level.format.name)
        self._locks = records_with_key(level.linedefs, "locknumber")
        self._crossed_by_any = records_with_key(level.linedefs, "anycross")

    def _activation(self, line: int) -> Rule:
        level, bits = self._level, self._level.linedefs.get(line, "flags")
        present = {name for name, (mask, value) in self._flags.items() if bits & mask == value}
        if line in self._crossed_by_any:
            present |= {"playercross", "monstercross"}
        if not level.format.is_text:
            present |= {"playeruse"} if bits & 7 << 10 == _USE_THROUGH else set()
            present |= {
                name.replace("player", "monster") for name in present if bits & _MONSTERS_TOO
            }
        ways = list(dict.fromkeys(way for name, way in _TRIGGERS.items() if name in present))
        trigger = ways[0].split()[1] if ways else "none"
        return {"trigger": trigger, "by": ways, "again": "repeatspecial" in present}

    def of(self, line: int) -> Rule | None:
        level = self._level
        special = line_special("zdoom", level.linedefs.get(line, "special"))
        if not special or not is_played(special):
            return None
        given = named_arguments(special, level.arguments(line))
        special = with_arguments(special, given)
        rule = effect_rule(special) | _target(special, given)
        if special.action in _STANDING:
            return rule | {"trigger": "always", "again": False} | _force(special, given)
        rule |= self._activation(line) | {"generalized": "kind" in given or "goal" in given}
        rule |= {"plus": special.plus} if special.action == "crusher" else {}
        if (lock := self._locks.get(line, "")).isdecimal() and int(lock[:9]) in LOCKS:
            rule["key"] = LOCKS[int(lock[:9])]
        if not level.format.is_text:  # the key may be one of Hexen's own
            rule.pop("key", None)
        return rule
