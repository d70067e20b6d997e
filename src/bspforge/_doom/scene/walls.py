"""Walls: a quadrangle for each strip of each seg."""

from itertools import chain

import numpy as np

from bspforge._doom.map.arrays import Floats, Ints, numbers, runs
from bspforge._doom.scene.gaps import Gaps
from bspforge._doom.scene.mesh import Polygons, Vertices, colours, matches
from bspforge._doom.scene.plan import Plan
from bspforge._doom.scene.sectors import WALL, Look
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.sides import ALWAYS, Sides, Strip
from bspforge._doom.scene.slopes import height_at
from bspforge._scene.model import VERTEX

_CONTRAST = 16  # of light: less on a wall that runs east, and more on one that runs north
_SUFFIXES = "top", "mid", "bottom"  # of UDMF's keys for each part
_ENDS = [0, 1, 1, 0]  # for each corner


def _alignments(plan: Plan, sides: Ints, parts: Ints) -> tuple[Floats, Floats]:
    """The offsets and the scales of some textures."""
    offsets, scales = (
        np.array([[read("sidedef", f"{key}{axis}_{end}") for axis in "xy"] for end in _SUFFIXES])
        for read, key in ((plan.extras.numbers, "offset"), (plan.extras.scales, "scale"))
    )
    shared = numbers(plan.level.sidedefs, "x", "y")[sides]
    return offsets[parts, :, sides] + shared, scales[parts, :, sides]


class Walls:
    """Attributes:
    planes, sources: As those of Flats.
    """

    def __init__(self, setting: Setting, gaps: Gaps) -> None:
        plan, tree, sides = setting.plan, setting.plan.tree, Sides(setting, gaps)
        has_length = (tree.vertices[tree.start] != tree.vertices[tree.end]).any(1)
        segs = np.flatnonzero((tree.linedef >= 0) & has_length)
        seg_sides = 2 * tree.linedef[segs] + tree.back[segs]
        used = np.unique(seg_sides)
        strips = [sides.strips(side >> 1, side & 1) for side in used.tolist()]
        values = np.fromiter(chain.from_iterable(chain.from_iterable(strips)), np.int64)
        owners, rows = matches(seg_sides, used.repeat([len(each) for each in strips]))
        table = values.reshape(-1, len(Strip._fields))[rows].T
        strip = dict(zip(Strip._fields, table, strict=True))
        segs, materials = segs[owners], strip["material"]
        self._lines, backs = tree.linedef[segs], tree.back[segs]
        self.polygons = Polygons(np.full(len(segs), 4), materials, runs(tree.count)[0][segs])

        def bounds(*fields: str) -> Ints:
            found = np.column_stack([strip[field] for field in fields])
            return np.where(found < 0, found[:, :1], found)

        self._bottoms = bounds("bottom", "floor", "band_bottom")
        self._tops, self._pegs = bounds("top", "ceiling", "band_top"), bounds("peg", "other_peg")
        own = plan.line_sectors[self._lines, backs]
        self._lights = np.where(strip["light"] < 0, plan.plane(WALL, 0) + own, strip["light"])
        self._stands, self._pressed = strip["stands"] > 0, strip["pressed"]
        self.planes = np.column_stack([self._bottoms[:, 0], self._tops[:, 0]])
        sources = np.column_stack([self._bottoms, self._tops, self._pegs, self._lights, own])
        self.sources = sources % plan.sector_count

        self._ends = np.stack([tree.vertices[tree.start[segs]], tree.vertices[tree.end[segs]]], 1)
        origins = plan.lines[self._lines, backs]
        dx, dy = (plan.lines[self._lines, 1 - backs] - origins).T
        self._contrast = _CONTRAST * (dx == 0) - _CONTRAST * (dy == 0)
        self._normals = np.column_stack([dy, -dx, np.zeros_like(dx)]) / np.hypot(dx, dy)[:, None]

        sidedefs = numbers(plan.level.linedefs, "front", "back")[self._lines, backs]
        offsets, scales = _alignments(plan, sidedefs, strip["part"])
        shifts = strip["shift_side"]
        offsets += numbers(plan.level.sidedefs, "x", "y")[shifts] * (shifts >= 0)[:, None]
        sizes = np.reshape(setting.materials.sizes, (-1, 2))[materials]
        along = np.linalg.norm(self._ends - origins[:, None], axis=2)
        self._columns = (along * scales[:, :1] + offsets[:, :1]) / sizes[:, :1]
        self._repeat = sizes[:, 1] / scales[:, 1]  # the texture's height in the map
        self._raised = offsets[:, 1] / scales[:, 1] + abs(self._repeat) * self._stands
        self._is_once = strip["once"] > 0

    def vertices(self, rows: Ints, look: Look) -> Vertices:
        """Those of some walls. One that does not show has no height."""
        ends, repeat, once = self._ends[rows], self._repeat[rows, None], self._is_once[rows, None]
        pegs = look.heights[self._pegs[rows]].T
        peg = np.where(self._stands[rows], np.maximum(*pegs), np.minimum(*pegs))
        peg = (peg + self._raised[rows])[:, None]
        bottom = height_at(look.shapes[self._bottoms[rows].T][:, :, None], ends).max(0)
        top = height_at(look.shapes[self._tops[rows].T][:, :, None], ends).min(0)
        bottom = np.where(once, np.maximum(bottom, peg - abs(repeat)), bottom)
        top = np.where(once, np.minimum(top, peg), top)
        pressed = self._pressed[rows]
        for i in np.flatnonzero(pressed != ALWAYS).tolist():
            if pressed[i] != (self._lines[rows[i]] in look.pressed):
                top[i] = bottom[i]

        # Where slopes cross, the wall ends in a point.
        room, values = top - bottom, np.dstack([ends, self._columns[rows], bottom, top])
        for i in np.flatnonzero(room[:, 0] * room[:, 1] < 0).tolist():
            share = room[i, 0] / (room[i, 0] - room[i, 1])
            values[i, room[i].argmin()] = values[i, 0] + share * (values[i, 1] - values[i, 0])
        corners = values[:, _ENDS]
        heights = np.hstack([corners[:, :2, 3], corners[:, 2:, 3:].max(2)])

        found = np.zeros((len(rows), 4), VERTEX)
        found["position"] = np.dstack([corners[..., :2], heights])
        found["texture"] = np.dstack([corners[..., 2], (peg - heights) / repeat])
        found["normal"] = self._normals[rows, None]
        found["colour"] = colours(look.lights[self._lights[rows]] + self._contrast[rows])[:, None]
        return found.ravel()
