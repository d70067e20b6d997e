"""Floors that leak out of their sectors, and the floors of things that start on a line."""

import math
import struct
from itertools import pairwise

import pytest
from hypothesis import given, strategies

import bspforge
from kit import judge, port_judge
from kit.judge import SUBSECTOR, cross, minus
from kit.random_maps import Patchwork, scribble, seeds
from mapkit import Drawing, pack_wad, rectangle

goals = strategies.sampled_from(["balanced", "segs", "subsectors", "depth"])
efforts = strategies.sampled_from(["fast", "normal", "best"])


def clipped(polygon, start, delta):
    kept = []
    for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True):
        a, b = cross(minus(p, start), delta), cross(minus(q, start), delta)
        if a >= 0:
            kept.append(p)
        if a * b < 0:
            kept.append(tuple(u + (v - u) * a / (a - b) for u, v in zip(p, q, strict=True)))
    return kept


def floors(built, child=None, cell=None):
    """Each subsector's sector, and its cell clipped by its linedefs."""
    if child is None:
        child, cell = built.root, rectangle(-40_000, -40_000, 40_000, 40_000)
    if child & SUBSECTOR:
        segs = built.subsectors[child & ~SUBSECTOR]
        for seg in segs:
            start, end = built.ends(built.lines[seg.line])[:: 1 - 2 * seg.back]
            cell = clipped(cell, start, minus(end, start))
        yield built.sector_of(segs[0].line, segs[0].back), cell
        return
    x, y, dx, dy, *_, right, left = built.nodes[child]
    yield from floors(built, right, clipped(cell, (x, y), (dx, dy)))
    yield from floors(built, left, clipped(cell, (x, y), (-dx, -dy)))


def distance(point, triangle):
    edges = [(a, minus(b, a)) for a, b in zip(triangle, triangle[1:] + triangle[:1], strict=True)]
    if all(cross(minus(point, a), delta) >= 0 for a, delta in edges):
        return 0

    def to_edge(a, delta):
        x, y = minus(point, a)
        share = min(max((x * delta[0] + y * delta[1]) / math.hypot(*delta) ** 2, 0), 1)
        return math.hypot(x - share * delta[0], y - share * delta[1])

    return min(to_edge(*edge) for edge in edges)


@given(seeds, goals, efforts)
def test_no_floor_leaves_its_sector(forge, rng, goal, effort):
    size = rng.randint(2, 4 if effort == "best" else 9)
    patchwork = Patchwork(rng, size=size, inner_lines=False)
    built = forge(patchwork.drawing, goal=goal, effort=effort, reject="zero")
    judge.check(built)
    for sector, floor in floors(built):
        own = [corners for corners, number in patchwork.triangles if number == sector]
        for corner in floor:
            assert any(distance(corner, triangle) < 3 for triangle in own), corner


def sliver_maps():
    for run in range(17, 90, 3):
        drawing = Drawing()
        drawing.room([(-run, -1), (0, 0), (8, 0), (8, -200), (-run, -200)], floor=8)
        drawing.room([(-run, -1), (-run, 200), (8, 200), (8, 0), (0, 0)])
        yield drawing


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_a_wall_that_a_partition_barely_cuts_still_closes_the_floor(forge, effort):
    closers = 0
    for drawing in sliver_maps():
        built = forge(drawing, effort=effort, goal="depth")
        judge.check(built)
        assert max(x for _, floor in floors(built) for x, _ in floor) < 9
        assert all(seg.start != seg.end for seg in built.segs)
        closers += sum(math.dist(*built.ends(seg)) == 1 for seg in built.segs)
    assert closers


@pytest.mark.parametrize("effort", ["fast", "normal"])
def test_a_sector_without_width_has_no_floor(forge, effort):
    drawing = Drawing()
    hall, sliver = drawing.room(rectangle(0, 0, 900, 700)), drawing.sector(floor=8)
    drawing.loop([(300, 301), (364, 258)], sliver, hall)
    built = forge(drawing, effort=effort)
    judge.check(built)
    assert [floor for sector, floor in floors(built) if sector == sliver] == [[], []]


