"""Reads the node formats of source ports as an engine does, and checks them, with no bspforge code.

Tolerances are in map units. Where a format has only whole vertices, the checks allow for that too.
"""

import re
import struct
import zlib
from collections import defaultdict, namedtuple
from functools import cached_property

import numpy as np

SUBSECTOR = 1 << 31
FIXED = 65536
TOLERANCE = 1e-3

# What is absent is None: a side, a miniseg's line, a partner, the angle and offset of most formats.
Line = namedtuple("Line", "start end front back")
Seg = namedtuple("Seg", "start end line back partner angle offset", defaults=[None] * 3)

COMMENT_OR_STRING = re.compile(r'//[^\n]*|/\*.*?\*/|"(?:[^"\\]|\\.)*"', re.DOTALL)


def _unless(absent, number):
    return None if number == absent else number


def _cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


def _length(vectors):
    return np.hypot(vectors[..., 0], vectors[..., 1])


def _every(good, complaint, numbers=None):
    bad = np.flatnonzero(~np.asarray(good, bool))
    bad = bad if numbers is None else numbers[bad]
    assert not len(bad), f"{complaint}: {bad[:8].tolist()} ({len(bad)} in all)"


class _Stream:
    def __init__(self, data):
        self.data, self.at = data, 0

    def count(self):
        self.at += 4
        return struct.unpack_from("<I", self.data, self.at - 4)[0]

    def table(self, layout):
        size = self.count() * struct.calcsize(layout)
        self.at += size
        assert self.at <= len(self.data), "the nodes end early"
        return list(struct.iter_unpack(layout, self.data[self.at - size : self.at]))


class PortMap:
    """`format` is the name that --format takes. A node is (x, y, dx, dy, two boxes, children)."""

    def __init__(self, lumps):
        self.lumps = lumps
        if "TEXTMAP" in lumps:
            self._read_textmap()
            self._read_zdoom(lumps["ZNODES"])
            assert self.gl
        else:
            self._read_binary()
            if lumps["NODES"][:4] in (b"XNOD", b"ZNOD"):
                assert not lumps["SEGS"] + lumps["SSECTORS"]
                self._read_zdoom(lumps["NODES"])
            elif lumps["SSECTORS"][:3] in (b"XGL", b"ZGL"):
                assert not lumps["SEGS"] + lumps["NODES"]
                self._read_zdoom(lumps["SSECTORS"])
            else:
                self._read_whole()
        self.subsectors = [self.segs[at : at + n] for n, at in self._runs]
        self.root = len(self.nodes) - 1 if self.nodes else SUBSECTOR

    @property
    def gl(self):
        return "gl" in self.format

    @property
    def whole(self):
        return self.format in ("vanilla", "deep")

    def _rows(self, lump, layout, skip=0):
        return list(struct.iter_unpack(layout, self.lumps[lump][skip:]))

    def _read_binary(self):
        self.vertices = [(float(x), float(y)) for x, y in self._rows("VERTEXES", "<2h")]
        rows = self._rows("LINEDEFS", "<2H8x2H" if "BEHAVIOR" in self.lumps else "<2H6x2H")
        self.lines = [Line(a, b, _unless(0xFFFF, f), _unless(0xFFFF, k)) for a, b, f, k in rows]
        self.side_sectors = [sector for (sector,) in self._rows("SIDEDEFS", "<28xH")]
        self.sector_count = len(self.lumps["SECTORS"]) // 26

    def _read_textmap(self):
        text = COMMENT_OR_STRING.sub(" ", self.lumps["TEXTMAP"].decode("latin-1")).lower()
        blocks = defaultdict(list)
        for kind, body in re.findall(r"(\w+)\s*\{([^}]*)\}", text):
            blocks[kind].append(dict(re.findall(r"(\w+)\s*=\s*([^;\s]*)", body)))
        self.vertices = [(float(v["x"]), float(v["y"])) for v in blocks["vertex"]]
        keys = "v1", "v2", "sidefront", "sideback"
        self.lines = [
            Line(*(_unless(-1, int(line.get(key, -1))) for key in keys))
            for line in blocks["linedef"]
        ]
        self.side_sectors = [int(side["sector"]) for side in blocks["sidedef"]]
        self.sector_count = len(blocks["sector"])

    def _read_whole(self):
        if self.lumps["NODES"].startswith(b"xNd4\0\0\0\0"):
            self.format = "deep"
            segs, self._runs = self._rows("SEGS", "<2I4H"), self._rows("SSECTORS", "<HI")
            self.nodes = self._rows("NODES", "<12h2I", skip=8)
        else:
            self.format = "vanilla"
            segs, self._runs = self._rows("SEGS", "<6H"), self._rows("SSECTORS", "<2H")
            self.nodes = [
                (*node[:12], *(c & 0x7FFF | (c & 0x8000) << 16 for c in node[12:]))
                for node in self._rows("NODES", "<12h2H")
            ]
        self.segs = [Seg(a, b, line, back, None, turn, at) for a, b, turn, line, back, at in segs]

    def _read_zdoom(self, data):
        self.format = data[:4].decode().lower()
        assert re.fullmatch("[xz](nod|gl[n23])", self.format)
        stream = _Stream(zlib.decompress(data[4:]) if self.format[0] == "z" else data[4:])
        kept = stream.count()
        assert max(max(line[:2]) for line in self.lines) < kept <= len(self.vertices)
        self.vertices[kept:] = [(x / FIXED, y / FIXED) for x, y in stream.table("<2i")]

        self._runs, total = [], 0
        for (count,) in stream.table("<I"):
            self._runs.append((count, total))
            total += count
        wide = self.format[3] in "23"
        rows = stream.table("<3IB" if wide else "<2IHB")
        assert len(rows) == total
        if self.gl:  # a seg ends where the next in its subsector starts
            ends = [rows[at + (i + 1) % n][0] for n, at in self._runs for i in range(n)]
            miniseg = 0xFFFFFFFF if wide else 0xFFFF
            self.segs = [
                Seg(start, end, _unless(miniseg, line), back, _unless(0xFFFFFFFF, partner))
                for (start, partner, line, back), end in zip(rows, ends, strict=True)
            ]
        else:
            self.segs = [Seg(*row) for row in rows]

        if self.format[3] == "3":
            rows = stream.table("<4i8h2I")
            self.nodes = [(*(value / FIXED for value in row[:4]), *row[4:]) for row in rows]
        else:
            self.nodes = stream.table("<12h2I")
        assert stream.at == len(stream.data), "bytes follow the nodes"

    def sector_of(self, line, back):
        side = self.lines[line].back if back else self.lines[line].front
        return None if side is None else self.side_sectors[side]

    def ends(self, record):
        return self.vertices[record.start], self.vertices[record.end]

    def subsector_at(self, point):
        at = self.root
        for _ in self.nodes:
            if at & SUBSECTOR:
                break
            x, y, dx, dy = self.nodes[at][:4]
            at = self.nodes[at][13 if dx * (point[1] - y) >= dy * (point[0] - x) else 12]
        assert at & SUBSECTOR, "the tree has a loop"
        return at & ~SUBSECTOR

    def sector_at(self, point):
        first = self.subsectors[self.subsector_at(point)][0]
        return self.sector_of(first.line, first.back)

    def depth(self):
        depth, level = 0, [self.root]
        while level := [c for at in level if not at & SUBSECTOR for c in self.nodes[at][12:]]:
            depth += 1
            assert depth <= len(self.nodes), "the tree has a loop"
        return depth

    @cached_property
    def columns(self):
        return _Columns(self)


