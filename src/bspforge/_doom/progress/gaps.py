"""The gaps beside bars and pillars that are too narrow for a player."""

from typing import NamedTuple

import numpy as np

from bspforge._doom.games.things import PLAYER_RADIUS
from bspforge._doom.map.arrays import Bools, Floats, Ints
from bspforge._doom.progress import planar

BODY = 2 * PLAYER_RADIUS  # a gap of just this width can be squeezed through

_WIDEST_BAR = 128


class Gaps(NamedTuple):
    """Each leads from a vertex to the point that lies a share of the way along a line."""

    vertices: Ints
    lines: Ints
    shares: Floats


_NO_GAPS = Gaps(np.zeros(0, np.int64), np.zeros(0, np.int64), np.zeros(0))


def _corners_of_bars(points: Floats, walls: Ints, obstacles: Ints) -> Ints:
    corners = np.unique(walls)
    size = np.zeros(len(points))
    # An obstacle's label is one of its own vertices.
    np.maximum.at(size, obstacles[corners], np.abs(points - points[obstacles]).max(1)[corners])
    return corners[size[obstacles[corners]] <= _WIDEST_BAR]


def _clear(spans: Floats, segments: Floats) -> Bools:
    """Which spans meet neither a segment nor an earlier span, but at their own ends."""
    others = np.concatenate([spans, segments])
    pairs = planar.near_pairs(spans[:, 0], others, BODY)
    clear = np.full(len(spans), pairs is not None)
    if pairs:
        span, other = pairs
        rival = (other < span) | (other >= len(spans))
        span, other = span[rival], other[rival]
        inner = spans * 0.99 + spans[:, ::-1] * 0.01
        clear[span[planar.touching(inner[span], others[other])]] = False
    return clear


def narrow_gaps(points: Floats, lines: Ints, stops: Bools) -> Gaps:
    """Gaps that cross no line and no other gap, so that they divide the faces of the map.

    `lines` has the two vertices of each, and `stops` whether it stops a player on each side.
    """
    walls = np.flatnonzero(stops.any(1))
    obstacles = planar.components(len(points), *lines[walls].T)
    corners, segments = _corners_of_bars(points, lines[walls], obstacles), points[lines]
    pairs = planar.near_pairs(points[corners], segments[walls], BODY)
    if pairs is None:
        return _NO_GAPS
    vertex, line = corners[pairs[0]], walls[pairs[1]]
    apart = obstacles[vertex] != obstacles[lines[line, 0]]
    vertex, line = vertex[apart], line[apart]

    along, offset = segments[line, 1] - segments[line, 0], points[vertex] - segments[line, 0]
    share = np.clip((along * offset).sum(1) / (along * along).sum(1), 0, 1)
    span = along * share[:, None] - offset
    width = np.abs(span).max(1)
    faced = stops[line, (planar.cross(along, offset) > 0).astype(int)]
    narrow = np.flatnonzero(faced & (width > 0.5) & (width < BODY))

    # One gap is enough between two obstacles in each direction.
    direction = (span @ (1, 1) > 0) * 2 + (span @ (1, -1) > 0)
    groups = (obstacles[vertex] * len(points) + obstacles[lines[line, 0]]) * 4 + direction
    chosen = narrow[planar.firsts(groups[narrow], np.hypot(*span[narrow].T))]
    starts = points[vertex[chosen]]
    chosen = chosen[_clear(np.stack([starts, starts + span[chosen]], 1), segments)]
    return Gaps(vertex[chosen], line[chosen], share[chosen])
