"""Sidedef packing: lines whose sidedefs are alike share one."""

from bspforge._doom.level import NO_SIDEDEF
from bspforge._edit.draft import Draft


def pack_sidedefs(draft: Draft) -> None:
    level = draft.level
    lines, old = level.linedefs, level.sidedefs
    sides = list(zip(lines.column("front"), lines.column("back"), strict=True))
    # A special may scroll or switch its own line's textures, and those of the lines with its tag.
    active = zip(sides, lines.column("special"), level.tags(), strict=True)
    animated = {sidedef for pair, special, tag in active if special or tag for sidedef in pair}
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
    draft.count("sidedefs saved by packing", len(old) - len(numbers))
    old.truncate(0)
    for record, _ in numbers:
        old.append(record)
