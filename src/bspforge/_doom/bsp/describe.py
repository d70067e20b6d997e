"""The shape of a WAD's trees."""

import os
from collections.abc import Iterator, Sequence

from bspforge._base.errors import located, printable
from bspforge._base.record import Record
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.map.entries import load_maps


class TreeInfo(Record):
    """One map's tree.

    Attributes:
        mean_depth: Over the subsectors.
        merit: The total depth, from 0 for the worst tree of this size to 1 for the best.
        balance: The smaller over the larger number of nodes under the root.
        diagonals: Partitions that are neither level nor upright.
    """

    name: str
    max_depth: int
    mean_depth: float
    merit: float
    balance: float
    splits: int
    diagonals: int
    nodes: int
    subsectors: int
    segs: int
    node_format: str = "vanilla"


def _merit(depths: list[int]) -> float:
    leaves = len(depths)
    full = leaves.bit_length() - 1
    best = leaves * full + 2 * (leaves - 2**full)
    worst = leaves * (leaves + 1) // 2 - 1
    return (worst - sum(depths)) / (worst - best) if worst > best else 1.0


def _describe(name: str, tree: Tree) -> TreeInfo:
    depths = [depth for child, depth in tree.walk(tree.root) if child & IS_SUBSECTOR]
    halves = [
        sum(not child & IS_SUBSECTOR for child, _ in tree.walk(top))
        for top in (tree.children[-1] if tree.children else ())
    ]
    return TreeInfo(
        name=name,
        max_depth=max(depths),
        mean_depth=sum(depths) / len(depths),
        merit=_merit(depths),
        balance=min(halves) / max(halves) if any(halves) else 1.0,
        splits=tree.stored.count_splits(),
        diagonals=sum(1 for *_, dx, dy in tree.partitions if dx and dy),
        nodes=len(tree.children),
        subsectors=tree.subsector_count,
        segs=len(tree.stored.segs),
        node_format=tree.stored.format.name,
    )


def trees_of(
    source: str | os.PathLike[str], maps: Sequence[str] | None
) -> Iterator[tuple[str, Tree]]:
    entries = load_maps(source, [maps] if isinstance(maps, str) else maps)
    if maps is None:  # those that are not built are passed over, unless that is all of them
        entries = [e for e in entries if find_tree(e.contents())] or entries
    for entry in entries:
        with located(printable(os.fspath(source))), located(entry.place):
            tree = Tree(entry)
        yield entry.name, tree


def info(
    source: str | os.PathLike[str], *, maps: Sequence[str] | None = None
) -> tuple[TreeInfo, ...]:
    """Describe the tree of every built map in a WAD, or of the named ones.

    Raises:
        BspforgeError: The file cannot be read, or a map has no sound nodes.
    """
    return tuple(_describe(name, tree) for name, tree in trees_of(source, maps))
