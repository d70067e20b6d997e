"""What `bspforge info --tree --json` prints. docs/inspect.md describes the fields."""

from collections.abc import Iterable

from bspforge._base.errors import BspforgeError
from bspforge._doom.bsp.public_tree import Node, Subsector, public_tree
from bspforge._doom.bsp.tree_lumps import NO_NODES
from bspforge._doom.map.entries import MapEntry
from bspforge._doom.map.model import Map

VERSION = 1  # raised when a field goes or changes its meaning


def _reference(child: Node | Subsector) -> dict[str, int]:
    return {"node" if isinstance(child, Node) else "subsector": child.index}


def _map_record(entry: MapEntry) -> dict[str, object]:
    with entry.located():
        if not (tree := public_tree(entry, Map(entry))):
            raise BspforgeError(NO_NODES)
    return {
        "name": entry.name,
        "node_format": tree.format,
        "root": _reference(tree.root),
        "nodes": [
            {
                **{name: getattr(node, name) for name in ("x", "y", "dx", "dy")},
                "right": _reference(node.right),
                "left": _reference(node.left),
                "right_box": node.right_box,
                "left_box": node.left_box,
            }
            for node in tree.nodes
        ],
        "subsectors": [
            {"sector": leaf.sector, "segs": [seg.index for seg in leaf.segs]}
            for leaf in tree.subsectors
        ],
        "segs": [
            {"start": seg.start, "end": seg.end, "linedef": seg.linedef, "side": seg.side}
            for seg in tree.segs
        ],
        "vertices": tree.vertices,
    }


def trees_document(entries: Iterable[MapEntry]) -> dict[str, object]:
    return {"format": "bspforge-tree", "version": VERSION, "maps": list(map(_map_record, entries))}
