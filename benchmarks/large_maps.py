"""Writes a large map of a wanted kind and size. The same seed gives the same map."""

import argparse
import math
import os
import random
import struct
import sys
from dataclasses import astuple
from itertools import cycle, pairwise, product
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent / "tools"))

from mapkit import NO_SIDE, Drawing, Line, Point, maps_in, pack_wad, read_wad, rectangle

IWADS = Path(os.environ.get("DOOMWADDIR", "/usr/share/games/doom"))
FEWEST_LINES, MOST_LINES, MOST_BINARY_LINES = 2_000, 200_000, 65_535
LINES_A_SECTOR = 6.5  # as in real maps
PLAYER = 1


def _polar(centre: tuple[float, float], radius: float, angle: float) -> Point:
    return round(centre[0] + radius * math.cos(angle)), round(centre[1] + radius * math.sin(angle))


def _bounds(points: list[Point]) -> tuple[int, int, int, int]:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)


def _names(*fields: bytes) -> list[str]:
    return [field.split(b"\0")[0].decode() for field in fields]


class _Tile:
    """A real map's geometry. Specials are left out: their tags would reach into other tiles."""

    def __init__(self, lumps: dict[str, bytes]) -> None:
        self.lumps = lumps
        self.vertices = list(struct.iter_unpack("<2h", lumps["VERTEXES"]))
        self.lines = list(struct.iter_unpack("<3H4x2H", lumps["LINEDEFS"]))
        self.left, self.bottom, right, top = _bounds(self.vertices)
        self.width, self.height = right - self.left + 64, top - self.bottom + 64

    def draw(self, drawing: Drawing, left: int, bottom: int) -> None:
        dx, dy, first = left - self.left, bottom - self.bottom, len(drawing.sectors)
        for floor, top, *flats, light in struct.iter_unpack("<2h8s8sH4x", self.lumps["SECTORS"]):
            below, above = _names(*flats)
            drawing.sector(
                floor=floor, ceiling=top, floor_flat=below, ceiling_flat=above, light=light
            )
        sides = {NO_SIDE: NO_SIDE}
        for i, (*look, sector) in enumerate(
            struct.iter_unpack("<4x8s8s8sH", self.lumps["SIDEDEFS"])
        ):
            upper, lower, middle = _names(*look)
            sides[i] = drawing.side(first + sector, upper=upper, lower=lower, middle=middle)
        for *ends, flags, front, back in self.lines:
            a, b = (drawing.vertex((x + dx, y + dy)) for x, y in (self.vertices[v] for v in ends))
            drawing.lines.append(Line(a, b, sides[front], sides[back], flags))
        if not drawing.things:
            things = struct.iter_unpack("<4h2x", self.lumps["THINGS"])
            drawing.things = [(x + dx, y + dy, a, t) for x, y, a, t in things if t == PLAYER][-1:]


def tiled(drawing: Drawing, lines: int, rng: random.Random) -> None:
    """Freedoom's denser maps, in rows."""
    wads = (maps_in(read_wad(IWADS / f"freedoom{n}.wad")) for n in (1, 2))
    tiles = [_Tile(lumps) for wad in wads for lumps in wad.values()]
    tiles = [tile for tile in tiles if tile.width * tile.height < 7_500 * len(tile.lines)]
    rng.shuffle(tiles)
    chosen, smallest = [], min(len(tile.lines) for tile in tiles)
    for tile in cycle(tiles):
        if lines < smallest:
            break
        if len(tile.lines) <= lines:
            chosen.append(tile)
            lines -= len(tile.lines)
    width = 1.1 * math.sqrt(sum(tile.width * tile.height for tile in chosen))
    x = y = top = 0
    for tile in sorted(chosen, key=lambda tile: -tile.height):
        if x + tile.width > width:
            x, y = 0, top
        tile.draw(drawing, x, y)
        x, top = x + tile.width, max(top, y + tile.height)


