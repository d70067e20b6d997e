"""ZokumBSP's tags and specials: their numbers, and which tags a map uses itself."""

from bspforge._doom.games.specials import SCROLL_LEFT, line_specials
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import NO_BACK_SEG, NO_FRONT_SEG, NO_SEGS, PRECIOUS

TAG_NO_SEGS, TAG_NO_COLLISION = 998, 999
REMOTE_SCROLL = 1048
BORROW_SPECIAL = 1088  # its segs are drawn as those of the linedef that its tag names
SEG_SPECIALS = frozenset({1080, 1081, 1082, 1083, BORROW_SPECIAL})  # see seg_effects.py

TRAIT_SPECIALS = {1084: NO_BACK_SEG, 1085: NO_FRONT_SEG, 1086: NO_SEGS, 1087: PRECIOUS}


def used_tags(level: Map) -> set[int]:
    """The tags that a sector has, or that a special may find lines or sectors by.

    Games and ports disagree on which specials use their tag. So every special counts, except the
    node builders' own, which read the tag as a speed, an angle or a linedef.
    """
    kinds, tags = level.linedefs.column("special"), level.tags()
    if not line_specials("others", "script", "extra data").keys().isdisjoint(kinds):
        return set(tags)
    tagless = {0, SCROLL_LEFT, REMOTE_SCROLL, *SEG_SPECIALS, *TRAIT_SPECIALS}
    found = {tag for kind, tag in zip(kinds, tags, strict=True) if kind not in tagless}
    return found.union(level.sectors.column("tag"))
