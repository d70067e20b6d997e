"""ZokumBSP's specials that change finished segs: turned walls, and borrowed textures."""

from bspforge._doom.bsp.node_formats import SEG, SUBSECTOR, NodeFormat
from bspforge._doom.build.effects.tags import BORROW_SPECIAL, SEG_SPECIALS
from bspforge._doom.map.binary import NO_SIDEDEF
from bspforge._doom.map.prepared import PreparedMap
from bspforge._doom.map.table import Table

_IN_DEGREES, _RELATIVE = (1080, 1081), (1080, 1082)


def _turn(segs: Table, seg: int, special: int, tag: int, own_angles: bool) -> None:
    angle = tag * 0xFFFF // 360 if special in _IN_DEGREES else tag
    if special in _RELATIVE:
        angle += segs.get(seg, "angle")
    elif segs.get(seg, "back") and not own_angles:
        angle += 0x8000
    segs.set(seg, angle=angle & 0xFFFF)


def _keep_sectors(segs: Table, subsectors: Table, borrowers: set[int]) -> None:
    """Move borrowing segs out of first place, since a subsector takes its first seg's sector."""
    for first, count in zip(subsectors.column("first"), subsectors.column("count"), strict=True):
        if first in borrowers:
            own = next((i for i in range(first, first + count) if i not in borrowers), first)
            for field in SEG.fields:
                a, b = segs.get(first, field), segs.get(own, field)
                segs.set(first, **{field: b})
                segs.set(own, **{field: a})


def apply_seg_effects(
    prepared: PreparedMap, form: NodeFormat, rows: bytes, subsectors: bytes, own_angles: bool
) -> bytes:
    """Apply the specials to the core's rows of segs, and return the new rows."""
    lines = prepared.level.linedefs
    kinds = lines.column("special")
    segs = Table("SEGS", SEG, rows)
    borrowers, applied, refused = set(), set(), set()
    for seg, line in enumerate(segs.column("linedef")):
        if line >= len(kinds) or kinds[line] not in SEG_SPECIALS:
            continue
        tag, side = lines.get(line, "tag"), "back" if segs.get(seg, "back") else "front"
        if form.closed or (form.extended and kinds[line] != BORROW_SPECIAL):
            refused.add((line, f"has special {kinds[line]}, which {form.title} nodes cannot hold,"))
            continue
        if kinds[line] != BORROW_SPECIAL:
            _turn(segs, seg, kinds[line], tag, own_angles)
        elif tag < len(lines) and lines.get(tag, side) != NO_SIDEDEF:
            segs.set(seg, linedef=tag)
            borrowers.add(seg)
        else:
            refused.add((line, f"borrows the {side} of linedef {tag}, which does not exist,"))
            continue
        applied.add(line)
    for line in sorted(applied):
        prepared.count(f"special {kinds[line]}")
    for line, text in sorted(refused):
        prepared.warn_linedef("effect-ignored", line, text)
    _keep_sectors(segs, Table("SSECTORS", SUBSECTOR, subsectors), borrowers)
    return bytes(segs.data)
