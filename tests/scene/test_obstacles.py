"""A body among the Obstacles that Actions move."""

from dataclasses import replace

import numpy as np
import pytest

from bspforge._scene.action import Obstacle
from bspforge._scene.body import TICK, Wish
from bspforge._scene.model import FACE, VERTEX, Pose, Scene, Solids, box_planes
from bspforge._scene.obstacles import Shape
from bspforge._scene.simulation import Simulation

FLOOR = -999, -999, -16, 999, 999, 0
SLAB = -64, -64, 0, 64, 64, 8
WALL = 100, -999, 0, 108, 999, 200


def solids(*boxes):
    planes = box_planes(np.array(boxes, float)).astype(np.float32)
    return Solids(planes, np.arange(len(boxes) + 1, dtype=np.int32) * 6)


class Drift:
    """Boxes that move evenly until the player stops them."""

    def __init__(self, boxes, velocity):
        self.obstacles, self.velocity = [Obstacle(solids(box)) for box in boxes], velocity

    def advance(self, seconds, player):
        for obstacle in self.obstacles if any(self.velocity) else ():
            before = replace(obstacle)
            obstacle.offset = tuple(obstacle.offset + np.multiply(self.velocity, seconds))
            if player and not player.yield_to(obstacle, before):
                obstacle.offset = before.offset


def play(moving, velocity, fixed=(), at=(0, 0, 8), wish=Wish(), seconds=2):  # noqa: B008
    mesh = np.zeros(0, VERTEX), np.zeros(0, np.uint32), np.zeros(0, FACE)
    scene = Scene("test", *mesh, [], {}, [Pose(at)], solids=solids(FLOOR, *fixed))
    scene.actions.append(lambda: Drift(moving, velocity))
    simulation = Simulation(scene)
    for _ in range(round(seconds / TICK)):
        simulation.advance(TICK, wish)
        assert not simulation.body.is_stuck()
    return simulation.body.position


@pytest.mark.parametrize(
    ("moving", "velocity", "fixed", "end"),
    [
        ([SLAB], (0, 0, 100), [], (0, 0, 208)),
        ([SLAB], (0, 0, -100), [], (0, 0, 0)),
        ([SLAB], (0, 30, 0), [], (0, 59, 8)),
        ([SLAB, SLAB], (0, 30, 0), [], (0, 59, 8)),
        ([SLAB], (0, 0, 60), [(-99, -99, 100.5, 99, 99, 110)], (0, 0, 44)),
        ([SLAB], (200, 0, 0), [WALL], (85, 0, 0)),
        ([(600, -99, 0, 608, 99, 200)], (-400, 0, 0), [], (-215, 0, 0)),
        ([WALL], (-120, 0, 0), [(-99, -99, 0, -50, 99, 99)], (-35, 0, 0)),
    ],
)
def test_obstacles_carry_and_push_as_far_as_there_is_room(moving, velocity, fixed, end):
    assert play(moving, velocity, fixed) == pytest.approx(end, abs=3)


def test_an_obstacle_blocks_and_those_far_off_are_never_traced(monkeypatch):
    traced, trace = set(), Shape.trace
    monkeypatch.setattr(Shape, "trace", lambda *a: traced.add(a[0]) or trace(*a))
    far = [(x, 500, 0, x + 1, 501, 99) for x in range(300)]
    end = play([*far, (400, -99, 0, 408, 99, 99)], (0, 0, 0), wish=Wish(1))
    assert end == pytest.approx((385, 0, 0), abs=0.3)
    assert len(traced) == 1
