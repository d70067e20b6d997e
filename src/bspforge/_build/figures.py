"""Measuring a map's built lumps, whichever builder made them."""

from collections.abc import Mapping

from bspforge._archive.files import Buffer
from bspforge._build.report import Figures
from bspforge._doom import vanilla
from bspforge._doom.level import Level
from bspforge._doom.reject import hidden_percent


def measure(lumps: Mapping[str, Buffer], level: Level) -> Figures:
    segs, nodes = lumps.get("SEGS", b""), lumps.get("NODES", b"")
    readable = vanilla.has_vanilla_tree(segs, nodes)
    return Figures(
        segs=len(segs) // vanilla.SEG_BYTES if readable else None,
        splits=vanilla.count_splits(segs) if readable else None,
        subsectors=len(lumps.get("SSECTORS", b"")) // vanilla.SUBSECTOR_BYTES if readable else None,
        nodes=len(nodes) // vanilla.NODE_BYTES if readable else None,
        vertices=len(lumps["VERTEXES"]) // vanilla.VERTEX_BYTES,
        blockmap_bytes=len(lumps.get("BLOCKMAP", b"")) or None,
        reject_percent=hidden_percent(lumps.get("REJECT", b""), len(level.sectors)),
        linedefs=len(lumps["LINEDEFS"]) // level.linedefs.layout.size,
        sidedefs=len(lumps["SIDEDEFS"]) // level.sidedefs.layout.size,
        sectors=len(level.sectors),
        things=level.thing_count(),
    )
