"""The Body and the core's traces, on tiny Scenes."""

import math
import random

import numpy as np
import pytest

from bspforge import _core
from bspforge._scene.body import MOST_SECONDS, TICK, Body, Wish
from bspforge._scene.model import FACE, VERTEX, Pose, Scene, Solids, Trigger
from walker import Judge, wander

STILL, AHEAD, JUMP = Wish(), Wish(forward=1), Wish(up=1)
FAR = 4000


def box(low, high):
    return np.c_[np.r_[np.eye(3), -np.eye(3)], np.r_[high, np.negative(low)]]


def solids(*convex, triangles=()):
    return Solids(
        np.concatenate([np.zeros((0, 4)), *convex]).astype(np.float32),
        np.cumsum([0, *map(len, convex)]).astype(np.int32),
        np.array(triangles, np.float32).reshape(-1, 3, 3),
    )


def scene(*convex, triangles=(), triggers=(), at=(0, 0, 0)):
    mesh = np.zeros(0, VERTEX), np.zeros(0, np.uint32), np.zeros(0, FACE)
    found = solids(*convex, triangles=triangles)
    return Scene("test", *mesh, [], {}, [Pose(at)], solids=found, triggers=list(triggers))


def ledge(x, height):
    return box((x, -FAR, 0), (FAR, FAR, height))


def ramp(degrees):
    top = 100 + 2000 * math.cos(math.radians(degrees)), 0, 2000 * math.sin(math.radians(degrees))
    return [[(100, -FAR, 0), (100, FAR, 0), top]]


def run(body, seconds, wish=STILL):
    track = []
    for _ in range(round(seconds / TICK)):
        body.advance(TICK, wish)
        track.append((*body.position, body.camera().position[2]))
    return np.array(track)


def near(*position):
    return pytest.approx(position, abs=0.3)


FLOOR = box((-FAR, -FAR, -16), (FAR, FAR, 0))


@pytest.mark.parametrize(("mode", "x", "z"), [("ghost", 612, 40), ("fly", 85, 40), ("walk", 85, 0)])
def test_modes(mode, x, z):
    body = Body(scene(FLOOR, ledge(100, 200), at=(0, 0, 40)), mode)
    run(body, 2, AHEAD)
    assert body.position == pytest.approx((x, 0, z), rel=0.01, abs=0.3)


def test_a_walker_reaches_its_speed_and_stops():
    body = Body(scene(FLOOR))
    run(body, 0.5, Wish(1, 1))
    assert body.velocity == near(320 / 2**0.5, -320 / 2**0.5, 0)
    run(body, 0.5)
    assert body.velocity == (0, 0, 0)


def test_a_jump_follows_its_arc():
    body = Body(scene(FLOOR))
    run(body, 0.1)
    body.advance(TICK, JUMP)
    heights = run(body, 1)[:, 2]
    assert (heights.max(), heights[-1]) == near(270**2 / 1600, 0)


@pytest.mark.parametrize(("height", "z"), [(8, 8), (18, 18), (19, 0)])
def test_steps_are_climbed_and_the_eye_follows_gently(height, z):
    track = run(Body(scene(FLOOR, ledge(100, height))), 1, AHEAD)
    assert tuple(track[-1, 2:]) == near(z, z + 50)
    assert np.abs(np.diff(track[:, 3])).max() < 4


@pytest.mark.parametrize(("opening", "z"), [(56.25, 8), (55, 0)])
def test_a_step_under_a_lintel(opening, z):
    lintel = box((100, -FAR, 8 + opening), (FAR, FAR, 200))
    assert run(Body(scene(FLOOR, ledge(100, 8), lintel)), 1, AHEAD)[-1, 2] == pytest.approx(
        z, abs=0.3
    )


@pytest.mark.parametrize(("degrees", "is_climbed"), [(20, True), (44, True), (50, False)])
def test_slopes(degrees, is_climbed):
    body = Body(scene(FLOOR, triangles=ramp(degrees)))
    assert (run(body, 3, AHEAD)[:, 2].max() > 100) == is_climbed
    run(body, 1)
    assert body.velocity == (0, 0, 0)


def test_a_wall_of_many_pieces_does_not_catch():
    pieces = [
        [(100 + k, k, 0), (120 + k, 20 + k, 0), (100 + k, k, 900)] for k in range(-200, 900, 20)
    ]
    body = Body(scene(FLOOR, triangles=pieces))
    track = run(body, 3, AHEAD)
    assert np.diff(track[60:, 1]).min() > 1


def test_a_steep_groove_is_no_trap():
    sides = [[(-FAR, 0, 0), (FAR, 0, 0), (0, y, 900)] for y in (-300, 300)]
    body = Body(scene(triangles=sides, at=(0, 10, 200)))
    bottom = run(body, 2)[-1, 2]
    assert run(body, 0.3, JUMP)[:, 2].max() > bottom + 40


def test_triggers():
    pad = Trigger(solids(box((-8, -8, 0), (8, 8, 8))), (200.0, 0.0, 800.0))
    gate = Trigger(solids(box((190, -50, 380), (210, 50, 420))), Pose((900, 900, 0), 90))
    body = Body(scene(FLOOR, triggers=[pad, gate]))
    run(body, 2)
    assert (*body.position, body.yaw) == near(900, 900, 0, 90)


