"""A stored tree of any format as arrays, with every reference checked."""

import numpy as np
from numpy.typing import NDArray

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp import node_formats
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]


def vertices_of(level: Map) -> Floats:
    """A row of x and y for each."""
    points: Floats = np.array(level.coordinates(), float).T
    return points / 65536 if level.format.is_text else points


def sectors_of(level: Map) -> Ints:
    """For each linedef, the front and the back one, or -1."""
    sidedefs = np.array([level.linedefs.column(side) for side in ("front", "back")], np.int64).T
    sectors = np.array([*level.sidedefs.column("sector"), -1], np.int64)
    return sectors[np.where(sidedefs == level.no_sidedef, -1, sidedefs)]


def runs(counts: Ints) -> tuple[Ints, Ints]:
    """For runs of these lengths laid end to end: each member's run, and its place in it."""
    owners = np.repeat(np.arange(len(counts)), counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]


def _require(holds: NDArray[np.bool_], record: str, complaint: str) -> None:
    if not holds.all():
        raise BspforgeError(f"{record} {holds.argmin()} {complaint}")


class TreeArrays:
    """Raises BspforgeError if an engine could not walk it.

    Attributes:
        vertices: The map's own, and then the added ones.
        start, end, linedef, back, angle, seg_sector: For each seg. A miniseg's linedef is -1.
        first, count, sector: For each subsector.
        partitions: A row of x, y, dx and dy for each node.
        boxes: For each node and child: top, bottom, left, right.
        children: For each node, the right and the left one. A subsector's has IS_SUBSECTOR set.
        reached: The nodes and subsectors that the root leads to, each before those below it.
    """

    def __init__(self, entry: MapEntry, level: Map) -> None:
        tree = Tree(entry)
        self.stored = stored = tree.stored
        self.format, self.root = stored.format, tree.root
        self.vertices = vertices_of(level)
        if self.format.extended:
            if stored.own_vertices > len(self.vertices):
                raise BspforgeError(f"its nodes are for a map of {stored.own_vertices:,} vertices")
            added = np.frombuffer(stored.added.data, "<i4").reshape(-1, 2) / 65536
            self.vertices = np.vstack([self.vertices[: stored.own_vertices], added])

        segs = np.frombuffer(stored.segs.repacked(node_formats.SEG), "<u4").reshape(-1, 6)
        self.start, self.end, self.angle, self.linedef, self.back, _ = segs.astype(np.int64).T
        subsectors = np.frombuffer(stored.wide_subsectors().data, "<u4").reshape(-1, 2)
        self.count, self.first = subsectors.astype(np.int64).T
        if not len(self.count):
            raise BspforgeError("it has no subsector")
        _require(self.count > 0, "subsector", "has no seg")
        _require(self.first + self.count <= len(segs), "subsector", "runs past the last seg")
        if self.count.sum() > 2 * len(segs):
            raise BspforgeError("its subsectors share their segs many times over")
        if self.format.closed:
            self.linedef[self.linedef == self.format.miniseg] = -1
            self.end = np.roll(self.start, -1)
            self.end[self.first + self.count - 1] = self.start[self.first]
        self.seg_sector = self._checked_sectors(level)
        self.sector = self.seg_sector[self.first]
        _require(self.sector >= 0, "subsector", "starts with a miniseg")

        self.partitions: Floats = np.array(tree.partitions, float).reshape(-1, 4)
        self.children: Ints = np.array(tree.children, np.int64).reshape(-1, 2)
        self.reached, depths = np.array(list(tree.walk(self.root)), np.int64).T
        self.depth = int(depths.max())
        words = np.frombuffer(stored.wide_nodes().data, "<i2").reshape(
            -1, node_formats.NODE.size // 2
        )
        self.boxes: Ints = words[:, 8:24:2].astype(np.int64).reshape(-1, 2, 4)

    def _checked_sectors(self, level: Map) -> Ints:
        """Each seg's, or -1 for a miniseg."""
        last = np.maximum(self.start, self.end)
        _require(last < len(self.vertices), "seg", "names a vertex that does not exist")
        _require(self.linedef < len(level.linedefs), "seg", "names a linedef that does not exist")
        _require(self.back <= 1, "seg", "is on neither side of its linedef")
        sectors: Ints = np.vstack([sectors_of(level), [-1, -1]])[self.linedef, self.back]
        _require((sectors >= 0) | (self.linedef < 0), "seg", "is on a side that has no sidedef")
        return sectors

    def subsectors_at(self, points: Floats) -> Ints:
        """Where an engine finds each point."""
        found = np.full(len(points), self.root, np.int64)
        pending = np.flatnonzero(found < IS_SUBSECTOR)
        while len(pending):
            x, y, dx, dy = self.partitions[found[pending]].T
            behind = dx * (points[pending, 1] - y) >= dy * (points[pending, 0] - x)
            found[pending] = self.children[found[pending], behind.astype(int)]
            pending = pending[found[pending] < IS_SUBSECTOR]
        return found - IS_SUBSECTOR
