"""One view in full, as core/render_limits/sketch.hpp describes it."""

import struct
from typing import NamedTuple

from bspforge._base.record import Record
from bspforge._doom.bsp.tree_arrays import TreeArrays

SURFACES = "floor", "ceiling"


class Visplane(NamedTuple):
    """`sector` is the first that needed it. `is_piece`: an earlier one has the same look."""

    sector: int
    surface: str
    height: int
    is_piece: bool


class Drawseg(NamedTuple):
    """Attributes:
    stands_free: It is solid, and touches nothing solid that was drawn before it.
    has_step: The floor or the ceiling behind it has another height.
    """

    seg: int
    linedef: int
    openings: int
    stands_free: bool
    has_step: bool


class Sketch(Record):
    visplanes: list[Visplane]
    drawsegs: list[Drawseg]
    pixels: bytes


def read_sketch(tree: TreeArrays, planes: bytes, walls: bytes, pixels: bytes) -> Sketch:
    return Sketch(
        visplanes=[
            Visplane(sector, SURFACES[surface], height, bool(is_piece))
            for sector, surface, height, is_piece in struct.iter_unpack("4i", planes)
        ],
        drawsegs=[
            Drawseg(seg, int(tree.linedef[seg]), openings, bool(stands_free), bool(has_step))
            for seg, openings, stands_free, has_step in struct.iter_unpack("4i", walls)
        ],
        pixels=pixels,
    )
