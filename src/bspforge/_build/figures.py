"""Measuring a map's built lumps, whichever builder made them."""

from collections.abc import Mapping

from bspforge._archive.files import Buffer
from bspforge._build.report import Figures
from bspforge._doom import vanilla
from bspforge._doom.reject import hidden_percent

_OTHER_NODE_FORMATS = (b"XNOD", b"ZNOD", b"xNd4")


def measure(lumps: Mapping[str, Buffer], sectors: int) -> Figures:
    segs, nodes = lumps.get("SEGS", b""), lumps.get("NODES", b"")
    readable = (
        len(segs) > 0
        and len(segs) % vanilla.SEG_BYTES == 0
        and bytes(nodes[:4]) not in _OTHER_NODE_FORMATS
    )
    return Figures(
        segs=len(segs) // vanilla.SEG_BYTES if readable else None,
        splits=vanilla.count_splits(segs) if readable else None,
        subsectors=len(lumps.get("SSECTORS", b"")) // vanilla.SUBSECTOR_BYTES if readable else None,
        nodes=len(nodes) // vanilla.NODE_BYTES if readable else None,
        vertices=len(lumps["VERTEXES"]) // vanilla.VERTEX_BYTES,
        blockmap_bytes=len(lumps.get("BLOCKMAP", b"")) or None,
        reject_percent=hidden_percent(lumps.get("REJECT", b""), sectors),
    )
