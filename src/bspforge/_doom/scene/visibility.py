"""The nodes as a Scene's tree. Each subsector is a leaf, and none is hidden from another."""

import numpy as np

from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.scene.mesh import Polygons
from bspforge._doom.scene.plan import Plan
from bspforge._scene.model import Visibility


def visibility(plan: Plan, polygons: Polygons) -> Visibility:
    tree, leaves = plan.tree, len(plan.tree.count)
    x, y, dx, dy = tree.partitions[::-1].T  # Doom's root is last
    planes = np.column_stack([dy, -dx, np.zeros_like(x), x * dy - y * dx])
    planes /= np.hypot(dx, dy)[:, None]
    stored = tree.children[::-1]
    children = np.where(stored >= IS_SUBSECTOR, ~(stored - IS_SUBSECTOR), len(stored) - 1 - stored)
    if not len(stored):  # a Scene's tree needs a node
        planes, children = np.array([[0.0, 0, 1, 0]]), np.array([[~0, ~0]])

    corner = np.column_stack([plan.outlines()[tree.first], plan.floors[tree.sector]])
    lows, highs = corner.copy(), corner
    leaf_of_corner = polygons.subsectors.repeat(polygons.counts)
    np.minimum.at(lows, leaf_of_corner, polygons.positions)
    np.maximum.at(highs, leaf_of_corner, polygons.positions)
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
