"""The player's box among solids: where it fits, and how it slides and climbs steps.

A position is the box's centre. The method follows Quake 3's PM_SlideMove and PM_StepSlideMove
(bg_slidemove.c): trace, clip the velocity to the planes that were hit, and try again a step higher.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from bspforge._scene.action import Obstacle
from bspforge._scene.camera import Vector
from bspforge._scene.model import Physics, Solids
from bspforge._scene.obstacles import Surroundings

ZERO: Vector = (0.0, 0.0, 0.0)
WALKABLE = 0.7  # the least z of a normal that counts as ground: Quake 3's MIN_WALK_NORMAL
MOST_BUMPS = 5
NUDGES = 0.125, 1, 2, 4, 8, 12, 16, 24, 32, 48, 64
# The directions to nudge in: upward ones first, then the shortest.
DIRECTIONS = sorted(product((0, 1, -1), repeat=3), key=lambda d: (-d[2], math.hypot(*d)))

Triple = Sequence[float]


def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def moved(point: Triple, direction: Triple, by: float) -> Vector:
    return point[0] + direction[0] * by, point[1] + direction[1] * by, point[2] + direction[2] * by


def along(velocity: Triple, normal: Triple) -> Vector:
    """The part of a velocity that lies in a plane."""
    return moved(velocity, normal, -dot(velocity, normal))


def _deflected(velocity: Vector, normals: list[Triple]) -> Vector:
    """The velocity clipped to one plane, or to the crease of two, so that it enters none."""

    def is_free(candidate: Vector) -> bool:
        return all(dot(candidate, normal) > -1e-8 for normal in normals)

    for normal in normals:
        if dot(velocity, normal) < 0 and is_free(slid := along(velocity, normal)):
            return slid
    for a, b in combinations(normals, 2):
        crease = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
        size = dot(crease, crease)
        if size > 1e-14 and is_free(slid := moved(ZERO, crease, dot(velocity, crease) / size)):
            return slid
    return ZERO


class Hull:
    def __init__(
        self, solids: Solids, physics: Physics, obstacles: Sequence[Obstacle] = ()
    ) -> None:
        self.surroundings = Surroundings(solids, obstacles)
        self.half = float(physics.radius), float(physics.radius), physics.height / 2
        self._step = physics.step

    def fits(self, centre: Vector) -> bool:
        return not self.surroundings.touches(centre, self.half)

    def nudged(self, centre: Vector) -> Vector:
        """A place nearby where the box fits, or else the same one."""
        if self.fits(centre):
            return centre
        places = (moved(centre, way, by) for by in NUDGES for way in DIRECTIONS)
        return next(filter(self.fits, places), centre)

    def trace_vertical(self, centre: Vector, by: float) -> tuple[Vector, Triple | None]:
        """How far up or down the box gets, and the normal of what stops it."""
        x, y, z = centre
        hit = self.surroundings.trace(centre, (x, y, z + by), self.half)
        return ((x, y, z + by * hit[0]), hit[1]) if hit else ((x, y, z + by), None)

    def slide(
        self, centre: Vector, velocity: Vector, seconds: float
    ) -> tuple[Vector, Vector, bool]:
        """The centre and velocity after a move, and whether anything was in the way."""
        normals: list[Triple] = []
        wanted = velocity
        for _ in range(MOST_BUMPS):
            end = moved(centre, velocity, seconds)
            hit = self.surroundings.trace(centre, end, self.half)
            if hit is None:
                return end, velocity, bool(normals)
            fraction, normal = hit
            if fraction:
                centre = moved(centre, velocity, seconds * fraction)
                seconds *= 1 - fraction
            normals.append(normal)
            velocity = _deflected(wanted, normals)
            if velocity == ZERO:
                break
        return centre, velocity, True

    def step_slide(
        self, centre: Vector, velocity: Vector, seconds: float
    ) -> tuple[Vector, Vector, float]:
        """Slide, climbing a step if that gets further. Returns centre, velocity and rise."""
        end, left, is_blocked = self.slide(centre, velocity, seconds)
        for rise in self._rises(centre, velocity, seconds) if is_blocked else ():
            raised, _ = self.trace_vertical(centre, rise)
            over, kept, _ = self.slide(raised, velocity, seconds)
            landed, normal = self.trace_vertical(over, centre[2] - raised[2])
            gain = math.dist(landed[:2], centre[:2]) - math.dist(end[:2], centre[:2])
            if gain > 1e-3 and (normal is None or normal[2] >= WALKABLE):
                return landed, kept, landed[2] - end[2]
        return end, left, 0.0

    def _rises(self, centre: Vector, velocity: Vector, seconds: float) -> Iterator[float]:
        """The heights to try: the tallest step, then that of the step ahead, for a low ceiling."""
        most = self._step + 0.125
        yield most
        x, y, _ = moved(centre, velocity, seconds)
        feet, sole = centre[2] - self.half[2], (*self.half[:2], 0.0)
        hit = self.surroundings.trace((x, y, feet + most), (x, y, feet), sole)
        if hit and hit[0]:
            yield most * (1 - hit[0])
