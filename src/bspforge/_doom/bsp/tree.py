"""Walking a map's tree."""

from collections.abc import Iterator

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.table import Table

Partition = tuple[float, float, float, float]  # ints, unless they have a fraction


def _numbers(nodes: Table, field: str) -> list[float]:
    pairs = zip(nodes.column(field), nodes.column(f"{field}_fraction"), strict=True)
    return [whole + fraction / 65536 if fraction else whole for whole, fraction in pairs]


class Tree:
    def __init__(self, entry: MapEntry) -> None:
        self.stored = read_tree(entry.contents())
        nodes = self.stored.wide_nodes()
        columns = (_numbers(nodes, field) for field in ("x", "y", "dx", "dy"))
        self.partitions: list[Partition] = list(zip(*columns, strict=True))
        self.children = list(zip(nodes.column("right"), nodes.column("left"), strict=True))
        self.root = len(nodes) - 1 if len(nodes) else IS_SUBSECTOR
        self.subsector_count = len(self.stored.subsectors)
        self._check()

    def _check(self) -> None:
        """With no node named twice and the root never, every walk ends."""
        named = {self.root}
        for number, children in enumerate(self.children):
            for child in children:
                kind, count = (
                    ("subsector", self.subsector_count)
                    if child & IS_SUBSECTOR
                    else ("node", len(self.children))
                )
                if child & ~IS_SUBSECTOR >= count or child in named:
                    problem = "already has a place" if child in named else "does not exist"
                    raise BspforgeError(
                        f"node {number} names {kind} {child & ~IS_SUBSECTOR}, which {problem}"
                    )
                named.add(child)

    def walk(self, start: int) -> Iterator[tuple[int, int]]:
        """Each node and subsector from `start` down with its depth, right side first."""
        pending = [(start, 0)]
        while pending:
            child, depth = pending.pop()
            yield child, depth
            if not child & IS_SUBSECTOR:
                pending += ((below, depth + 1) for below in reversed(self.children[child]))

    def outline(self) -> Iterator[str]:
        for child, depth in self.walk(self.root):
            indent = "  " * depth if depth < 40 else f"{depth:>78}: "
            if child & IS_SUBSECTOR:
                yield f"{indent}subsector {child & ~IS_SUBSECTOR}"
            else:
                partition = self.partitions[child]
                yield f"{indent}node {child}: {partition[:2]} along {partition[2:]}"
