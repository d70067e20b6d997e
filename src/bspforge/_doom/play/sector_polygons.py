"""Sectors as polygons with holes, traced along the sides that face them."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import TypedDict

import numpy as np

from bspforge._doom.map.arrays import Floats, vertices_of
from bspforge._doom.map.model import Map

Edge = tuple[int, int]  # its sector is on its right
Points = Sequence[Sequence[float]]

_CANDIDATES = 64  # for closing each gap; bounds the work in a sector that is all gaps


class Polygon(TypedDict):
    outline: list[int]
    holes: list[list[int]]


def _closing_edges(edges: list[Edge], points: Points) -> Iterator[Edge]:
    """Edges that close an unclosed sector, each from a loose end to a near loose start."""
    starts, ends = Counter(a for a, _ in edges), Counter(b for _, b in edges)
    loose = sorted((starts - ends).elements(), key=lambda vertex: tuple(points[vertex]))
    for end in sorted((ends - starts).elements(), key=lambda v: tuple(points[v]), reverse=True):
        last = range(max(0, len(loose) - _CANDIDATES), len(loose))
        yield end, loose.pop(min((math.dist(points[end], points[loose[i]]), i) for i in last)[1])


def _successors(edges: list[Edge], points: Points) -> list[int]:
    """For each edge the next: where several meet, the one that turns most to the right."""
    at_vertex: dict[int, list[tuple[float, bool, int]]] = defaultdict(list)
    for i, (a, b) in enumerate(edges):
        (ax, ay), (bx, by) = points[a], points[b]
        at_vertex[a].append((math.atan2(by - ay, bx - ax), False, i))
        at_vertex[b].append((math.atan2(ay - by, ax - bx), True, i))
    following = [0] * len(edges)
    for around in at_vertex.values():
        arrived, unclaimed = [], []
        for _, arrives, i in sorted(around):
            if arrives:
                arrived.append(i)
            elif arrived:
                following[arrived.pop()] = i
            else:
                unclaimed.append(i)
        for i, after in zip(reversed(arrived), unclaimed, strict=True):
            following[i] = after
    return following


def _loops(edges: list[Edge], points: Points) -> Iterator[list[int]]:
    """The edges joined into loops that pass no vertex twice.

    As many edges must leave each vertex as reach it.
    """
    following, taken = _successors(edges, points), bytearray(len(edges))
    for i in range(len(edges)):
        path, places = [edges[i][0]], {edges[i][0]: 0}
        while not taken[i]:
            vertex, taken[i], i = edges[i][1], True, following[i]
            if vertex in places:
                yield path[places[vertex] :]
                while path[-1] != vertex:
                    del places[path.pop()]
            else:
                places[vertex] = len(path)
                path.append(vertex)


def _area(loop: list[int], points: Points) -> float:
    """Doubled, and positive if it runs clockwise."""
    corners = [points[vertex] for vertex in loop]
    pairs = zip(corners, corners[1:] + corners[:1], strict=True)
    return sum(bx * ay - ax * by for (ax, ay), (bx, by) in pairs)


def _inside(corners: Floats, x: float, y: float) -> bool:
    (ax, ay), (bx, by) = corners.T, np.roll(corners, -1, axis=0).T
    east = ((bx - ax) * (y - ay) > (by - ay) * (x - ax)) == (by > ay)
    return bool(np.count_nonzero(((ay > y) != (by > y)) & east) % 2)


def _nest(loops: Iterable[list[int]], points: Points) -> list[Polygon]:
    """Each hole goes to the smallest outline around it. One that has none is left out."""
    by_area = sorted((_area(loop, points), loop) for loop in loops)
    outlines = [(area, loop) for area, loop in by_area if area > 0]
    polygons = [Polygon(outline=loop, holes=[]) for _, loop in outlines]
    holes = [(-area, loop) for area, loop in by_area if area < 0]
    if holes and outlines:
        shapes = [np.array([points[vertex] for vertex in loop]) for _, loop in outlines]
        areas = np.array([area for area, _ in outlines])
        left, bottom, right, top = np.array([(*s.min(0), *s.max(0)) for s in shapes]).T
        for area, hole in holes:
            # A hole's corner may touch the outline, so take a point just beside an edge.
            (ax, ay), (bx, by) = points[hole[0]], points[hole[1]]
            x, y = (ax + bx) / 2 + (by - ay) * 1e-7, (ay + by) / 2 - (bx - ax) * 1e-7
            around = (areas > area) & (left < x) & (x < right) & (bottom < y) & (y < top)
            outer = next((i for i in np.flatnonzero(around) if _inside(shapes[i], x, y)), None)
            if outer is not None:
                polygons[outer]["holes"].append(hole)
    return polygons


def _trace(sides: list[Edge], points: Points) -> list[Polygon]:
    borders = list((Counter(sides) - Counter((b, a) for a, b in sides)).elements())
    if not borders:  # a self-referencing sector covers what its lines enclose
        return _nest((loop for loop in _loops(sides, points) if _area(loop, points) > 0), points)
    return _nest(_loops([*borders, *_closing_edges(borders, points)], points), points)


def sector_polygons(level: Map) -> list[list[Polygon]]:
    points = vertices_of(level).tolist()
    firsts: dict[tuple[float, float], int] = {}
    # Vertices in one place count as the first of them.
    same = [firsts.setdefault((x, y), i) for i, (x, y) in enumerate(points)]
    starts, ends = ([same[i] for i in level.linedefs.column(end)] for end in ("start", "end"))
    sides: list[list[Edge]] = [[] for _ in range(len(level.sectors))]
    for side, tails, heads in (("front", starts, ends), ("back", ends, starts)):
        for sector, a, b in zip(level.sectors_on(side), tails, heads, strict=True):
            if sector is not None and a != b:
                sides[sector].append((a, b))
    return [_trace(edges, points) for edges in sides]
