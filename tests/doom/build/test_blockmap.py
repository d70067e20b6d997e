from collections import defaultdict

from hypothesis import given, settings

from kit import judge
from kit.random_maps import Patchwork, seeds
from mapkit import Drawing, rectangle


def size_at(built, origin):
    lists = defaultdict(tuple)
    for number, line in enumerate(built.lines):
        for block in judge.blocks_on(*built.ends(line), origin):
            lists[block] += (number,)
    columns, rows = (1 + max(block[k] for block in lists) for k in (0, 1))
    distinct = set(lists.values()) | ({()} if len(lists) < columns * rows else set())
    return 2 * (4 + columns * rows + sum(len(lines) + 2 for lines in distinct))


def test_equal_lists_are_stored_once_and_line_0_follows_the_zero(forge):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 1000, 1000))
    built = forge(drawing)
    origin, blocks = built.blocks()
    assert origin == (0, 0)
    assert (blocks[0, 0], blocks[0, 3], blocks[3, 3]) == ([0, 0, 3], [0, 0], [0])
    # The header, 8 by 8 offsets, four corners, four walls and the empty list.
    assert len(built.lumps["BLOCKMAP"]) == 2 * (4 + 64 + 4 * 4 + 4 * 3 + 2)


def test_the_origin_moves_to_keep_a_cluster_in_one_block(forge):
    drawing = Drawing()
    hall = drawing.room(rectangle(0, 0, 300, 300))
    for i in range(10):
        drawing.line((100, 100 + i), (150, 140 + i), hall, hall)
    origin, blocks = forge(drawing).blocks()
    assert origin != (0, 0)
    assert sum(4 in lines for lines in blocks.values()) == 1


@settings(max_examples=8)
@given(seeds)
def test_no_origin_due_south_is_smaller(forge, rng):
    drawing = Drawing()
    hall = drawing.room(rectangle(0, 0, 700, 700))
    for _ in range(12):
        x, y, size = rng.randrange(1, 500), rng.randrange(1, 500), rng.randrange(1, 199)
        drawing.line((x, y), rng.choice([(x + size, y), (x, y + size)]), hall, hall)
    built = forge(drawing)
    (x, _), _ = built.blocks()
    assert len(built.lumps["BLOCKMAP"]) == min(size_at(built, (x, -y)) for y in range(128))


@settings(max_examples=20)
@given(seeds)
def test_normal_effort_is_never_larger_than_fast(forge, rng):
    drawing = Patchwork(rng).drawing
    normal, fast = (forge(drawing, effort=e).lumps["BLOCKMAP"] for e in ("normal", "fast"))
    assert len(normal) <= len(fast)
