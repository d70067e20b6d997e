"""The real window under Xvfb, driven by xdotool and read through its title."""

import os
import re
import subprocess
from types import SimpleNamespace

import numpy as np
import pytest
from PIL import ImageGrab

from kit import ibsp
from kit.programs import COMMAND, program
from kit.screen import SCREEN, until, virtual_screen
from kit.worlds import SAMPLE

pytestmark = pytest.mark.process


@pytest.fixture
def screen():
    with virtual_screen() as name:
        yield name


class Window:
    def __init__(self, process, screen):
        self.process, self.screen = process, screen
        self.id = until(lambda: self.do("search --name ^bspforge:"))

    def do(self, words):
        assert self.process.poll() is None, self.process.stderr.read()
        environment = os.environ | {"DISPLAY": self.screen}
        command = [program("xdotool"), *words.split()]
        return subprocess.run(command, env=environment, capture_output=True, text=True).stdout

    def state(self):
        _, view, *notes = self.do(f"getwindowname {self.id}").strip().split(" | ")
        x, y, z, yaw, pitch = map(float, view.split(","))
        return SimpleNamespace(x=x, y=y, z=z, yaw=yaw, pitch=pitch, notes=notes)

    def reach(self, condition):
        return until(lambda: condition(state := self.state()) and state)

    def hold(self, key, condition):
        self.do(f"keydown {key}")
        state = self.reach(condition)
        self.do(f"keyup {key}")
        return state

    def size(self):
        found = re.search(r"(\d+)x(\d+)", self.do(f"getwindowgeometry {self.id}"))
        return int(found[1]), int(found[2])

    def pixels(self):
        return np.asarray(ImageGrab.grab(xdisplay=self.screen))


@pytest.fixture
def window(screen, tmp_path, request):
    environment = os.environ | {"DISPLAY": screen}
    environment.pop("WAYLAND_DISPLAY", None)
    environment.pop("XDG_SESSION_TYPE", None)
    with subprocess.Popen(
        [*COMMAND, "view", *getattr(request, "param", ())],
        cwd=tmp_path,
        env=environment,
        stderr=subprocess.PIPE,
        text=True,
    ) as process:
        try:
            yield Window(process, screen)
        finally:
            process.kill()


def test_a_visit_to_the_sample(window):
    # There is no window manager to give it the focus.
    window.do(f"windowsize {window.id} 200 150 windowmove {window.id} 0 0 windowfocus {window.id}")
    until(lambda: window.pixels()[:150, :200].std() > 5)
    start = window.state()
    assert start.notes == ["walking"]

    ahead = np.cos(np.radians(start.yaw)), np.sin(np.radians(start.yaw))
    window.hold("w", lambda now: np.dot((now.x - start.x, now.y - start.y), ahead) > 8)

    def turned_right_and_up(now):
        window.do("mousemove_relative -- 10 -10")
        return 2 < (start.yaw - now.yaw) % 360 < 180 and now.pitch > 2

    window.reach(turned_right_and_up)

    window.do("key F2")
    low = window.reach(lambda now: now.notes == ["flying"])
    high = window.hold("space", lambda now: now.z > low.z + 40)
    window.do("key F3")
    window.reach(lambda now: now.notes == ["walking"] and now.z < high.z - 10)
    window.do("key F1")
    window.hold("c", lambda now: now.notes == ["no collision"] and now.z < start.z - 200)

    window.do("key F4 F5")
    window.reach(lambda now: now.notes[1:] == ["culling frozen", "figures"])
    window.do("key F4 F5")
    window.reach(lambda now: now.notes[1:] == [])

    window.do("key F8")
    until(lambda: window.size() == SCREEN)
    window.do("key F8")
    until(lambda: window.size() == (200, 150))

    window.do(f"windowfocus {window.id} key Escape")
    window.reach(lambda now: "mouse free" in now.notes)
    window.do("key Escape")
    assert window.process.wait(60) == 0
    assert window.process.stderr.read() == ""


@pytest.fixture
def level(tmp_path):
    return ibsp.write_pk3(tmp_path / "room.pk3", "red", room=ibsp.room())


@pytest.mark.parametrize("window", [["room.pk3", "--at", "-99,-50,150,-45,-9"]], indirect=True)
def test_a_mapper_saves_while_it_is_open(level, window):
    def strongest_colour():
        return window.pixels()[100:150, :200, :3].mean((0, 1)).argmax()

    start = window.reach(lambda now: now.notes == ["flying"])
    assert (start.x, start.y, start.z, start.yaw, start.pitch) == (-99, -50, 150, -45, -9)
    window.do(f"windowfocus {window.id} key Escape")
    start = window.reach(lambda now: "mouse free" in now.notes)
    window.do(f"windowsize {window.id} 200 150 windowmove {window.id} 0 0")
    level.write_bytes(b"PK, but cut short")
    window.reach(lambda now: "not reloaded" in now.notes)
    assert window.process.stderr.readline().startswith("warning: not reloaded: room.pk3")
    ibsp.write_pk3(level, "blue", room=ibsp.room())
    until(lambda: strongest_colour() == 2)
    window.reach(lambda now: now == start)
    window.do("key n minus")
    window.reach(lambda now: (now.x, now.y, now.yaw) == (0, 0, 90) and "fov 85" in now.notes)


@pytest.mark.parametrize("window", [[SAMPLE / "World.ozone"]], indirect=True)
def test_a_swim_in_the_sample_world(window):
    window.do(f"windowfocus {window.id} key Escape")  # or resizing would turn the view
    window.reach(lambda now: "mouse free" in now.notes)
    window.do(f"windowsize {window.id} 200 150 windowmove {window.id} 0 0")

    def has_green_lines():
        return (window.pixels()[:150, :200, :3] == (60, 255, 120)).all(2).any()

    until(lambda: window.pixels()[:150, :200].std() > 5)
    start = window.state()
    assert (start.x, start.y, start.z, has_green_lines()) == (0, -18, 2, False)
    window.do("key F6")
    until(has_green_lines)
    window.hold("w", lambda now: now.y > 2 and now.z < -1)
    window.hold("space", lambda now: now.z > 1)
