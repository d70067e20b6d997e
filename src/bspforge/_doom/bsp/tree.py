"""A BSP tree from any builder, in any format. It needs no numpy, since every build reads one."""

import struct
from array import array
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import accumulate

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import (
    IS_SUBSECTOR,
    NODE,
    PARTITION_FIELDS,
    SEG,
    SUBSECTOR,
    NodeFormat,
)
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table

Partition = tuple[float, float, float, float]  # x, y, dx, dy: ints, unless they have a fraction

_MAX_DEPTH = 4000  # far past any builder's; it ends a descent into a loop of nodes


def point_on_side(x: int, y: int, dx: int, dy: int) -> int:
    """0 for the right of a partition and 1 for the left, by the arithmetic of R_PointOnSide.

    All four are 16.16, and the point is measured from the partition's start.
    """
    if dx == 0:
        return dy > 0 if x <= 0 else dy < 0
    if dy == 0:
        return dx < 0 if y <= 0 else dx > 0
    if dx ^ dy ^ x ^ y < 0:
        return dy ^ x < 0
    # Doom's FixedMul drops the products' low bits. It has no fractional partitions, so those
    # are compared exactly.
    dropped = 0 if (dx | dy) & 0xFFFF else 32
    return y * dx >> dropped >= dy * x >> dropped


def count_splits(segs: Table, miniseg: int | None = None) -> int:
    """Segs along linedefs, less the sides that have any."""
    return _core.count_repeated_sides(segs.column("linedef"), segs.column("back"), miniseg)


def move_subsector_bits(nodes: bytearray, source: int, target: int) -> None:
    """In the core's node rows, move the top bit of one of each child's four bytes to another."""
    for child in ("right", "left"):
        old, new = (slice(NODE.fields[child][0] + at, None, NODE.size) for at in (source, target))
        bits = int.from_bytes(nodes[old]) & int.from_bytes(b"\x80" * len(nodes[old]))
        for place in (old, new):
            nodes[place] = (int.from_bytes(nodes[place]) ^ bits).to_bytes(len(nodes[place]))


def _require(holds: Iterable[bool], record: str, complaint: str) -> None:
    results = list(holds)
    if not all(results):
        raise BspforgeError(f"{record} {results.index(False)} {complaint}")


