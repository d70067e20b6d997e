"""What stops a body: a prism under each floor and over each ceiling, and the blocking lines."""

import numpy as np

from bspforge._doom.map.arrays import Floats, Ints, numbers, runs
from bspforge._doom.map.model import IMPASSABLE
from bspforge._doom.scene.plan import Plan
from bspforge._scene.model import Solids, box_planes

_THICKNESS = 64  # under the lowest floor and over the highest ceiling
_SHORTEST_EDGE = 1 / 16  # a shorter one's direction is mostly rounding


def prisms(corners: Floats, counts: Ints, bottoms: Floats, tops: Floats) -> Solids:
    """Upright prisms on clockwise outlines laid end to end. Two corners make a flat wall.

    Each has the six planes of its bounding box, which serve as its bevels, and its slanted sides.
    """
    owners, places = runs(counts)
    firsts = counts.cumsum() - counts
    edges = corners[firsts[owners] + (places + 1) % counts[owners]] - corners
    lengths = np.hypot(*edges.T)
    slanted = edges.all(1) & (lengths >= _SHORTEST_EDGE)
    normals = edges[slanted, ::-1] * (-1, 1) / lengths[slanted, None]
    distances = (normals * corners[slanted]).sum(1)
    sides = np.column_stack([normals, np.zeros(len(normals)), distances])

    lows = np.column_stack([np.minimum.reduceat(corners, firsts), bottoms])
    highs = np.column_stack([np.maximum.reduceat(corners, firsts), tops])
    boxes = box_planes(np.hstack([lows, highs]))

    prism_of_plane = np.concatenate([np.arange(len(counts)).repeat(6), owners[slanted]])
    planes = np.vstack([boxes, sides])[prism_of_plane.argsort(kind="stable")]
    starts = np.append(0, np.bincount(prism_of_plane).cumsum())
    return Solids(planes.astype(np.float32), starts.astype(np.int32))


def solids(plan: Plan) -> Solids:
    tree, outlines = plan.tree, plan.outlines()
    heights = np.concatenate([plan.floors, plan.ceilings])
    lowest, highest = heights.min() - _THICKNESS, heights.max() + _THICKNESS
    has_side = plan.line_sectors >= 0
    impassable = numbers(plan.level.linedefs, "flags")[:, 0] & IMPASSABLE > 0
    blocking = plan.lines[has_side.any(1) & (impassable | ~has_side.all(1))]
    subsectors, count = len(tree.count), len(blocking)
    return prisms(
        np.vstack([outlines, outlines, blocking.reshape(-1, 2)]),
        np.concatenate([tree.count, tree.count, np.full(count, 2)]),
        np.concatenate(
            [np.full(subsectors, lowest), plan.ceilings[tree.sector], np.full(count, lowest)]
        ),
        np.concatenate([plan.floors[tree.sector], np.full(subsectors + count, highest)]),
    )
