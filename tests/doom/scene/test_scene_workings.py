import random
import struct

import numpy as np
import pytest

from bspforge._scene.body import Wish
from bspforge._scene.camera import Camera
from bspforge._scene.simulation import Simulation
from kit.doom_scenes import ART, facing, outline, redrawn
from kit.pictures import block
from mapkit import corridor, doorway

WEST, UP, DOWN = (-1, 0, 0), (0, 0, 1), (0, 0, -1)
EYE = Camera((32, 32, 41))
WALL = "textures/STARTAN3"
USED = 0x400  # in Hexen's format


def machine(special, tag=0, args=(), flags=0, **kind):
    """Three rooms. The line between the first two acts on the second."""
    drawing = corridor(3, things=[(32, 32, 0, 1)], **kind)
    line = drawing.lines[doorway(0)]
    line.special, line.tag, line.args, line.flags = special, tag, args, line.flags | flags
    line.keys = {"playeruse": True}
    drawing.sectors[1].tag = tag
    return drawing


class Run:
    def __init__(self, scene):
        self.scene, self.action, self.vertices = scene, scene.actions[0](), None

    def after(self, tics, normal, x=64):
        self.action.advance(tics / 35, None)
        self.vertices = redrawn(self.scene, self.action, EYE, self.vertices)
        return outline(facing(self.scene, normal, x, self.vertices))

    def height(self, tics, normal, x=64):
        ((_, height, _),) = self.after(tics, normal, x)
        return round(height, 3)


def go(simulation, seconds, forward=0):
    for _ in range(round(10 * seconds)):
        simulation.advance(0.1, Wish(forward))
    return simulation.body.position


@pytest.mark.parametrize(
    "drawing",
    [
        machine(1),
        machine(0x3C00 | 0x100 | 7),
        machine(12, 0, (16, 150), USED, hexen=True),
        machine(12, 7, (16, 150), udmf=True),
    ],
    ids=["doom", "generalized", "hexen", "udmf"],
)
def test_a_door_opens_waits_and_shuts(load, drawing):
    drawing.sectors[1].ceiling = 0
    run = Run(load(drawing))
    assert run.after(35, WEST) == [(WALL, 0, 128)]
    assert run.action.use(Camera((32, 32, 41), 180)) is run.action.use(Camera((-1, 32, 41))) is None
    assert run.height(35, DOWN) == 0
    run.action.use(EYE)
    assert [run.height(tics, DOWN) for tics in (10, 52, 150, 12, 99)] == [20, 124, 124, 100, 0]
    assert [part.name for part in run.scene.parts] == ["ceiling of sector 1"]


def test_a_door_blocks_until_it_is_used_and_never_shuts_on_the_player(load):
    drawing = machine(26)
    drawing.sectors[1].ceiling = 0
    simulation = Simulation(load(drawing))
    assert go(simulation, 0.5, 1)[0] == pytest.approx(48, abs=0.2)
    assert simulation.use() == "Unlocked: this needs the blue key"
    go(simulation, 1)
    go(simulation, 0.2, 1)
    (door,), heights = simulation.actions[0].obstacles, []
    for _ in range(70):
        assert 64 < go(simulation, 0.1)[0] < 144
        heights.append(door.offset[2])
    assert 55 < min(heights) < 64
    assert not simulation.body.is_stuck()


def test_a_door_that_is_used_again_turns(load):
    drawing = machine(1)
    drawing.sectors[1].ceiling = 0
    run, heights = Run(load(drawing)), []
    for tics in 20, 5, 10:
        run.action.use(EYE)
        heights.append(run.height(tics, DOWN))
    assert heights == [40, 30, 50]


def test_a_lift_that_is_walked_onto_carries_the_player(load):
    drawing = machine(88, 3)
    drawing.sectors[2].floor = -64
    simulation = Simulation(load(drawing))
    go(simulation, 0.2, 1)
    assert [round(go(simulation, seconds)[2]) for seconds in (1, 3.5)] == [-64, 0]


