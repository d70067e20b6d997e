"""A map divided into regions, within each of which a player moves freely.

A region is a face of the drawing, so a sector may have many. Its borders are *edges*: pieces of
linedefs, and narrow gaps. Edge n has the *sides* 2n, its front, and 2n + 1.
"""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from bspforge._doom.games.engines import Game
from bspforge._doom.map.arrays import Bools, Floats, Ints, line_ends, numbers, sectors_of
from bspforge._doom.map.model import IMPASSABLE, Map
from bspforge._doom.progress import planar
from bspforge._doom.progress.gaps import BODY, Gaps, narrow_gaps

VOID = -1  # in place of a sector
GAP = -2  # in place of an edge's linedef and sectors

Segment = list[float]  # x and y of the start, and of the end
Box = tuple[float, float, float, float]  # west, south, east, north

_FEW_WAYS = 48


def _stopping_sides(level: Map, sectors: Ints, solid: Bools, game: Game) -> Bools:
    """Whether each line stops a player on its front and on its back, before anything moves."""
    floors, ceilings = numbers(level.sectors, "floor", "ceiling")[sectors].transpose(2, 0, 1)
    shut = solid | (ceilings.min(1) - floors.max(1) < game.height)
    stops: Bools = shut[:, None] | (floors[:, ::-1] - floors > game.climb)
    stops &= (sectors != VOID) & (ceilings - floors >= game.height)
    return stops


def _with_gaps(points: Floats, lines: Ints, gaps: Gaps) -> tuple[Floats, Ints, Ints]:
    """The points and edges once the gaps are drawn, and each edge's line or GAP."""
    inside = (gaps.shares > 0) & (gaps.shares < 1)
    cuts, cut_of = np.unique(gaps.lines[inside] + gaps.shares[inside], return_inverse=True)
    cut_lines, count = cuts.astype(np.int64), len(lines)
    start, end = points[lines[cut_lines]].transpose(1, 0, 2)
    feet = lines[gaps.lines, (gaps.shares == 1).astype(int)]
    feet[inside] = len(points) + cut_of

    order = np.argsort(np.concatenate([np.arange(count), cuts]), kind="stable")
    owners = np.concatenate([np.arange(count), cut_lines])[order]
    starts = np.concatenate([lines[:, 0], len(points) + np.arange(len(cuts))])[order]
    ends = np.where(np.diff(owners, append=-1) == 0, np.roll(starts, -1), lines[owners, 1])
    return (
        np.concatenate([points, start + (end - start) * (cuts - cut_lines)[:, None]]),
        np.concatenate([np.stack([starts, ends], 1), np.stack([gaps.vertices, feet], 1)]),
        np.concatenate([owners, np.full(len(feet), GAP)]),
    )


def _sides_facing(points: Floats, segments: Floats) -> Ints:
    """For each point, a side of the face that holds it; -1 outside all."""
    edges = planar.first_to_the_west(points, segments)
    return np.where(edges < 0, -1, 2 * edges + (segments[edges, 1, 1] < segments[edges, 0, 1]))


def _faces(points: Floats, edges: Ints) -> Ints:
    """A label for the face on each side, and last for the outside."""
    tails, sides = edges.ravel(), np.arange(2 * len(edges))
    start, end = points[tails], points[tails[sides ^ 1]]
    order = np.lexsort((np.arctan2(*(end - start).T[::-1]), tails))
    is_last = np.diff(tails[order], append=-1) != 0
    turned = np.empty_like(sides)  # the next side anticlockwise about the same vertex
    turned[order] = order[np.where(is_last, np.searchsorted(tails[order], tails[order]), sides + 1)]
    loops = planar.components(len(sides) + 1, sides, turned[sides ^ 1])

    areas = np.bincount(loops[:-1], planar.cross(start, end))
    of_holes = np.flatnonzero(areas[loops[:-1]] > -1e-3)
    holes = of_holes[planar.firsts(loops[of_holes], start[of_holes, 0])]
    around = _sides_facing(start[holes] + (-1e-2, 1e-5), points[edges])
    return planar.components(len(loops), loops[holes], loops[around])[loops]


def _mended(faces: Ints, sectors: Ints) -> Ints:
    """Join each face that is open to the void with all the other faces of its sectors."""
    in_void = np.isin(faces, [*np.unique(faces[:-1][sectors == VOID]), faces[-1]])[:-1]
    leaking = np.flatnonzero(np.isin(sectors, sectors[in_void & (sectors >= 0)]))
    count = len(faces) + sectors.max() + 1
    return planar.components(count, faces[leaking], len(faces) + sectors[leaking])[faces]


def _grouped(keys: Ints, values: Ints, count: int) -> list[list[int]]:
    """For each key below `count`, its distinct values in order."""
    pairs = np.unique(keys << 32 | values)
    bounds = np.searchsorted(pairs >> 32, np.arange(count + 1)).tolist()
    flat = (pairs & 0xFFFFFFFF).tolist()
    return [flat[first:stop] for first, stop in pairwise(bounds)]


