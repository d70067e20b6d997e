"""The read-only view of a map's tree that scripts get."""

from __future__ import annotations

import math
from dataclasses import dataclass, field

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree import Tree, point_on_side
from bspforge._doom.bsp.tree_lumps import find_tree, read_tree
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map


@dataclass(frozen=True, slots=True, eq=False)
class Seg:
    """A piece of one side of a linedef, or in GL nodes a miniseg, which only closes a subsector.

    Attributes:
        start, end: Indices into the tree's `vertices`.
        linedef: Its index in the map; None for a miniseg.
        side: 0 if it runs along the front of the linedef, 1 along the back.
    """

    index: int
    start: int
    end: int
    linedef: int | None
    side: int


@dataclass(frozen=True, slots=True, eq=False)
class Subsector:
    """A leaf of the tree: a convex part of the sector whose index is `sector`."""

    index: int
    sector: int
    segs: tuple[Seg, ...] = field(repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class Node:
    """A partition line through (x, y) along (dx, dy), and what lies on each side of it.

    Attributes:
        right_box, left_box: The top, bottom, left and right around each child.
    """

    index: int
    x: float
    y: float
    dx: float
    dy: float
    right: Node | Subsector = field(repr=False)
    left: Node | Subsector = field(repr=False)
    right_box: tuple[int, int, int, int] = field(repr=False)
    left_box: tuple[int, int, int, int] = field(repr=False)


@dataclass(frozen=True, slots=True, eq=False)
class BspTree:
    """A map's nodes. Each record's `index` is its place in its tuple, and in its lump.

    Attributes:
        format: Named as in `--format`.
        root: The last node, or the subsector of a map that needs no partition.
        vertices: The x and y of the map's own, and then of those that the builder added.
    """

    format: str
    root: Node | Subsector
    nodes: tuple[Node, ...] = field(repr=False)
    subsectors: tuple[Subsector, ...] = field(repr=False)
    segs: tuple[Seg, ...] = field(repr=False)
    vertices: tuple[tuple[float, float], ...] = field(repr=False)

    def subsector_at(self, x: float, y: float) -> Subsector:
        """Where the engine finds a point. As in the engine, a point in the void has one too.

        Raises:
            ValueError: A coordinate is infinite or not a number.
        """
        if not (math.isfinite(x) and math.isfinite(y)):
            raise ValueError(f"{(x, y)} is not a point")
        child = self.root
        while isinstance(child, Node):
            values = x - child.x, y - child.y, child.dx, child.dy
            side = point_on_side(*(round(value * 65536) for value in values))
            child = child.left if side else child.right
        return child


def _linked_nodes(tree: Tree, subsectors: tuple[Subsector, ...]) -> tuple[Node, ...]:
    """Each is made after its children, whatever the order in the lump."""
    made: dict[int, Node | Subsector] = {IS_SUBSECTOR | leaf.index: leaf for leaf in subsectors}
    nodes: dict[int, Node] = {}
    numbers = set(range(len(tree.nodes)))
    for top in numbers.difference(*tree.children):  # the root, and any other without a parent
        for i, _ in reversed(list(tree.walk(top))):
            if not i & IS_SUBSECTOR:
                right, left = tree.children[i]
                made[i] = nodes[i] = Node(
                    i, *tree.partitions[i], made[right], made[left], tree.box(i, 0), tree.box(i, 1)
                )
    if looped := numbers.difference(nodes):
        raise BspforgeError(f"node {min(looped)} hangs from a loop of nodes")
    return tuple(nodes[i] for i in range(len(nodes)))


def public_tree(entry: MapEntry, level: Map) -> BspTree | None:
    """None if the map has no nodes. Raises BspforgeError, without a place, if they are damaged.

    `level` must still have the vertices that a builder added to VERTEXES.
    """
    if not find_tree(lumps := entry.contents()):
        return None
    tree = read_tree(lumps)
    tree.check(level)
    starts, sides = map(tree.wide_segs.column, ("start", "back"))
    rows = enumerate(zip(starts, tree.seg_ends, tree.seg_linedefs, sides, strict=True))
    segs = tuple(Seg(i, a, b, None if line < 0 else line, side) for i, (a, b, line, side) in rows)
    sectors = tree.seg_sectors(level)
    subsectors = tuple(
        Subsector(i, sectors[own.start], segs[own.start : own.stop])
        for i, own in enumerate(tree.seg_ranges)
    )
    nodes = _linked_nodes(tree, subsectors)
    root = nodes[-1] if nodes else subsectors[0]
    return BspTree(tree.format.name, root, nodes, subsectors, segs, tuple(tree.vertices(level)))