class Tree:
    """`read_tree` makes one without copying or checking its records, so that counting is free.

    The properties hide what differs between formats. A child is a node's number, or a subsector's
    with IS_SUBSECTOR set. Call `check_nodes` before `walk`, and `check` before trusting any number.

    Attributes:
        segs, subsectors, nodes: The records in the format's own layouts.
        added, own_vertices: In an extended format, the vertices that the builder added, and how
            many of the map's own come before them. Other formats add theirs to VERTEXES.
    """

    def __init__(
        self,
        form: NodeFormat,
        *,
        segs: Table,
        subsectors: Table,
        nodes: Table,
        added: Table,
        own_vertices: int = 0,
    ) -> None:
        self.format = form
        self.segs, self.subsectors, self.nodes = segs, subsectors, nodes
        self.added, self.own_vertices = added, own_vertices

    @cached_property
    def wide_segs(self) -> Table:
        """The segs in the core's layout, as the next two have the subsectors and the nodes."""
        return Table(self.segs.lump, SEG, bytes(self.segs.repacked(SEG)))

    @cached_property
    def wide_subsectors(self) -> Table:
        rows = array("I", self.subsectors.repacked(SUBSECTOR))
        if rows and "first" not in self.format.subsector.fields:
            firsts = accumulate(rows[:-2:2], initial=0)
            rows[1::2] = array("I", (min(first, 0xFFFFFFFF) for first in firsts))
        return Table(self.subsectors.lump, SUBSECTOR, rows.tobytes())

    @cached_property
    def wide_nodes(self) -> Table:
        rows = self.nodes.repacked(NODE)
        if self.format.subsector_bit != IS_SUBSECTOR:
            move_subsector_bits(rows, 1, 3)
        return Table(self.nodes.lump, NODE, bytes(rows))

    def core_rows(self) -> tuple[bytes, bytes, bytes]:
        """Its segs, subsectors and nodes as the core takes them."""
        segs, subsectors, nodes = self.wide_segs, self.wide_subsectors, self.wide_nodes
        return bytes(segs.data), bytes(subsectors.data), bytes(nodes.data)

    @property
    def root(self) -> int:
        return len(self.nodes) - 1 if len(self.nodes) else IS_SUBSECTOR

    @cached_property
    def partitions(self) -> list[Partition]:
        def values(field: str) -> list[float]:
            wholes, fractions = map(self.wide_nodes.column, (field, f"{field}_fraction"))
            return [n + f / 65536 if f else n for n, f in zip(wholes, fractions, strict=True)]

        return list(zip(*map(values, PARTITION_FIELDS), strict=True))

    @cached_property
    def children(self) -> list[tuple[int, int]]:
        """For each node, the right and the left one."""
        return list(zip(*map(self.wide_nodes.column, ("right", "left")), strict=True))

    @cached_property
    def seg_ranges(self) -> list[range]:
        """For each subsector, the numbers of its segs."""
        pairs = zip(*map(self.wide_subsectors.column, ("first", "count")), strict=True)
        return [range(first, first + count) for first, count in pairs]

    @cached_property
    def seg_ends(self) -> "array[int]":
        """For each seg, the vertex at which it ends."""
        if not self.format.closed:
            return self.wide_segs.column("end")
        starts = self.wide_segs.column("start")
        ends = starts[1:] + starts[:1]
        for segs in self.seg_ranges:
            ends[segs[-1]] = starts[segs[0]]
        return ends

    @cached_property
    def seg_linedefs(self) -> list[int]:
        """For each seg, its linedef, or -1 for a miniseg."""
        miniseg = self.format.miniseg if self.format.closed else None
        return [-1 if line == miniseg else line for line in self.wide_segs.column("linedef")]

    def seg_sectors(self, level: Map) -> list[int]:
        """For each seg, the sector that it faces, or -1 if there is none."""
        sides = [[*level.sectors_on(side), None] for side in ("front", "back")]
        pairs = zip(self.wide_segs.column("back"), self.seg_linedefs, strict=True)
        return [-1 if (sector := sides[back][line]) is None else sector for back, line in pairs]

    def vertices(self, level: Map) -> list[tuple[float, float]]:
        """Those that the segs name: the map's own, and then the added ones."""
        points: list[tuple[float, float]] = list(zip(*level.coordinates(), strict=True))
        if level.format.is_text:
            points = [(x / 65536, y / 65536) for x, y in points]
        if self.format.extended:
            added = array("i", bytes(self.added.data))
            pairs = zip(added[::2], added[1::2], strict=True)
            points[self.own_vertices :] = ((x / 65536, y / 65536) for x, y in pairs)
        return points

    def box(self, node: int, side: int) -> tuple[int, int, int, int]:
        """The top, bottom, left and right around a node's right (0) or left (1) child."""
        top, bottom, left, right = (self.nodes.get(node, f"box{4 * side + i}") for i in range(4))
        return top, bottom, left, right

    def count_minisegs(self) -> int:
        return self.segs.column("linedef").count(self.format.miniseg) if self.format.closed else 0

    def count_splits(self) -> int:
        return count_splits(self.segs, self.format.miniseg if self.format.closed else None)

    def walk(self, start: int) -> Iterator[tuple[int, int]]:
        """Each child from `start` down with its depth, parents first and right before left."""
        pending = [(start, 0)]
        while pending:
            child, depth = pending.pop()
            yield child, depth
            if not child & IS_SUBSECTOR:
                right, left = self.children[child]
                pending += (left, depth + 1), (right, depth + 1)

    def locate(self, x: int, y: int) -> tuple[int, int, int]:
        """The subsector that an engine finds a point in, its parent node, and its side of that.

        The tree need not be checked. Raises BspforgeError if the nodes lead nowhere.
        """
        get, node, bit = self.nodes.get, len(self.nodes) - 1, self.format.subsector_bit
        for _ in range(min(len(self.nodes), _MAX_DEPTH)):
            # In the core's rows a partition is four 16.16 numbers.
            line = struct.unpack_from("4i", self.wide_nodes.data, node * NODE.size)
            side = point_on_side((x << 16) - line[0], (y << 16) - line[1], line[2], line[3])
            child = get(node, ("right", "left")[side])
            if bit <= child < bit + len(self.subsectors):
                return child - bit, node, side
            if (node := child) >= len(self.nodes):
                break
        raise BspforgeError(f"its nodes lead to no subsector at {(x, y)}")

    def check_nodes(self) -> None:
        """Raises BspforgeError unless every child exists and has one parent, so that walks end."""
        named = {self.root}
        nodes, subsectors = ("node", len(self.nodes)), ("subsector", len(self.subsectors))
        for number, children in enumerate(self.children):
            for child in children:
                kind, count = subsectors if child & IS_SUBSECTOR else nodes
                if child & ~IS_SUBSECTOR >= count or child in named:
                    problem = "already has a place" if child in named else "does not exist"
                    raise BspforgeError(
                        f"node {number} names {kind} {child & ~IS_SUBSECTOR}, which {problem}"
                    )
                named.add(child)

    def check(self, level: Map) -> None:
        """Raises BspforgeError unless an engine could load it with this map and walk it."""
        self.check_nodes()
        if self.own_vertices > len(level.vertices):
            raise BspforgeError(f"its nodes are for a map of {self.own_vertices:,} vertices")
        ranges, segs = self.seg_ranges, len(self.segs)
        if not ranges:
            raise BspforgeError("it has no subsector")
        _require(map(bool, ranges), "subsector", "has no seg")
        _require((r.stop <= segs for r in ranges), "subsector", "runs past the last seg")
        if sum(map(len, ranges)) > 2 * segs:
            raise BspforgeError("its subsectors share their segs many times over")

        own = self.own_vertices if self.format.extended else len(level.vertices)
        vertices, linedefs, lines = own + len(self.added), len(level.linedefs), self.seg_linedefs
        ends = zip(self.wide_segs.column("start"), self.seg_ends, strict=True)
        exist = (a < vertices and b < vertices for a, b in ends)
        _require(exist, "seg", "names a vertex that does not exist")
        _require((n < linedefs for n in lines), "seg", "names a linedef that does not exist")
        backs = self.wide_segs.column("back")
        _require((back <= 1 for back in backs), "seg", "is on neither side of its linedef")
        sectors = self.seg_sectors(level)
        sided = (sector >= 0 or line < 0 for sector, line in zip(sectors, lines, strict=True))
        _require(sided, "seg", "is on a side that has no sidedef")
        _require((sectors[r.start] >= 0 for r in ranges), "subsector", "starts with a miniseg")
