"""Merging lines: a straight run of linedefs is replaced in the blockmap by one long linedef.

That linedef is called a stand-in. It is never drawn, and it is marked with tag 998.
"""

import math
from collections.abc import Hashable, Iterator

from bspforge._doom.build.effects.tags import TAG_NO_SEGS
from bspforge._doom.build.effects.trimming import addressed_lines
from bspforge._doom.games.flags import MIDDLE_IS_SOLID
from bspforge._doom.games.specials import SCROLL_LEFT
from bspforge._doom.map.model import Map
from bspforge._doom.map.movers import sloped_sectors
from bspforge._doom.map.polyobjects import defining_specials
from bspforge._doom.map.prepared import DUPLICATE_LINE, NO_COLLISION, NO_SEGS, PreparedMap

# Past this, vanilla's 32-bit arithmetic can overflow when a shot meets the line.
_LONGEST = 2800

_UNPEGGED = 0x18  # these flags only place textures, and a stand-in shows none

# Hexen has no tags, but ignores the arguments of a line without a special.
_HEXEN_MARK = TAG_NO_SEGS.to_bytes(5, "little")


def direction_of(level: Map, line: int) -> tuple[int, int] | None:
    (x0, y0), (x1, y1) = level.start_of(line), level.position(level.linedefs.get(line, "end"))
    steps = math.gcd(x1 - x0, y1 - y0)
    return ((x1 - x0) // steps, (y1 - y0) // steps) if steps else None


def stand_ins(level: Map) -> list[int]:
    """The stand-ins that an earlier build added.

    Each has the mark, and the same start and direction as a linedef without the mark.
    """
    if level.has_args:
        marked = [args == _HEXEN_MARK.rstrip(b"\0") for args in level.linedefs.texts("args")]
    else:
        marked = [tag == TAG_NO_SEGS for tag in level.tags()]
    lines = level.linedefs
    found = [i for i, kind in enumerate(lines.column("special")) if marked[i] and not kind]
    starts = lines.column("start")
    wanted = {starts[i] for i in found}
    drawn = {
        (at, direction_of(level, i))
        for i, at in enumerate(starts)
        if at in wanted and not marked[i]
    }
    return [i for i in found if (starts[i], direction_of(level, i)) in drawn]


def merged_lines(level: Map, standing: list[int]) -> list[int]:
    """The lines that these stand-ins collide for."""
    if not standing:
        return []
    stand_in = set(standing)
    spans = []
    for i, vertex in enumerate(level.linedefs.column("end")):
        if direction := direction_of(level, i):
            ends = level.start_of(i), level.position(vertex)
            begins, stops = (x * direction[0] + y * direction[1] for x, y in ends)
            start, end = ((at, direction) for at in ends)
            spans.append((begins, i not in stand_in, stops, i, start, end))
    reach: dict[Hashable, int] = {}  # how far a stand-in goes on from a point, each way
    merged = []
    for _, drawn, stops, i, start, end in sorted(spans):
        if not drawn:
            reach[start] = max(stops, reach.get(start, stops))
        elif reach.get(start, stops - 1) >= stops:
            merged.append(i)
            reach[end] = max(reach[start], reach.get(end, stops))
    return merged


def _joinable(prepared: PreparedMap, any_wall: bool) -> Iterator[tuple[int, Hashable]]:
    """Yield each linedef that may be merged, with a key that its whole run must share."""
    level = prepared.level
    kinds, flags = level.linedefs.column("special"), level.linedefs.column("flags")
    fronts, backs = level.sectors_on("front"), level.sectors_on("back")
    starters = defining_specials(level)
    moving = {None, *(fronts[i] for i, kind in enumerate(kinds) if kind in starters)}
    kept = addressed_lines(level)
    # A slope is fitted to the furthest end of its sector's lines, so none may reach out of it.
    sloped = sloped_sectors(level)
    for i in range(len(kinds)):
        if kinds[i] or i in kept or fronts[i] in moving:
            continue
        if prepared.traits[i] & (NO_COLLISION | NO_SEGS):
            continue
        if backs[i] is not None and flags[i] & MIDDLE_IS_SOLID and not level.has_args:
            continue  # its own texture says where it blocks
        if direction := direction_of(level, i):
            is_wall = any_wall and backs[i] is None and fronts[i] not in sloped
            yield i, (direction, flags[i] & ~_UNPEGGED, None if is_wall else (fronts[i], backs[i]))


def _runs(prepared: PreparedMap, any_wall: bool) -> Iterator[list[int]]:
    level = prepared.level
    starts, ends = level.linedefs.column("start"), level.linedefs.column("end")
    leaving = {(starts[i], kind): i for i, kind in _joinable(prepared, any_wall)}
    arriving = {(ends[i], kind) for (_, kind), i in leaving.items()}
    for vertex, kind in [key for key in leaving if key not in arriving]:
        run: list[int] = []
        while (line := leaving.pop((vertex, kind), None)) is not None:
            vertex = ends[line]
            if run and math.dist(level.start_of(run[0]), level.position(vertex)) > _LONGEST:
                yield run
                run = []
            run.append(line)
        yield run


def merge_lines(prepared: PreparedMap, earlier: list[int], *, any_wall: bool) -> None:
    """Give each straight run a stand-in, reusing the `earlier` ones where they fit.

    With `any_wall`, one-sided lines of different sectors are merged too.
    """
    lines = prepared.level.linedefs
    spare = {(lines.get(i, "start"), lines.get(i, "end")): i for i in earlier}
    mark: dict[str, int | bytes] = {"tag": TAG_NO_SEGS}
    if prepared.level.has_args:
        mark = {"args": _HEXEN_MARK}
    elif any(
        tag == TAG_NO_SEGS and kind not in (0, SCROLL_LEFT)
        for kind, tag in zip(lines.column("special"), lines.column("tag"), strict=True)
    ):  # that special would act on the stand-ins too
        prepared.warn_map(
            "tag-in-use", f"no lines are merged, as a special has their tag, {TAG_NO_SEGS}"
        )
        return
    for run in list(_runs(prepared, any_wall)):
        if len(run) < 2:
            continue
        ends = lines.get(run[0], "start"), lines.get(run[-1], "end")
        if (stand_in := spare.pop(ends, None)) is None:
            stand_in = prepared.add_linedef(run[0], end=ends[1], **mark)
        lines.set(
            stand_in, **{field: lines.get(run[0], field) for field in ("flags", "front", "back")}
        )
        prepared.mark([stand_in], DUPLICATE_LINE)
        prepared.mark(run, NO_COLLISION, "lines merged")
