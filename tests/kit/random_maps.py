"""Random maps whose true shape is known."""

import cmath
import dataclasses
import itertools
import math
import random

from hypothesis import strategies

from kit.judge import cross, minus
from mapkit import NO_SIDE, TWO_SIDED, Drawing, Line, rectangle

seeds = strategies.integers(0, 2**32).map(random.Random)


class Patchwork:
    """A sheared, jittered grid of triangles, each given to a sector or to the void."""

    def __init__(self, rng, size=6, void=0.3, sectors=12, inner_lines=True):
        self.rng = rng
        step = rng.choice([6, 24, 64, 250])
        jitter = rng.choice([0, 1, step // 5])  # without any, many lines are collinear
        shear = rng.choice([0, 0, step // 3])
        west, south = rng.choice([(0, 0), (-1000, 777), (-32700, -32700), (26000, 28000)])
        grid = {
            (i, j): (
                west + i * step + j * shear + rng.randint(-jitter, jitter),
                south + j * step + rng.randint(-jitter, jitter),
            )
            for i, j in itertools.product(range(size + 1), repeat=2)
        }
        self.triangles = []
        for i, j in itertools.product(range(size), repeat=2):
            corners = [grid[i, j], grid[i, j + 1], grid[i + 1, j + 1], grid[i + 1, j]]
            a, b, c, d = corners if rng.random() < 0.5 else corners[1:] + corners[:1]
            sector = rng.randrange(sectors)
            solid = rng.random() < void and (i, j) != (0, 0)
            for triangle in ((a, b, c), (a, c, d)):
                if not solid:
                    self.triangles.append((triangle, sector))
                if rng.random() < 0.3:
                    sector, solid = rng.randrange(sectors), rng.random() < void

        self.drawing = Drawing(hexen=rng.random() < 0.2)
        for _ in range(sectors):
            self.drawing.sector()
        right_of = {
            (triangle[k], triangle[k - 2]): sector
            for triangle, sector in self.triangles
            for k in range(3)
        }
        for (a, b), front in right_of.items():
            back = right_of.get((b, a))
            wanted = front != back or (rng.random() < 0.05 and inner_lines)
            if wanted and (back is None or (a < b) == (sum(a + b) % 2 == 0)):
                line = self.drawing.line(a, b, front, back)
                if rng.random() < 0.03:
                    line.flags = 0  # two sides without the flag

    def points(self, count, margin=2):
        """Random points, with their sectors, that are at least `margin` from any corner."""
        for corners, sector in self.rng.choices(self.triangles, k=count):
            weights = [self.rng.random() ** 3 + 1e-4 for _ in corners]
            point = tuple(
                sum(w * corner[k] for w, corner in zip(weights, corners, strict=True))
                / sum(weights)
                for k in (0, 1)
            )
            assert cross(minus(corners[1], corners[0]), minus(point, corners[0])) < 0
            if all(max(map(abs, minus(point, corner))) >= margin for corner in corners):
                yield point, sector

    def thin_walls(self, share):
        """Make some walls of the kinds that one engine or another looks through."""
        for line in self.drawing.lines:
            if line.back == NO_SIDE and self.rng.random() < share:
                if self.drawing.hexen or self.rng.random() < 0.5:
                    line.flags |= TWO_SIDED
                else:
                    line.tag = 999

    def spoil(self):
        """Make one of the mistakes that mappers make."""
        rng, drawing = self.rng, self.drawing
        line = rng.choice(drawing.lines)
        sector = rng.randrange(len(drawing.sectors))
        a, b = rng.sample(drawing.vertices, 2)
        match rng.randrange(7):
            case 0 if len(drawing.lines) > 4:
                drawing.lines.remove(line)
            case 1:
                drawing.sides[line.front].sector = sector
            case 2:
                drawing.line(a, b, sector, rng.choice([None, sector, 0]))
            case 3:
                drawing.lines.append(Line(**vars(line) | {"front": drawing.side(sector)}))
            case 4:
                line.start, line.end = line.end, line.start
            case 5:
                line.back = line.front
            case _:
                drawing.line(a, a, sector)


def scribble(rng):
    """Lines thrown down anyhow."""
    drawing = Drawing()
    low, high = rng.choice([(0, 3), (0, 12), (-300, 300), (32700, 32767), (-32768, -30000)])
    for _ in range(4):
        drawing.sector()
    drawing.line((low, low), (high, low + 1), 0)
    for _ in range(rng.randrange(40)):
        a, b = ((rng.randint(low, high), rng.randint(low, high)) for _ in "ab")
        drawing.line(a, b, rng.choice([None, 0, 1, 2, 3]), rng.choice([None, None, 0, 1, 2, 3]))
    return drawing


def turned(drawing, degrees):
    """The same map in UDMF, centred and turned, with three decimals as editors write them."""
    centre = complex(*drawing.vertices[0])
    turn = cmath.rect(1, math.radians(degrees))
    points = ((complex(*vertex) - centre) * turn + 0.25 for vertex in drawing.vertices)
    vertices = [(round(p.real, 3), round(p.imag, 3)) for p in points]
    return dataclasses.replace(drawing, udmf=True, hexen=False, vertices=vertices)


def pillars():
    """A hall of crooked platforms, which no tree along linedefs leaves unsplit."""
    drawing, rng = Drawing(), random.Random(5)
    hall = drawing.room(rectangle(-200, -200, 2600, 2600))
    for x, y in itertools.product(range(0, 2400, 200), repeat=2):
        turn, height = rng.random(), rng.randint(50, 90)
        angles = (turn - math.tau * k / 5 for k in range(5))
        corners = [(x + int(90 * math.cos(a)), y + int(height * math.sin(a))) for a in angles]
        drawing.loop(corners, drawing.sector(floor=8), hall)
    return drawing
