"""The flags of linedefs and things, by UDMF's names, and their bits in each format."""

from functools import cache

# A flag is set where `bits & mask == value`. Each entry is the mask and the value.
Flags = dict[str, tuple[int, int]]


def _bits(names: str, first: int = 0) -> dict[str, int]:
    return {name: 1 << bit for bit, name in enumerate(names.split(), first)}


def _plain(bits: dict[str, int]) -> Flags:
    return {name: (bit, bit) for name, bit in bits.items()}


_COMMON = _bits(
    "blocking blockmonsters twosided dontpegtop dontpegbottom secret blocksound dontdraw mapped"
)
_TRIGGERS = "playercross playeruse monstercross impact playerpush missilecross"
_SKILLS = {"skill1": 1, "skill2": 1, "skill3": 2, "skill4": 4, "skill5": 4}
_HEXEN_THING = _bits("ambush dormant class1 class2 class3 single coop dm", 3)

# UDMF has no bits, so its tables use those of the binary formats, and higher ones for the rest.
TEXT_LINEDEF_FLAGS = (
    _COMMON | _bits("passuse", 9) | _bits(f"repeatspecial {_TRIGGERS} monsteruse monsterpush", 16)
)
TEXT_THING_FLAGS = _SKILLS | _HEXEN_THING | _bits("skill1 skill5 friend", 16)


@cache
def linedef_flags(format_name: str) -> Flags:
    # A line in Hexen's format has exactly one trigger, as a number in three bits.
    triggers = {name: (7 << 10, number << 10) for number, name in enumerate(_TRIGGERS.split())}
    return {
        "doom": _plain(_COMMON | _bits("passuse", 9)),
        "hexen": _plain(_COMMON | _bits("repeatspecial", 9)) | triggers,
        "udmf": _plain(TEXT_LINEDEF_FLAGS),
    }[format_name]


@cache
def thing_flags(format_name: str) -> Flags:
    # In Doom's format a set bit keeps a thing out of a mode.
    modes = {name: (bit, 0) for name, bit in _bits("single dm coop", 4).items()}
    return {
        "doom": _plain(_SKILLS | {"ambush": 8, "friend": 0x80}) | modes,
        "hexen": _plain(_SKILLS | _HEXEN_THING),
        "udmf": _plain(TEXT_THING_FLAGS),
    }[format_name]
