"""The shape of a WAD's trees."""

import os
from collections.abc import Iterator, Sequence

from bspforge._base.record import Record
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.bsp.tree_lumps import find_tree, read_tree
from bspforge._doom.map.entries import MapEntry, load_maps

_MAX_INDENT = 40  # levels; a deeper line shows its depth as a number


class TreeInfo(Record):
    """One map's tree.

    Attributes:
        mean_depth: Over the subsectors.
        merit: The total depth, from 0 for the worst tree of this size to 1 for the best.
        balance: The smaller over the larger number of nodes under the root.
        diagonals: Partitions that are neither horizontal nor vertical.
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
        splits=tree.count_splits(),
        diagonals=sum(1 for *_, dx, dy in tree.partitions if dx and dy),
        nodes=len(tree.children),
        subsectors=len(tree.subsectors),
        segs=len(tree.segs),
        node_format=tree.format.name,
    )


def built_maps(source: str | os.PathLike[str], maps: Sequence[str] | None) -> list[MapEntry]:
    """The named maps, or else those that have nodes. If none has any, all, for the error."""
    entries = load_maps(source, [maps] if isinstance(maps, str) else maps)
    if maps is None:
        return [entry for entry in entries if find_tree(entry.contents())] or entries
    return entries


def walkable_tree(entry: MapEntry) -> Tree:
    with entry.located():
        tree = read_tree(entry.contents())
        tree.check_nodes()
    return tree


def outline(tree: Tree) -> Iterator[str]:
    """A line for each node and subsector, indented by its depth."""
    for child, depth in tree.walk(tree.root):
        indent = "  " * depth if depth < _MAX_INDENT else f"{depth}: ".rjust(2 * _MAX_INDENT)
        if child & IS_SUBSECTOR:
            yield f"{indent}subsector {child & ~IS_SUBSECTOR}"
        else:
            partition = tree.partitions[child]
            yield f"{indent}node {child}: {partition[:2]} along {partition[2:]}"


def info(
    source: str | os.PathLike[str], *, maps: Sequence[str] | None = None
) -> tuple[TreeInfo, ...]:
    """Describe the tree of every built map in a WAD, or of the named ones.

    Raises:
        BspforgeError: The file cannot be read, or a map has no sound nodes.
    """
    return tuple(_describe(e.name, walkable_tree(e)) for e in built_maps(source, maps))
