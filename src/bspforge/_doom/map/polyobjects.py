"""Finding a map's polyobjects, where they rest, and what moves with them."""

from collections import defaultdict
from collections.abc import Iterator

from bspforge._doom.map.model import Map

Fixed = tuple[int, int]  # 16.16

_START_LINE, _EXPLICIT_LINE = 1, 5
_ETERNITY_LINES = 348, 349  # the same two, in Doom's format

# Each kind of anchor with its start spots. Hexen's are monsters in Doom, so ZDoom has its own.
_SPOTS = {3000: (3001, 3002), 9300: (9301, 9302, 9303)}


def _shifts(level: Map) -> dict[int, Fixed]:
    """How far each polyobject is moved. A thing's angle holds its number."""
    things = level.things
    kinds = things.column("type")
    anchors: dict[int, int] = {}
    spots: dict[int, int] = {}
    wanted = {spot for anchor, kin in _SPOTS.items() if anchor in kinds for spot in kin}
    for i, (kind, number) in enumerate(zip(kinds, things.column("angle"), strict=True)):
        if kind in _SPOTS or kind in wanted:
            (anchors if kind in _SPOTS else spots)[number] = i

    def coordinate(thing: int, axis: str) -> int:
        fraction = things.get(thing, f"{axis}_fraction") if level.format.is_text else 0
        return things.get(thing, axis) << 16 | fraction

    return {
        number: (
            coordinate(spots[number], "x") - coordinate(anchor, "x"),
            coordinate(spots[number], "y") - coordinate(anchor, "y"),
        )
        for number, anchor in anchors.items()
        if number in spots
    }


def find_polyobjects(level: Map) -> Iterator[tuple[list[int], list[Fixed]]]:
    """Each one's linedefs, and their ends once it stands on its start spot."""
    if not level.has_hexen_specials or not (shifts := _shifts(level)):
        return
    scale = 0 if level.format.is_text else 16
    points = [(x << scale, y << scale) for x, y in zip(*level.coordinates(), strict=True)]
    starts, ends = ([points[v] for v in level.linedefs.column(end)] for end in ("start", "end"))
    leaving = {start: i for i, start in enumerate(starts)}
    members: dict[int, list[int]] = defaultdict(list)
    for i, special in enumerate(level.linedefs.column("special")):
        if special not in (_START_LINE, _EXPLICIT_LINE):
            continue
        lines = members[level.arguments(i)[0]]
        lines.append(i)
        if special == _START_LINE:  # the engine follows the lines until they close
            leaving.pop(starts[i], None)
            while (following := leaving.pop(ends[lines[-1]], None)) is not None:
                lines.append(following)

    def moved(value: int, shift: int) -> int:
        return max(-(1 << 31), min(value + shift, 32767 << 16))

    for number, lines in members.items():
        if shift := shifts.get(number):
            corners = dict.fromkeys(point for i in lines for point in (starts[i], ends[i]))
            yield lines, [(moved(x, shift[0]), moved(y, shift[1])) for x, y in corners]


def moving_linedefs(level: Map) -> set[int]:
    """Those of which a polyobject moves an end, in any engine.

    From a start line, engines differ in which way they go on at a fork, and GZDoom takes them all.
    """
    start, explicit = (_START_LINE, _EXPLICIT_LINE) if level.has_hexen_specials else _ETERNITY_LINES
    kinds = level.linedefs.column("special")
    if {start, explicit}.isdisjoint(kinds):
        return set()
    if level.thing_types().isdisjoint(spot for kin in _SPOTS.values() for spot in kin):
        return set()
    points = list(zip(*level.coordinates(), strict=True))
    columns = map(level.linedefs.column, ("start", "end"))
    ends = [(points[a], points[b]) for a, b in zip(*columns, strict=True)]
    meeting: dict[tuple[int, int], list[int]] = defaultdict(list)
    for i, pair in enumerate(ends):
        for point in pair:
            meeting[point].append(i)

    moving: set[int] = set()
    pending = [i for i, kind in enumerate(kinds) if kind == start]
    while pending:
        if (i := pending.pop()) not in moving:
            moving.add(i)
            for point in ends[i]:
                pending += meeting.pop(point, ())
    named = {point for i, kind in enumerate(kinds) if kind == explicit for point in ends[i]}
    return moving.union(*(meeting.get(point, ()) for point in named))
