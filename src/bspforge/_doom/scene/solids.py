"""What stops a body: a prism under each floor and over each ceiling, and the blocking lines."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from bspforge._doom.map.arrays import Floats, Ints, numbers, runs
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.scene.mesh import matches, spans
from bspforge._doom.scene.setting import Setting
from bspforge._doom.scene.slopes import height_at
from bspforge._scene.model import Solids, box_planes

_THICKNESS = 2048  # under the lowest floor and over the highest ceiling, which may move
_TRAVEL = 8192  # what moves is this much thicker
_SHORTEST_EDGE = 1 / 16  # a shorter one's direction is mostly rounding


def prisms(corners: Floats, counts: Ints, bottoms: Floats, tops: Floats) -> Solids:
    """Upright prisms on clockwise outlines laid end to end. Two corners make a flat wall.

    `bottoms` and `tops` are the shapes of planes. Each prism has the six planes of its bounding
    box, which serve as its bevels, and its slanted sides and ends.
    """
    owners, places = runs(counts)
    firsts = counts.cumsum() - counts
    edges = corners[firsts[owners] + (places + 1) % counts[owners]] - corners
    lengths = np.hypot(*edges.T)
    slanted = edges.all(1) & (lengths >= _SHORTEST_EDGE)
    normals = edges[slanted, ::-1] * (-1, 1) / lengths[slanted, None]
    distances = (normals * corners[slanted]).sum(1)
    sides = np.column_stack([normals, np.zeros(len(normals)), distances])

    bottom, top = (height_at(shapes[owners], corners) for shapes in (bottoms, tops))
    lows = np.minimum.reduceat(np.column_stack([corners, bottom]), firsts)
    highs = np.maximum.reduceat(np.column_stack([corners, top]), firsts)
    boxes = box_planes(np.hstack([lows, highs]))

    shapes, ups = np.vstack([bottoms, tops]), np.repeat([-1.0, 1.0], len(counts))
    sloped = np.flatnonzero(shapes[:, :2].any(1))
    caps = np.column_stack([-shapes[:, :2] * ups[:, None], ups, shapes[:, 2] * ups])[sloped]
    caps /= np.linalg.norm(caps[:, :3], axis=1, keepdims=True)

    prism_of_plane = np.concatenate(
        [np.arange(len(counts)).repeat(6), owners[slanted], sloped % len(counts)]
    )
    planes = np.vstack([boxes, sides, caps])[prism_of_plane.argsort(kind="stable")]
    starts = np.append(0, np.bincount(prism_of_plane).cumsum())
    return Solids(planes.astype(np.float32), starts.astype(np.int32))


def level_shapes(*heights: float) -> Floats:
    return np.array([(0, 0, height) for height in heights], float)


class MapSolids(NamedTuple):
    """Attributes:
    moving: By the plane that they move with.
    """

    fixed: Solids
    moving: dict[int, Solids]


def _some(solids: Solids, chosen: Ints) -> Solids:
    counts = np.diff(solids.starts).astype(np.int64)[chosen]
    planes = solids.planes[spans(solids.starts[chosen].astype(np.int64), counts)]
    return Solids(planes, np.append(0, counts.cumsum()).astype(np.int32))


def solids(setting: Setting) -> MapSolids:
    plan, tree, count = setting.plan, setting.plan.tree, setting.plan.sector_count
    lowest, highest = plan.heights.min() - _THICKNESS, plan.heights.max() + _THICKNESS
    far = level_shapes(lowest, lowest - _TRAVEL, highest, highest + _TRAVEL)
    shapes, below, above = np.vstack([setting.relief.shapes, far]), 2 * count, 2 * count + 2
    moves = setting.mechanisms.is_moving.tolist()
    # A sector, the planes that bound a solid in it, and the one that this moves with.
    rows = [(i, below + moves[i], i, i) for i in range(count)]
    rows += [(i - count, i, above + moves[i], i) for i in range(count, 2 * count)]
    rows += [
        (sector, slab.bottom, slab.top, slab.top if moves[slab.top] else slab.bottom)
        for sector, slabs in setting.relief.slabs.items()
        for slab in slabs
        if slab.is_solid
    ]
    table = np.array(rows, np.int64)
    chosen, subsectors = matches(table[:, 0], tree.sector)
    _, bottoms, tops, carriers = table[chosen].T

    has_side = plan.line_sectors >= 0
    impassable = numbers(plan.level.linedefs, "flags")[:, 0] & IMPASSABLE > 0
    blocking = plan.lines[has_side.any(1) & (impassable | ~has_side.all(1))]
    outlines = plan.outlines()[spans(tree.first[subsectors], tree.count[subsectors])]
    each = np.ones(len(blocking), np.int64)
    whole = prisms(
        np.vstack([outlines, blocking.reshape(-1, 2)]),
        np.append(tree.count[subsectors], 2 * each),
        shapes[np.append(bottoms, below * each)],
        shapes[np.append(tops, above * each)],
    )
    is_moving = np.append(setting.mechanisms.is_moving[carriers], each == 0)
    groups = defaultdict(list)
    for prism in np.flatnonzero(is_moving).tolist():
        groups[int(carriers[prism])].append(prism)
    moving = {plane: _some(whole, np.array(group)) for plane, group in groups.items()}
    return MapSolids(_some(whole, np.flatnonzero(~is_moving)), moving)