class Regions:
    """The map must have a linedef with a length.

    Attributes:
        region, sector, vertex: For each side. It runs from that vertex, its region on the right.
        linedef, segment, solid, narrow: For each edge. A narrow one is shorter than a body is wide.
        ways: For each region, its sides that have another region behind them.
        sectors: For each region. It has several around a self-referencing or unclosed sector.
        of_sector: For each sector, its regions.
        edges_of: The edges of each linedef that has a special or a tag.
    """

    def __init__(self, level: Map, game: Game) -> None:
        ends = line_ends(level)
        drawn = np.flatnonzero((ends[:, 0] != ends[:, 1]).any(1))
        places, lines = np.unique((ends[drawn] @ (1, 1j)).ravel(), return_inverse=True)
        points, lines = np.stack([places.real, places.imag], 1), lines.reshape(-1, 2)
        sectors = sectors_of(level)[drawn]
        solid = np.frombuffer(level.flagged(IMPASSABLE), bool)[drawn] | (sectors == VOID).any(1)
        gaps = narrow_gaps(points, lines, _stopping_sides(level, sectors, solid, game))
        points, edges, owners = _with_gaps(points, lines, gaps)
        is_gap, owners = owners == GAP, np.maximum(owners, 0)
        sectors = np.where(is_gap[:, None], GAP, sectors[owners]).ravel()
        solid, linedefs = solid[owners] & ~is_gap, np.where(is_gap, GAP, drawn[owners])
        labels, self._regions = np.unique(
            _mended(_faces(points, edges), sectors), return_inverse=True
        )
        regions, count, self._segments = self._regions[:-1], len(labels), points[edges]

        self.region: list[int] = regions.tolist()
        self.sector: list[int] = sectors.tolist()
        self.vertex: list[int] = edges.ravel().tolist()
        self.linedef: list[int] = linedefs.tolist()
        self.segment: list[Segment] = self._segments.reshape(-1, 4).tolist()
        self.solid: list[bool] = solid.tolist()
        self.narrow: list[bool] = (np.ptp(self._segments, axis=1).max(1) < BODY).tolist()

        pairs = regions.reshape(-1, 2)
        is_way = (pairs[:, 0] != pairs[:, 1]) & (sectors.reshape(-1, 2) != VOID).all(1)
        ways, real = np.flatnonzero(is_way.repeat(2)), np.flatnonzero(sectors >= 0)
        self._boxes: dict[int, tuple[Ints, Floats]] = {}
        self.ways = _grouped(regions[ways], ways, count)
        undivided = planar.components(count, *pairs[is_gap].T)
        held = _grouped(undivided[regions[real]], sectors[real], count)
        self.sectors = [held[each] for each in undivided.tolist()]
        self.of_sector: list[list[int]] = [[] for _ in range(len(level.sectors))]
        for region, own in enumerate(self.sectors):
            for sector in own:
                self.of_sector[sector].append(region)

        walled = np.isin(edges.ravel(), edges[solid])
        self._walled: list[bool] = walled.tolist()
        free = real[~walled[real] | ~walled[real ^ 1]]
        tips = edges.ravel()[np.concatenate([free, free ^ 1])]
        self._around = _grouped(tips, np.tile(sectors[free], 2), len(points))

        fields = ["special"] if level.has_args else ["special", "tag"]
        marked = numbers(level.linedefs, *fields).max(axis=1) > 0
        self.edges_of: dict[int, list[int]] = defaultdict(list)
        for edge in np.flatnonzero(~is_gap & marked[drawn[owners]]).tolist():
            self.edges_of[self.linedef[edge]].append(edge)

    def at(self, points: Floats) -> list[int]:
        """The region of each point. One in the void has no sectors."""
        sides = _sides_facing(points + np.array([1e-2, 1e-3]), self._segments)
        found: list[int] = self._regions[sides].tolist()
        return found

    def ways_near(self, region: int, box: Box) -> list[int]:
        """At least those of a region's ways that meet a box."""
        if len(ways := self.ways[region]) <= _FEW_WAYS:
            return ways
        if region not in self._boxes:
            sides = np.array(ways)
            ends = self._segments[sides >> 1]
            self._boxes[region] = sides, np.concatenate([ends.min(1), ends.max(1)], 1).T.copy()
        sides, (west, south, east, north) = self._boxes[region]
        meets = (west <= box[2]) & (east >= box[0]) & (south <= box[3]) & (north >= box[1])
        found: list[int] = sides[meets].tolist()
        return found

    def open_ends(self, side: int) -> list[list[int]]:
        """The sectors around each end of a side's edge, unless a wall meets it there."""
        return [self._around[self.vertex[end]] for end in (side, side ^ 1) if not self._walled[end]]
