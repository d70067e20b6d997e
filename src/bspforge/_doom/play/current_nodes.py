"""A map's tree for export: the stored one if it fits the lines, or else a new one."""

from contextlib import suppress

import numpy as np

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree_arrays import TreeArrays, tree_arrays
from bspforge._doom.build.in_memory import NODES_ONLY, build_in_memory
from bspforge._doom.map.arrays import line_ends, runs, sectors_of, vertices_of
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map

_ROUNDING = 4  # how far builders put a seg's end from its line or its box


def _within_boxes(tree: TreeArrays) -> bool:
    leaves = tree.children >= IS_SUBSECTOR
    subsectors = tree.children[leaves] - IS_SUBSECTOR
    owners, places = runs(tree.count[subsectors])
    segs = tree.first[subsectors][owners] + places
    top, bottom, left, right = tree.boxes[leaves][owners].T
    x, y = tree.vertices[np.array([tree.start[segs], tree.end[segs]])].transpose(2, 0, 1)
    return bool((np.array([y - top, bottom - y, left - x, x - right]) <= _ROUNDING).all())


def _is_current(tree: TreeArrays, level: Map) -> bool:
    """Whether it still matches the lines. Nodes from before an edit can be walked, but mislead."""
    own = vertices_of(level)
    if not np.array_equal(tree.vertices[: len(own)], own) or not _within_boxes(tree):
        return False
    starts, ends = line_ends(level).transpose(1, 0, 2)
    real = tree.linedef >= 0
    lines = tree.linedef[real]
    missed = (sectors_of(level) >= 0).any(1) & (starts != ends).any(1)
    missed[lines] = False
    dx, dy = (ends - starts)[lines].T
    x, y = (tree.vertices[tree.start[real]] - starts[lines]).T
    return not missed.any() and bool((abs(x * dy - y * dx) <= _ROUNDING * np.hypot(dx, dy)).all())


def _read(entry: MapEntry, level: Map) -> TreeArrays:
    """The level loses the vertices that a builder added."""
    try:
        return tree_arrays(entry, level)
    finally:
        level.drop_added_vertices()


def level_and_tree(entry: MapEntry) -> tuple[Map, TreeArrays]:
    """If a new tree is needed, the entry gets it."""
    level = Map(entry)
    with suppress(BspforgeError):
        if _is_current(tree := _read(entry, level), level):
            return level, tree
    build_in_memory(entry, NODES_ONLY)
    level = Map(entry)
    return level, _read(entry, level)