class _Columns:
    """The records as arrays, with -1 for what is absent. Side 2n + 1 is the back of line n."""

    def __init__(self, built):
        def table(records):
            return np.nan_to_num(np.array(records, float), nan=-1).astype(np.int64).T

        points, lines = np.array(built.vertices), table(built.lines)
        self.side_start = points[lines[[0, 1]].T.ravel()]
        self.side_end = points[lines[[1, 0]].T.ravel()]
        self.side_sector = np.array([*built.side_sectors, -1])[lines[2:].T.ravel()]

        self.v1, self.v2, line, back, self.partner, self.angle, self.offset = table(built.segs)
        self.start, self.end = points[self.v1], points[self.v2]
        self.real = line >= 0
        _every(~self.real | (back <= 1), "segs on a third side")
        self.side = np.where(self.real, 2 * line + back, -1)
        self.sector = np.where(self.real, self.side_sector[self.side], -1)
        self.has_length = (self.start != self.end).any(axis=1)

        self.counts, self.firsts = table(built._runs)
        _every(self.counts > 0, "empty subsectors")
        _every(self.firsts == self.counts.cumsum() - self.counts, "subsectors out of step")
        assert self.counts.sum() == len(built.segs)
        self.subsector = np.repeat(np.arange(len(self.counts)), self.counts)

    def per_subsector(self, operation, values):
        return operation.reduceat(values, self.firsts)

    def areas(self):
        """Positive for a clockwise subsector."""
        corner = self.start[self.firsts[self.subsector]]
        return self.per_subsector(np.add, _cross(self.end - corner, self.start - corner)) / 2

    def boxes(self):
        return [self.per_subsector(extreme, self.start) for extreme in (np.minimum, np.maximum)]


