"""Tracing a box against a Scene's solids and the Obstacles near it."""

import math
from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from bspforge import _core
from bspforge._scene.action import Obstacle
from bspforge._scene.camera import Vector
from bspforge._scene.model import Solids

Hit = tuple[float, Sequence[float]]  # the share of the move that is free, and a normal
Box = tuple[float, ...]  # the lowest corner, then the highest

_REACH = 128  # the list of nearby Obstacles holds until a trace goes this much further


def make_collider(solids: Solids) -> _core.Collider:
    return _core.make_collider(solids.planes, solids.starts, solids.triangles)


def box_around(centre: Vector, half: Vector, margin: float = 0) -> Box:
    (x, y, z), (a, b, c) = centre, (half[0] + margin, half[1] + margin, half[2] + margin)
    return x - a, y - b, z - c, x + a, y + b, z + c


def boxes_meet(a: Box, b: Box) -> bool:
    is_below = a[0] <= b[3] and a[1] <= b[4] and a[2] <= b[5]
    return is_below and b[0] <= a[3] and b[1] <= a[4] and b[2] <= a[5]


def _bounds(solids: Solids) -> Box:
    normals, distances = solids.planes[:, :3], solids.planes[:, 3:]
    corners = solids.triangles.reshape(-1, 3)
    low = np.vstack([np.where(normals == -1, -distances, np.inf), corners])
    high = np.vstack([np.where(normals == 1, distances, -np.inf), corners])
    return *low.min(0, initial=np.inf).tolist(), *high.max(0, initial=-np.inf).tolist()


class Shape:
    """An Obstacle's solids, to be traced at any place that it takes.

    As in Quake 3's CM_TransformedBoxTrace, the box turns with a rotated one.
    """

    def __init__(self, solids: Solids) -> None:
        self.solids, self._bounds = solids, _bounds(solids)

    @cached_property
    def _collider(self) -> _core.Collider:
        return make_collider(self.solids)

    def bounds(self, place: Obstacle) -> Box:
        x, y, z = place.offset
        a, b, c, d, e, f = self._bounds
        if place.rotation is None:
            return a + x, b + y, c + z, d + x, e + y, f + z
        u, v, w = place.pivot
        radius = math.hypot(max(u - a, d - u), max(v - b, e - v), max(w - c, f - w))
        return box_around((u + x, v + y, w + z), (0, 0, 0), radius)

    def touches(self, place: Obstacle, centre: Vector, half: Vector) -> bool:
        return self._collider.touched(place.to_rest(centre), half) is not None

    def trace(self, place: Obstacle, start: Vector, end: Vector, half: Vector) -> Hit | None:
        hit = self._collider.trace(place.to_rest(start), place.to_rest(end), half)
        if hit is None or place.rotation is None:
            return hit
        return hit[0], (place.rotation @ hit[1]).tolist()


class Surroundings:
    """All that stops a box. An Obstacle that is far off and at rest costs nothing."""

    def __init__(self, solids: Solids, obstacles: Sequence[Obstacle] = ()) -> None:
        self.fixed = make_collider(solids)
        self._obstacles = list(obstacles)
        self._numbers = {id(obstacle): number for number, obstacle in enumerate(obstacles)}
        self._shapes = [Shape(obstacle.solids) for obstacle in obstacles]
        self._boxes = np.zeros((len(obstacles), 6))
        self._changed = set(range(len(obstacles)))
        self._near: set[int] = set()  # those that meet the region
        self._middle, self._reach = (0.0, 0.0, 0.0), -1.0  # of the region, a cube
        for number, obstacle in enumerate(obstacles):
            obstacle.on_change = partial(self._changed.add, number)

    def shape_of(self, obstacle: Obstacle) -> Shape:
        number = self._numbers[id(obstacle)]
        if self._shapes[number].solids is not obstacle.solids:
            self._shapes[number] = Shape(obstacle.solids)
        return self._shapes[number]

    def touches(self, centre: Vector, half: Vector) -> bool:
        return self.fixed.touched(centre, half) is not None or any(
            shape.touches(place, centre, half) for shape, place in self._around(centre, half, 0)
        )

    def trace(self, start: Vector, end: Vector, half: Vector) -> Hit | None:
        first: Hit | None = self.fixed.trace(start, end, half)
        for shape, place in self._around(start, half, math.dist(start, end)):
            hit = shape.trace(place, start, end, half)
            if hit and (first is None or hit[0] < first[0]):
                first = hit
        return first

    def _around(self, centre: Vector, half: Vector, way: float) -> list[tuple[Shape, Obstacle]]:
        if not self._obstacles:
            return []
        if self._changed:
            self._follow_changes()
        reach = math.hypot(*half) + way + 1
        if math.dist(centre, self._middle) + reach > self._reach:
            self._middle, self._reach = centre, reach + _REACH
            region = box_around(centre, (0, 0, 0), self._reach)
            meets = (self._boxes[:, :3] <= region[3:]) & (self._boxes[:, 3:] >= region[:3])
            self._near = set(np.flatnonzero(meets.all(1)).tolist())
        return [(self._shapes[number], self._obstacles[number]) for number in self._near]

    def _follow_changes(self) -> None:
        region = box_around(self._middle, (0, 0, 0), self._reach)
        for number in self._changed:
            obstacle = self._obstacles[number]
            self._boxes[number] = box = self.shape_of(obstacle).bounds(obstacle)
            (self._near.add if boxes_meet(box, region) else self._near.discard)(number)
        self._changed.clear()
