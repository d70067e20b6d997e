"""A BLOCKMAP from any builder as arrays. Its lists may overlap, so none is ever copied out."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from bspforge._base.errors import BspforgeError
from bspforge._base.files import Buffer
from bspforge._doom.bsp.blockmap import XBM1

Ints = NDArray[np.int64]
Floats = NDArray[np.float64]

BLOCK = 128
_HEADER_WORDS = 4
_GRAZE = 1  # a slanting line that gets no deeper into a block is met in the next one
_LINES_AT_ONCE = 4096


def _pieces(ends: Floats) -> tuple[Ints, Floats]:
    """Cuts lines at every block's edge. Gives each piece's line and middle."""
    starts, deltas = ends[:, 0], ends[:, 1] - ends[:, 0]
    numbers = np.arange(len(ends))
    cuts = [2.0 * numbers, 2.0 * numbers + 1]  # twice the line's number, plus the share of it
    for axis in (0, 1):
        low, high = np.sort(ends[..., axis] // BLOCK).astype(np.int64).T
        lines = np.repeat(numbers, high - low)
        edges = (high[lines] - (high - low).cumsum()[lines] + np.arange(len(lines)) + 1) * BLOCK
        cuts.append(2 * lines + (edges - starts[lines, axis]) / deltas[lines, axis])
    whole, shares = np.divmod(np.sort(np.concatenate(cuts)), 2)
    lines = whole[1:].astype(np.int64)
    middles = starts[lines] + deltas[lines] * (shares[1:] + shares[:-1])[:, None] / 2
    near_edge = (abs(middles % BLOCK - BLOCK / 2) > BLOCK / 2 - _GRAZE).any(1)
    grazes = near_edge & deltas[lines].all(1)
    kept = (np.diff(shares) > 0) & deltas[lines].any(1) & ~grazes
    return lines[kept], middles[kept]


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

    def _lists(self, blocks: Ints, linedefs: Ints) -> NDArray[np.bool_]:
        """Whether each block lists its linedef."""
        base = linedefs * len(self.words)
        before = np.searchsorted(self._entries, base + self.offsets[blocks])
        return before < np.searchsorted(self._entries, base + self.stops[blocks])

    def damage(self, linedefs: int) -> Iterator[tuple[Ints, str]]:
        """The blocks whose lists cannot be followed, with what is wrong with them."""
        words, offsets, stops = self.words, self.offsets, self.stops
        outside = offsets >= len(words)
        strangers = np.append(np.flatnonzero(words >= linedefs), len(words))
        stranger = strangers[np.searchsorted(strangers, np.minimum(offsets, len(words)))]
        for spoiled, complaint in (
            (outside, "starts past the end of the lump"),
            (~outside & (stops == len(words)), "has no end"),
            (stranger < stops, "names a linedef that does not exist"),
        ):
            if spoiled.any():
                yield np.flatnonzero(spoiled), complaint

    def lapses(self, ends: Floats, lines: Ints) -> Iterator[tuple[Ints, Floats, bool]]:
        """Batches of `lines`, each with a place where it is missing, and if that is off the grid.

        `ends` has the start and the end of every linedef.
        """
        for at in range(0, len(lines), _LINES_AT_ONCE):
            batch = lines[at : at + _LINES_AT_ONCE]
            owners, middles = _pieces(ends[batch] - self.origin)
            cells = (middles // BLOCK).astype(np.int64)
            outside = ((cells < 0) | (cells >= self.size)).any(1)
            blocks = np.where(outside, 0, cells[:, 1] * self.size[0] + cells[:, 0])
            unlisted = ~outside & ~self._lists(blocks, batch[owners])
            for wrong in (outside, unlisted):
                found, first = np.unique(batch[owners[wrong]], return_index=True)
                if len(found):
                    yield found, middles[wrong][first] + self.origin, wrong is outside
