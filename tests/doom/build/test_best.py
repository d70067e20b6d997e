"""--effort best."""

import functools
import itertools
import math
import os
import random
import signal
import subprocess
import sys
from unittest import mock

import pytest
from hypothesis import given, settings, strategies

import bspforge
from bspforge._cli.plain import Display
from kit import judge
from kit.judge import cross, minus
from kit.programs import iwad
from kit.random_maps import Patchwork, pillars, scribble, seeds
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

GOALS = ["balanced", "segs", "subsectors", "depth"]
few = settings(max_examples=max(1, settings().max_examples // 3))


def score(built, goal):
    segs, subsectors = len(built.segs), len(built.subsectors)
    if goal != "depth":
        return {"balanced": segs + 2 * subsectors, "segs": segs, "subsectors": subsectors}[goal]
    depths = {built.root: 0}
    for number, node in reversed(list(enumerate(built.nodes))):
        depths |= dict.fromkeys(node[12:], depths[number] + 1)
    traffic = [
        sum(40 + min(96, sum(map(abs, minus(*built.ends(seg))))) for seg in subsector)
        for subsector in built.subsectors
    ]
    return sum(t * depths[judge.SUBSECTOR | i] for i, t in enumerate(traffic)) / sum(traffic)


@few
@given(seeds, strategies.sampled_from(GOALS))
def test_the_tree_is_sound_and_no_worse_than_the_normal_one(forge, rng, goal):
    patchwork = Patchwork(rng, size=rng.randint(2, 8))
    built = forge(patchwork.drawing, effort="best", goal=goal)
    judge.check(built)
    for point, sector in patchwork.points(300):
        assert built.sector_at(point) == sector
    assert score(built, goal) <= score(forge(patchwork.drawing, goal=goal), goal) + 0.05


@few
@given(seeds, strategies.sampled_from(GOALS))
def test_scribbles_build_soundly(forge, rng, goal):
    drawing = scribble(rng)
    del drawing.lines[12:]
    judge.check(forge(drawing, effort="best", goal=goal))


@pytest.mark.parametrize("goal", GOALS)
def test_each_goal_gains_and_wins_at_its_own_measure(forge, goal):
    best = score(forge(pillars(), effort="best", goal=goal, width=2), goal)
    assert best < min(score(forge(pillars(), goal=other), goal) for other in GOALS)


def test_without_a_time_limit_the_bytes_are_the_same_everywhere(forge):
    drawing = Patchwork(random.Random(1), size=16).drawing
    first = forge(drawing, effort="best", threads=1, width=3).wad
    with mock.patch.dict(os.environ, BSPFORGE_PORTABLE="1"):
        assert forge(first, effort="best", threads=4, width=3).wad == first


def fences(ends):
    drawing = Drawing()
    drawing.sector()
    for a, b in ends:
        drawing.line(a, b, 0, 0)
    return drawing


def planted(rng):
    """Crooked fences, one in each cell of a subdivision by lines that none of them lies along."""

    def fill(left, bottom, right, top):
        if max(right - left, top - bottom) < 300:
            spots = [(rng.randint(left + 1, right - 1), y) for y in (bottom + 1, top - 1)]
            across = [(x, rng.randint(bottom + 1, top - 1)) for x in (left + 1, right - 1)]
            return [rng.choice([spots, across])]
        if right - left > top - bottom:
            x = rng.randint(left + 99, right - 99)
            return fill(left, bottom, x, top) + fill(x, bottom, right, top)
        y = rng.randint(bottom + 99, top - 99)
        return fill(left, bottom, right, y) + fill(left, y, right, top)

    # Sheared, so that level and upright cuts are no help.
    return [[(3 * x + y, x + 2 * y) for x, y in ends] for ends in fill(0, 0, 1800, 1500)]


@few
@given(seeds)
def test_a_planted_tree_without_splits_is_found(forge, rng):
    built = forge(fences(planted(rng)), effort="best", goal="segs", width=2)
    judge.check(built)
    assert built.report.new.splits == 0


@functools.cache
def can_part(ends):
    """Exhaustive: whether some order of cuts through two ends takes the fences apart whole."""
    if len(ends) < 2:
        return True
    for p, q in itertools.combinations({point for fence in ends for point in fence}, 2):
        sides = [[cross(minus(q, p), minus(point, p)) for point in fence] for fence in ends]
        halves = [
            frozenset(
                fence for fence, s in zip(ends, sides, strict=True) if max(k * v for v in s) > 0
            )
            for k in (1, -1)
        ]
        if not halves[0] & halves[1] and ends not in halves and all(map(can_part, halves)):
            return True
    return False


def test_no_splits_exactly_where_exhaustive_search_finds_none(forge):
    outcomes = set()
    for rng in map(random.Random, range(60)):
        ends = []
        for _ in range(400):
            x, y, turn = rng.randrange(300), rng.randrange(300), rng.uniform(0, math.tau)
            a, b = (x, y), (x + int(200 * math.cos(turn)), y + int(200 * math.sin(turn)))
            crossed = (
                cross(minus(b, a), minus(p, a)) * cross(minus(b, a), minus(q, a)) <= 0
                and cross(minus(q, p), minus(a, p)) * cross(minus(q, p), minus(b, p)) <= 0
                for p, q in ends
            )
            if len(ends) < 9 and not any(crossed):
                ends.append((a, b))
        possible = can_part(frozenset(ends))
        built = forge(fences(ends), effort="best", goal="segs", width=2)
        assert (built.report.new.splits == 0) == possible
        outcomes.add(possible)
    assert outcomes == {True, False}


def test_a_search_with_nothing_to_gain_ends_before_its_time(forge):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64))
    assert len(forge(drawing, effort="best", time=1e6).segs) == 4


