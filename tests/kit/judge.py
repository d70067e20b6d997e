"""Reads a built map as an engine does, and checks it by brute force, with no bspforge code."""

import itertools
import math
import struct
from collections import defaultdict, namedtuple
from fractions import Fraction

import numpy as np

from mapkit import NO_SIDE, TWO_SIDED

SUBSECTOR = 0x8000
Seg = namedtuple("Seg", "start end angle line back offset")
Line = namedtuple("Line", "start end flags special tag front back")


def cross(a, b):
    return a[0] * b[1] - a[1] * b[0]


def minus(a, b):
    return a[0] - b[0], a[1] - b[1]


class Built:
    def __init__(self, lumps):
        self.lumps = lumps
        self.vertices = self._rows("VERTEXES", "<2h")
        line_format = "<3H2B4x2H" if "BEHAVIOR" in lumps else "<7H"
        self.lines = [Line(*row) for row in self._rows("LINEDEFS", line_format)]
        self.side_sectors = [sector for (sector,) in self._rows("SIDEDEFS", "<28xH")]
        self.sector_count = len(lumps["SECTORS"]) // 26
        self.segs = [Seg(*row) for row in self._rows("SEGS", "<6H")]
        self.subsectors = [self.segs[at : at + n] for n, at in self._rows("SSECTORS", "<2H")]
        self.nodes = self._rows("NODES", "<12h2H")
        self.root = len(self.nodes) - 1 if self.nodes else SUBSECTOR

    def _rows(self, lump, layout):
        return list(struct.iter_unpack(layout, self.lumps[lump]))

    def sector_of(self, line, back):
        side = self.lines[line].back if back else self.lines[line].front
        return None if side == NO_SIDE else self.side_sectors[side]

    def ends(self, record):
        return self.vertices[record.start], self.vertices[record.end]

    def sector_at(self, point):
        at = self.root
        while not at & SUBSECTOR:
            node = self.nodes[at]
            at = node[12 + (cross(node[2:4], minus(point, node[:2])) >= 0)]
        first = self.subsectors[at & ~SUBSECTOR][0]
        return self.sector_of(first.line, first.back)

    def depth(self):
        depths = []
        for node in self.nodes:
            depths.append(1 + max(0 if c & SUBSECTOR else depths[c] for c in node[12:]))
        return depths[-1] if depths else 0

    def hidden(self):
        count = self.sector_count
        assert len(self.lumps["REJECT"]) == (count * count + 7) // 8
        bits = np.unpackbits(np.frombuffer(self.lumps["REJECT"], "u1"), bitorder="little")
        return bits[: count * count].reshape(count, count).astype(bool)

    def blocks(self):
        """The origin, and each block's list as stored."""
        words = np.frombuffer(self.lumps["BLOCKMAP"], "<i2").tolist()
        columns, rows = words[2:4]
        offsets = words[4 : 4 + columns * rows]
        assert min(offsets) >= 4 + columns * rows
        lists = [words[at : words.index(-1, at)] for at in offsets]
        return tuple(words[:2]), {(i % columns, i // columns): x for i, x in enumerate(lists)}


def check_segs(built):
    """The segs of each side join end to end, stay on it, and have its angle and offsets."""
    by_side = defaultdict(list)
    for seg in built.segs:
        if seg.start != seg.end:
            by_side[seg.line, seg.back].append(seg)
    for number, line in enumerate(built.lines):
        for back in (0, 1):
            start, end = built.ends(line)[:: 1 - 2 * back]
            segs = sorted(by_side[number, back], key=lambda s: math.dist(start, built.ends(s)[0]))
            if start == end or built.sector_of(number, back) is None:
                assert not segs
                continue
            delta, at = minus(end, start), start
            for seg in segs:
                assert built.ends(seg)[0] == at
                assert seg.offset == round(math.dist(start, at)) % 65536
                assert seg.angle == round(math.atan2(delta[1], delta[0]) / math.tau * 65536) % 65536
                at = built.ends(seg)[1]
                assert abs(cross(delta, minus(at, start))) <= math.hypot(*delta) / 2
            assert at == end


def check_tree(built):
    """Each subsector is reached once, has one sector, and lies where its ancestors say."""
    reached = []

    def points_below(child):
        if child & SUBSECTOR:
            segs = built.subsectors[child & ~SUBSECTOR]
            reached.append(child)
            assert len({built.sector_of(seg.line, seg.back) for seg in segs}) == 1
            return [point for seg in segs if seg.start != seg.end for point in built.ends(seg)]
        node = built.nodes[child]
        halves = [points_below(next_child) for next_child in node[12:]]
        for back, points in enumerate(halves):
            top, bottom, left, right = node[4 + 4 * back : 8 + 4 * back]
            slack = 2 * math.hypot(*node[2:4])
            assert slack
            for x, y in points:
                assert left <= x <= right
                assert bottom <= y <= top
                assert cross(node[2:4], minus((x, y), node[:2])) * (1 - 2 * back) < slack
        return halves[0] + halves[1]

    points_below(built.root)
    assert len(set(reached)) == len(reached) == len(built.subsectors)
    assert sum(map(len, built.subsectors)) == len(built.segs)


def blocks_on(start, end, origin):
    """The blocks that hold a point of the line; a block owns its west and south edges."""
    a, delta = minus(start, origin), minus(end, start)
    stops = {Fraction(0), Fraction(1)}
    for k in (0, 1):
        low, high = sorted((a[k], a[k] + delta[k]))
        if delta[k]:
            stops |= {Fraction(v - a[k], delta[k]) for v in range(-(-low // 128) * 128, high, 128)}
    stops |= {(s + t) / 2 for s, t in itertools.pairwise(sorted(stops))}
    return {((a[0] + t * delta[0]) // 128, (a[1] + t * delta[1]) // 128) for t in stops}


def check_blockmap(built):
    """Every list is a zero and then, in order, the lines that touch its block."""
    origin, blocks = built.blocks()
    listed = defaultdict(set)
    for block, (zero, *lines) in blocks.items():
        assert zero == 0
        assert lines == sorted(set(lines))
        for line in lines:
            listed[line].add(block)
    for number, line in enumerate(built.lines):
        needed = blocks_on(*built.ends(line), origin)
        assert needed <= listed[number] or line.tag == 999
        assert listed[number] <= needed | blocks_on(
            *built.ends(line), (origin[0] + 1, origin[1])
        ) | {(x - 1, y) for x, y in needed}


def check(built):
    check_segs(built)
    check_tree(built)
    check_blockmap(built)
    hidden = built.hidden()
    assert (hidden == hidden.T).all()
    assert not hidden.diagonal().any()


def _is_wall(line):
    """Whether it blocks sight in every engine."""
    return line.back == NO_SIDE and not line.flags & TWO_SIDED and line.tag != 999


def sight_is_clear(built, a, b):
    for line in filter(_is_wall, built.lines):
        p, q = built.ends(line)
        ray, wall = minus(b, a), minus(q, p)
        straddled = cross(ray, minus(p, a)) * cross(ray, minus(q, a)) <= 0
        if straddled and cross(wall, minus(a, p)) * cross(wall, minus(b, p)) < 0:
            return False
    return True


def visible_pairs(built, closed=()):
    """Exact visibility in a small, sound map, in which the `closed` linedefs block too.

    What a line crosses changes only at vertices, so it tries the four lines that just miss each
    pair of them, by unequal amounts so as to miss a vertex halfway too.
    """
    starts, ends = np.array([built.ends(line) for line in built.lines], float).transpose(1, 2, 0)
    walls = [_is_wall(line) or i in closed for i, line in enumerate(built.lines)]
    corners = sorted({point for line in built.lines for point in built.ends(line)})
    runs = set()
    for (p, q), (s, t) in itertools.product(
        itertools.combinations(np.array(corners, float), 2),
        itertools.product([1, -1], [0.618, -0.618]),
    ):
        nudge = 1e-8 * np.array([q[1] - p[1], p[0] - q[0]])
        origin, ray = (p + s * nudge)[:, None], q - p + (t - s) * nudge
        a, b = cross(ray, starts - origin), cross(ray, ends - origin)
        (hit,) = np.nonzero(a * b < 0)
        reach = cross((starts - origin)[:, hit], (ends - starts)[:, hit]) / (b - a)[hit]
        run = []
        for line in hit[np.argsort(reach)]:
            run.append(built.sector_of(line, back=a[line] < 0))
            if walls[line]:
                runs.add(frozenset(run) - {None})
                run = []
        runs.add(frozenset(run) - {None})
    visible = np.eye(built.sector_count, dtype=bool)
    for run in runs:
        visible[np.ix_(list(run), list(run))] = True
    return visible


def listed(built):
    """The lines in a blockmap with leading zeros."""
    return {line for lines in built.blocks()[1].values() for line in lines[1:]}


def drawn(built):
    return {(seg.line, seg.back) for seg in built.segs}


def hidden_pairs(built):
    return set(map(tuple, np.argwhere(built.hidden()).tolist()))
