"""A map's tree for export: the stored one if it fits the lines, or else a new one."""

from contextlib import suppress
from typing import Any

import numpy as np

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree_arrays import Floats, TreeArrays, runs, sectors_of, vertices_of
from bspforge._doom.build.in_memory import NODES_ONLY, build_in_memory
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map

_ROUNDING = 4  # how far builders put a seg's end from its line or its box


def rows(values: Floats) -> list[list[float]]:
    """Whole numbers become ints, which are shorter in JSON."""
    return [[int(v) if v.is_integer() else v for v in row] for row in values.tolist()]


def _within_boxes(tree: TreeArrays) -> bool:
    leaves = tree.children >= IS_SUBSECTOR
    subsectors = tree.children[leaves] - IS_SUBSECTOR
    owners, places = runs(tree.count[subsectors])
    segs = tree.first[subsectors][owners] + places
    top, bottom, left, right = tree.boxes[leaves][owners].T
    x, y = tree.vertices[np.array([tree.start[segs], tree.end[segs]])].transpose(2, 0, 1)
    return bool((np.array([y - top, bottom - y, left - x, x - right]) <= _ROUNDING).all())


def _fits(tree: TreeArrays, level: Map) -> bool:
    """Nodes from before the map was last edited can still be walked, but mislead."""
    own = vertices_of(level)
    if not np.array_equal(tree.vertices[: len(own)], own) or not _within_boxes(tree):
        return False
    starts, ends = (own[np.array(level.linedefs.column(end), int)] for end in ("start", "end"))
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
        return TreeArrays(entry, level)
    finally:
        level.drop_added_vertices()


def level_and_tree(entry: MapEntry) -> tuple[Map, TreeArrays]:
    level = Map(entry)
    with suppress(BspforgeError):
        if _fits(tree := _read(entry, level), level):
            return level, tree
    build_in_memory(entry, NODES_ONLY)
    level = Map(entry)
    return level, _read(entry, level)


def _child(child: int) -> int:
    return ~(child - IS_SUBSECTOR) if child & IS_SUBSECTOR else child


def tree_record(tree: TreeArrays, own_vertices: int) -> dict[str, Any]:
    nodes = zip(rows(tree.partitions), tree.children.tolist(), strict=True)
    subsectors = np.column_stack([tree.first, tree.count, tree.sector]).tolist()
    segs = np.column_stack([tree.start, tree.end, tree.linedef, tree.back]).tolist()
    return {
        "root": _child(tree.root),
        "nodes": [
            {"x": x, "y": y, "dx": dx, "dy": dy, "right": _child(right), "left": _child(left)}
            for (x, y, dx, dy), (right, left) in nodes
        ],
        "subsectors": [
            {"first": first, "count": count, "sector": sector}
            for first, count, sector in subsectors
        ],
        "segs": [
            {"start": start, "end": end, "line": None if line < 0 else line, "side": side}
            for start, end, line, side in segs
        ],
        "vertices": rows(tree.vertices[own_vertices:]),
    }
