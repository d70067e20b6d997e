"""Facts about things: who starts where, when a thing appears, and the sizes of Doom's."""

from bspforge._base.record import Record
from bspforge._doom.map.model import Map

PLAYER_STARTS = (1, 2, 3, 4)
DEATHMATCH_START = 11
PLAYER_RADIUS = 16

EASY, MEDIUM, HARD = SKILLS = 1, 2, 4
SINGLE, COOPERATIVE, DEATHMATCH = MODES = 1, 2, 4


def modes_of(level: Map, flags: int) -> int:
    """The MODES in which a thing of a binary map appears. Its SKILLS are its lowest flags."""
    if level.has_args:
        return flags >> 8 & 7
    barring = (0x10, 0x40, 0x20)  # the last two are Boom's
    return sum(mode for mode, flag in zip(MODES, barring, strict=True) if not flags & flag)


class ThingType(Record):
    """Attributes:
    monster: It walks or flies, `stride` units at a step.
    hanging: It starts at the ceiling.
    """

    number: int
    name: str
    radius: int
    height: int
    solid: bool = False
    monster: bool = False
    hanging: bool = False
    stride: int = 0


# Name, radius, height and stride.
_MONSTERS = {
    7: ("spider mastermind", 128, 100, 12),
    9: ("shotgun guy", 20, 56, 8),
    16: ("cyberdemon", 40, 110, 16),
    58: ("spectre", 30, 56, 10),
    64: ("arch-vile", 20, 56, 15),
    65: ("chaingunner", 20, 56, 8),
    66: ("revenant", 20, 56, 10),
    67: ("mancubus", 48, 64, 8),
    68: ("arachnotron", 64, 64, 12),
    69: ("hell knight", 24, 64, 8),
    71: ("pain elemental", 31, 56, 8),
    84: ("Wolfenstein SS", 20, 56, 8),
    3001: ("imp", 20, 56, 8),
    3002: ("demon", 30, 56, 10),
    3003: ("baron of hell", 24, 64, 8),
    3004: ("zombieman", 20, 56, 8),
    3005: ("cacodemon", 31, 56, 8),
    3006: ("lost soul", 16, 56, 8),
}

# The rest in groups: radius, height, solid, hanging, and the names.
_OTHERS = (
    (PLAYER_RADIUS, 56, True, False, {n: f"player {n} start" for n in PLAYER_STARTS}),
    (PLAYER_RADIUS, 56, False, False, {DEATHMATCH_START: "deathmatch start"}),
    (10, 42, True, False, {2035: "barrel"}),
    (32, 16, True, False, {54: "large tree"}),
    (20, 32, False, False, {87: "spawn spot", 89: "monster spawner"}),
    (16, 52, True, True, {53: "hanging leg"}),
    (16, 64, True, True, dict.fromkeys((75, 76, 77, 78), "hanging torso")),
    (16, 68, True, True, {49: "twitching victim", 52: "hanging legs"}),
    (16, 72, True, True, {72: "Commander Keen"}),
    (16, 84, True, True, dict.fromkeys((50, 51), "hanging victim")),
    (16, 88, True, True, dict.fromkeys((73, 74), "gutted victim")),
    (20, 52, False, True, {61: "hanging victim", 62: "hanging leg"}),
    (20, 68, False, True, {60: "hanging legs", 63: "twitching victim"}),
    (20, 84, False, True, {59: "hanging victim"}),
    (16, 16, True, False, {
        25: "impaled human", 26: "twitching impaled human", 27: "skull on a pole",
        28: "five skulls on a pole", 29: "pile of skulls", 30: "tall green pillar",
        31: "short green pillar", 32: "tall red pillar", 33: "short red pillar", 35: "candelabra",
        36: "pillar with a heart", 37: "pillar with a skull", 41: "evil eye", 42: "floating skull",
        43: "burnt tree", 44: "tall blue torch", 45: "tall green torch", 46: "tall red torch",
        47: "stalagmite", 48: "techno column", 55: "short blue torch", 56: "short green torch",
        57: "short red torch", 70: "burning barrel", 85: "tall techno lamp",
        86: "short techno lamp", 88: "boss brain", 2028: "floor lamp",
    }),
    (20, 16, False, False, {
        5: "blue keycard", 6: "yellow keycard", 8: "backpack", 10: "bloody mess",
        12: "bloody mess", 13: "red keycard", 14: "teleport landing", 15: "dead player",
        17: "cell pack", 18: "dead zombieman", 19: "dead shotgun guy", 20: "dead imp",
        21: "dead demon", 22: "dead cacodemon", 23: "dead lost soul", 24: "pool of flesh",
        34: "candle", 38: "red skull key", 39: "yellow skull key", 40: "blue skull key",
        79: "pool of blood", 80: "pool of blood", 81: "pool of brains", 82: "super shotgun",
        83: "megasphere", 2001: "shotgun", 2002: "chaingun", 2003: "rocket launcher",
        2004: "plasma gun", 2005: "chainsaw", 2006: "BFG9000", 2007: "clip", 2008: "shells",
        2010: "rocket", 2011: "stimpack", 2012: "medikit", 2013: "soulsphere",
        2014: "health bonus", 2015: "armor bonus", 2018: "green armor", 2019: "blue armor",
        2022: "invulnerability", 2023: "berserk", 2024: "partial invisibility",
        2025: "radiation suit", 2026: "computer map", 2045: "light amplification visor",
        2046: "box of rockets", 2047: "cell", 2048: "box of bullets", 2049: "box of shells",
    }),
)  # fmt: skip

DOOM_THINGS = {
    n: ThingType(number=n, name=name, radius=r, height=h, solid=True, monster=True, stride=stride)
    for n, (name, r, h, stride) in _MONSTERS.items()
} | {
    n: ThingType(number=n, name=name, radius=r, height=h, solid=solid, hanging=hanging)
    for r, h, solid, hanging, names in _OTHERS
    for n, name in names.items()
}
