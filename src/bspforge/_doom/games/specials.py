"""Facts about specials. Doom, Boom, Heretic and Strife share a format but not its numbers."""

SCROLL_LEFT = 48
HERETIC_SCROLL_RIGHT = 99
MAX_SCROLLERS = 64  # vanilla's list of them
TAGGED_WALL_SCROLLERS = frozenset({218, 249, 254, 1024, 1025, 1026, 2084, 2085, 2086})
SCRIPT_STARTERS = frozenset({270, *range(273, 280)})  # Legacy's, SMMU's and Eternity's

NODE_BUILDERS = frozenset({1048, *range(1078, 1089)})
MBF21 = range(1024, 1027)
ID24 = range(2048, 2099)

MANUAL_DOORS = frozenset({1, 26, 27, 28, 31, 32, 33, 34, 117, 118})
STRIFE_ONLY = range(142, 235)  # Boom has others here; some of Strife's open the sector behind
GENERALISED = range(0x2F80, 0x8000)
GENERALISED_STAIRS = range(0x3000, 0x3400)
IGNORES_FLATS = 0x200  # of generalised stairs

STAIRS = frozenset({7, 8, 100, 127, 256, 257, 258, 259, 146, 178, 209})  # the last three: Strife
HERETIC_STAIRS = frozenset({106, 107})
DONUTS = frozenset({9, 146, 155, 191})
SLOPES = frozenset({*range(340, 348), *range(386, 397), 567, 568, 569})  # ZDoom, Eternity, EDGE
POLYOBJECT_LINES = frozenset({348, 349})  # Eternity's

# Sector specials. Lights, damage and secrets do nothing to what only overlaps their sector.
TIMED_DOORS = frozenset({10, 14})
HEXEN_TIMED_DOORS = frozenset({74, 78})  # ZDoom's
PLAIN_SECTORS = frozenset({0, 1, 2, 3, 5, 7, 8, 9, 11, 12, 13, 16, 17})

# ZDoom's things that slope or stack the sector that they stand in, in any format.
SHAPING_THINGS = frozenset({1500, 1501, 1504, 1505, 9077, 9078, *range(9500, 9504), 9510, 9511})

# These move nothing, whatever their tag. Any other special with tag 0 moves every untagged sector.
HARMLESS = frozenset(
    {11, 51, 52, 124}  # exits
    | {39, 97, 125, 126}  # teleporters
    | {12, 13, 17, 35, 79, 80, 81, 104, 138, 139}  # lights
    | {SCROLL_LEFT, 85, 242, 254, 255, 260, 271, 272}  # scrollers, transfers
    | {*MBF21, *ID24, *NODE_BUILDERS}
)

# Stairs and donuts in Hexen's format, ZDoom's included.
HEXEN_SPREADING = frozenset({26, 27, 31, 32, 204, 217, 250, 270, 271, 272, 273})
HEXEN_POLYOBJECT_LINES = frozenset({1, 5})
HEXEN_SLOPES = frozenset({118, 181})
HEXEN_SCRIPT_STARTERS = frozenset({80, 83, 84, 85, 158, 226})

# With a first argument of 0, any other may act on every untagged sector.
HEXEN_NEEDS_NO_TAG = frozenset(
    {*range(1, 10), *range(86, 94)}  # polyobjects
    | {10, 11, 12, 13, 14, 202, 249}  # doors, which then open the sector behind
    | {*range(70, 76), 154, 215, 243, 244}  # teleporters, thrust, damage and exits
    | {100, 101, 102, 103, 208, 221, 222, 225}  # the looks of walls
    | {*range(109, 122), *range(125, 138), 139, *range(173, 185)}  # lights, things and slopes
)

MIDDLE_IS_SOLID = 0x400  # Eternity's linedef flag, in Doom's format

# Two-sided, unpegged, secret, sound and automap: every other flag stops something in some game.
HARMLESS_FLAGS = 0x01FC


def is_manual(special: int) -> bool:
    """Whether it may act on the sector behind its line instead of on a tag."""
    if special in GENERALISED:
        return special & 7 >= 6
    return special in MANUAL_DOORS or special in STRIFE_ONLY


def is_port_specific(special: int) -> bool:
    """Whether ports disagree on it, or let a WAD define it, so that it may do anything."""
    return (
        (special == 270 or special > 272) and special not in GENERALISED and special not in HARMLESS
    )


def may_be_heretic(thing_types: set[int]) -> bool:
    """Doom's and Strife's monsters and pickups have numbers that Heretic lacks."""
    return not any(2006 <= kind <= 3006 and kind != 2035 for kind in thing_types)