def check_tree(built, tolerance=TOLERANCE):
    """Each subsector is reached once, has one sector, and lies where its ancestors say."""
    c = built.columns
    _every(c.real[c.firsts], "subsectors that start with a miniseg")
    _every(~c.real | (c.sector >= 0), "segs on a side without a sidedef")
    _every(~c.real | (c.sector == c.sector[c.firsts][c.subsector]), "segs of another sector")

    # A branch is 2 * node + side. Subsectors are numbered after the nodes.
    count = len(built.nodes)
    above = np.full(count + len(c.counts), -2)
    stack = [(built.root, -1)]
    while stack:
        child, branch = stack.pop()
        leaf = child & SUBSECTOR
        number = count + child - SUBSECTOR if leaf else child
        assert number < (len(above) if leaf else count), f"no child {child:#x}"
        assert above[number] == -2, f"child {child:#x} is reached twice"
        above[number] = branch
        if not leaf:
            stack += [(built.nodes[child][12 + back], 2 * child + back) for back in (0, 1)]
    _every(above != -2, "nodes or subsectors that are never reached")

    nodes = np.array(built.nodes, float).reshape(count, 14)
    _every(_length(nodes[:, 2:4]) > 0, "partitions without a direction")
    origins = nodes[:, :2].repeat(2, axis=0)
    headings = nodes[:, 2:4] / _length(nodes[:, 2:4])[:, None]
    headings = np.stack([headings, -headings], axis=1).reshape(-1, 2)
    boxes = nodes[:, 4:12].reshape(-1, 4)
    slack = 2 if built.whole else tolerance
    for points in (c.start, c.end):
        segs = np.flatnonzero(c.has_length)
        branch = above[count + c.subsector[segs]]
        while (branch >= 0).any():
            segs, branch = segs[branch >= 0], branch[branch >= 0]
            beyond = _cross(headings[branch], points[segs] - origins[branch])
            _every(beyond <= slack, "segs on the wrong side of a partition", segs)
            (x, y), (top, bottom, left, right) = points[segs].T, boxes[branch].T
            outside = np.maximum.reduce([y - top, bottom - y, left - x, x - right])
            _every(outside <= tolerance, "segs outside a box", segs)
            branch = above[branch // 2]


def _check_on_side(c, segs, points, tolerance):
    """Returns how far along its side each point is."""
    start = c.side_start[c.side[segs]]
    delta = c.side_end[c.side[segs]] - start
    length = _length(delta)
    _every(length > 0, "segs along a linedef without length", segs)
    along = ((points[segs] - start) * delta).sum(axis=1) / length
    off = np.maximum.reduce([abs(_cross(delta, points[segs] - start)) / length, -along])
    _every(np.maximum(off, along - length) <= tolerance, "segs that leave their linedef", segs)
    return along


def check_segs(built, tolerance=TOLERANCE):
    """The segs of each side join end to end, cover it, and stay on it."""
    c = built.columns
    segs = np.flatnonzero(c.real & c.has_length)
    slack = 0.5 + 1e-9 if built.whole else tolerance
    starts, ends = (_check_on_side(c, segs, points, slack) for points in (c.start, c.end))
    _every(ends >= starts - slack, "segs that run backward", segs)
    segs = segs[np.lexsort((starts + ends, c.side[segs]))]
    side = c.side[segs]

    first, last = np.diff(side, prepend=-1) != 0, np.diff(side, append=-1) != 0
    expected = np.where(first[:, None], c.side_start[side], np.roll(c.end[segs], 1, axis=0))
    _every(_length(c.start[segs] - expected) <= tolerance, "segs after a gap or overlap", segs)
    short = _length(c.end[segs] - c.side_end[side]) > tolerance
    _every(~(last & short), "segs that stop short of their side's end", segs)

    covered = np.bincount(side, minlength=len(c.side_sector)) > 0
    lines = np.arange(len(covered)) // 2
    needed = (c.side_sector >= 0) & (_length(c.side_end - c.side_start) > tolerance)
    _every(covered | ~needed, "linedefs with a side that has no seg", lines)
    _every(~covered | (c.side_sector >= 0), "linedefs with a seg but no sidedef", lines)

    if built.whole:
        dx, dy = (c.side_end - c.side_start)[side].T
        angles = np.rint(np.arctan2(dy, dx) / (2 * np.pi) * 65536) % 65536
        offsets = np.rint(_length(c.start[segs] - c.side_start[side])) % 65536
        _every(c.angle[segs] == angles, "segs with a wrong angle", segs)
        _every(c.offset[segs] == offsets, "segs with a wrong offset", segs)


def check_closed(built, tolerance=TOLERANCE):
    """Each subsector is a convex loop, once round clockwise, though it may have no area.

    The format closes every loop by itself, so a gap shows as a seg that leaves its linedef.
    """
    assert built.gl
    c = built.columns
    for points in (c.start, c.end):
        _check_on_side(c, np.flatnonzero(c.real & c.has_length), points, tolerance)

    deltas, counts, firsts = c.end - c.start, c.counts[c.subsector], c.firsts[c.subsector]
    segs = np.arange(len(deltas))
    for step in range(2, c.counts.max()):
        segs = segs[counts[segs] > step]
        to_corner = c.start[firsts[segs] + (segs - firsts[segs] + step) % counts[segs]]
        to_corner -= c.start[segs]
        # Rounding turns a short seg, and that counts for more at a far corner.
        slack = tolerance * (_length(deltas[segs]) + _length(to_corner))
        _every(_cross(deltas[segs], to_corner) <= slack, "segs with a corner behind them", segs)

    low, high = c.boxes()
    detour = (c.per_subsector(np.add, abs(deltas)) - 2 * (high - low)).max(axis=1)
    _every(detour <= tolerance * c.counts, "subsectors that double back or wind twice")


def check_partners(built, tolerance=TOLERANCE, sound=True):
    """Partners are mutual and opposite. In a `sound` map only one-sided walls lack one."""
    assert built.gl
    c = built.columns
    _every(c.partner < len(c.partner), "segs whose partner does not exist")
    segs = np.flatnonzero(c.partner >= 0)
    others = c.partner[segs]
    _every((c.partner[others] == segs) & (others != segs), "segs not partnered in return", segs)
    _every(_length(c.start[segs] - c.end[others]) <= tolerance, "segs unlike their partner", segs)
    if sound:
        opposite = np.where(c.real, c.side ^ 1, -1)
        _every(c.side[others] == opposite[segs], "segs partnered on another linedef", segs)
        wall = c.real & (c.side_sector[opposite] < 0)
        tiny = _length(c.end - c.start) <= tolerance
        _every((c.partner >= 0) | wall | tiny, "segs without a partner")


def _sectors_around(c, point):
    """The sectors whose linedefs wind round a point."""
    y = point[1]
    (sides,) = np.nonzero(
        ((c.side_start[:, 1] > y) != (c.side_end[:, 1] > y)) & (c.side_sector >= 0)
    )
    delta = c.side_end[sides] - c.side_start[sides]
    east = _cross(delta, point - c.side_start[sides]) * delta[:, 1] > 0
    return np.flatnonzero(np.bincount(c.side_sector[sides[east]], np.sign(delta[east, 1]))).tolist()


def check_tiling(built, tolerance=TOLERANCE, samples=300):
    """In a sound map, the subsectors of each sector cover it once, and the tree finds them."""
    assert built.gl
    c = built.columns
    sectors, areas = c.sector[c.firsts], c.areas()
    _every(sectors >= 0, "subsectors without a sector")
    sides = c.side_sector >= 0
    start, end, owner = c.side_start[sides], c.side_end[sides], c.side_sector[sides]
    expected = np.bincount(owner, _cross(end, start) / 2, built.sector_count)
    outline = np.bincount(owner, _length(end - start), built.sector_count)
    error = abs(np.bincount(sectors, areas, built.sector_count) - expected)
    _every(error <= tolerance * outline, "sectors whose subsectors have another area")

    # Points anywhere favour big subsectors and the void; points in a box each favour small ones.
    rng = np.random.default_rng(0)
    low, high = c.boxes()
    chosen = rng.integers(len(areas), size=samples - samples // 3)
    anywhere = rng.uniform(low.min(axis=0), high.max(axis=0), (samples // 3, 2))
    deltas = c.end - c.start
    lengths = _length(deltas)
    for point in np.concatenate([anywhere, rng.uniform(low[chosen], high[chosen])]):
        near = ((low - tolerance <= point) & (point <= high + tolerance)).all(axis=1)
        holders, on_edge = [], False
        for number in np.flatnonzero(near):
            segs = slice(c.firsts[number], c.firsts[number] + c.counts[number])
            to_point = point - c.start[segs]
            beyond = _cross(deltas[segs], to_point)
            on_edge |= (abs(beyond) < tolerance * lengths[segs]).any()
            # By winding: rounding turns a short seg too much to trust its line far away.
            above, ends_above = to_point[:, 1] < 0, to_point[:, 1] < deltas[segs][:, 1]
            if ((above != ends_above) & ((beyond > 0) == ends_above)).sum() % 2:
                holders.append(int(number))
        if not on_edge:
            around = _sectors_around(c, point)
            assert sectors[holders].tolist() == around, f"{point} is in subsectors {holders}"
            assert holders in ([], [built.subsector_at(point)]), f"the tree misses {point}"


def check(built, tolerance=TOLERANCE, sound=True):
    """Every check that applies. A map with mistakes or self-referencing lines is not `sound`."""
    check_tree(built, tolerance)
    check_segs(built, tolerance)
    if built.gl:
        check_closed(built, tolerance)
        check_partners(built, tolerance, sound)
        if sound:
            check_tiling(built, tolerance)
