"""Faults in a stored tree."""

from collections.abc import Iterator

import numpy as np

from bspforge import _core
from bspforge._base.check_report import error, warning
from bspforge._base.findings import Finding
from bspforge._doom.bsp.node_formats import IS_SUBSECTOR, VANILLA
from bspforge._doom.bsp.tree_arrays import TreeArrays, subsectors_at
from bspforge._doom.bsp.tree_lumps import find_tree
from bspforge._doom.check.omissions import Omissions
from bspforge._doom.check.seg_faults import SLACK, Segs
from bspforge._doom.check.subject import MOST_FINDINGS, Subject, awaited, place
from bspforge._doom.map.arrays import Ints

_DISTANCES = 4, -4, 24, -24, 100, -100  # of the points that are tried, from each linedef's middle
_MOST_POINTS, _MOST_STEPS = 200_000, 20_000_000  # a deep tree gets fewer points


def _bad_boxes(tree: TreeArrays, segs: Segs) -> Iterator[Finding]:
    # With its left and bottom negated, a box grows on every side by taking the greater number.
    low, high = segs.ends.min(1), segs.ends.max(1)
    nodes = len(tree.children)
    extents = np.full((nodes + len(tree.first), 4), -np.inf)
    sides = np.stack([high[:, 1], -low[:, 1], -low[:, 0], high[:, 0]], 1)
    np.maximum.at(extents, nodes + segs.subsector, sides)
    rows = np.where(tree.children < IS_SUBSECTOR, 0, nodes - IS_SUBSECTOR) + tree.children
    reached = np.array([c for c, _ in tree.stored.walk(tree.stored.root) if c < IS_SUBSECTOR], int)
    grown, below = extents.tolist(), rows.tolist()
    for node in reached[::-1].tolist():
        right, left = below[node]
        grown[node] = list(map(max, grown[right], grown[left]))
    needed = np.array(grown)[rows[reached]]
    short = (needed - tree.boxes[reached] * (1, -1, -1, 1)).max(2)
    for i, child in np.argwhere(short > SLACK)[: MOST_FINDINGS + 1]:
        top, bottom, left, right = needed[i, child]
        text = (
            f"walls can vanish, as the {('right', 'left')[child]} box of node {reached[i]} "
            f"misses its segs by {short[i, child]:.0f} units,"
        )
        yield error("bad-box", text, place(np.array([right - left, top - bottom]) / 2))


def _mixed_subsectors(tree: TreeArrays, segs: Segs) -> Iterator[Finding]:
    sectors = tree.seg_sector[segs.number]
    strangers = np.flatnonzero((sectors != tree.sector[segs.subsector]) & ~segs.borrowed)
    _, first = np.unique(segs.subsector[strangers], return_index=True)
    for i in strangers[first][: MOST_FINDINGS + 1]:
        subsector = segs.subsector[i]
        text = (
            f"subsector {subsector} is in sector {tree.sector[subsector]}, "
            f"but has a seg of sector {sectors[i]}"
        )
        yield warning("mixed-subsector", text, place(segs.ends[i].mean(0)))


def _trial_points(subject: Subject, tree: TreeArrays) -> Ints:
    deltas = subject.ends[:, 1] - subject.ends[:, 0]
    normals = deltas[:, ::-1] * (1, -1) / np.maximum(np.hypot(*deltas.T), 1e-9)[:, None]
    points = np.vstack([subject.ends.mean(1) + normals * distance for distance in _DISTANCES])
    most = min(
        _MOST_POINTS, _MOST_STEPS // (max(d for _, d in tree.stored.walk(tree.stored.root)) + 1) + 1
    )
    return points[:: len(points) // most + 1].round().astype(np.int64)


def _wrong_floors(subject: Subject, tree: TreeArrays, omissions: Omissions) -> Iterator[Finding]:
    # A tree need not know a sector whose border is hidden.
    borders = subject.sectors != subject.sectors[:, ::-1]
    hidden = subject.sectors[omissions.undrawn() & borders]
    leaks = _core.find_leaks(subject.pool, omissions.drawn_map, *tree.stored.core_rows())
    points = _trial_points(subject, tree)
    squares = np.c_[points, np.full(len(points), SLACK)].astype(np.int32).tobytes()
    answer = _core.certain_sectors(subject.pool, omissions.drawn_map, squares)
    sectors = np.frombuffer(awaited(answer), np.int32)
    known = ~np.isin(sectors, [-1, *hidden])
    points, sectors = points[known], sectors[known]
    subsectors = subsectors_at(tree, points.astype(float))
    wrong = np.flatnonzero(tree.sector[subsectors] != sectors)
    _, first = np.unique(subsectors[wrong], return_index=True)
    for i in wrong[first][: MOST_FINDINGS + 1]:
        text = (
            f"subsector {subsectors[i]} puts a part of sector {sectors[i]} "
            f"in sector {tree.sector[subsectors[i]]}"
        )
        yield error("wrong-sector", text, place(points[i]))

    rows = np.frombuffer(awaited(leaks), np.int32).reshape(-1, 4)
    explained = np.isin(rows[:, 1], hidden) | np.isin(tree.sector[rows[:, 0]], hidden)
    rows = rows[~explained & ~np.isin(rows[:, 0], subsectors[wrong])]
    for subsector, into, x, y in rows[: MOST_FINDINGS + 1].tolist():
        text = (
            f"the floor of subsector {subsector} leaks out of sector {tree.sector[subsector]} "
            f"into {'the void' if into < 0 else f'sector {into}'}"
        )
        yield warning("leaked-floor", text, (x, y))


def node_faults(subject: Subject, omissions: Omissions, for_vanilla: bool) -> Iterator[Finding]:
    tree, found = subject.tree, find_tree(subject.entry.contents())
    if found and found[0] is not VANILLA and for_vanilla:
        text = f"its nodes are in {found[0].title} format, which vanilla cannot read"
        yield error("node-format", text)
    if tree is None:
        if found or not subject.level.format.is_text:  # whose nodes the ports build
            yield error("broken-nodes", subject.tree_fault)
        return
    reached = np.zeros(len(tree.first), bool)
    reached[
        [c - IS_SUBSECTOR for c, _ in tree.stored.walk(tree.stored.root) if c >= IS_SUBSECTOR]
    ] = True
    for subsector in np.flatnonzero(~reached)[: MOST_FINDINGS + 1]:
        at = place(tree.vertices[tree.start[tree.first[subsector]]])
        yield warning("unreached-subsector", f"no node leads to subsector {subsector}", at)
    segs = Segs(subject, tree, reached)
    yield from segs.missing(omissions)
    yield from segs.turned()
    yield from segs.drifted()
    yield from _bad_boxes(tree, segs)
    yield from _mixed_subsectors(tree, segs)
    yield from _wrong_floors(subject, tree, omissions)
