"""Finding a map's polyobjects, where they rest, and what moves with them."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from bspforge._doom.games.specials import line_specials
from bspforge._doom.map.model import Map

TYPE_CHECKING = False
if TYPE_CHECKING:
    from bspforge._doom.games.things import ThingType

Fixed = tuple[int, int]  # 16.16

_ANCHOR, _SPOT = "polyobject anchor", "polyobject spot"


def defining_specials(level: Map) -> tuple[int, int]:
    """The special that starts a polyobject's outline, and the one that names each of its lines."""
    port = "hexen" if level.has_hexen_specials else "others"
    [start], [explicit] = (line_specials(port, f"polyobject {what}") for what in ("start", "line"))
    return start, explicit


def _things(*roles: str) -> "Mapping[int, ThingType]":
    from bspforge._doom.games.things import thing_types  # noqa: PLC0415 - seldom needed

    return thing_types("zdoom", *roles)


def is_polyobject_thing(number: int) -> bool:
    """Whether a thing of this type may place a polyobject."""
    return number in _things(_ANCHOR, _SPOT)


def _shifts(level: Map) -> dict[int, Fixed]:
    """How far each polyobject is moved. A thing's angle holds its number."""
    things = level.things
    kinds = things.column("type")
    anchors: dict[int, int] = {}
    spots: dict[int, int] = {}
    types = _things(_ANCHOR, _SPOT)
    # Hexen's spots are monsters in Doom, so a spot counts only beside an anchor of its own port.
    ports = {each.port for n, each in types.items() if each.role == _ANCHOR and n in kinds}
    for i, (kind, number) in enumerate(zip(kinds, things.column("angle"), strict=True)):
        if kind in types and types[kind].port in ports:
            (anchors if types[kind].role == _ANCHOR else spots)[number] = i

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
    """Yield each polyobject's linedefs, and its corners once it stands on its start spot."""
    if not level.has_hexen_specials:
        return
    start_line, explicit_line = defining_specials(level)
    kinds = level.linedefs.column("special")
    if {start_line, explicit_line}.isdisjoint(kinds) or not (shifts := _shifts(level)):
        return
    scale = 0 if level.format.is_text else 16
    points = [(x << scale, y << scale) for x, y in zip(*level.coordinates(), strict=True)]
    starts, ends = ([points[v] for v in level.linedefs.column(end)] for end in ("start", "end"))
    leaving = {start: i for i, start in enumerate(starts)}
    members: dict[int, list[int]] = defaultdict(list)
    for i, special in enumerate(kinds):
        if special not in (start_line, explicit_line):
            continue
        lines = members[level.arguments(i)[0]]
        lines.append(i)
        if special == start_line:  # the engine follows the lines until they close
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
    """The linedefs that have an end which a polyobject moves, in any engine.

    From a start line, engines differ in which way they go on at a fork, and GZDoom takes them all.
    """
    start, explicit = defining_specials(level)
    if level.linedefs.values("special").isdisjoint((start, explicit)):
        return set()
    if level.thing_types().isdisjoint(_things(_SPOT)):
        return set()
    kinds = level.linedefs.column("special")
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