def test_check_finds_a_leak_and_sweeps_no_void(forge, tmp_path):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256))
    drawing.room(rectangle(0, 512, 2048, 768))
    drawing.things.append((64, 64, 0, 1))
    built = forge(drawing)

    def checked(lumps):
        (tmp_path / "map.wad").write_bytes(pack_wad(lumps))
        return bspforge.check(tmp_path / "map.wad").maps[0]

    sound = checked(built.wad)
    assert {finding.kind for finding in sound.findings} <= {"no-exit"}
    # The first room's east wall is replaced by a second copy of its west one.
    west = next(seg for seg in built.segs if seg.line == 0)
    segs = b"".join(struct.pack("<6H", *(west if s.line == 2 else s)) for s in built.segs)
    leaky = checked([(name, segs if name == "SEGS" else data) for name, data in built.wad])
    (leak,) = (finding for finding in leaky.findings if finding.kind == "leaked-floor")
    assert "out of sector 0 into the void" in leak.message
    assert leak.position[0] > 256
    assert leaky.views == sound.views


def engine_side(point, start, delta):
    """P_PointOnLineSide, for whole numbers."""
    (x, y), (dx, dy) = minus(point, start), delta
    if dx == 0:
        return dy > 0 if x <= 0 else dy < 0
    if dy == 0:
        return dx < 0 if y <= 0 else dx > 0
    return y * dx >= dy * x


def engine_sector(built, point):
    """R_PointInSubsector."""
    at = built.root
    while not at & SUBSECTOR:
        node = built.nodes[at]
        (x, y), (dx, dy) = minus(point, node[:2]), node[2:4]
        by_signs = dx and dy and dx ^ dy ^ x ^ y < 0
        at = node[12 + (dy ^ x < 0 if by_signs else engine_side(point, node[:2], (dx, dy)))]
    first = built.subsectors[at & ~SUBSECTOR][0]
    return built.sector_of(first.line, first.back)


