"""Leaving out the segs that show nothing and the blockmap entries that stop nothing.

A build passes `cautious=True`, which also keeps whatever some port might need. A check of what
another builder left out passes False, and so objects only where it is known to matter.
"""

from collections.abc import Collection

from bspforge._doom.games.flags import HARMLESS_FLAGS
from bspforge._doom.games.sector_specials import is_plain_sector_special
from bspforge._doom.games.specials import SCROLL_LEFT, is_port_specific
from bspforge._doom.map.model import TWO_SIDED, Map
from bspforge._doom.map.movers import has_unknown_movers, movable_sectors
from bspforge._doom.map.polyobjects import defining_specials, find_polyobjects
from bspforge._doom.map.prepared import (
    NO_BACK_SEG,
    NO_COLLISION,
    NO_FRONT_SEG,
    UNREACHABLE,
    PreparedMap,
)


def _fixed_openings(level: Map, cautious: bool) -> list[tuple[int, int] | None]:
    """Each sector's floor and ceiling; None if they can move or slope."""
    if cautious and has_unknown_movers(level):
        return [None] * len(level.sectors)
    movable = movable_sectors(level)
    heights = zip(level.sectors.column("floor"), level.sectors.column("ceiling"), strict=True)
    return [None if i in movable else opening for i, opening in enumerate(heights)]


def _is_shut(opening: tuple[int, int] | None) -> bool:
    return opening is not None and opening[0] == opening[1]


def addressed_lines(level: Map) -> set[int]:
    """The linedefs that a special, script or polyobject may change, move or draw differently."""
    kinds = enumerate(level.linedefs.column("special"))
    # In Hexen's format it is a special that gives a line its id.
    found = {i for i, n in kinds if n and (level.has_hexen_specials or is_port_specific(n))}
    if not level.has_args:
        found.update(i for i, tag in enumerate(level.linedefs.column("tag")) if tag > 0)
    return found.union(*(lines for lines, _ in find_polyobjects(level)))


def skip_invisible_sides(prepared: PreparedMap, *, cautious: bool = True) -> None:
    """Make no segs for untextured sides that have the same sector in front and behind.

    A mapper can keep such a seg by giving it a tag or a lower texture.
    """
    level = prepared.level
    textures = zip(level.sidedefs.texts("middle"), level.sidedefs.texts("lower"), strict=True)
    blank = [{middle, lower} <= {b"-", b""} for middle, lower in textures]
    kept = addressed_lines(level) if cautious else ()
    pairs = enumerate(zip(level.sectors_on("front"), level.sectors_on("back"), strict=True))
    inner = [i for i, (front, back) in pairs if front == back is not None and i not in kept]
    for side, trait in (("front", NO_FRONT_SEG), ("back", NO_BACK_SEG)):
        sidedefs = level.linedefs.column(side)
        prepared.mark((i for i in inner if blank[sidedefs[i]]), trait, "invisible sides skipped")


def skip_shut_backs(prepared: PreparedMap, *, cautious: bool = True) -> None:
    level = prepared.level
    openings = _fixed_openings(level, cautious)
    two_sided, kinds = level.flagged(TWO_SIDED), level.linedefs.column("special")
    kept = addressed_lines(level)
    for i, back in enumerate(level.sectors_on("back")):
        if back is None or not two_sided[i] or kinds[i] or i in kept:
            continue
        if _is_shut(openings[back]) and not level.sectors.get(back, "special"):
            prepared.mark([i], NO_BACK_SEG | UNREACHABLE, "shut backs skipped")


def idle_lines(level: Map, *, cautious: bool = True) -> set[int]:
    """The linedefs that stop and trigger nothing, provided their sides name the right sectors."""
    openings = _fixed_openings(level, cautious)
    # Ports find the ice, wind or current that a thing overlaps by the lines it touches.
    if cautious:
        for i, kind in enumerate(level.sectors.column("special")):
            if not is_plain_sector_special(kind):
                openings[i] = None
    flags, kinds = level.linedefs.column("flags"), level.linedefs.column("special")
    # A polyobject's lines leave the sector that they are drawn in.
    walls_stay = level.has_args and any(n in kinds for n in defining_specials(level))
    found = set()
    pairs = zip(level.sectors_on("front"), level.sectors_on("back"), strict=True)
    for i, (front, back) in enumerate(pairs):
        if front is None:
            continue
        if back is None:
            inert = kinds[i] == 0 or (kinds[i] == SCROLL_LEFT and level.has_effects)
            idle = inert and not walls_stay and _is_shut(openings[front])
        else:
            plain = not kinds[i] and flags[i] & TWO_SIDED and not flags[i] & ~HARMLESS_FLAGS
            flush = front == back or (
                openings[front] is not None and openings[front] == openings[back]
            )
            idle = bool(plain and flush)
        if idle:
            found.add(i)
    return found - addressed_lines(level) if cautious else found


def prune_blockmap(prepared: PreparedMap, doubtful: Collection[int]) -> int:
    """Leave idle linedefs out of the blockmap, and return how many.

    `doubtful` lines have another sector beside them than they name, so they may be a step.
    """
    idle = idle_lines(prepared.level).difference(doubtful)
    pruned = [i for i in idle if not prepared.traits[i] & NO_COLLISION]
    prepared.mark(pruned, NO_COLLISION, "lines pruned from the blockmap")
    return len(pruned)
