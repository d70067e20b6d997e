"""The sectors that a map's old nodes gave to things that its lines do not place.

A thing on a vertex or a wall, or in the void, is wherever the tree happens to put it. The mapper
has seen and kept that, so a rebuild keeps it too.
"""

import struct
from collections.abc import Mapping

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._doom.bsp.tree import Tree
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.map.model import Map

_THING = struct.Struct("3i")  # x, y and sector, as in the core
_MOST_PINS = 64  # each costs five nodes; a map with more has left a heap of things in the void
_ROUNDING = 2


def _sector_of(tree: Tree, level: Map, seg: int, box: tuple[int, ...]) -> int | None:
    """The sector of an old seg; None if its linedef has since been moved out of its node's box."""
    if seg >= len(tree.segs) or (line := tree.segs.get(seg, "linedef")) >= len(level.linedefs):
        return None
    top, bottom, left, right = box
    ends = [level.position(level.linedefs.get(line, end)) for end in ("start", "end")]
    for values, low, high in zip(
        zip(*ends, strict=True), (left, bottom), (right, top), strict=True
    ):
        if max(values) < low - _ROUNDING or min(values) > high + _ROUNDING:
            return None
    sidedef = level.linedefs.get(line, "back" if tree.segs.get(seg, "back") else "front")
    return None if sidedef == level.no_sidedef else level.sidedefs.get(sidedef, "sector")


def old_sectors(things: bytes, level: Map, old: Mapping[str, Buffer]) -> bytes:
    """The things that the old tree put in another sector than the new tree does.

    `things` and the result are rows of x, y and sector: the new sector in, the old one out.
    """
    if not things:
        return b""
    moved = []
    try:
        tree = read_tree(old)
        subsectors = tree.wide_subsectors
        for x, y, new in _THING.iter_unpack(things):
            subsector, node, child = tree.locate(x, y)
            box = tree.box(node, child)
            sector = _sector_of(tree, level, subsectors.get(subsector, "first"), box)
            if sector not in (None, new):
                moved.append(_THING.pack(x, y, sector))
    except BspforgeError:  # missing or damaged nodes have nothing to keep
        return b""
    return b"".join(moved[:_MOST_PINS])
