"""Maps with one mistake of logic each, which the player meets by standing or using a wall."""

from mapkit import Drawing, rectangle

EXIT_WALL, FACED_WALL = 0, 2


def room(special=0, tag=0, **more):
    """The player faces a wall with this special, within reach."""
    drawing = Drawing(**more)
    drawing.room(rectangle(0, 0, 512, 512))
    drawing.lines[EXIT_WALL].special = 74 if drawing.hexen or drawing.udmf else 11
    drawing.lines[FACED_WALL].special, drawing.lines[FACED_WALL].tag = special, tag
    if drawing.hexen:
        for line in drawing.lines:
            line.flags |= 0x400  # used by the player
    drawing.things.append((480, 256, 0, 1))
    return drawing


def with_closets(drawing, count, **properties):
    """Adds sectors that nothing leads to."""
    for x in range(0, 32 * count, 32):
        drawing.room(rectangle(x, -64, x + 16, -48), **properties)
    return drawing


def with_pad(drawing, special=0, line_tag=0, **properties):
    """Adds a sector in the middle of the room."""
    sector = drawing.sector(**properties)
    drawing.loop(rectangle(128, 128, 256, 256), sector, 0, special=special, tag=line_tag)
    return drawing


def special_floor(special):
    drawing = room()
    drawing.sectors[0].special = special
    return drawing


def lifts(count, special=62):
    return with_closets(room(special, 1), count, tag=1)


def pit(lines):
    """The switch raises a pit to the next floor. Each of its lines has a higher one behind it."""
    drawing = room(18, 1)
    top = [(16 * i, -64) for i in range(lines + 1)]
    drawing.room([*top, (16 * lines, -128), (0, -128)], tag=1)
    for i in range(lines):
        drawing.room(rectangle(16 * i, -64, 16 * i + 16, -32), floor=i + 1)
    return drawing


def spawner(*, spot):
    drawing = room()
    drawing.things += [(64, 256, 0, 89), *[(256, 64, 0, 87)] * spot]
    return drawing