def test_a_fall_out_of_the_world_ends_at_the_spawn():
    body = Body(scene(FLOOR))
    body.place(Pose((2 * FAR, 0, 0)))
    run(body, 3)
    assert body.position == near(0, 0, 0)


def test_only_a_near_way_out_of_a_solid_is_taken():
    body = Body(scene(FLOOR, ledge(100, 900)), "ghost")
    body.place(Pose((95, 0, 1)))
    assert body.is_stuck()
    body.mode = "walk"
    assert not body.is_stuck()
    assert math.dist(body.position, (95, 0, 1)) < 20
    body.place(Pose((400, 0, 100), 180))
    assert body.is_stuck()
    run(body, 3, AHEAD)
    assert not body.is_stuck()
    assert body.position[2] < 1


def test_the_frame_rate_changes_nothing():
    cameras = []
    for frames in (7, 60, 500):
        body = Body(scene(FLOOR, ledge(100, 16)))
        for _ in range(frames):
            body.advance(1.005 / frames, AHEAD)
        cameras.append(body.camera().position)
    assert np.ptp(cameras, axis=0).max() < 1e-6


@pytest.mark.parametrize("seconds", [1e9, math.inf, math.nan, -1])
def test_catching_up_is_bounded(seconds):
    body = Body(scene(), "fly")
    body.advance(seconds, AHEAD)
    assert 0 <= body.camera().position[0] <= 320 * MOST_SECONDS


@pytest.mark.parametrize("bad", [math.nan, math.inf])
def test_shapes_that_are_not_finite_are_left_out(bad):
    broken = np.r_[ledge(50, 99), [(1, 0, 0, bad)]]
    triangles = [[(50, 0, bad), (50, 99, 0), (50, -99, 0)], [(0, 500, 0)] * 3]
    body = Body(scene(FLOOR, broken, np.zeros((2, 4)), np.zeros((0, 4)), triangles=triangles))
    assert run(body, 1, AHEAD)[-1, 0] > 200
    body.place(Pose((bad, 0, 0)))
    run(body, 0.1, AHEAD)
    assert not body.is_stuck()


@pytest.mark.parametrize("starts", [(0, 7), (-1, 6), (6, 0)])
def test_planes_out_of_range_are_refused(starts):
    floor = solids(FLOOR)
    with pytest.raises(IndexError):
        _core.make_collider(floor.planes, np.array(starts, np.int32), floor.triangles)


def cave(seed):
    """A bumpy bowl of triangles in a room, with shards and cut blocks strewn about."""
    rng = np.random.default_rng(seed)
    x, y = np.mgrid[-320:321:40, -320:321:40]
    grid = np.dstack([x, y, (x**2 + y**2) / 700 + rng.uniform(0, 10 * (seed % 4), x.shape)])
    a, b, c, d = grid[:-1, :-1], grid[1:, :-1], grid[1:, 1:], grid[:-1, 1:]
    shards = rng.uniform(-300, 300, (30, 1, 3)) + rng.uniform(-70, 70, (30, 3, 3))
    halves = [np.stack(corners, 2).reshape(-1, 3, 3) for corners in ((a, b, c), (a, c, d))]
    convex = [box(way * 900 - 600, way * 900 + 600) for way in np.r_[np.eye(3), -np.eye(3)]]
    for centre, normal in zip(shards[:12, 0], rng.normal(size=(12, 3)), strict=True):
        normal /= np.linalg.norm(normal)
        convex.append(np.r_[box(centre - 30, centre + 30), [(*normal, normal @ centre)]])
    return scene(*convex, triangles=np.concatenate([*halves, shards + 20]), at=(0, 0, 60))


@pytest.mark.parametrize("mode", ["walk", "fly"])
@pytest.mark.parametrize("seed", range(6))
def test_a_wanderer_never_enters_or_crosses_anything(seed, mode):
    level = cave(seed)
    feet, placed, _ = wander(Body(level, mode), random.Random(seed), 15)
    assert Judge(level).faults(feet, placed) == []
    assert not placed[1:].any()
    assert np.linalg.norm(np.diff(feet, axis=0), axis=1).sum() > 500


@pytest.mark.parametrize("seed", range(3))
def test_the_core_and_the_judge_agree_on_what_is_inside(seed):
    level = cave(seed)
    body, feet = Body(level, "ghost"), np.random.default_rng(seed).uniform(-300, 300, (400, 3))
    stuck = [i for i, at in enumerate(feet) if body.place(Pose(at)) or body.is_stuck()]
    assert 40 < len(stuck) < 360
    assert Judge(level).faults(feet, np.ones(len(feet), bool)) == stuck


@pytest.mark.parametrize("level", [scene(FLOOR), scene(triangles=ramp(0))])
@pytest.mark.parametrize("side", [1, -1])
def test_no_speed_tunnels(level, side):
    body = Body(level, "fly")
    body.place(Pose((500, 0, 200 * side)))
    body.velocity = 0, 0, -1e7 * side
    assert 0 < run(body, TICK)[0, 2] * side < 80
    leap = np.array([(500, 0, 200 * side), (500, 0, -200 * side)])
    assert Judge(level).faults(leap, np.array([True, False])) == [1]
