"""What a builder may leave out of the lumps on purpose, and so is no fault.

`level` is the map as it is stored, and `prepared` the same map after a build's effects.
"""

import numpy as np
from numpy.typing import NDArray

from bspforge._doom.bsp.tree_arrays import TreeArrays
from bspforge._doom.build.effects import trimming
from bspforge._doom.build.effects.merging import merged_lines, stand_ins
from bspforge._doom.build.effects.tags import TAG_NO_COLLISION, TAG_NO_SEGS
from bspforge._doom.map.arrays import Bools, sectors_of
from bspforge._doom.map.model import Map
from bspforge._doom.map.prepared import (
    NO_BACK_SEG,
    NO_COLLISION,
    NO_FRONT_SEG,
    NO_SEGS,
    UNREACHABLE,
    PreparedMap,
)

Traits = NDArray[np.uint8]  # for each linedef, as in PreparedMap

SIDE_TRAITS = np.array([NO_FRONT_SEG, NO_BACK_SEG], np.uint8)


def _with_every_effect(level: Map, prepared: PreparedMap) -> PreparedMap:
    """The stored level, with the traits of every effect that any builder may apply."""
    marked = PreparedMap(level)
    count = min(len(marked.traits), len(prepared.traits))
    marked.traits[:count] = prepared.traits[:count]
    if level.has_effects:
        tags = np.array(level.tags())
        marked.mark(np.flatnonzero(tags == TAG_NO_SEGS).tolist(), NO_SEGS)
        marked.mark(np.flatnonzero(tags == TAG_NO_COLLISION).tolist(), NO_COLLISION)
    return marked


def seg_traits(level: Map, prepared: PreparedMap, tree: TreeArrays | None) -> Traits:
    """The traits that the tree was built with: only a side without segs counts as hidden."""
    marked = _with_every_effect(level, prepared)
    has_segs = np.zeros((len(marked.traits), 2), bool)
    if tree:
        real = tree.linedef >= 0
        has_segs[tree.linedef[real], tree.back[real]] = True
        if (~has_segs & (sectors_of(level) >= 0)).any():
            trimming.skip_invisible_sides(marked, cautious=False)
            trimming.skip_shut_backs(marked, cautious=False)
    not_applied = has_segs @ SIDE_TRAITS | has_segs.all(1) * UNREACHABLE
    return np.array(marked.traits, np.uint8) & ~not_applied.astype(np.uint8)


def optional_in_blockmap(level: Map, prepared: PreparedMap) -> Bools:
    """For each linedef, whether the blockmap can do without it."""
    traits = np.array(_with_every_effect(level, prepared).traits, np.uint8)
    marks: Bools = traits & NO_COLLISION != 0
    marks[list(trimming.idle_lines(level, cautious=False))] = True
    marks[merged_lines(level, stand_ins(level))] = True
    return marks