def put_things_on_borders(drawing):
    """Returns the sector that each belongs in."""
    wanted = {}
    for line in drawing.lines:
        start = drawing.vertices[line.start]
        delta = minus(drawing.vertices[line.end], start)
        steps = math.gcd(*delta)
        for step in {1, steps // 2, steps - 1} if steps > 1 and line.back != 0xFFFF else ():
            point = tuple(a + d // steps * step for a, d in zip(start, delta, strict=True))
            side = line.back if engine_side(point, start, delta) else line.front
            wanted[point] = drawing.sides[side].sector
    drawing.things += [(x, y, 0, 2014) for x, y in wanted]
    return wanted


@pytest.mark.parametrize("way", [1, -1])
def test_things_on_a_platforms_edges_are_behind_them(forge, way):
    drawing = Drawing()
    sectors = drawing.room(rectangle(0, 0, 512, 512)), drawing.sector(floor=64)
    drawing.loop([(256, 128), (128, 256), (256, 384), (384, 256)][::way], *sectors[::-way])
    wanted = put_things_on_borders(drawing)
    built = forge(drawing)
    assert {engine_sector(built, point) for point in wanted} == {sectors[way < 0]}
    assert built.report.new.subsectors == 5


@given(seeds, goals, strategies.sampled_from(["fast", "normal"]))
def test_a_thing_on_a_line_is_where_the_engines_line_test_puts_it(forge, rng, goal, effort):
    patchwork = Patchwork(rng, size=rng.randint(2, 8), inner_lines=False)
    wanted = put_things_on_borders(patchwork.drawing)
    built = forge(patchwork.drawing, goal=goal, effort=effort, reject="zero")
    judge.check(built)
    assert {point: engine_sector(built, point) for point in wanted} == wanted
    # Nothing else changes floor, not even where a line's track runs on through open floor.
    edges = [((a, b), n) for abc, n in patchwork.triangles for a, b in pairwise([*abc, abc[0]])]
    for (a, b), sector in edges:
        middle = tuple((p + q) // 2 for p, q in zip(a, b, strict=True))
        if cross(minus(middle, a), minus(b, a)) == 0 and ((b, a), sector) in edges:
            assert engine_sector(built, middle) == sector


@pytest.mark.parametrize("form", ["xnod", "xgln"])
def test_opposite_lines_on_one_partition_each_keep_their_thing(forge, form, tmp_path):
    drawing = Drawing()
    low = drawing.room([(0, 0), (100, 100), (200, 200), (200, 0)])
    high = drawing.room([(0, 0), (0, 200), (200, 200), (100, 100)], floor=64)
    line = drawing.lines[0]
    line.start, line.end, line.front, line.back = line.end, line.start, line.back, line.front
    drawing.things += [(50, 50, 0, 1), (150, 150, 0, 2014)]
    built = forge(drawing, format=form)
    assert [built.sector_at(point) for point in ((50, 50), (150, 150))] == [low, high]
    (tmp_path / "map.wad").write_bytes(pack_wad(built.wad))
    options = bspforge.CheckOptions(no_limits=True)
    findings = bspforge.check(tmp_path / "map.wad", options).maps[0].findings
    assert {finding.kind for finding in findings} <= {"no-exit"}


def scatter_things(rng, patchwork):
    """On vertices, on walls and in the void."""
    drawing = patchwork.drawing
    points = set(rng.sample(drawing.vertices, min(8, len(drawing.vertices))))
    walls = [line for line in drawing.lines if line.back == 0xFFFF]
    for line in rng.sample(walls, min(8, len(walls))):
        a, b = drawing.vertices[line.start], drawing.vertices[line.end]
        points.add(((a[0] + b[0]) // 2 + rng.choice([0, 0, 3]), (a[1] + b[1]) // 2))
    drawing.things += [(x, y, 0, 2014) for x, y in points]
    return sorted(points)


@given(seeds, strategies.sampled_from(["vanilla", "deep", "xnod"]))
def test_a_thing_that_no_line_places_keeps_the_sector_that_it_had(forge, rng, form):
    patchwork = Patchwork(rng, size=rng.randint(2, 8), inner_lines=False)
    points = scatter_things(rng, patchwork)
    old = forge(patchwork.drawing, goal="depth", effort="fast")
    between = forge(old.wad, goal="segs", format=form)
    new = forge(between.wad)
    judge.check(new)
    assert [engine_sector(new, p) for p in points] == [engine_sector(old, p) for p in points]
    assert forge(new.wad).wad == new.wad
    for sector, floor in floors(new):
        own = [corners for corners, number in patchwork.triangles if number == sector]
        assert all(any(distance(corner, shape) < 3 for shape in own) for corner in floor)


@pytest.mark.parametrize("damage", ["moved", "loop", "short"])
def test_old_nodes_that_are_stale_or_damaged_are_not_asked(forge, damage):
    def rooms(east):
        drawing = Drawing()
        for x in (0, 512):
            drawing.room(rectangle(east + x, 0, east + x + 256, 256))
        drawing.things += [(x, 128, 0, 2014) for x in (384, 4384)]
        return drawing

    wanted = forge(rooms(4000)).wad
    stale = dict(forge(rooms(0 if damage == "moved" else 4000)).wad)
    nodes = stale["NODES"]
    stale["NODES"] = {"moved": nodes, "loop": nodes[:24] + bytes(4), "short": nodes[:-1]}[damage]
    lumps = [(n, stale[n] if n in ("SEGS", "SSECTORS", "NODES") else data) for n, data in wanted]
    assert forge(lumps).wad == wanted


@given(seeds, strategies.sampled_from(["vanilla", "xnod", "xgln"]))
def test_things_among_scribbles_leave_the_tree_sound(forge, rng, form):
    drawing = scribble(rng)
    for _ in range(20):
        (a, b), (c, d) = rng.choices(drawing.vertices, k=2)
        drawing.things.append(((a + c) // 2, (b + d) // 2, 0, 2014))
    built = forge(forge(drawing, effort="fast", goal="depth").wad, format=form)
    judge.check(built) if form == "vanilla" else port_judge.check(built, sound=False)
    assert forge(built.wad, format=form).wad == built.wad
