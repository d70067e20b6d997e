"""Sidedef packing: lines whose sidedefs are alike share one."""

from bspforge._doom.games.flags import MIDDLE_IS_SOLID
from bspforge._doom.games.specials import line_specials
from bspforge._doom.map.binary import NO_SIDEDEF
from bspforge._doom.map.prepared import PreparedMap


def pack_sidedefs(prepared: PreparedMap) -> None:
    level = prepared.level
    lines, old = level.linedefs, level.sidedefs
    sides = list(zip(lines.column("front"), lines.column("back"), strict=True))
    # A special may scroll or switch its own line's textures, and those of the lines with its tag.
    active = list(zip(lines.column("special"), level.tags(), lines.column("flags"), strict=True))
    is_doom = level.has_effects
    by_tag = {n for n, each in line_specials("id24", "scroller").items() if each.tag == "line"}
    # Tag 0 finds every untagged line. A solid middle texture moves with the sector it is tied to.
    all_scroll = is_doom and any(special in by_tag and not tag for special, tag, _ in active)
    animated = {
        sidedef
        for pair, (special, tag, flags) in zip(sides, active, strict=True)
        if special or tag or all_scroll or (is_doom and flags & MIDDLE_IS_SOLID)
        for sidedef in pair
    }
    numbers: dict[tuple[bytes, int], int] = {}

    def number_of(sidedef: int, unlike: int = NO_SIDEDEF) -> int:
        if sidedef == NO_SIDEDEF:
            return sidedef
        if sidedef in animated:
            return numbers.setdefault((old.record(sidedef), sidedef), len(numbers))
        number = numbers.setdefault((old.record(sidedef), -1), len(numbers))
        # One sidedef on both faces is taken for a mistake.
        return (
            number
            if number != unlike
            else numbers.setdefault((old.record(sidedef), -2), len(numbers))
        )

    for i, (front, back) in enumerate(sides):
        new_front = number_of(front)
        lines.set(i, front=new_front, back=number_of(back, unlike=new_front))
    prepared.count("sidedefs saved by packing", len(old) - len(numbers))
    old.truncate(0)
    for record, _ in numbers:
        old.append(record)