def test_a_time_that_is_already_up_gives_the_normal_tree(forge):
    assert forge(pillars(), effort="best", time=1e-6).wad == forge(pillars()).wad


@pytest.mark.process
@pytest.mark.skipif(os.name != "posix", reason="needs signals")
def test_ctrl_c_writes_the_best_so_far(tmp_path, forge):
    (path := tmp_path / "a.wad").write_bytes(pack_wad(pillars().lumps()))
    normal = forge(pillars(), goal="segs").report.new.splits
    script = (
        "import signal, sys; from bspforge._cli import display, main;"
        "display.Display.best_so_far = lambda _, best:"
        f" best.splits < {normal} and signal.raise_signal({signal.SIGINT}); sys.exit(main())"
    )
    arguments = "build", path, "--effort=best", "--goal=segs", "--time=1000"
    result = subprocess.run(
        [sys.executable, "-c", script, *arguments], capture_output=True, timeout=100
    )
    assert (result.returncode, b"interrupted" in result.stderr) == (0, True)
    judge.check(judge.Built(maps_in(read_wad(path))["MAP01"]))
    assert bspforge.info(path)[0].splits < normal


@pytest.mark.parametrize(
    ("switches", "options"),
    [
        ("-na=m", {}),
        ("-na=mm=sw=2", {"goal": "segs", "width": 12}),
        ("-na=m -nm=u", {"goal": "subsectors"}),
        ("-na=v", {"goal": "segs"}),
    ],
)
def test_zokumbsps_searches(zennode, forge, switches, options):
    drawing = Patchwork(random.Random(1), size=9).drawing
    built = zennode(drawing, f"{switches} -nc-")
    assert built.lumps["NODES"] == forge(drawing, effort="best", **options).lumps["NODES"]
    assert (
        built.lumps["NODES"] != forge(drawing, goal=options.get("goal", "balanced")).lumps["NODES"]
    )


def test_ctrl_c_in_a_search_stops_the_later_jobs(zennode, tmp_path):
    interrupt = mock.patch.object(Display, "best_so_far", side_effect=KeyboardInterrupt)
    with interrupt, pytest.raises(KeyboardInterrupt):
        zennode(pillars(), "-na=m", "map -o one map -o two")
    assert {path.stem for path in tmp_path.iterdir()} == {"map", "one"}


def test_every_pair_of_vertices_is_tried_for_the_fewest_segs(forge):
    """ZokumBSP's own search through every pair leaves 10 splits on this map."""
    lumps = maps_in(read_wad(iwad("freedoom2")))["MAP21"]
    built = forge([("MAP21", b""), *lumps.items()], effort="best", goal="segs", reject="zero")
    assert built.report.new.splits <= 10
