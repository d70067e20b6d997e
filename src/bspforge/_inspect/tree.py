"""Reading a map's vanilla tree."""

import struct
from collections.abc import Iterator

from bspforge._doom import vanilla
from bspforge._doom.maps import MapEntry
from bspforge._errors import BspforgeError

Partition = tuple[int, int, int, int]
SUBSECTOR = 0x8000


class Tree:
    def __init__(self, entry: MapEntry) -> None:
        self.segs, nodes = entry.data("SEGS"), entry.data("NODES")
        if not vanilla.has_vanilla_tree(self.segs, nodes):
            raise BspforgeError("it has no nodes in vanilla's format")
        if len(nodes) % vanilla.NODE_BYTES:
            raise BspforgeError(f"NODES ends inside node {len(nodes) // vanilla.NODE_BYTES}")
        rows = list(struct.iter_unpack("<4h16x2H", nodes))
        self.partitions: list[Partition] = [row[:4] for row in rows]
        self.children: list[tuple[int, int]] = [row[4:] for row in rows]
        self.root = len(rows) - 1 if rows else SUBSECTOR
        self.subsector_count = len(entry.data("SSECTORS")) // vanilla.SUBSECTOR_BYTES
        self._check()

    def _check(self) -> None:
        """With no node named twice and the root never, every walk ends."""
        named = {self.root}
        for number, children in enumerate(self.children):
            for child in children:
                kind, count = (
                    ("subsector", self.subsector_count)
                    if child & SUBSECTOR
                    else ("node", len(self.children))
                )
                if child & ~SUBSECTOR >= count or child in named:
                    problem = "already has a place" if child in named else "does not exist"
                    raise BspforgeError(
                        f"node {number} names {kind} {child & ~SUBSECTOR}, which {problem}"
                    )
                named.add(child)

    def walk(self, start: int) -> Iterator[tuple[int, int]]:
        """Each node and subsector from `start` down with its depth, right side first."""
        pending = [(start, 0)]
        while pending:
            child, depth = pending.pop()
            yield child, depth
            if not child & SUBSECTOR:
                pending += ((below, depth + 1) for below in reversed(self.children[child]))

    def outline(self) -> Iterator[str]:
        for child, depth in self.walk(self.root):
            indent = "  " * depth if depth < 40 else f"{depth:>78}: "
            if child & SUBSECTOR:
                yield f"{indent}subsector {child & ~SUBSECTOR}"
            else:
                partition = self.partitions[child]
                yield f"{indent}node {child}: {partition[:2]} along {partition[2:]}"
