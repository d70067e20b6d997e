"""Maps that strain vanilla's renderer, each in its own way."""

import random

from mapkit import NO_SIDE, Drawing, rectangle

MANUAL_DOOR = 1


def with_start(drawing, x=32, y=32):
    drawing.things.append((x, y, 0, 1))
    return drawing


def add_door(drawing, outline):
    """A shut sector that opens from any room beside it, once those are drawn."""
    door = drawing.room(outline, ceiling=0)
    for line in drawing.lines:
        if line.back != NO_SIDE and drawing.sides[line.back].sector == door:
            line.special = MANUAL_DOOR
    return door


def add_tiles(drawing, left, columns, rows, look):
    """Squares of 64 units. look() gives each one's properties."""
    for x in range(left, left + 64 * columns, 64):
        for y in range(0, 64 * rows, 64):
            drawing.room(rectangle(x, y, x + 64, y + 64), **look())


def _rough(chance):
    return lambda: {
        "floor": chance.choice((0, 8, 16)),
        "ceiling": chance.choice((112, 128, 160)),
        "light": chance.choice((144, 160, 176, 192)),
        "ceiling_flat": chance.choice(("CEIL3_5", "FLAT1", "F_SKY1")),
    }


def courtyard():
    """Uneven tiles, some under the sky, with grilles and missing textures between them."""
    drawing, chance = Drawing(), random.Random(1)
    add_tiles(drawing, 0, 11, 11, _rough(chance))
    for line in drawing.lines:
        if line.back != NO_SIDE:
            for side in drawing.sides[line.front], drawing.sides[line.back]:
                side.upper, side.lower = chance.choices(("STARTAN3", "-"), (3, 1), k=2)
                side.middle = "MIDGRATE" if chance.random() < 0.1 else "-"
    return with_start(drawing)


def chessboard():
    """So many grilles and borders that the drawsegs run out first."""
    drawing, chance = Drawing(), random.Random(2)
    flats = "FLOOR4_8", "FLAT1", "FLAT5"
    add_tiles(drawing, 0, 22, 22, lambda: {"floor_flat": chance.choice(flats)})
    for line in drawing.lines:
        if line.back != NO_SIDE and chance.random() < 0.6:
            drawing.sides[line.front].middle = drawing.sides[line.back].middle = "MIDGRATE"
    return with_start(drawing)


def gatehouse():
    """Two yards, and between them a door, which is the last sector."""
    drawing, chance = Drawing(), random.Random(3)
    add_tiles(drawing, 0, 12, 12, _rough(chance))
    add_tiles(drawing, 784, 6, 12, _rough(chance))
    west = [(768, y) for y in range(64, 705, 64)]
    add_door(drawing, west + [(784, y) for _, y in reversed(west)])
    return with_start(drawing)


def sinking_tiles(special=23, side=14):
    """A flat hall. A switch on its west wall, linedef 0, sinks each tile to a depth of its own."""
    drawing = Drawing()
    hall = drawing.room(rectangle(0, 0, 512 + 64 * side, 512 + 64 * side), ceiling=256)
    drawing.lines[0].special, drawing.lines[0].tag = special, 1
    for n in range(side * side):
        x, y = 256 + 64 * (n // side), 256 + 64 * (n % side)
        tile = drawing.sector(ceiling=256, tag=1)
        drawing.loop(rectangle(x, y, x + 48, y + 48), tile, hall)
        # A part of the tile, far outside the hall, has the neighbour that gives its depth.
        drawing.loop(rectangle(x + 4000, y, x + 4048, y + 48), tile)
        depth = drawing.sector(floor=-1 - n, ceiling=256)
        drawing.loop(rectangle(x + 4016, y + 16, x + 4032, y + 32), depth, tile)
    return with_start(drawing)


def colonnade():
    """Thin pillars with gaps between them, which keep the solid segs apart."""
    drawing, chance = Drawing(), random.Random(4)
    hall = drawing.room(rectangle(0, 0, 1536, 1536))
    for column in range(128, 1536, 128):
        for row in range(128, 1536, 128):
            x, y = column + chance.randrange(-40, 40), row + chance.randrange(-40, 40)
            drawing.loop(rectangle(x, y, x + 8, y + 8)[::-1], hall)
    return with_start(drawing)


def cages():
    """Grilles behind grilles, and some steps."""
    drawing = Drawing()
    for i in range(32):
        drawing.room(rectangle(40 * i, 0, 40 * i + 40, 2048), floor=8 * (i % 2))
    for i, line in enumerate(drawing.lines):
        if line.back != NO_SIDE and i % 5:
            drawing.sides[line.front].middle = drawing.sides[line.back].middle = "MIDGRATE"
    return with_start(drawing, 20, 1024)
