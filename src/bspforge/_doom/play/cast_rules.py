"""What Doom's things look like and do, for web/sim/cast.js, whose types describe each field.

Times are tics. Damage is (n, sides): n times the throw of one die.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from bspforge._doom.games.bosses import BOSS_DEATHS
from bspforge._doom.games.things import EASY, HARD, MEDIUM, PLAYER_STARTS, thing_types
from bspforge._doom.play.item_rules import AMMO, PICKUPS, START, WEAPONS

Rule = dict[str, Any]

_PLAYER = PLAYER_STARTS[0]
_BULLET = {"damage": (3, 5), "pellets": 1, "spread": 0.39}
_BUCKSHOT = _BULLET | {"pellets": 3}


def _steps(frames: str) -> list[Rule]:
    """In "EF8 G6! H", E and F last 8 tics each, G lasts 6 and strikes, and H stays."""
    return [
        {"frame": letter, "tics": int(tics or 0), "strikes": bool(mark)}
        for letters, tics, mark in re.findall(r"([A-Z]+)(\d*)(!?)", frames)
        for letter in letters
    ]


def new_kind(role: str, look: str, colour: str, **more: Any) -> Rule:
    """`look` is a sprite and its idle frames, then any other states as in "; pain G6".

    The sprite "----" is not drawn.
    """
    idle, *others = look[5:].split("; ")
    states = {"idle": idle or "A"} | dict(other.split(" ", 1) for other in others)
    return {
        "role": role,
        "sprite": look[:4].strip("-") or None,
        "colour": colour,
        "states": {name: _steps(frames) for name, frames in states.items()},
        "health": 0,
        "mass": 100,
        "pain_chance": 0,
        **dict.fromkeys(("solid", "floats", "bright", "shadow"), False),
        **more,
    }


def _monster(look: str, colour: str, health: int, pain: int, pace: int, **more: Any) -> Rule:
    return new_kind("monster", look, colour, health=health, pain_chance=pain, pace=pace, **more)


def _missile(look: str, colour: str, radius: int, speed: int, n: int, end: str) -> Rule:
    flight = {"speed": speed, "damage": (n, 8), "becomes": end}
    return new_kind("missile", look, colour, radius=radius, height=8, bright=True, **flight)


def _effect(look: str, colour: str, **more: Any) -> Rule:
    return new_kind("effect", look, colour, radius=12, height=8, bright=True, floats=True, **more)


_NOBLE = "ABCD6; melee EF8 G8!; attack EF8 G8!; pain H4; death IJKLMN8 O"
_NOBLE_WAYS: Rule = {"mass": 1000, "melee": (10, 8), "attack": {"missile": "baron ball"}}
_DEMON = _monster(
    "SARG ABCD4; melee EF8 G8!; pain H4; death IJ8 KLM4 N",
    "#e07a8a", 150, 180, 2, mass=400, melee=(4, 10),
)  # fmt: skip

_ACTORS = {
    _PLAYER: new_kind(
        "player", "PLAY A; walk ABCD4; attack F6 E6; pain G8; death HIJKLM10 N",
        "#58c858", health=100, pain_chance=255,
    ),
    3004: _monster(
        "POSS ABCD8; attack E10 F8! E8; pain G6; death HIJK5 L",
        "#a89868", 20, 200, 4, attack=_BULLET, drops="2007",
    ),
    9: _monster(
        "SPOS ABCD6; attack E10 F10! E10; pain G6; death HIJK5 L",
        "#787878", 30, 170, 3, attack=_BUCKSHOT, drops="2001",
    ),
    65: _monster(
        "CPOS ABCD6; attack E10 FE4! F1; pain G6; death HIJKLM5 N",
        "#b04030", 70, 170, 3, attack=_BULLET, refires=True, drops="2002",
    ),
    84: _monster(
        "SSWV ABCD6; attack EF10 G4! F6 G4! F1; pain H6; death IJKL5 M",
        "#4060d0", 50, 170, 3, attack=_BULLET, refires=True, drops="2007",
    ),
    3001: _monster(
        "TROO ABCD6; melee EF8 G6!; attack EF8 G6!; pain H4; death IJ8 KL6 M",
        "#a86838", 60, 200, 3, melee=(3, 8), attack={"missile": "imp ball"},
    ),
    3002: _DEMON,
    58: _DEMON | {"shadow": True},
    3005: _monster(
        "HEAD A; melee BC5 D5!; attack BC5 D5!; pain EF6; death GHIJK8 L",
        "#d03030", 400, 128, 3, mass=400, floats=True, melee=(10, 6),
        attack={"missile": "cacodemon ball"},
    ),
    3003: _monster(f"BOSS {_NOBLE}", "#e08878", 1000, 50, 3, **_NOBLE_WAYS),
    69: _monster(f"BOS2 {_NOBLE}", "#c0a078", 500, 50, 3, **_NOBLE_WAYS),
    3006: _monster(
        "SKUL AB6; attack C10 D4!; charge CD4; pain E6; death FGHIJK6",
        "#ffc860", 100, 256, 6, mass=50, floats=True, bright=True, uncounted=True,
        attack={"charge": 20, "damage": (3, 8)},
    ),
    71: _monster(
        "PAIN ABC6; attack DE5 F5!; pain G12; death HIJK8 L8! M8",
        "#986040", 400, 128, 3, mass=400, floats=True,
        attack={"summons": "3006", "most": 21},
        last_act={"summons": "3006", "most": 21, "fan": (1.57, 3.14, 4.71)},
    ),
    66: _monster(
        "SKEL ABCDEF4; melee GH6 I6!; attack J10 K20!; pain L10; death LMNOP7 Q",
        "#e8e0c8", 300, 100, 2, mass=500, melee=(6, 10), attack={"missile": "tracer"},
    ),
    67: _monster(
        "FATT ABCDEF8; attack G20 H10! IG5 H10! IG5 H10! IG5; pain J6; death KLMNOPQRS6 T",
        "#c89060", 600, 80, 4, mass=1000, attack={"missile": "mancubus ball", "fan": (-0.08, 0.08)},
    ),
    68: _monster(
        "BSPI ABCDEF6; attack A20 G4! H5; pain I6; death J20 KLMNO7 P",
        "#d0b070", 500, 128, 3, mass=600, attack={"missile": "arachnotron ball"}, refires=True,
    ),
    64: _monster(
        "VILE ABCDEF4; attack G10 HIJKLMN8 O8! P20; pain Q10; death QRSTUVWXY7 Z",
        "#f0c890", 700, 10, 2, mass=500, unprovoking=True,
        attack={"burn": 80, "range": 896},
    ),
    7: _monster(
        "SPID ABCDEF6; attack A20 GH4! H1; pain I6; death J20 KLMNOPQR10 S",
        "#c0a890", 3000, 40, 3, mass=1000, attack=_BUCKSHOT, refires=True, blastproof=True,
    ),
    16: _monster(
        "CYBR ABCD6; attack E6 F12! E12 F12! E12 F12!; pain G10; death HIJKLMNO10 P",
        "#b87858", 4000, 20, 3, mass=1000, attack={"missile": "rocket"}, blastproof=True,
    ),
    2035: new_kind("target", "BAR1 AB6", "#709060", health=20, becomes="barrel blast"),
    72: new_kind(
        "target", "KEEN A; pain M8; death ABCDEFGHIJK6 L", "#e0d040",
        health=100, pain_chance=256, mass=10**7,
    ),
    88: new_kind(
        "target", "BBRN A; pain B36; death A120 A", "#e0a090",
        health=250, pain_chance=255, mass=10**7,
    ),
    14: new_kind("destination", "", "#40e040"),
    87: new_kind("spot", "", "#e04040"),
    89: new_kind(
        "spawner", "---- A150 A1!", "#e04040",
        brood=[str(n) for n in (3001, 3001, 3002, 58, 71, 3005, 64, 66, 68, 67, 69, 3003)],
    ),
}  # fmt: skip

_UNPLACED = {
    "imp ball": _missile("BAL1 AB4", "#ff8030", 6, 10, 3, "imp burst"),
    "imp burst": _effect("BAL1 CDE6", "#ff8030"),
    "cacodemon ball": _missile("BAL2 AB4", "#e050c0", 6, 10, 5, "cacodemon burst"),
    "cacodemon burst": _effect("BAL2 CDE6", "#e050c0"),
    "baron ball": _missile("BAL7 AB4", "#60f060", 6, 15, 8, "baron burst"),
    "baron burst": _effect("BAL7 CDE6", "#60f060"),
    "tracer": _missile("FATB AB2", "#ffb060", 11, 10, 10, "tracer burst")
    | {"turn": 0.04, "smokes": True},
    "tracer burst": _effect("FBXP A8 B6 C4", "#ffb060"),
    "mancubus ball": _missile("MANF AB4", "#ff9030", 6, 20, 8, "mancubus burst"),
    "mancubus burst": _effect("MISL B8 C6 D4", "#ff9030"),
    "arachnotron ball": _missile("APLS AB5", "#c0f060", 13, 25, 5, "arachnotron burst"),
    "arachnotron burst": _effect("APBX ABCDE5", "#c0f060"),
    "rocket": _missile("MISL A", "#d0d0d0", 11, 20, 20, "rocket blast") | {"smokes": True},
    "rocket blast": _effect("MISL B8! C6 D4", "#ffb040", blast=128),
    "plasma": _missile("PLSS AB6", "#70a0ff", 13, 25, 5, "plasma burst"),
    "plasma burst": _effect("PLSE ABCDE4", "#70a0ff"),
    "BFG ball": _missile("BFS1 AB4", "#80ff80", 13, 25, 100, "BFG blast"),
    "BFG blast": _effect(
        "BFE1 AB8 C8! DEF8", "#80ff80", spray={"rays": 40, "arc": 1.57, "damage": (15, 8)}
    ),
    "barrel blast": _effect("BEXP ABC5 D10! E10", "#ffb040", blast=128),
}

_LAMPS = {
    34: "CAND", 35: "CBRA", 41: "CEYE ABCB6", 42: "FSKU ABC6", 44: "TBLU ABCD4", 45: "TGRN ABCD4",
    46: "TRED ABCD4", 55: "SMBT ABCD4", 56: "SMGT ABCD4", 57: "SMRT ABCD4", 70: "FCAN ABC4",
    85: "TLMP ABCD4", 86: "TLP2 ABCD4", 2028: "COLU", 29: "POL3 AB6",
}  # fmt: skip

_SCENERY = {
    10: "PLAY W", 12: "PLAY W", 15: "PLAY N", 18: "POSS L", 19: "SPOS L", 20: "TROO M",
    21: "SARG N", 22: "HEAD L", 23: "", 24: "POL5", 25: "POL1", 26: "POL6 A6 B8", 27: "POL4",
    28: "POL2", 30: "COL1", 31: "COL2", 32: "COL3", 33: "COL4", 36: "COL5 AB14", 37: "COL6",
    43: "TRE1", 47: "SMIT", 48: "ELEC", 49: "GOR1 A10 B15 C8 B6", 50: "GOR2", 51: "GOR3",
    52: "GOR4", 53: "GOR5", 54: "TRE2", 59: "GOR2", 60: "GOR4", 61: "GOR3", 62: "GOR5",
    63: "GOR1 A10 B15 C8 B6", 73: "HDB1", 74: "HDB2", 75: "HDB3", 76: "HDB4", 77: "HDB5",
    78: "HDB6", 79: "POB1", 80: "POB2", 81: "BRS1",
}  # fmt: skip

# What the browser game calls each BossDeath.special.
DEEDS = {0: "exit", 2: "open door", 109: "open door", 30: "raise floor", 38: "lower floor"}

# The flag of its things, and factors for the player's wounds, ammunition and monsters' speed.
_SKILLS = ((EASY, 0.5, 2, 1), (EASY, 1, 1, 1), (MEDIUM, 1, 1, 1), (HARD, 1, 1, 1), (HARD, 1, 2, 2))


def _placed() -> Iterator[tuple[int, Rule]]:
    yield from _ACTORS.items()
    for number, look in _LAMPS.items():
        yield number, new_kind("decoration", look, "#f0d890", bright=True)
    for number, look in _SCENERY.items():
        yield number, new_kind("decoration", look, "#786858")
    for number, (look, colour, message, gives) in PICKUPS.items():
        glows = bool({"key", "power"} & gives.keys())
        yield number, new_kind("pickup", look, colour, message=message, gives=gives, bright=glows)


def _kinds() -> dict[str, Rule]:
    kinds: dict[str, Rule] = {name: {"name": name} | kind for name, kind in _UNPLACED.items()}
    for number, kind in _placed():
        facts = thing_types("doom")[number]
        fields = ("name", "radius", "height", "solid", "hanging", "stride")
        kinds[str(number)] = kind | {field: getattr(facts, field) for field in fields}
        kinds[str(number)]["floats"] |= facts.hanging
    return kinds


def cast() -> Rule:
    return {
        "kinds": _kinds(),
        "player": str(_PLAYER),
        "weapons": WEAPONS,
        "ammo": AMMO,
        "start": START,
        "skills": [dict(zip(("flag", "wounds", "ammo", "haste"), s, strict=True)) for s in _SKILLS],
        "bosses": [
            {"map": b.map or None, "kind": str(b.thing), "deed": DEEDS[b.special], "tag": b.tag}
            for b in BOSS_DEATHS
            if b.game == "doom"
        ],
    }


def reachable(kinds: Mapping[str, Rule], keys: Iterable[str]) -> set[str]:
    """The keys of all the kinds that a map can come to have if it starts with these."""
    waiting = [str(_PLAYER), *keys, *(w["attack"].get("missile") for w in WEAPONS)]
    found = set()
    while waiting:
        if (key := waiting.pop()) in found or key not in kinds:
            continue
        found.add(key)
        kind = kinds[key]
        waiting += kind.get("drops"), kind.get("becomes"), *kind.get("brood", ())
        for attack in kind.get("attack", {}), kind.get("last_act", {}):
            waiting += attack.get("missile"), attack.get("summons")
    return found
