import math
import random
import struct

import pytest

from kit import judge
from kit.drawings import inside
from mapkit import Drawing, rectangle

both_efforts = pytest.mark.parametrize("effort", ["fast", "normal"])


def circle(radius, corners):
    angles = (-math.tau * i / corners for i in range(corners))
    return [(round(radius * math.cos(a)), round(radius * math.sin(a))) for a in angles]


@pytest.mark.parametrize(("corners", "segs"), [(3, 4), (4, 4), (9, 9)])
def test_a_convex_room_gets_a_node_for_odamex(forge, corners, segs):
    drawing = Drawing()
    drawing.room(circle(500, corners))
    built = forge(drawing)
    judge.check(built)
    assert (len(built.segs), len(built.subsectors), len(built.nodes)) == (segs, 2, 1)


def test_so_does_a_single_wall(forge):
    drawing = Drawing()
    drawing.line((0, 0), (0, 64), drawing.sector())
    built = forge(drawing)
    judge.check(built)
    assert len(built.nodes) == 1


@pytest.mark.parametrize("word", [b"XNOD", b"ZNOD", b"xNd4", b"XGLN", b"ZGL3"])
@pytest.mark.parametrize("way", [1, -1])
def test_a_partitions_start_never_spells_a_format(forge, word, way):
    x, y = struct.unpack("<2h", word)
    corners = [(-256, -256), (-256, 256), (0, 256), (0, 0), (256, 0), (256, -256)]
    drawing = Drawing()
    drawing.room([(x + way * dx, y + way * dy) for dx, dy in corners])
    built = forge(drawing, effort="fast")
    judge.check(built)
    assert built.lumps["NODES"][:4] != word
    assert built.report.new.node_format == "vanilla"


@both_efforts
def test_a_dent_of_a_thousandth_of_a_unit_is_still_a_dent(forge, effort):
    drawing = Drawing()
    drawing.room([(0, 0), (0, 3000), (1001, 3001), (2001, 3002), (2001, 0)])
    assert len(forge(drawing, effort=effort).subsectors) == 2


@both_efforts
def test_a_round_platform_gives_a_shallow_tree(forge, effort):
    drawing = Drawing()
    hall = drawing.room(rectangle(-6000, -6000, 6000, 6000))
    drawing.loop(circle(5000, 1000), drawing.sector(floor=8), hall)
    built = forge(drawing, effort=effort)
    judge.check_tree(built)
    assert built.depth() < 40


POOLS = {
    "square": [rectangle(-100, -100, 100, 100)],
    "round": [circle(300, 17)],
    "horseshoe": [
        [
            *[(-300, -300), (-300, 300), (300, 300), (300, -300), (20, -300), (20, -200)],
            *[(200, -200), (200, 200), (-200, 200), (-200, -200), (-20, -200), (-20, -300)],
        ]
    ],
    "nine": [rectangle(x, y, x + 90, y + 70) for x in (-200, -50, 90) for y in (-190, -20, 100)],
}


@both_efforts
@pytest.mark.parametrize("flipped", [False, True])
@pytest.mark.parametrize("shape", POOLS)
def test_deep_water_lies_exactly_inside_its_lines(forge, shape, flipped, effort):
    drawing = Drawing()
    hall = drawing.room(rectangle(-400, -400, 400, 400))
    pools = {drawing.sector(floor=-24): outline for outline in POOLS[shape]}
    for pool, outline in pools.items():
        drawing.loop(outline[::-1] if flipped else outline, pool, pool)
    built = forge(drawing, effort=effort)
    judge.check(built)
    assert not built.notices
    assert not built.hidden().any()
    rng = random.Random(1)
    for _ in range(2000):
        point = rng.uniform(-400, 400), rng.uniform(-400, 400)
        expected = next((pool for pool in pools if inside(point, pools[pool])), hall)
        assert built.sector_at(point) == expected


def test_deep_water_reaches_a_pillar_that_is_drawn_as_the_hall(forge):
    drawing = Drawing()
    hall = drawing.room(rectangle(-400, -400, 400, 400))
    pool = drawing.sector(floor=-24)
    drawing.loop(rectangle(-200, -200, 200, 200), pool, pool)
    drawing.loop(rectangle(-30, -30, 30, 30)[::-1], hall)
    built = forge(drawing)
    judge.check(built)
    assert {built.sector_at(point) for point in circle(60, 24)} == {pool}
    assert {built.sector_at(point) for point in circle(350, 24)} == {hall}


@pytest.mark.parametrize("north", [1, -1])
def test_a_level_partition_faces_the_walls_that_vanillas_sight_bug_would_skip(forge, north):
    drawing = Drawing()
    walled = [(-99, 0), (-99, 64), (99, 64), (99, 0), (50, 0)]
    for outline in (walled, [(50, 0), (99, 0), (99, -64), (50, -64)]):
        drawing.room([(x, y * north) for x, y in outline][::north])
    ((_, y, dx, dy, *_),) = forge(drawing).nodes
    assert (y, dy, dx < 0) == (0, 0, north > 0)


def test_a_tree_that_would_not_fit_is_built_again_for_fewer_segs(forge):
    drawing = Drawing()
    outer = None
    for size in range(2000, 0, -2):
        drawing.loop(rectangle(-size, -size, size, size), inner := drawing.sector(), outer)
        outer = inner
    built = forge(drawing, reject="zero")
    assert len(built.segs) <= 32_768
    assert built.sector_at((0, 1001)) == 499


def test_two_sectors_without_a_line_between_them_each_keep_their_half(forge):
    drawing = Drawing()
    west, east = drawing.sector(), drawing.sector()
    corners = [(500, 0), (0, 0), (0, 64), (500, 64), (900, 64), (900, 0), (500, 0)]
    for i in range(6):
        drawing.line(corners[i], corners[i + 1], west if i < 3 else east)
    built = forge(drawing)
    judge.check(built)
    assert [built.sector_at((x, 32)) for x in (10, 490, 510, 890)] == [west, west, east, east]


@pytest.mark.parametrize("rise", [0, 1, 77, 100])
def test_a_partition_longer_than_16_bits(forge, rise):
    drawing = Drawing()
    west, east = (-32000, 0), (32000, rise)
    north = drawing.room([west, (-32000, 150), (32000, 150), east])
    south = drawing.room([west, east, (32000, -50), (-32000, -50)])
    built = forge(drawing)
    judge.check(built)
    assert "long-wall" in built.notices
    for x in range(-31000, 32000, 1000):
        y = rise * (x + 32000) / 64000
        assert (built.sector_at((x, y + 1.1)), built.sector_at((x, y - 1.1))) == (north, south)


@pytest.mark.parametrize("low", [-32768, 32767 - 300])
def test_a_map_in_a_corner_of_the_coordinate_range(forge, low):
    drawing = Drawing()
    hall = drawing.room(rectangle(low, low, low + 300, low + 300))
    drawing.loop([(low + 50, low + 51), (low + 250, low + 90), (low + 99, low + 222)], hall)
    built = forge(drawing)
    judge.check(built)
    assert not built.notices
