"""Self-referencing sectors whose outlines are not perfect."""

import itertools
import math

import pytest
from hypothesis import given, strategies

import bspforge
from kit import judge
from kit.drawings import inside
from kit.random_maps import seeds
from mapkit import Drawing, pack_wad, rectangle

HALL, POOL = 0, 1
efforts = strategies.sampled_from(["fast", "normal"])


def hall(**more):
    drawing = Drawing(**more)
    drawing.room(rectangle(0, 0, 1024, 1024))
    drawing.sector(floor=-24)
    return drawing


def star(rng):
    """A clockwise outline around the hall's middle, convex or not."""
    if rng.random() < 0.3:
        return rectangle(384, 384, 640, 640)
    corners = rng.randint(3, 9)
    spokes = (
        (rng.uniform(150, 300), -math.tau * (i + rng.uniform(0, 0.4)) / corners)
        for i in range(corners)
    )
    return [(512 + round(r * math.cos(a)), 512 + round(r * math.sin(a))) for r, a in spokes]


def toward(a, b, units):
    return tuple(round(p + (q - p) * units / math.dist(a, b)) for p, q in zip(a, b, strict=True))


def draw(drawing, rng, lines):
    for line in rng.sample(lines, len(lines)):
        drawing.line(*rng.sample(line, 2), POOL, POOL)


def edges(outline):
    return list(itertools.pairwise([*outline, outline[0]]))


def assert_pool_is(outline, built, rng):
    judge.check(built)
    for _ in range(300):
        x, y = rng.uniform(3, 1021), rng.uniform(3, 1021)
        verdicts = {inside((x + dx, y + dy), outline) for dx in (-3, 3) for dy in (-3, 3)}
        if len(verdicts) == 1 and min(math.dist((x, y), p) for p in outline) > 6:
            assert built.sector_at((x, y)) == (POOL if True in verdicts else HALL), (x, y)


@given(seeds, efforts)
def test_gaps_are_bridged_and_named(forge, rng, effort):
    drawing, outline = hall(), star(rng)
    lines, ends = edges(outline), set()
    for i in rng.sample(range(len(lines)), rng.randint(1, 3)):
        a, b = lines[i]
        lines[i] = a, toward(b, a, rng.choice([2, 8, 32]))
        ends |= {b, lines[i][1]}
    draw(drawing, rng, lines)
    built = forge(drawing, effort=effort)
    assert_pool_is(outline, built, rng)
    assert built.notices.keys() == {"unclosed-sector"}
    assert built.notices["unclosed-sector"].position in ends
    assert "sector 1" in built.notices["unclosed-sector"].message


@pytest.mark.parametrize("edge", range(4))
def test_a_pillar_in_the_pool_does_not_hide_its_gap(forge, edge):
    drawing, outline = hall(), rectangle(256, 256, 768, 768)
    drawing.loop(rectangle(480, 480, 544, 544)[::-1], POOL)
    lines = edges(outline)
    a, b = lines.pop(edge)
    for line in [*lines, (a, toward(a, b, 252)), (toward(a, b, 260), b)]:
        drawing.line(*line, POOL, POOL)
    built = forge(drawing)
    assert built.notices.keys() == {"unclosed-sector"}
    assert {built.sector_at(corner) for corner in rectangle(300, 300, 700, 700)} == {POOL}


def spur(rng, outline):
    """A dangling line: from a corner or the middle of an edge, or afloat; and to anywhere."""
    a, b = rng.choice(edges(outline))
    anywhere = [(rng.randint(20, 1004), rng.randint(20, 1004)) for _ in "ab"]
    start = rng.choice([a, a, toward(a, b, 40), anywhere[0]])
    end = rng.choice([anywhere[1], (0, 0), (1024, rng.randint(1, 1023)), (1100, 500), (512, 512)])
    # One that leaves the pool and comes back encloses more floor.
    steps = [inside(toward(start, end, n), outline) for n in range(3, int(math.dist(start, end)))]
    runs = [key for key, _ in itertools.groupby([start != anywhere[0], *steps])]
    return (start, end) if runs.count(True) < 2 and start != end else spur(rng, outline)


