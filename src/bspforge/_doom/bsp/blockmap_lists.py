"""Examining the lists of a Blockmap with numpy. They may overlap, so none is copied out."""

from collections.abc import Iterator

import numpy as np

from bspforge._doom.bsp.blockmap import BLOCK, Blockmap
from bspforge._doom.map.arrays import Floats, Ints

_GRAZE = 1  # a slanting line that gets no deeper into a block need not be listed in it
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


def _next_at(positions: Ints, starts: Ints, limit: int) -> Ints:
    """For each start, the first of the sorted positions that is not before it, or else `limit`."""
    return np.append(positions, limit)[np.searchsorted(positions, starts)]


def _lists(blockmap: Blockmap) -> tuple[Ints, Ints, Ints]:
    """The words, and where each block's list starts and stops. One with no end runs past them."""
    words, starts = np.array(blockmap.words, np.int64), np.array(blockmap.offsets, np.int64)
    return words, starts, _next_at(np.flatnonzero(words == blockmap.end_mark), starts, len(words))


def line_counts(blockmap: Blockmap) -> Ints:
    """How many linedefs each block has, by row and column; -1 if its list has no end."""
    words, starts, stops = _lists(blockmap)
    ended = stops < len(words)
    # Most builders put a 0 in every list, which stands for no linedef.
    padded = not words[starts[ended]].any() or not words[stops[ended] - 1].any()
    counts = np.where(ended, np.maximum(stops - starts - padded, 0), -1)
    return counts.reshape(blockmap.rows, blockmap.columns)


def broken_lists(blockmap: Blockmap, linedefs: int) -> Iterator[tuple[Ints, str]]:
    """The blocks whose lists cannot be followed, with what is wrong with them."""
    words, starts, stops = _lists(blockmap)
    outside = starts >= len(words)
    first_unknown = _next_at(np.flatnonzero(words >= linedefs), starts, len(words))
    for broken, complaint in (
        (outside, "starts past the end of the lump"),
        (~outside & (stops == len(words)), "has no end"),
        (first_unknown < stops, "names a linedef that does not exist"),
    ):
        if broken.any():
            yield np.flatnonzero(broken), complaint


def missing_lines(
    blockmap: Blockmap, ends: Floats, lines: Ints
) -> Iterator[tuple[Ints, Floats, bool]]:
    """Batches of `lines`, each with a place where it is missing, and whether that is off the grid.

    `ends` has the start and the end of every linedef.
    """
    words, starts, stops = _lists(blockmap)
    # Sorted by value and then by position, so that a search finds a linedef within a list.
    keys = np.sort(words * len(words) + np.arange(len(words)))
    for at in range(0, len(lines), _LINES_AT_ONCE):
        batch = lines[at : at + _LINES_AT_ONCE]
        owners, middles = _pieces(ends[batch] - blockmap.origin)
        cells = (middles // BLOCK).astype(np.int64)
        outside = ((cells < 0) | (cells >= (blockmap.columns, blockmap.rows))).any(1)
        blocks = np.where(outside, 0, cells[:, 1] * blockmap.columns + cells[:, 0])
        base = batch[owners] * len(words)
        listed = keys.searchsorted(base + starts[blocks]) < keys.searchsorted(base + stops[blocks])
        for wrong in (outside, ~outside & ~listed):
            found, first = np.unique(batch[owners[wrong]], return_index=True)
            if len(found):
                yield found, middles[wrong][first] + blockmap.origin, wrong is outside
