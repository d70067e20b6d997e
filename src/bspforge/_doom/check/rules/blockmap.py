"""Faults in a stored BLOCKMAP."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault, error
from bspforge._doom.bsp.blockmap import Blockmap, read_blockmap
from bspforge._doom.bsp.blockmap_lists import broken_lists, missing_lines
from bspforge._doom.check.omissions import optional_in_blockmap
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded


def _broken_lists(blockmap: Blockmap, linedefs: int) -> Iterator[Fault]:
    for blocks, complaint in broken_lists(blockmap, linedefs):
        block = int(blocks[0])
        others = f", like {len(blocks) - 1:,} more," * (len(blocks) > 1)
        text = f"the list of block {block}{others} {complaint}"
        yield error("broken-blockmap", text, rounded(blockmap.centre(block)))


def _unlisted_lines(subject: Subject, blockmap: Blockmap) -> Iterator[Fault]:
    lines = np.flatnonzero((subject.sectors >= 0).any(1))
    if next(missing_lines(blockmap, subject.ends, lines), None) is None:
        return  # the usual case, which need not work out what may be left out
    needed = lines[~optional_in_blockmap(subject.level, subject.prepared)[lines]]
    off_grid = []
    for found, places, outside in missing_lines(blockmap, subject.ends, needed):
        if outside:
            off_grid.append((len(found), found[0], places[0]))
            continue
        for line, at in zip(found[: MOST_FAULTS + 1], places, strict=False):
            text = f"linedef {line} stops nothing, as its block does not list it,"
            yield error("unlisted-line", text, rounded(at), linedefs=[line])
    if off_grid:
        count, (_, line, at) = sum(row[0] for row in off_grid), off_grid[0]
        text = f"the blockmap's grid misses {count:,} of the linedefs, such as {line}"
        yield error("small-blockmap", text, rounded(at), linedefs=[line])


def faults(subject: Subject) -> Iterator[Fault]:
    lump = subject.entry.data("BLOCKMAP")
    if not lump and subject.for_vanilla:
        yield error("no-blockmap", "it has no blockmap, which only ports build for themselves")
    if not lump or subject.level.format.is_text:
        return
    try:
        blockmap = read_blockmap(lump)
    except BspforgeError as problem:
        yield error("broken-blockmap", str(problem))
        return
    if blockmap.is_wide and subject.for_vanilla:
        yield error("blockmap-format", "BLOCKMAP is in XBM1 format, which vanilla cannot read")
    damage = list(_broken_lists(blockmap, len(subject.level.linedefs)))
    yield from damage or _unlisted_lines(subject, blockmap)