def field(drawing: Drawing, lines: int, rng: random.Random) -> None:
    """Crooked pillars strewn over open ground. Most can be seen over, so sight lines are long."""
    corners, apart = (4, 5, 6), 96
    mean = sum(corners) / len(corners)
    size = round(160 * math.sqrt(lines / mean))
    ground = drawing.sector(ceiling=256)
    drawing.loop(rectangle(-apart, -apart, size + apart, size + apart), ground)
    drawing.things.append((-apart // 2 - 16, -apart // 2 - 16, 45, PLAYER))
    taken: dict[Point, list[Point]] = {}
    while len(drawing.lines) + max(corners) <= lines:
        x, y = centre = rng.randrange(size), rng.randrange(size)
        cells = product(*(range(v // apart - 1, v // apart + 2) for v in centre))
        if any(math.dist(centre, other) < apart for cell in cells for other in taken.get(cell, ())):
            continue
        taken.setdefault((x // apart, y // apart), []).append(centre)
        count, phase = rng.choice(corners), rng.random()
        turns = [phase + (i + rng.uniform(-0.3, 0.3)) / count for i in range(count)]
        outline = [_polar(centre, rng.uniform(16, 40), math.tau * turn) for turn in turns]
        is_raised = rng.random() < mean / LINES_A_SECTOR
        top = drawing.sector(floor=8 * rng.randint(1, 12), ceiling=256) if is_raised else None
        drawing.loop(outline, ground, top)


def spiral(drawing: Drawing, lines: int, rng: random.Random) -> None:
    """One corridor that winds outward, cut across into sectors."""
    pitch, width = 128, 96

    def wall(offset: int, start: float, end: float, pieces: int) -> list[Point]:
        angles = [start + (end - start) * i / pieces for i in range(pieces)] + [end]
        return [_polar((0, 0), pitch * angle / math.tau + offset, angle) for angle in angles]

    start = 2 * math.tau
    drawing.things.append((*wall(width // 2, start, start + 0.15, 1)[1], 90, PLAYER))
    while len(drawing.lines) + 7 <= lines:
        end = start + rng.uniform(96, 160) / (pitch * start / math.tau)
        inner, outer = wall(0, start, end, rng.randint(2, 3)), wall(width, start, end, 3)
        drawing.room(inner + outer[::-1], floor=8 * rng.randrange(3), light=rng.randint(128, 224))
        start = end


def _risers(steps: int, rng: random.Random) -> list[list[Point]]:
    """The bowed edges of a staircase that meanders eastward, each from its left to its right."""
    period, swing = rng.uniform(100, 160), rng.uniform(0.8, 1.4)
    at, risers = 0j, []
    for step in range(steps + 1):
        angle = swing * math.sin(math.tau * step / period)
        ahead, pieces = complex(math.cos(angle), math.sin(angle)), rng.randint(4, 5)
        across = (1 - 2 * i / pieces for i in range(pieces + 1))
        points = (at + ahead * complex(12 * (1 - t * t), 64 * t) for t in across)
        risers.append([(round(p.real), round(p.imag)) for p in points])
        at += 16 * ahead
    return risers


def stairs(drawing: Drawing, lines: int, rng: random.Random) -> None:
    """Winding staircases of thin steps, which rise and fall, side by side off one hall."""
    flights = round(math.sqrt(lines / LINES_A_SECTOR / 70))
    doors, top = [], 0
    for flight in range(flights):
        share = (lines - len(drawing.lines) - flights - 4) // (flights - flight)
        risers, last = _risers(share // 6, rng), len(drawing.lines) + share
        _, low, _, high = _bounds([point for riser in risers for point in riser])
        risers = [[(x, y + top - low) for x, y in riser] for riser in risers]
        for step, (near, far) in enumerate(pairwise(risers), 1):
            if len(drawing.lines) + 7 > last:
                break
            floor = 8 * min(step % 128, -step % 128)
            drawing.room(far + near[::-1], floor=floor, ceiling=floor + 192)
        doors, top = risers[0] + doors, top + high - low + 32
    drawing.room([(-256, -32), (-256, top), (0, top), *doors, (0, -32)], ceiling=192)
    drawing.things.append((-128, 64, 0, PLAYER))


KINDS = {kind.__name__: kind for kind in (tiled, field, spiral, stairs)}


def _place(drawing: Drawing, degrees: float) -> None:
    """Centre the map on the origin and turn it, keeping three decimals as editors do."""
    left, bottom, right, top = _bounds(drawing.vertices)
    cos, sin = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))

    def moved(x: int, y: int) -> Point:
        x, y = x - (left + right) // 2, y - (bottom + top) // 2
        return (round(x * cos - y * sin, 3), round(x * sin + y * cos, 3)) if degrees else (x, y)

    drawing.vertices = [moved(*vertex) for vertex in drawing.vertices]
    drawing.things = [(*moved(x, y), angle, kind) for x, y, angle, kind in drawing.things]


def _share_sides(drawing: Drawing) -> None:
    """Keep one of each set of equal sidedefs, so that their numbers fit 16 bits."""
    sides, numbers = drawing.sides, {}
    drawing.sides = []

    def shared(old: int) -> int:
        if old == NO_SIDE:
            return old
        number = numbers.setdefault(astuple(sides[old]), len(numbers))
        if number == len(drawing.sides):
            drawing.sides.append(sides[old])
        return number

    for line in drawing.lines:
        line.front, line.back = shared(line.front), shared(line.back)


def large_map(kind: str, lines: int, udmf: bool = False, turn: float = 0, seed: int = 0) -> Drawing:
    """A map of at most `lines` linedefs, and nearly that many. Only UDMF can be turned."""
    drawing = Drawing(udmf=udmf)
    KINDS[kind](drawing, lines, random.Random(seed))
    _place(drawing, turn)
    if not udmf:
        _share_sides(drawing)
    return drawing


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("kind", choices=KINDS)
    parser.add_argument("lines", type=int, help="how many linedefs")
    parser.add_argument("output", type=Path)
    parser.add_argument("--udmf", action="store_true", help="instead of the binary Doom format")
    parser.add_argument("--turn", type=float, default=0, metavar="DEGREES", help="needs --udmf")
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    most = MOST_LINES if given.udmf else MOST_BINARY_LINES
    if not FEWEST_LINES <= given.lines <= most:
        parser.error(f"in this format, lines must be from {FEWEST_LINES} to {most}")
    if given.turn and not given.udmf:
        parser.error("--turn makes fractional coordinates, which need --udmf")
    try:
        drawing = large_map(given.kind, given.lines, given.udmf, given.turn, given.seed)
        given.output.write_bytes(pack_wad(drawing.lumps()))
    except OSError as error:
        sys.exit(str(error))
    print(f"{given.output}: {len(drawing.lines):,} linedefs, {len(drawing.sectors):,} sectors")


if __name__ == "__main__":
    main()
