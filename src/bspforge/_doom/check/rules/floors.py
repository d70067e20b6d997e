"""Places that the tree puts in another sector than the linedefs do."""

from collections.abc import Iterator

import numpy as np

from bspforge import _core
from bspforge._base.findings import Fault, error, warning
from bspforge._base.tasks import wait_for
from bspforge._doom.bsp.tree_arrays import subsectors_at
from bspforge._doom.check.drawn_segs import SEG_ROUNDING, DrawnSegs
from bspforge._doom.check.subject import MOST_FAULTS, Subject, rounded
from bspforge._doom.map.arrays import Ints

_DISTANCES = 4, -4, 24, -24, 100, -100  # of the points that are tried, from each linedef's middle
_MOST_POINTS, _MOST_STEPS = 200_000, 20_000_000  # a deep tree gets fewer points


def _trial_points(subject: Subject, segs: DrawnSegs) -> Ints:
    middles, normals = subject.ends.mean(1), segs.directions[:, ::-1] * (1, -1)
    points = np.vstack([middles + normals * distance for distance in _DISTANCES])
    most = min(_MOST_POINTS, _MOST_STEPS // (segs.depth + 1) + 1)
    return points[:: len(points) // most + 1].round().astype(np.int64)


def faults(subject: Subject) -> Iterator[Fault]:
    if not (segs := subject.segs):
        return
    tree = segs.tree
    # A tree need not know a sector whose border is hidden.
    borders = subject.sectors != subject.sectors[:, ::-1]
    hidden = subject.sectors[subject.undrawn & borders]
    leaks = _core.find_leaks(subject.pool, subject.drawn_map, *tree.stored.core_rows())
    points = _trial_points(subject, segs)
    squares = np.c_[points, np.full(len(points), SEG_ROUNDING)].astype(np.int32).tobytes()
    answer = _core.certain_sectors(subject.pool, subject.drawn_map, squares)
    sectors = np.frombuffer(wait_for(answer), np.int32)
    known = ~np.isin(sectors, [-1, *hidden])
    points, sectors = points[known], sectors[known]
    subsectors = subsectors_at(tree, points.astype(float))
    wrong = np.flatnonzero(tree.sector[subsectors] != sectors)
    _, first = np.unique(subsectors[wrong], return_index=True)
    for i in wrong[first][: MOST_FAULTS + 1]:
        text = (
            f"subsector {subsectors[i]} puts a part of sector {sectors[i]} "
            f"in sector {tree.sector[subsectors[i]]}"
        )
        yield error(
            "wrong-sector",
            text,
            rounded(points[i]),
            sectors=[sectors[i], tree.sector[subsectors[i]]],
        )

    rows = np.frombuffer(wait_for(leaks), np.int32).reshape(-1, 4)
    explained = np.isin(rows[:, 1], hidden) | np.isin(tree.sector[rows[:, 0]], hidden)
    rows = rows[~explained & ~np.isin(rows[:, 0], subsectors[wrong])]
    for subsector, into, x, y in rows[: MOST_FAULTS + 1].tolist():
        text = (
            f"the floor of subsector {subsector} leaks out of sector {tree.sector[subsector]} "
            f"into {'the void' if into < 0 else f'sector {into}'}"
        )
        named = [sector for sector in (tree.sector[subsector], into) if sector >= 0]
        yield warning("leaked-floor", text, (x, y), sectors=named)
