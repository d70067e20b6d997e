"""What the window's keys do, without a window."""

from dataclasses import replace

import pytest

from bspforge._levels.opening import notices_of
from bspforge._quake3.load import load_scene
from bspforge._scene.camera import Camera
from bspforge._scene.model import Pose
from bspforge._viewer.visit import Visit
from kit import ibsp


@pytest.fixture
def scene(tmp_path):
    level = ibsp.room()
    ibsp.add_model(level, '"classname" "func_door" "targetname" "d"', (-9, 99, 0), (9, 108, 99))
    return load_scene(ibsp.write_pk3(tmp_path / "room.pk3", room=level))


def tap(visit, key):
    visit.controls.press(key)
    visit.controls.release(key)
    visit.advance(0.02)
    return visit.text()


@pytest.mark.parametrize(("z", "mode"), [(50, "walk"), (150, "fly"), (20, "ghost"), (999, "fly")])
def test_it_starts_in_a_mode_that_keeps_the_camera(scene, z, mode):
    visit = Visit(scene, start=Camera((-30, 5, z), 10, -20))
    visit.advance(0.25)
    assert visit.title() == Visit(scene, start=visit.camera()).title()
    assert visit.camera().position == pytest.approx((-30, 5, z), abs=0.2)
    assert visit.controls.body.mode == mode


def test_keys_that_answer_in_words(scene):
    visit = Visit(replace(scene, spawns=[*scene.spawns, Pose((64, 0, 0))]), fov=158)
    assert tap(visit, "E") == 'This func_door is set off by what targets "d"'
    assert [tap(visit, key)[:7] for key in "NNP"] == ["Start 2", "Start 1", "Start 2"]
    assert (tap(visit, "EQUAL"), visit.camera().fov) == ("Field of view 160", 160)
    visit.controls.press("MINUS")  # two in one frame
    assert tap(visit, "MINUS") == "Field of view 150"
    assert "Shift\tRun" in tap(visit, "H")


def test_shift_doubles_the_speed(scene):
    visit = Visit(scene, start=Camera((-200, 0, 50)))
    visit.controls.press("W")
    visit.controls.press("LEFT_SHIFT")
    visit.advance(0.25)
    assert visit.controls.body.velocity[0] == pytest.approx(640)


def test_all_that_is_undrawn_takes_one_line(scene):
    (notice,) = notices_of(replace(scene, undrawn=["2 portals", "rain", "rain"]))
    assert notice.message == "not drawn: 2 portals, rain"
