"""Nodes whose bounding boxes do not hold their children's segs."""

from collections.abc import Iterator

import numpy as np

from bspforge._base.findings import Fault, error
from bspforge._base.record import changed
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR
from bspforge._doom.check.drawn_segs import SEG_ROUNDING, DrawnSegs
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded
from bspforge._doom.map.arrays import Floats


def _needed_boxes(segs: DrawnSegs) -> Floats:
    """For each reached node and child: the top, -bottom, -left and right of its segs.

    With those two negated, a box grows on every side by taking the greater number.
    """
    tree, low, high = segs.tree, segs.ends.min(1), segs.ends.max(1)
    nodes = len(tree.children)
    extents = np.full((nodes + len(tree.first), 4), -np.inf)  # the nodes', then the subsectors'
    sides = np.stack([high[:, 1], -low[:, 1], -low[:, 0], high[:, 0]], 1)
    np.maximum.at(extents, nodes + segs.subsector, sides)
    rows = np.where(tree.children < IS_SUBSECTOR, 0, nodes - IS_SUBSECTOR) + tree.children
    grown, below = extents.tolist(), rows.tolist()
    for node in segs.reached_nodes[::-1].tolist():
        right, left = below[node]
        grown[node] = list(map(max, grown[right], grown[left]))
    needed: Floats = np.array(grown)[rows[segs.reached_nodes]]
    return needed


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    nodes, needed = segs.reached_nodes, _needed_boxes(segs)
    short = (needed - segs.tree.boxes[nodes] * (1, -1, -1, 1)).max(2)
    for i, child in np.argwhere(short > SEG_ROUNDING)[: MOST_FAULTS + 1]:
        top, bottom, left, right = needed[i, child] * (1, -1, -1, 1)
        text = (
            f"walls can vanish, as the {('right', 'left')[child]} box of node {nodes[i]} "
            f"misses its segs by {short[i, child]:.0f} units,"
        )
        fault = error("bad-box", text, rounded(((left + right) / 2, (bottom + top) / 2)))
        yield changed(fault, boxes=(tuple(map(float, (left, bottom, right, top))),))
