"""Small maps that several tests draw."""

import itertools
import math

import make_sample
from kit.port_judge import PortMap
from mapkit import Drawing, rectangle


def horseshoe():
    """Sectors 0 and 4 are the tips, and cannot see each other or the far corner."""
    drawing = Drawing()
    for x, y in [(0, 0), (0, 1), (1, 1), (2, 1), (2, 0)]:
        drawing.room(rectangle(64 * x, 64 * y, 64 * x + 64, 64 * y + 64))
    return drawing


def with_reject(drawing, *hidden, size=4):
    bits = sum(1 << a * len(drawing.sectors) + b for a, b in hidden)
    return [*drawing.lumps(), ("REJECT", bits.to_bytes(size, "little"))]


def gl(marker, tag=b"", text=b""):
    names = ["GL_VERT", "GL_SEGS", "GL_SSECT", "GL_NODES", "GL_PVS"]
    return [(marker, text), *((name, b"gNd2" + tag) for name in names)]


def sample(name="MAP01", hexen=False):
    drawing = make_sample.draw()
    drawing.hexen = hexen
    return drawing.lumps(name)


def add_polyobject(drawing, number, spot, size, things=(9300, 9301), explicit=False):
    """It is drawn in a room of its own, far to the south."""
    x, y = 400 * number, -5000
    home = drawing.room(rectangle(x - 150, y - 150, x + 150, y + 150))
    lines = drawing.loop(rectangle(x - size, y - 8, x + size, y + 8)[::-1], home)
    for line in lines if explicit else lines[:1]:
        line.special, line.tag = 5 if explicit else 1, number
    drawing.things += [(x, y, number, things[0]), (*spot, number, things[1])]


def hall(rng, **kind):
    """Crooked pillars, around a clearing at the origin."""
    drawing = Drawing(**kind)
    sector = drawing.room(rectangle(-900, -900, 900, 900))
    for x, y in itertools.product(range(-720, 721, 240), repeat=2):
        if x or y:
            angles = (rng.random() + math.tau * k / 3 for k in range(3))
            drawing.loop(
                [(x + int(50 * math.cos(a)), y + int(50 * math.sin(a))) for a in angles], sector
            )
    return drawing


def subsectors_under(built, half_width, half_height):
    built = PortMap(built.lumps)
    steps = [k / 10.01 for k in range(-10, 11)]
    return {built.subsector_at((s * half_width, t * half_height)) for s in steps for t in steps}


def inside(point, polygon):
    x, y = point
    edges = zip(polygon, polygon[1:] + polygon[:1], strict=True)
    return bool(
        sum(
            (ay > y) != (by > y) and x < ax + (y - ay) * (bx - ax) / (by - ay)
            for (ax, ay), (bx, by) in edges
        )
        % 2
    )