@given(seeds, efforts)
def test_a_dangling_line_spreads_nothing(forge, rng, effort):
    drawing, outline = hall(), star(rng)
    draw(drawing, rng, [*edges(outline), spur(rng, outline)])
    assert_pool_is(outline, forge(drawing, effort=effort), rng)


@given(seeds, efforts)
def test_nor_does_it_in_a_hall_that_is_not_closed(forge, rng, effort):
    drawing, outline = hall(), star(rng)
    del drawing.lines[rng.randrange(4)]
    draw(drawing, rng, [*edges(outline), spur(rng, outline)])
    assert_pool_is(outline, forge(drawing, effort=effort), rng)


@given(seeds, efforts)
def test_lines_that_overshoot_their_corners_still_enclose_the_pool(forge, rng, effort):
    drawing, outline = hall(), rectangle(384, 384, 640, 640)
    draw(drawing, rng, [(a, toward(b, a, rng.choice([0, -9]))) for a, b in edges(outline)])
    built = forge(drawing, effort=effort)
    assert_pool_is(outline, built, rng)
    assert "unclosed-sector" not in built.notices


@given(seeds, efforts)
def test_its_lines_may_close_the_hall(forge, rng, effort):
    """The pool stands in a gap of the hall's south wall."""
    drawing = hall()
    west, east, top = rng.randint(100, 400), rng.randint(600, 900), rng.randint(50, 600)
    drawing.lines[3].end = drawing.vertex((east, 0))
    drawing.line((west, 0), (0, 0), HALL)
    outline = [(west, 0), (west + rng.randint(-50, 50), top), (east, top), (east, 0)]
    lines = edges(outline)
    if rng.random() < 0.5:
        drawing.line(*lines.pop(), POOL)
    lines += rng.choice([[], [(outline[2], (east + 60, top + 90))], [(outline[2], (1024, top))]])
    draw(drawing, rng, lines)
    assert_pool_is(outline, forge(drawing, effort=effort), rng)


def test_a_trigger_line_that_runs_on_into_another_sector_takes_none_of_it(forge):
    drawing = hall()
    drawing.loop(rectangle(400, 400, 800, 800), POOL, HALL)
    drawing.line((100, 500), (700, 600), HALL, HALL)
    built = forge(drawing)
    for x, y in itertools.product(range(10, 1024, 20), repeat=2):
        assert built.sector_at((x, y)) == (400 < x < 800 and 400 < y < 800)


@pytest.mark.parametrize(
    ("sector", "corners"),
    [
        (HALL, [(400, 400), (400, 600), (500, 600), (500, 400)]),  # a trigger around a switch
        (POOL, [(400, 400), (400, 600), (600, 600)]),  # a fence that borrows another light
    ],
)
def test_lines_that_are_no_outline_get_no_bridge(forge, sector, corners):
    drawing = hall()
    for a, b in itertools.pairwise(corners):
        drawing.line(a, b, sector, sector)
    built = forge(drawing)
    assert not built.notices
    assert built.sector_at((430, 570)) == HALL


@pytest.mark.parametrize(
    "options",
    [{"goal": "vanilla"}, {"format": "xgl3"}, {"effort": "best"}, {"prune_blockmap": True}],
)
def test_a_bridge_is_in_no_lump_and_troubles_no_other_stage(forge, tmp_path, options):
    drawing = hall()
    for a, b in itertools.pairwise([*rectangle(384, 384, 640, 640), (392, 384)]):
        drawing.line(a, b, POOL, POOL)
    drawing.things.append((388, 390, 0, 1))
    built = forge(drawing, **options)
    assert (built.sector_at((388, 386)), built.sector_at((388, 382))) == (POOL, HALL)
    (tmp_path / "map.wad").write_bytes(pack_wad(built.wad))
    (checked,) = bspforge.check(tmp_path / "map.wad").maps
    assert {finding.kind for finding in checked.findings} - {"node-format", "no-exit"} == {
        "unclosed-sector"
    }
