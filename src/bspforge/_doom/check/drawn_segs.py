"""The part of a tree that the renderer draws, measured against the linedefs."""

import numpy as np

from bspforge._base.record import Record
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.bsp.tree_arrays import TreeArrays
from bspforge._doom.build.effects.tags import BORROW_SPECIAL
from bspforge._doom.map.arrays import Bools, Floats, Ints, numbers, runs
from bspforge._doom.map.model import Map

SEG_ROUNDING = 2  # how far rounding to whole coordinates may move the end of a seg


class DrawnSegs(Record):
    """The segs that lie along a linedef, have a length, and are in a subsector that is reached.

    Attributes:
        reached_nodes: Those that the root leads to, each before its children.
        is_reached: For each subsector.
        depth: Of the deepest subsector.
        number, subsector, linedef, back, ends: For each drawn seg.
        borrowed: For each, whether an effect may have given it another linedef's number.
        offsets: For each and for both its ends, the vector from its linedef's start.
        lengths, directions: For each linedef. A direction has the length 1.
        specials: For each linedef; all 0 if node builders heed none in this format.
    """

    tree: TreeArrays
    reached_nodes: Ints
    is_reached: Bools
    depth: int
    number: Ints
    subsector: Ints
    linedef: Ints
    back: Ints
    ends: Floats
    borrowed: Bools
    offsets: Floats
    lengths: Floats
    directions: Floats
    specials: Ints


def drawn_segs(tree: TreeArrays, level: Map, line_ends: Floats) -> DrawnSegs:
    reached, depths = np.array(list(tree.stored.walk(tree.stored.root)), np.int64).T
    is_reached = np.zeros(len(tree.first), bool)
    is_reached[reached[reached >= IS_SUBSECTOR] - IS_SUBSECTOR] = True
    subsectors, places = runs(tree.count * is_reached)
    segs = tree.first[subsectors] + places
    ends = tree.vertices[np.stack([tree.start[segs], tree.end[segs]], 1)]
    drawn = (tree.linedef[segs] >= 0) & (ends[:, 0] != ends[:, 1]).any(1)
    linedefs = tree.linedef[segs[drawn]]
    specials = numbers(level.linedefs, "special")[:, 0] * level.has_effects
    deltas = line_ends[:, 1] - line_ends[:, 0]
    lengths = np.hypot(*deltas.T)
    return DrawnSegs(
        tree=tree,
        reached_nodes=reached[reached < IS_SUBSECTOR],
        is_reached=is_reached,
        depth=int(depths.max()),
        number=segs[drawn],
        subsector=subsectors[drawn],
        linedef=linedefs,
        back=tree.back[segs[drawn]],
        ends=ends[drawn],
        borrowed=np.isin(linedefs, np.array(level.tags())[specials == BORROW_SPECIAL]),
        offsets=ends[drawn] - line_ends[linedefs, :1],
        lengths=lengths,
        directions=deltas / np.maximum(lengths, 1e-9)[:, None],
        specials=specials,
    )
