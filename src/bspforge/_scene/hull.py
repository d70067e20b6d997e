"""A body's box among solids: where it fits, and how it slides and steps. Points are its centre."""

import math
from collections.abc import Iterator, Sequence
from itertools import combinations, product

from bspforge import _core
from bspforge._scene.camera import Vector
from bspforge._scene.model import Physique, Solids

REST: Vector = (0.0, 0.0, 0.0)
WALKABLE = 0.7  # the least z of the normal of ground that a body stands on
MOST_BUMPS = 5
NUDGES = 0.125, 1, 2, 4, 8, 12, 16, 24, 32, 48, 64
# Upward ones first, then the shortest.
DIRECTIONS = sorted(product((0, 1, -1), repeat=3), key=lambda d: (-d[2], math.hypot(*d)))

Triple = Sequence[float]


def dot(a: Triple, b: Triple) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def moved(point: Triple, direction: Triple, by: float) -> Vector:
    return point[0] + direction[0] * by, point[1] + direction[1] * by, point[2] + direction[2] * by


def along(velocity: Triple, normal: Triple) -> Vector:
    return moved(velocity, normal, -dot(velocity, normal))


def _deflected(velocity: Vector, normals: list[Triple]) -> Vector:
    """What is left of a velocity along one of the planes, or a crease, that enters none."""

    def is_free(candidate: Vector) -> bool:
        return all(dot(candidate, normal) > -1e-8 for normal in normals)

    for normal in normals:
        if dot(velocity, normal) < 0 and is_free(slid := along(velocity, normal)):
            return slid
    for a, b in combinations(normals, 2):
        crease = a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]
        size = dot(crease, crease)
        if size > 1e-14 and is_free(slid := moved(REST, crease, dot(velocity, crease) / size)):
            return slid
    return REST


class Hull:
    def __init__(self, solids: Solids, physique: Physique) -> None:
        self.collider = _core.make_collider(solids.planes, solids.starts, solids.triangles)
        self.half = float(physique.radius), float(physique.radius), physique.height / 2
        self._step = physique.step

    def fits(self, centre: Vector) -> bool:
        return self.collider.touched(centre, self.half) is None

    def nudged(self, centre: Vector) -> Vector:
        """A place nearby where the box fits, or else the same one."""
        if self.fits(centre):
            return centre
        places = (moved(centre, way, by) for by in NUDGES for way in DIRECTIONS)
        return next(filter(self.fits, places), centre)

    def lift(self, centre: Vector, by: float) -> tuple[Vector, Triple | None]:
        """How far up or down the box gets, and the normal of what stops it."""
        x, y, z = centre
        hit = self.collider.trace(centre, (x, y, z + by), self.half)
        return ((x, y, z + by * hit[0]), hit[1]) if hit else ((x, y, z + by), None)

    def slide(
        self, centre: Vector, velocity: Vector, seconds: float
    ) -> tuple[Vector, Vector, bool]:
        """The centre and velocity after a move, and whether anything was in the way."""
        normals: list[Triple] = []
        wanted = velocity
        for _ in range(MOST_BUMPS):
            end = moved(centre, velocity, seconds)
            hit = self.collider.trace(centre, end, self.half)
            if hit is None:
                return end, velocity, bool(normals)
            fraction, normal = hit
            if fraction:
                centre = moved(centre, velocity, seconds * fraction)
                seconds *= 1 - fraction
            normals.append(normal)
            velocity = _deflected(wanted, normals)
            if velocity == REST:
                break
        return centre, velocity, True

    def stride(
        self, centre: Vector, velocity: Vector, seconds: float
    ) -> tuple[Vector, Vector, float]:
        """A slide that climbs a step if that gets further. The last result is the step's height."""
        end, left, is_blocked = self.slide(centre, velocity, seconds)
        for rise in self._rises(centre, velocity, seconds) if is_blocked else ():
            raised, _ = self.lift(centre, rise)
            over, kept, _ = self.slide(raised, velocity, seconds)
            landed, normal = self.lift(over, centre[2] - raised[2])
            gain = math.dist(landed[:2], centre[:2]) - math.dist(end[:2], centre[:2])
            if gain > 1e-3 and (normal is None or normal[2] >= WALKABLE):
                return landed, kept, landed[2] - end[2]
        return end, left, 0.0

    def _rises(self, centre: Vector, velocity: Vector, seconds: float) -> Iterator[float]:
        """The highest step, and then the height of the one ahead, which may be under a lintel."""
        most = self._step + 0.125
        yield most
        x, y, _ = moved(centre, velocity, seconds)
        feet, sole = centre[2] - self.half[2], (*self.half[:2], 0.0)
        hit = self.collider.trace((x, y, feet + most), (x, y, feet), sole)
        if hit and hit[0]:
            yield most * (1 - hit[0])
