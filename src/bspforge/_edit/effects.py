"""ZokumBSP's tags and specials, as far as they act before the tree is built."""

from collections import defaultdict

from bspforge._doom.level import NO_SIDEDEF
from bspforge._doom.specials import SCROLL_LEFT
from bspforge._edit.draft import (
    DOUBLE,
    NO_BACK_SEG,
    NO_COLLISION,
    NO_FRONT_SEG,
    NO_SEGS,
    PRECIOUS,
    Draft,
)

TAG_NO_SEGS, TAG_NO_COLLISION = 998, 999
REMOTE_SCROLL = 1048
SEG_SPECIALS = frozenset({1080, 1081, 1082, 1083, 1088})  # see seg_effects.py

_PRECIOUS_TAGS = range(900, TAG_NO_SEGS)
_MOVED_END = {1078: "start", 1079: "end"}
_TRAITS = {1084: NO_BACK_SEG, 1085: NO_FRONT_SEG, 1086: NO_SEGS, 1087: PRECIOUS}


def _apply_tags(draft: Draft, safe: bool) -> None:
    level = draft.level
    sector_tags = set(level.sectors.column("tag"))
    for i, (tag, special) in enumerate(
        zip(level.tags(), level.linedefs.column("special"), strict=True)
    ):
        if tag < _PRECIOUS_TAGS.start or special in SEG_SPECIALS:  # their tag is a number
            continue
        if tag in _PRECIOUS_TAGS:
            draft.mark([i], PRECIOUS, "precious tag")
        elif tag > TAG_NO_COLLISION:
            continue
        elif special and special != SCROLL_LEFT and (safe or tag in sector_tags):
            draft.warn("tag-in-use", i, f"needs tag {tag} for its special, so that is no effect,")
        else:
            draft.mark([i], NO_SEGS if tag == TAG_NO_SEGS else NO_COLLISION, f"tag {tag}")


def _move_ends(draft: Draft) -> None:
    linedefs = draft.level.linedefs
    tagged = defaultdict(list)
    for i, tag in enumerate(draft.level.tags()):
        tagged[tag].append(i)
    # Each control overwrites the whole group, itself included, so only the first of a kind counts.
    done: set[tuple[int, int]] = set()
    for i, special in enumerate(linedefs.column("special")):
        if special not in _MOVED_END:
            continue
        if not (tag := linedefs.get(i, "tag")):
            draft.warn(
                "effect-ignored", i, f"has special {special} but no tag, so it is left alone,"
            )
            continue
        draft.mark([i], NO_COLLISION, f"special {special}")
        if (special, tag) in done:
            continue
        done.add((special, tag))
        copied = {field: linedefs.get(i, field) for field in (_MOVED_END[special], "front", "back")}
        for other in tagged[tag]:
            linedefs.set(other, **copied)
        draft.mark(tagged[tag], DOUBLE)


def _hide_named_sides(draft: Draft) -> None:
    named = [lower == b"BSPNOSEG" for lower in draft.level.sidedefs.texts("lower")]
    for side, trait in (("front", NO_FRONT_SEG), ("back", NO_BACK_SEG)):
        sidedefs = enumerate(draft.level.linedefs.column(side))
        draft.mark((i for i, n in sidedefs if n != NO_SIDEDEF and named[n]), trait, "BSPNOSEG")


def apply_effects(draft: Draft, *, safe: bool) -> None:
    """`safe` leaves out what would break a map that was made without these effects in mind."""
    level = draft.level
    kinds = level.linedefs.column("special")
    present = set(kinds)
    if present & _MOVED_END.keys():
        _move_ends(draft)
    if present & {SCROLL_LEFT, REMOTE_SCROLL}:
        from bspforge._edit.scrollers import apply_scrollers

        apply_scrollers(draft, safe=safe)
        kinds = level.linedefs.column("special")
    if max(level.tags(), default=0) >= _PRECIOUS_TAGS.start:
        _apply_tags(draft, safe)
    for special in sorted(present & _TRAITS.keys()):
        lines = (i for i, kind in enumerate(kinds) if kind == special)
        draft.mark(lines, _TRAITS[special], f"special {special}")
    if b"BSPNOSEG" in bytes(level.sidedefs.data).upper():
        _hide_named_sides(draft)
