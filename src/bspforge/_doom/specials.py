"""Facts about specials. Doom, Boom, Heretic and Strife share a format but not its numbers."""

SCROLL_LEFT = 48
MAX_SCROLLERS = 64  # vanilla's list of them

MANUAL_DOORS = frozenset({1, 26, 27, 28, 31, 32, 33, 34, 117, 118})
STRIFE_ONLY = range(142, 235)  # Boom has others here; some of Strife's open the sector behind
GENERALISED = range(0x2F80, 0x8000)
GENERALISED_STAIRS = range(0x3000, 0x3400)
IGNORES_FLATS = 0x200  # of generalised stairs

STAIRS = frozenset({7, 8, 100, 127, 256, 257, 258, 259, 146, 178, 209})  # the last three: Strife
HERETIC_STAIRS = frozenset({106, 107})
DONUTS = frozenset({9, 146, 155, 191})
TIMED_DOORS = frozenset({10, 14})  # sector specials

# These move nothing, whatever their tag. Any other special with tag 0 moves every untagged sector.
HARMLESS = frozenset(
    {11, 51, 52, 124}  # exits
    | {39, 97, 125, 126}  # teleporters
    | {12, 13, 17, 35, 79, 80, 81, 104, 138, 139}  # lights
    | {SCROLL_LEFT, 85, 242, 254, 255, 260, 271, 272}  # scrollers, transfers
    | {1024, 1025, 1026, 1048, *range(1078, 1089)}  # MBF21's scrollers, and node builders' own
)

# Stairs and donuts in Hexen's format, ZDoom's included.
HEXEN_SPREADING = frozenset({26, 27, 31, 32, 204, 217, 250, 270, 271, 272, 273})
HEXEN_POLYOBJECT_LINES = frozenset({1, 5})

# Two-sided, unpegged, secret, sound and automap: every other flag stops something in some game.
HARMLESS_FLAGS = 0x01FC


def is_manual(special: int) -> bool:
    """Whether it may act on the sector behind its line instead of on a tag."""
    if special in GENERALISED:
        return special & 7 >= 6
    return special in MANUAL_DOORS or special in STRIFE_ONLY


def may_be_heretic(thing_types: set[int]) -> bool:
    """Doom's and Strife's monsters and pickups have numbers that Heretic lacks."""
    return not any(2006 <= kind <= 3006 and kind != 2035 for kind in thing_types)
