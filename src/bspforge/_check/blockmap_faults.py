"""Faults in a stored BLOCKMAP."""

from collections.abc import Iterator

import numpy as np

from bspforge._check.omissions import Omissions
from bspforge._check.report import Finding, error
from bspforge._check.stored_blockmap import BLOCK, StoredBlockmap
from bspforge._check.subject import MOST_FINDINGS, Subject, place
from bspforge._errors import BspforgeError
from bspforge._inspect.tree_arrays import Floats, Ints, runs

_GRAZE = 1  # a slanting line that gets no deeper into a block is met in the next one
_LINES_AT_ONCE = 4096


def _damage(blockmap: StoredBlockmap, linedefs: int) -> Iterator[Finding]:
    words, offsets, stops = blockmap.words, blockmap.offsets, blockmap.stops
    outside = offsets >= len(words)
    strangers = np.append(np.flatnonzero(words >= linedefs), len(words))
    stranger = strangers[np.searchsorted(strangers, np.minimum(offsets, len(words)))]
    for spoiled, complaint in (
        (outside, "starts past the end of the lump"),
        (~outside & (stops == len(words)), "has no end"),
        (stranger < stops, "names a linedef that does not exist"),
    ):
        if count := int(spoiled.sum()):
            block = int(spoiled.argmax())
            others = f", like {count - 1:,} more," * (count > 1)
            text = f"the list of block {block}{others} {complaint}"
            yield error("broken-blockmap", text, place(blockmap.centre(block)))


def _pieces(ends: Floats) -> tuple[Ints, Floats]:
    """Cuts lines at every block's edge. Gives each piece's line and middle."""
    starts, deltas = ends[:, 0], ends[:, 1] - ends[:, 0]
    numbers = np.arange(len(ends))
    cuts = [2.0 * numbers, 2.0 * numbers + 1]  # twice the line's number, plus the share of it
    for axis in (0, 1):
        low, high = np.sort(ends[..., axis] // BLOCK).astype(np.int64).T
        lines, nth = runs(high - low)
        edges = (low[lines] + nth + 1) * BLOCK
        cuts.append(2 * lines + (edges - starts[lines, axis]) / deltas[lines, axis])
    whole, shares = np.divmod(np.sort(np.concatenate(cuts)), 2)
    lines = whole[1:].astype(np.int64)
    middles = starts[lines] + deltas[lines] * (shares[1:] + shares[:-1])[:, None] / 2
    near_edge = (abs(middles % BLOCK - BLOCK / 2) > BLOCK / 2 - _GRAZE).any(1)
    grazes = near_edge & deltas[lines].all(1)
    kept = (np.diff(shares) > 0) & deltas[lines].any(1) & ~grazes
    return lines[kept], middles[kept]


def _lapses(
    subject: Subject, blockmap: StoredBlockmap, lines: Ints
) -> Iterator[tuple[Ints, Floats, bool]]:
    """Batches of lines, each with a place where it is missing, and whether that is off the grid."""
    for at in range(0, len(lines), _LINES_AT_ONCE):
        batch = lines[at : at + _LINES_AT_ONCE]
        owners, middles = _pieces(subject.ends[batch] - blockmap.origin)
        cells = (middles // BLOCK).astype(np.int64)
        outside = ((cells < 0) | (cells >= blockmap.size)).any(1)
        blocks = np.where(outside, 0, cells[:, 1] * blockmap.size[0] + cells[:, 0])
        unlisted = ~outside & ~blockmap.lists(blocks, batch[owners])
        for wrong in (outside, unlisted):
            found, first = np.unique(batch[owners[wrong]], return_index=True)
            if len(found):
                yield found, middles[wrong][first] + blockmap.origin, wrong is outside


def _missing_lines(
    subject: Subject, blockmap: StoredBlockmap, omissions: Omissions
) -> Iterator[Finding]:
    lines = np.flatnonzero((subject.sectors >= 0).any(1))
    if next(_lapses(subject, blockmap, lines), None) is None:
        return
    off_grid = []
    for found, places, outside in _lapses(subject, blockmap, lines[~omissions.unlisted()[lines]]):
        if outside:
            off_grid.append((len(found), found[0], places[0]))
            continue
        for line, at in zip(found[: MOST_FINDINGS + 1], places, strict=False):
            text = f"linedef {line} stops nothing, as its block does not list it,"
            yield error("unlisted-line", text, place(at))
    if off_grid:
        count, (_, line, at) = sum(row[0] for row in off_grid), off_grid[0]
        text = f"the blockmap's grid misses {count:,} of the linedefs, such as {line}"
        yield error("small-blockmap", text, place(at))


def blockmap_faults(subject: Subject, omissions: Omissions, for_vanilla: bool) -> Iterator[Finding]:
    lump = subject.entry.data("BLOCKMAP")
    if not lump and for_vanilla:
        yield error("no-blockmap", "it has no blockmap, which only ports build for themselves")
    if not lump or subject.level.format == "udmf":
        return
    try:
        blockmap = StoredBlockmap(lump)
    except BspforgeError as fault:
        yield error("broken-blockmap", str(fault))
        return
    if blockmap.is_wide and for_vanilla:
        yield error("blockmap-format", "BLOCKMAP is in XBM1 format, which vanilla cannot read")
    damage = list(_damage(blockmap, len(subject.level.linedefs)))
    yield from damage or _missing_lines(subject, blockmap, omissions)
