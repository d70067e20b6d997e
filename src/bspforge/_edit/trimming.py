"""Leaving out the segs that show nothing and the blockmap entries that stop nothing."""

from collections.abc import Collection

from bspforge._doom import specials
from bspforge._doom.level import TWO_SIDED, Level
from bspforge._doom.movers import movable_sectors
from bspforge._edit.draft import NO_BACK_SEG, NO_COLLISION, NO_FRONT_SEG, UNREACHABLE, Draft


def _fixed_openings(level: Level) -> list[tuple[int, int] | None]:
    """Each sector's floor and ceiling; None if they can move."""
    movable = movable_sectors(level)
    heights = zip(level.sectors.column("floor"), level.sectors.column("ceiling"), strict=True)
    return [None if i in movable else opening for i, opening in enumerate(heights)]


def _is_shut(opening: tuple[int, int] | None) -> bool:
    return opening is not None and opening[0] == opening[1]


def skip_invisible_sides(draft: Draft) -> None:
    """A lower texture, which could never show, is how a mapper keeps such a seg."""
    level = draft.level
    textures = zip(level.sidedefs.texts("middle"), level.sidedefs.texts("lower"), strict=True)
    blank = [{middle, lower} <= {b"-", b""} for middle, lower in textures]
    pairs = enumerate(zip(level.sectors_on("front"), level.sectors_on("back"), strict=True))
    inner = [i for i, (front, back) in pairs if front == back and front is not None]
    for side, trait in (("front", NO_FRONT_SEG), ("back", NO_BACK_SEG)):
        sidedefs = level.linedefs.column(side)
        draft.mark((i for i in inner if blank[sidedefs[i]]), trait, "invisible sides skipped")


def skip_shut_backs(draft: Draft) -> None:
    level = draft.level
    openings = _fixed_openings(level)
    two_sided, tags, kinds = (
        level.flagged(TWO_SIDED),
        level.tags(),
        level.linedefs.column("special"),
    )
    for i, back in enumerate(level.sectors_on("back")):
        if back is None or not two_sided[i] or tags[i] or kinds[i]:
            continue
        if _is_shut(openings[back]) and not level.sectors.get(back, "special"):
            draft.mark([i], NO_BACK_SEG | UNREACHABLE, "shut backs skipped")


def prune_blockmap(draft: Draft, doubtful: Collection[int]) -> None:
    """`doubtful` lines have another sector beside them than they name, so they may be a step."""
    level = draft.level
    openings = _fixed_openings(level)
    flags, kinds = level.linedefs.column("flags"), level.linedefs.column("special")
    # A polyobject's lines leave the sector that they are drawn in.
    walls_stay = level.format == "hexen" and not specials.HEXEN_POLYOBJECT_LINES.isdisjoint(kinds)
    pairs = zip(level.sectors_on("front"), level.sectors_on("back"), strict=True)
    for i, (front, back) in enumerate(pairs):
        if front is None or draft.traits[i] & NO_COLLISION or i in doubtful:
            continue
        if back is None:
            inert = kinds[i] == 0 or (kinds[i] == specials.SCROLL_LEFT and level.format == "doom")
            idle = inert and not walls_stay and _is_shut(openings[front])
        else:
            plain = (
                not kinds[i] and flags[i] & TWO_SIDED and not flags[i] & ~specials.HARMLESS_FLAGS
            )
            flush = front == back or (
                openings[front] is not None and openings[front] == openings[back]
            )
            idle = bool(plain and flush)
        if idle:
            draft.mark([i], NO_COLLISION, "lines pruned from the blockmap")
