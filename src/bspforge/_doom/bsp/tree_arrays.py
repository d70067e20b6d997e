"""A checked Tree's columns as numpy arrays, for the checks, the scene and the export."""

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.map.arrays import Floats, Ints, numbers
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map


class TreeArrays(Record):
    """The values mean what they do in `stored`, which does all the reading and checking.

    Attributes:
        vertices: A row of x and y for each.
        start, end, linedef, back, angle, seg_sector: For each seg.
        first, count, sector: For each subsector.
        partitions, children: A row for each node.
        boxes: For each node and child: top, bottom, left, right.
    """

    stored: Tree
    vertices: Floats
    start: Ints
    end: Ints
    linedef: Ints
    back: Ints
    angle: Ints
    seg_sector: Ints
    first: Ints
    count: Ints
    sector: Ints
    partitions: Floats
    children: Ints
    boxes: Ints


def tree_arrays(entry: MapEntry, level: Map) -> TreeArrays:
    """Raises BspforgeError if the map has no tree that an engine could walk."""
    tree = read_tree(entry.contents())
    tree.check(level)
    start, back, angle = numbers(tree.wide_segs, "start", "back", "angle").T
    first, count = numbers(tree.wide_subsectors, "first", "count").T
    seg_sector = np.array(tree.seg_sectors(level), np.int64)
    return TreeArrays(
        stored=tree,
        vertices=np.array(tree.vertices(level), float),
        start=start,
        end=np.array(tree.seg_ends, np.int64),
        linedef=np.array(tree.seg_linedefs, np.int64),
        back=back,
        angle=angle,
        seg_sector=seg_sector,
        first=first,
        count=count,
        sector=seg_sector[first],
        partitions=np.array(tree.partitions, float).reshape(-1, 4),
        children=numbers(tree.wide_nodes, "right", "left"),
        boxes=numbers(tree.wide_nodes, *(f"box{i}" for i in range(8))).reshape(-1, 2, 4),
    )


def signed_children(children: Ints) -> Ints:
    """With subsector n written as ~n, as the scripts of the pages read a tree."""
    return np.where(children < IS_SUBSECTOR, children, ~(children - IS_SUBSECTOR))


def subsectors_at(tree: TreeArrays, points: Floats) -> Ints:
    """The subsector of each point. One that lies exactly on a partition counts as left of it."""
    found = np.full(len(points), tree.stored.root, np.int64)
    pending = np.flatnonzero(found < IS_SUBSECTOR)
    while len(pending):
        x, y, dx, dy = tree.partitions[found[pending]].T
        left = dx * (points[pending, 1] - y) >= dy * (points[pending, 0] - x)
        found[pending] = tree.children[found[pending], left.astype(int)]
        pending = pending[found[pending] < IS_SUBSECTOR]
    return found - IS_SUBSECTOR
