"""Applying ZokumBSP's tags and specials, as far as they act before the tree is built."""

from collections import defaultdict

from bspforge._doom.build.effects.tags import (
    REMOTE_SCROLL,
    SEG_SPECIALS,
    TAG_NO_COLLISION,
    TAG_NO_SEGS,
    TRAIT_SPECIALS,
    used_tags,
)
from bspforge._doom.games.specials import SCROLL_LEFT, is_port_specific
from bspforge._doom.map.binary import NO_SIDEDEF
from bspforge._doom.map.prepared import (
    DUPLICATE_LINE,
    NO_BACK_SEG,
    NO_COLLISION,
    NO_FRONT_SEG,
    NO_SEGS,
    PRECIOUS,
    PreparedMap,
)
from bspforge._doom.map.table import Layout

_LOWER_TEXTURE = Layout("sidedef", lower="8s")
_PRECIOUS_TAGS = range(900, TAG_NO_SEGS)
_MOVED_END = {1078: "start", 1079: "end"}
# An unknown special in this range shows that the map defines its own, as EDGE and Doomsday allow.
_CUSTOM_SPECIALS = range(1000, 1200)


def _apply_tags(prepared: PreparedMap, safe: bool) -> None:
    level = prepared.level
    sector_tags = set(level.sectors.column("tag"))
    used = used_tags(level) if safe else ()
    for i, (tag, special) in enumerate(
        zip(level.tags(), level.linedefs.column("special"), strict=True)
    ):
        if tag < _PRECIOUS_TAGS.start or special in SEG_SPECIALS:  # their tag is a number
            continue
        if tag in _PRECIOUS_TAGS:
            prepared.mark([i], PRECIOUS, "precious tag")
        elif tag > TAG_NO_COLLISION:
            continue
        elif special and special != SCROLL_LEFT and (safe or tag in sector_tags):
            prepared.warn_linedef(
                "tag-in-use", i, f"needs tag {tag} for its special, so that is no effect,"
            )
        elif tag in used:
            prepared.warn_linedef(
                "tag-in-use", i, f"has tag {tag}, which the map uses, so that is no effect,"
            )
        else:
            prepared.mark([i], NO_SEGS if tag == TAG_NO_SEGS else NO_COLLISION, f"tag {tag}")


def _move_ends(prepared: PreparedMap) -> None:
    linedefs = prepared.level.linedefs
    tagged = defaultdict(list)
    for i, tag in enumerate(prepared.level.tags()):
        tagged[tag].append(i)
    # Each control overwrites the whole group, itself included, so only the first of a kind counts.
    done: set[tuple[int, int]] = set()
    for i, special in enumerate(linedefs.column("special")):
        if special not in _MOVED_END:
            continue
        if not (tag := linedefs.get(i, "tag")):
            prepared.warn_linedef(
                "effect-ignored", i, f"has special {special} but no tag, so it is left alone,"
            )
            continue
        prepared.mark([i], NO_COLLISION, f"special {special}")
        if (special, tag) in done:
            continue
        done.add((special, tag))
        copied = {field: linedefs.get(i, field) for field in (_MOVED_END[special], "front", "back")}
        for other in tagged[tag]:
            linedefs.set(other, **copied)
        prepared.mark(tagged[tag], DUPLICATE_LINE)


def _hide_named_sides(prepared: PreparedMap) -> None:
    named = [lower == b"BSPNOSEG" for lower in prepared.level.sidedefs.texts("lower")]
    for side, trait in (("front", NO_FRONT_SEG), ("back", NO_BACK_SEG)):
        sidedefs = enumerate(prepared.level.linedefs.column(side))
        prepared.mark((i for i, n in sidedefs if n != NO_SIDEDEF and named[n]), trait, "BSPNOSEG")


def apply_effects(prepared: PreparedMap, *, safe: bool) -> None:
    """Apply the effects. `safe` omits those that could break a map not made with them in mind."""
    level = prepared.level
    present = level.linedefs.values("special")
    rewiring = present & {REMOTE_SCROLL, *_MOVED_END}
    if (
        safe
        and rewiring
        and (own := [n for n in present if n in _CUSTOM_SPECIALS and is_port_specific(n)])
    ):
        text = f"special {min(own)} is the map's own, so {min(rewiring)} may be too"
        prepared.warn_map("effect-ignored", f"{text}; 1048, 1078 and 1079 need --effects all here")
        present -= rewiring
    if present & _MOVED_END.keys():
        _move_ends(prepared)
    if present & {SCROLL_LEFT, REMOTE_SCROLL}:
        from bspforge._doom.build.effects import scrollers  # noqa: PLC0415 - 2 ms

        scrollers.apply_scrollers(prepared, present & {SCROLL_LEFT, REMOTE_SCROLL}, safe=safe)
    if max(level.linedefs.values("tag"), default=0) >= _PRECIOUS_TAGS.start:
        _apply_tags(prepared, safe)
    for special in sorted(present & TRAIT_SPECIALS.keys()):
        lines = (i for i, kind in enumerate(level.linedefs.column("special")) if kind == special)
        prepared.mark(lines, TRAIT_SPECIALS[special], f"special {special}")
    if b"BSPNOSEG" in level.sidedefs.repacked(_LOWER_TEXTURE).upper():
        _hide_named_sides(prepared)
