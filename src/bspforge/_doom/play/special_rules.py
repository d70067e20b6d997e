"""What Doom's line and sector specials do, for web/sim/specials.js and sector-effects.js.

Speeds are units a tic, and waits are tics.
"""

from collections.abc import Iterator

Rule = dict[str, object]

_TRIGGERS = {"W": "walk", "S": "use", "D": "use", "G": "shoot"}
_DOOR, _BLAZE, _DOOR_WAIT, _LIFT_WAIT = 2, 8, 150, 105


def _door(way: str, speed: int, lines: str, **more: object) -> tuple[str, Rule]:
    """`way` is "open", "close", "open and close" or "close and open"."""
    wait = 1050 if way == "close and open" else _DOOR_WAIT
    return lines, {"action": "door", "way": way, "speed": speed, "wait": wait, **more}


def _move(action: str, to: str, speed: float, lines: str, **more: object) -> tuple[str, Rule]:
    """`to` names a height in movers.js; `plus` is added to it."""
    return lines, {"action": action, "to": to, "speed": speed, **more}


def _keyed() -> Iterator[tuple[str, Rule]]:
    for key, again, once, switches in (
        ("blue", 26, 32, "SR99 S1133"),
        ("yellow", 27, 34, "SR136 S1137"),
        ("red", 28, 33, "SR134 S1135"),
    ):
        yield _door("open and close", _DOOR, f"DR{again}", key=key)
        yield _door("open", _DOOR, f"D1{once}", key=key)
        yield _door("open", _BLAZE, switches, key=key)


# Each line is its trigger (Walk, Switch, Door or Gun), 1 for once or R for again, and its number.
_LINES: tuple[tuple[str, Rule], ...] = (
    _door("open and close", _DOOR, "DR1 W14", monsters=True),
    _door("open and close", _DOOR, "S129 SR63 WR90"),
    _door("open", _DOOR, "D131 W12 WR86 S1103 SR61 GR46"),
    _door("close", _DOOR, "W13 WR75 S150 SR42"),
    _door("close and open", _DOOR, "W116 WR76"),
    _door("open and close", _BLAZE, "DR117 WR105 W1108 S1111 SR114"),
    _door("open", _BLAZE, "D1118 WR106 W1109 S1112 SR115"),
    _door("close", _BLAZE, "WR107 W1110 S1113 SR116"),
    *_keyed(),
    ("W110 WR88", {"action": "lift", "speed": 4, "wait": _LIFT_WAIT, "monsters": True}),
    ("S121 SR62", {"action": "lift", "speed": 4, "wait": _LIFT_WAIT}),
    ("WR120 W1121 S1122 SR123", {"action": "lift", "speed": 8, "wait": _LIFT_WAIT}),
    ("W153 WR87", {"action": "lift", "speed": 1, "wait": _LIFT_WAIT, "endless": True}),
    ("W154 WR89", {"action": "stop", "stops": "lift"}),
    _move("floor", "highest floor", 1, "W119 WR83 S1102 SR45"),
    _move("floor", "highest floor", 4, "W136 WR98 S171 SR70", plus=8),
    _move("floor", "lowest floor", 1, "W138 WR82 S123 SR60"),
    _move("floor", "lowest floor", 1, "W137 WR84", copies="neighbour"),
    _move("floor", "lowest ceiling", 1, "W15 WR91 S1101 SR64 G124"),
    _move("floor", "lowest ceiling", 1, "W156 WR94 S155 SR65", plus=-8, crushes=True),
    _move("floor", "next floor", 1, "W1119 WR128 S118 SR69"),
    _move("floor", "next floor", 4, "W1130 WR129 S1131 SR132"),
    _move("floor", "next floor", 0.5, "W122 WR95 S120 SR68 G147", copies="flat and no special"),
    _move("floor", "own floor", 1, "W158 WR92", plus=24),
    _move("floor", "own floor", 1, "W159 WR93", plus=24, copies="flat and special"),
    _move("floor", "own floor", 0.5, "S115 SR66", plus=24, copies="flat"),
    _move("floor", "own floor", 0.5, "S114 SR67", plus=32, copies="flat"),
    _move("floor", "own floor", 1, "S1140", plus=512),
    _move("floor", "lower texture", 1, "W130 WR96"),
    _move("ceiling", "highest ceiling", 1, "W140"),
    _move("ceiling", "own floor", 1, "S141 SR43"),
    _move("ceiling", "own floor", 1, "W144 WR72", plus=8),
    ("W125 WR73 S149 W1141", {"action": "crusher", "speed": 1}),
    ("W16 WR77", {"action": "crusher", "speed": 2}),
    ("W157 WR74", {"action": "stop", "stops": "crusher"}),
    ("S17 W18", {"action": "stairs", "speed": 0.25, "plus": 8}),
    ("W1100 S1127", {"action": "stairs", "speed": 4, "plus": 16}),
    ("S19", {"action": "donut", "speed": 0.5}),
    ("W139 WR97", {"action": "teleport", "monsters": True}),
    ("W1125 WR126", {"action": "teleport", "monsters": True, "monsters_only": True}),
    ("W135 WR79 SR139", {"action": "light", "level": 35}),
    ("W113 WR81 SR138", {"action": "light", "level": 255}),
    ("W112 WR80", {"action": "light", "to": "brightest"}),
    ("W1104", {"action": "light", "to": "darkest"}),
    ("W117", {"action": "light", "to": "strobe"}),
    ("S111 W152", {"action": "exit"}),
    ("S151 W1124", {"action": "exit", "secret": True}),
)

_STROBE_FAST: Rule = {"light": "strobe", "dark": 15}
_STROBE_SLOW: Rule = {"light": "strobe", "dark": 35}
_SECTORS: dict[int, Rule] = {
    1: {"light": "blink"},
    2: _STROBE_FAST,
    3: _STROBE_SLOW,
    4: _STROBE_FAST | {"damage": 20},
    5: {"damage": 10},
    7: {"damage": 5},
    8: {"light": "glow"},
    9: {"secret": True},
    10: {"door": "close", "after": 30 * 35},
    11: {"damage": 20, "exit_below": 11},
    12: _STROBE_SLOW | {"in_step": True},
    13: _STROBE_FAST | {"in_step": True},
    14: {"door": "open and close", "after": 300 * 35},
    16: {"damage": 20},
    17: {"light": "flicker"},
}


def line_specials() -> dict[str, Rule]:
    return {
        line[2:]: {"trigger": _TRIGGERS[line[0]], "again": line[1] == "R"}
        | ({"manual": True} if line[0] == "D" else {})
        | rule
        for lines, rule in _LINES
        for line in lines.split()
    }


def sector_specials() -> dict[str, Rule]:
    return {str(number): dict(rule) for number, rule in _SECTORS.items()}
