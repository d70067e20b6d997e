"""Measuring a map's built lumps, whichever builder made them."""

from collections.abc import Mapping
from contextlib import suppress

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._doom.bsp.reject import hidden_percent
from bspforge._doom.bsp.tree_lumps import read_tree
from bspforge._doom.build.report import Figures
from bspforge._doom.map.model import Map
from bspforge._doom.map.table import Table


def measure(lumps: Mapping[str, Buffer], level: Map) -> Figures:
    def count(table: Table) -> int:
        return len(table) if level.format.is_text else len(lumps[table.lump]) // table.layout.size

    tree = None
    with suppress(BspforgeError):  # a damaged tree is a reason to rebuild, not to refuse
        tree = read_tree(lumps)
    return Figures(
        node_format=tree.format.name if tree else None,
        segs=len(tree.segs) if tree else None,
        splits=tree.count_splits() if tree else None,
        subsectors=len(tree.subsectors) if tree else None,
        nodes=len(tree.nodes) if tree else None,
        vertices=count(level.vertices) + (len(tree.added) if tree else 0),
        blockmap_bytes=len(lumps.get("BLOCKMAP", b"")) or None,
        reject_percent=hidden_percent(lumps.get("REJECT", b""), len(level.sectors)),
        linedefs=count(level.linedefs),
        sidedefs=count(level.sidedefs),
        sectors=len(level.sectors),
        things=len(level.things),
    )
