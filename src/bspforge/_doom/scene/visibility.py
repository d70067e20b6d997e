"""The nodes as a Scene's tree. Each subsector is a leaf, and none is hidden from another."""

import numpy as np

from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.map.arrays import Floats
from bspforge._doom.scene.mesh import Polygons
from bspforge._doom.scene.plan import Plan
from bspforge._scene.model import Visibility


def visibility(plan: Plan, polygons: Polygons, positions: Floats, margins: Floats) -> Visibility:
    """`margins` say for each polygon how far it may get from its `positions` on each axis."""
    tree, leaves = plan.tree, len(plan.tree.count)
    x, y, dx, dy = tree.partitions[::-1].T  # Doom's root is last
    planes = np.column_stack([dy, -dx, np.zeros_like(x), x * dy - y * dx])
    planes /= np.hypot(dx, dy)[:, None]
    stored = tree.children[::-1]
    children = np.where(stored >= IS_SUBSECTOR, ~(stored - IS_SUBSECTOR), len(stored) - 1 - stored)
    if not len(stored):  # a Scene's tree needs a node
        planes, children = np.array([[0.0, 0, 1, 0]]), np.array([[~0, ~0]])

    corner = np.column_stack([plan.outlines()[tree.first], plan.heights[tree.sector]])
    lows, highs = corner.copy(), corner
    firsts = polygons.counts.cumsum() - polygons.counts
    np.minimum.at(lows, polygons.subsectors, np.minimum.reduceat(positions, firsts) - margins)
    np.maximum.at(highs, polygons.subsectors, np.maximum.reduceat(positions, firsts) + margins)
    counts = np.bincount(polygons.subsectors, minlength=leaves)
    return Visibility(
        planes=planes.astype(np.float32),
        children=children.astype(np.int32),
        clusters=np.zeros(leaves, np.int32),
        bounds=np.stack([lows, highs], 1).astype(np.float32),
        starts=np.append(0, counts.cumsum()).astype(np.int32),
        faces=polygons.subsectors.argsort(kind="stable").astype(np.int32),
        seen=None,
    )
