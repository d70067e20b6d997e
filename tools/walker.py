"""Walks a Body at random, and judges its track with geometry that shares nothing with the core."""

import time

import numpy as np

from bspforge._scene.body import TICK, Wish

CHUNK = 120  # ticks that are judged together


def wander(body, rng, seconds):
    """The centre after each tick, whether it was put there, and the seconds that moving took."""
    feet, placements = [body.position], [body.placements]
    began = time.process_time()
    while len(feet) <= seconds / TICK:
        body.yaw = rng.choice([rng.uniform(0, 360), 45 * rng.randrange(8)])
        body.pitch = rng.uniform(-89, 89)
        wish = Wish(rng.choice([1, 1, 1, 0]), rng.choice([-1, 0, 0, 1]), rng.random() < 0.25)
        turn = rng.choice([0, rng.uniform(-3, 3)])
        for _ in range(rng.randrange(5, 90)):
            body.yaw += turn
            body.advance(TICK, wish)
            feet.append(body.position)
            placements.append(body.placements)
    spent = time.process_time() - began
    return np.array(feet), np.diff(placements, prepend=0) > 0, spent


class Judge:
    def __init__(self, scene):
        solids, physics = scene.solids, scene.physics
        self.half = np.array([physics.radius, physics.radius, physics.height / 2])
        self.triangles = solids.triangles.astype(float)
        # Each solid's last plane is repeated, so that all have as many.
        first, last = solids.starts[:-1, None], solids.starts[1:, None] - 1
        rows = np.minimum(first + np.arange((last - first).max(initial=0) + 1), last)
        planes = solids.planes.astype(float)[rows]
        self.normals, self.distances = planes[..., :3], planes[..., 3]
        self.sizes = (last - first).ravel() + 1
        low = -np.where(self.normals == -1, planes[..., 3:], np.inf).min(1)
        high = np.where(self.normals == 1, planes[..., 3:], np.inf).min(1)
        self.solid_bounds = low, high
        self.triangle_bounds = self.triangles.min(1), self.triangles.max(1)

    def faults(self, feet, placed):
        """The ticks at which the box is in something, or its centre has gone through something."""
        ends = feet + np.array([0, 0, self.half[2]])
        starts = np.where(placed[:, None], ends, np.roll(ends, 1, axis=0))
        found = []
        for first in range(0, len(ends), CHUNK):
            a, b = starts[first : first + CHUNK], ends[first : first + CHUNK]
            for bounds, test in (
                (self.solid_bounds, self._meets_solid),
                (self.triangle_bounds, self._meets_triangle),
            ):
                ticks, shapes = self._near(a, b, *bounds)
                if len(ticks):
                    found += (first + ticks[test(a[ticks], b[ticks], shapes)]).tolist()
        return sorted(set(found))

    def _near(self, a, b, lows, highs):
        low, high = np.minimum(a, b - self.half), np.maximum(a, b + self.half)
        near = np.flatnonzero((lows[:, 0] <= high[:, 0].max()) & (highs[:, 0] >= low[:, 0].min()))
        near = near[((lows[near] <= high.max(0)) & (highs[near] >= low.min(0))).all(1)]
        meets = np.ones((len(a), len(near)), bool)
        for k in range(3):
            meets &= (lows[near, k] <= high[:, k, None]) & (highs[near, k] >= low[:, k, None])
        ticks, shapes = np.nonzero(meets)
        return ticks, near[shapes]

    def _meets_solid(self, a, b, solids):
        most = self.sizes[solids].max()
        normals, distances = self.normals[solids, :most], self.distances[solids, :most]
        before, after = (np.einsum("ijk,ik->ij", normals, p) - distances for p in (a, b))
        inside = (after < np.abs(normals) @ self.half).all(1)
        with np.errstate(all="ignore"):
            at = before / (before - after)
        enter, leave = np.where(before > 0, at, 0).max(1), np.where(after > 0, at, 1).min(1)
        return inside | ((enter < leave) & ~((before > 0) & (after > 0)).any(1))

    def _meets_triangle(self, a, b, triangles):
        corners = self.triangles[triangles] - b[:, None]
        edges = np.roll(corners, -1, axis=1) - corners
        normal = np.cross(edges[:, 0], edges[:, 1])
        across = np.cross(edges[:, :, None], np.eye(3)).reshape(-1, 9, 3)
        axes = np.concatenate([normal[:, None], across, np.tile(np.eye(3), (len(a), 1, 1))], 1)
        spans, reach = axes @ corners.transpose(0, 2, 1), np.abs(axes) @ self.half
        inside = ((spans.min(2) <= reach) & (spans.max(2) >= -reach)).all(1)
        # The path pierces a triangle if it changes sides and passes every edge the same way.
        sides = (normal * corners[:, 0]).sum(1) * (normal * (corners[:, 0] + b - a)).sum(1)
        turns = np.einsum("ijk,ik->ij", np.cross(corners, edges), b - a)
        return inside | ((sides < 0) & ((turns >= 0).all(1) | (turns <= 0).all(1)))
