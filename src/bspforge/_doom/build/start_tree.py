"""`--nodes improve`: choosing the stored tree that a map's build starts from."""

import os
from collections.abc import Sequence

from bspforge import _core
from bspforge._base.errors import BspforgeError
from bspforge._base.files import same_file
from bspforge._doom.bsp.tree_lumps import find_tree, read_tree
from bspforge._doom.map.entries import MapEntry, open_maps
from bspforge._doom.map.prepared import PreparedMap

_SAMPLED_NODES = 128
# The share of a tree's partitions that must start at one of the map's vertices. Under another name
# it takes more, since maps that are drawn on a grid have some vertices in common by chance.
_LEAST_FIT, _LEAST_FIT_RENAMED = 0.2, 0.5


def read_start_maps(path: str | os.PathLike[str], output: str) -> list[MapEntry]:
    """The maps of `--from`. It may name the output, which the first run has yet to write."""
    path = os.fspath(path)
    return [] if same_file(path, output) and not os.path.exists(path) else open_maps(path).maps


def _fit(entry: MapEntry, vertices: set[tuple[int, int]]) -> float:
    """The share of its partitions that start at a vertex. Raises BspforgeError if it is damaged."""
    tree = read_tree(entry.contents())
    if not _core.is_well_formed(bytes(tree.wide_nodes.data), len(tree.subsectors)):
        raise BspforgeError("its nodes do not form a tree")
    step = len(tree.nodes) // _SAMPLED_NODES + 1
    starts = list(zip(*(tree.nodes.column(axis)[::step] for axis in "xy"), strict=True))
    return sum(start in vertices for start in starts) / len(starts) if starts else 1


def _objection(entry: MapEntry, vertices: set[tuple[int, int]]) -> str | None:
    if not find_tree(entry.contents()):
        return "has no nodes"
    try:
        return (
            "has nodes that do not fit its vertices" if _fit(entry, vertices) < _LEAST_FIT else None
        )
    except BspforgeError as error:
        return f"has damaged nodes ({error})"


def _best_fitting(others: Sequence[MapEntry], vertices: set[tuple[int, int]]) -> MapEntry | None:
    """Editors hand a map to the builder under a name of their own."""
    fits = {
        other: _fit(other, vertices)
        for other in others
        if not _objection(other, vertices) and read_tree(other.contents()).nodes
    }
    best = max(fits, key=fits.__getitem__, default=None)
    return best if best and fits[best] >= _LEAST_FIT_RENAMED else None


def choose_start(
    entry: MapEntry, prepared: PreparedMap, others: Sequence[MapEntry] | None
) -> MapEntry | None:
    """The map whose tree serves this one: one of `others` if they are given, or else its own.

    The map gets a warning if the tree that was asked for is of no use.
    """
    vertices = set(zip(*map(prepared.level.vertices.column, "xy"), strict=True))
    own = _objection(entry, vertices)
    if others is None:
        if not own:
            return entry
        hint = "; --from FILE takes them from another WAD" * (not find_tree(entry.contents()))
        prepared.warn_map("no-start-tree", f"it {own}, so its tree is built anew{hint}")
        return None
    named = next((other for other in reversed(others) if other.name == entry.name), None)
    objection = _objection(named, vertices) if named else None
    if named and not objection:
        return named
    if renamed := _best_fitting(others, vertices):
        return renamed
    reason = (
        f"the map of that name in --from's file {objection}"
        if named
        else "--from's file has no tree that fits it"
    )
    outcome = "its tree is built anew" if own else "it starts from its own nodes"
    prepared.warn_map("no-start-tree", f"{reason}, so {outcome}")
    return None if own else entry