@pytest.mark.parametrize(
    ("drawing", "goal"),
    [
        (machine(140, 3), 512),
        (machine(158, 3), 100),
        (machine(23, 3, (8, 40), USED, hexen=True), 40),
        (machine(37, 3, (8, 24, 1), udmf=True), -24),
    ],
)
def test_a_floor_goes_as_far_as_its_special_says(load, drawing, goal):
    drawing.sectors[1].ceiling = 600
    run = Run(load(drawing))
    run.action.use(EYE)
    assert run.height(600, UP) == goal
    run.action.use(EYE)
    assert run.height(600, UP) == goal


def test_stairs_spread_and_show_their_steps(load):
    run = Run(load(machine(7, 3)))
    run.action.use(EYE)
    assert run.after(99, WEST, 128) == [(WALL, 8, 16)]


def test_a_crusher_goes_on(load):
    run = Run(load(machine(49, 3)))
    run.action.use(EYE)
    assert [run.height(tics, DOWN) for tics in (120, 120, 20)] == [8, 128, 108]


@pytest.mark.parametrize(
    ("lumps", "other"),
    [([], "SW2COMP"), ([("SWITCHES", struct.pack("<9s9sh20x", b"rock", b"sw1comp", 1))], "ROCK")],
)
def test_a_button_springs_back_and_its_floor_takes_a_flat(load, lumps, other):
    drawing = machine(66, 3)
    drawing.sectors[0].floor_flat, drawing.sectors[1].floor = "WATER", 8
    drawing.sides[drawing.lines[doorway(0)].front].lower = "SW1COMP"
    run = Run(load(drawing, ART + lumps))
    run.action.use(EYE)
    assert run.after(16, WEST) == [(f"textures/{other}", 0, 16)]
    assert run.after(40, WEST) == [("textures/SW1COMP", 0, 32)]
    assert run.after(0, UP) == [("flats/WATER", 32, 32)]


def test_a_thing_rides_on_its_floor(load):
    drawing = machine(161, 3)
    drawing.things.append((96, 32, 0, 2011))
    run = Run(
        load(drawing, [*ART, ("S_START", b""), ("STIMA0", block(8, 9, 1, 0, 9)), ("S_END", b"")])
    )
    run.action.use(EYE)
    run.after(99, UP)
    assert set(run.vertices["position"][-4:, 2]) == {24, 33}


def test_what_cannot_be_followed_says_so(load):
    assert load(machine(11)).actions[0]().use(EYE) == "This is the exit"
    scene = load(machine(80, 1, (), USED, hexen=True))
    assert scene.actions[0]().use(EYE) == "Special 80 does nothing here"
    assert scene.undrawn == ["what scripts do"]


@pytest.mark.parametrize("kind", [{}, {"hexen": True}, {"udmf": True}])
def test_every_special_can_be_set_off_with_any_arguments(load, kind):
    chance, drawing = random.Random(0), corridor(300, **kind)
    values = [0, 1, 2, 3, 8, 255, *[-70, 2**31 - 1] * drawing.udmf]
    for i, sector in enumerate(drawing.sectors[:-1]):
        sector.floor, sector.tag = chance.randrange(64), i % 255 + 1
        line = drawing.lines[doorway(i)]
        line.special, line.tag = (
            i % 256 if drawing.hexen else i,
            chance.choice([0, *[sector.tag] * 5]),
        )
        line.args, line.keys = chance.choices(values, k=4), {"playeruse": True}
        line.flags |= USED
    run = Run(load(drawing))
    for i in range(300):
        run.action.use(Camera((64 * i + 60, 32, 41)))
    run.after(99, UP)
    assert (run.vertices["position"] != run.scene.vertices["position"]).any()
    assert np.isfinite(run.vertices["position"]).all()
    assert np.isfinite(run.vertices["texture"]).all()
