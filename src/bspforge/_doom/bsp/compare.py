"""How two builds of the same maps differ."""

import os
from collections.abc import Iterator, Mapping, Sequence

from bspforge._base.errors import BspforgeError, printable
from bspforge._base.record import Record
from bspforge._doom.bsp.describe import walkable_tree
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.reject import Rows, members, reject_size, unpack
from bspforge._doom.bsp.tree import Partition, Tree
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.map.entries import LUMP_ORDER, MapEntry, load_maps
from bspforge._doom.map.model import Map

Pairs = Mapping[int, tuple[int, ...]]


class TreeDifference(Record):
    """A place where two trees start to differ.

    Attributes:
        path: From the root of the first: R for a right child, L for a left one.
        first, second: The partition as (x, y, dx, dy); None for a subsector.
    """

    path: str
    first: Partition | None
    second: Partition | None


class MapDifference(Record):
    """One map in two WADs.

    Attributes:
        only_in: "first" or "second" if the other lacks the map; then nothing else is filled in.
        matches: Both have the map, with the same tree and the same reject.
        lumps: The names of the lumps whose bytes differ.
        nodes: None unless both have nodes.
        now_hidden, now_visible: For a monster's sector, the sectors whose bit the second REJECT
            sets or clears. None unless both lumps fit one number of sectors.
    """

    name: str
    matches: bool = False
    only_in: str | None = None
    lumps: tuple[str, ...] = ()
    nodes: tuple[TreeDifference, ...] | None = None
    now_hidden: Pairs | None = None
    now_visible: Pairs | None = None


def _alignment(first: Partition | None, second: Partition | None) -> float:
    """Positive if they are one line in one direction, negative if in opposite ones, else 0."""
    if not first or not second:
        return 0
    (x, y, dx, dy), (other_x, other_y, other_dx, other_dy) = first, second
    same_line = dx * other_dy == dy * other_dx and dx * (other_y - y) == dy * (other_x - x)
    return same_line * (dx * other_dx + dy * other_dy) or first == second


def _compare_trees(first: Tree, second: Tree) -> Iterator[TreeDifference]:
    pending = [("", first.root, second.root)]
    while pending:
        path, a, b = pending.pop()
        ours = None if a & IS_SUBSECTOR else first.partitions[a]
        theirs = None if b & IS_SUBSECTOR else second.partitions[b]
        if alignment := _alignment(ours, theirs):
            right, left = second.children[b][:: 1 if alignment > 0 else -1]
            pending += (
                (f"{path}L", first.children[a][1], left),
                (f"{path}R", first.children[a][0], right),
            )
        elif ours or theirs:
            yield TreeDifference(path=path, first=ours, second=theirs)


def _gained(old: Rows, new: Rows) -> Pairs:
    changes = (after & ~before for before, after in zip(old, new, strict=True))
    return {sector: tuple(members(bits)) for sector, bits in enumerate(changes) if bits}


def _sector_count(entry: MapEntry) -> int:
    if not entry.format.is_text or not entry.data("REJECT"):
        return entry.sector_count
    with entry.located():
        return len(Map(entry).sectors)


def _compare(first: MapEntry, second: MapEntry) -> MapDifference:
    both = first, second
    nodes = hidden = visible = None
    if all(find_tree(entry.contents()) for entry in both):
        nodes = tuple(_compare_trees(*map(walkable_tree, both)))
    count, other_count = map(_sector_count, both)
    if count == other_count > 0 and all(len(e.data("REJECT")) >= reject_size(count) for e in both):
        old, new = (unpack(entry.data("REJECT"), count) for entry in both)
        hidden, visible = _gained(old, new), _gained(new, old)
    names = dict.fromkeys([*LUMP_ORDER, *first.lumps, *second.lumps])
    changed = [name for name in names if bytes(first.data(name)) != bytes(second.data(name))]
    same_tree = nodes == () or (nodes is None and {"NODES", "SEGS", "ZNODES"}.isdisjoint(changed))
    same_reject = hidden == visible == {} or "REJECT" not in changed
    return MapDifference(
        name=first.name,
        matches=same_tree and same_reject,
        lumps=tuple(map(printable, changed)),
        nodes=nodes,
        now_hidden=hidden,
        now_visible=visible,
    )


def diff(
    first: str | os.PathLike[str],
    second: str | os.PathLike[str],
    *,
    maps: Sequence[str] | None = None,
) -> tuple[MapDifference, ...]:
    """Compare the trees and rejects of every map in two WADs, or of the named ones.

    Raises:
        BspforgeError: A file cannot be read, a tree is damaged, or the WADs have no map in common.
    """
    maps = [maps] if isinstance(maps, str) else maps
    paths = os.fspath(first), os.fspath(second)
    ours, theirs = ({entry.name: entry for entry in load_maps(path, maps)} for path in paths)
    if ours.keys().isdisjoint(theirs):
        raise BspforgeError(f"{printable(' and '.join(paths))} have no map in common")
    return tuple(
        _compare(ours[name], theirs[name])
        if name in ours and name in theirs
        else MapDifference(name=name, only_in="first" if name in ours else "second")
        for name in ours | theirs
    )
