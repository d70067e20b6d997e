"""A BLOCKMAP from any builder as arrays. Its lists may overlap, so none is ever copied out."""

import numpy as np
from numpy.typing import NDArray

from bspforge._archive.files import Buffer
from bspforge._doom.blockmap import XBM1
from bspforge._errors import BspforgeError
from bspforge._inspect.tree_arrays import Floats, Ints

BLOCK = 128
_HEADER_WORDS = 4


class StoredBlockmap:
    """Raises BspforgeError if its header or its table of offsets is not whole.

    Attributes:
        origin, size: Each has an x and a y; the size is in blocks.
        offsets, stops: For each block, where its list starts and ends among the words. One without
            an end stops after the last word.
    """

    def __init__(self, lump: Buffer) -> None:
        self.is_wide = lump[: len(XBM1)] == XBM1
        body, width = (lump[len(XBM1) :], 4) if self.is_wide else (lump, 2)
        if len(body) < _HEADER_WORDS * width:
            raise BspforgeError("BLOCKMAP ends inside its header")
        self.words: Ints = np.frombuffer(body, f"<u{width}", len(body) // width).astype(np.int64)
        self.origin = np.frombuffer(body, f"<i{width}", 2) / (65536 if self.is_wide else 1)
        self.size = self.words[2:_HEADER_WORDS]
        columns, rows = self.size.tolist()
        if not columns * rows:
            raise BspforgeError("BLOCKMAP has no blocks")
        self.offsets = self.words[_HEADER_WORDS : _HEADER_WORDS + min(columns * rows, len(body))]
        if len(self.offsets) < columns * rows:
            raise BspforgeError(
                f"BLOCKMAP ends inside the offsets of its {columns} x {rows} blocks"
            )
        ends = np.append(np.flatnonzero(self.words == 256**width - 1), len(self.words))
        self.stops: Ints = ends[np.searchsorted(ends, np.minimum(self.offsets, len(self.words)))]
        self._entries = np.sort(self.words * len(self.words) + np.arange(len(self.words)))

    def centre(self, block: int) -> Floats:
        row, column = divmod(block, self.size[0])
        point: Floats = self.origin + (np.array([column, row]) + 0.5) * BLOCK
        return point

    def lists(self, blocks: Ints, linedefs: Ints) -> NDArray[np.bool_]:
        """Whether each block lists its linedef."""
        base = linedefs * len(self.words)
        before = np.searchsorted(self._entries, base + self.offsets[blocks])
        return before < np.searchsorted(self._entries, base + self.stops[blocks])
