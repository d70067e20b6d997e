"""How full a stored blockmap's blocks are, whatever state the lump is in."""

import numpy as np

from bspforge._base.files import Buffer
from bspforge._base.record import Record
from bspforge._doom.bsp.blockmap import XBM1
from bspforge._doom.bsp.tree_arrays import Ints

_HEADER_WORDS = 4
_WIDEST = 1024  # twice the blocks that span all coordinates


class Blocks(Record):
    """`counts` has the linedefs of each block by row and column, or -1 if its list has no end."""

    x: int
    y: int
    counts: Ints


def read_blocks(lump: Buffer) -> Blocks | None:
    """None if not even the grid can be made out."""
    size, start = (4, len(XBM1)) if lump[: len(XBM1)] == XBM1 else (2, 0)
    if len(lump) < start + size * _HEADER_WORDS:
        return None
    words = np.frombuffer(lump, f"<i{size}", (len(lump) - start) // size, start)
    x, y, columns, rows = words[:_HEADER_WORDS].tolist()
    offsets = words[_HEADER_WORDS:][: columns * rows].view(f"<u{size}").astype(np.int64)
    if not (0 < columns <= _WIDEST and 0 < rows <= _WIDEST and len(offsets) == columns * rows):
        return None
    ends = np.append(np.flatnonzero(words == -1), len(words))
    offsets = np.minimum(offsets, len(words))
    end = ends[np.searchsorted(ends, offsets)]
    whole = end < len(words)
    # Most builders put a 0 in every list, which stands for no linedef.
    padded = not words[offsets[whole]].any() or not words[end[whole] - 1].any()
    counts = np.where(whole, np.maximum(end - offsets - padded, 0), -1)
    shift = 16 if size == 4 else 0
    return Blocks(x=x >> shift, y=y >> shift, counts=counts.reshape(rows, columns))
