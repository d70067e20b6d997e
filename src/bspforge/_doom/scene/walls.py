"""Walls: the upper, middle and lower parts of each seg, and the sky above it."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bspforge._doom.map.arrays import names, numbers, runs
from bspforge._doom.scene.materials import MaterialSet
from bspforge._doom.scene.mesh import Polygons
from bspforge._doom.scene.plan import Plan

_UPPER_UNPEGGED, _LOWER_UNPEGGED = 8, 16
_CONTRAST = 16  # of light: less on a wall that runs east, and more on one that runs north
_BLANK = ("-", "")


class _Part(NamedTuple):
    """`peg` is a height at which the texture's top row lies."""

    material: int
    bottom: float
    top: float
    peg: float


class _Sides:
    """Cuts a sidedef into parts. It keeps the plan's columns as lists, which index faster."""

    def __init__(self, plan: Plan, materials: MaterialSet) -> None:
        self._plan, self._materials = plan, materials
        table = plan.level.sidedefs
        self._upper, self._middle, self._lower = (
            names(table, part) for part in ("upper", "middle", "lower")
        )
        self._y_offsets = table.column("y")
        self._floors, self._ceilings = plan.floors.tolist(), plan.ceilings.tolist()
        self._roofs, self._outdoors = plan.roofs.tolist(), plan.outdoors.tolist()

    def _opaque(self, name: str, flat: str) -> int:
        """Where a side has no texture, Doom lets a flat flow over the gap."""
        return self._materials.flat(flat) if name in _BLANK else self._materials.wall(name)

    def parts(self, side: int, flags: int, own: int, other: int) -> Iterator[_Part]:
        """`own` and `other` are the sectors in front of the sidedef and behind it."""
        floor, ceiling, y_offset = self._floors[own], self._ceilings[own], self._y_offsets[side]
        under_one_sky = other >= 0 and self._outdoors[own] and self._outdoors[other]
        if self._roofs[own] > ceiling and not under_one_sky:
            yield _Part(self._materials.sky(), ceiling, self._roofs[own], 0)
        if other < 0:
            if ceiling > floor:
                material = self._opaque(self._middle[side], self._plan.ceiling_flats[own])
                peg = floor if flags & _LOWER_UNPEGGED else ceiling
                yield _Part(material, floor, ceiling, peg + y_offset)
            return
        far_floor, far_ceiling = self._floors[other], self._ceilings[other]
        if not under_one_sky and (bottom := max(far_ceiling, floor)) < ceiling:
            material = self._opaque(self._upper[side], self._plan.ceiling_flats[other])
            peg = ceiling if flags & _UPPER_UNPEGGED else far_ceiling
            yield _Part(material, bottom, ceiling, peg + y_offset)
        if (top := far_floor if under_one_sky else min(far_floor, ceiling)) > floor:
            material = self._opaque(self._lower[side], self._plan.floor_flats[other])
            unpegged = far_ceiling if under_one_sky else ceiling
            peg = unpegged if flags & _LOWER_UNPEGGED else far_floor
            yield _Part(material, floor, top, peg + y_offset)
        if self._middle[side] not in _BLANK:
            material = self._materials.masked(self._middle[side])
            height = self._materials.sizes[material][1]
            low, high = max(floor, far_floor), min(ceiling, far_ceiling)
            peg = (low + height if flags & _LOWER_UNPEGGED else high) + y_offset
            if (bottom := max(low, peg - height)) < (top := min(high, peg)):
                yield _Part(material, bottom, top, peg)


def walls(plan: Plan, materials: MaterialSet) -> Polygons:
    tree, level = plan.tree, plan.level
    has_length = (tree.vertices[tree.start] != tree.vertices[tree.end]).any(1)
    segs = np.flatnonzero((tree.linedef >= 0) & has_length)
    lines, backs = tree.linedef[segs], tree.back[segs]
    sidedefs = numbers(level.linedefs, "front", "back")[lines, backs]
    flags = numbers(level.linedefs, "flags")[lines, 0]
    per_seg = np.column_stack(
        [sidedefs, flags, tree.seg_sector[segs], plan.line_sectors[lines, 1 - backs]]
    )
    sides = _Sides(plan, materials)
    rows = [(i, *part) for i, row in enumerate(per_seg.tolist()) for part in sides.parts(*row)]
    owners, indices, bottom, top, peg = np.array(rows, float).reshape(-1, 5).T
    segs, lines, backs, sidedefs = np.array([segs, lines, backs, sidedefs])[:, owners.astype(int)]

    start, end = tree.vertices[tree.start[segs]], tree.vertices[tree.end[segs]]
    corners = np.stack([start, end, end, start], 1)
    heights = np.column_stack([bottom, bottom, top, top])
    origins = plan.lines[lines, backs]
    along = np.linalg.norm(corners - origins[:, None], axis=2)
    along += numbers(level.sidedefs, "x")[sidedefs]
    dx, dy = (plan.lines[lines, 1 - backs] - origins).T
    return Polygons(
        counts=np.full(len(segs), 4),
        materials=indices.astype(np.int64),
        subsectors=runs(tree.count)[0][segs],
        lights=plan.lights[tree.seg_sector[segs]] + _CONTRAST * (dx == 0) - _CONTRAST * (dy == 0),
        normals=np.column_stack([dy, -dx, np.zeros_like(dx)]) / np.hypot(dx, dy)[:, None],
        positions=np.dstack([corners, heights]).reshape(-1, 3),
        texels=np.dstack([along, peg[:, None] - heights]).reshape(-1, 2),
    )
