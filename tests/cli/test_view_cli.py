"""`view`, and `export` and `info` for 3D levels."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from PIL import Image

import bspforge

pytestmark = pytest.mark.usefixtures("_level_files")


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        ("view --shot a.jpg", 2, "must end in .png"),
        ("view --shot-res 64x48", 2, "need --shot"),
        ("view --shot a.png --shot-res 0x48", 2, "from 1 to 4096"),
        ("view --shot a.png --shot-res 4097x48", 2, "from 1 to 4096"),
        ("view --shot a.png --shot-cam 1,2,3", 2, "x,y,z,yaw"),
        ("view --shot a.png --shot-cam 1,2,nan,0", 2, "within 1,000,000"),
        ("view --shot a.png --shot-res 4096x4096" + " --shot-cam 0,0,0,0" * 12, 2, "in all"),
        ("view --at -1,2,3", 2, "x,y,z,yaw"),
        ("view --fov 180", 2, "from 10 to 160"),
        ("view --data bare blue.pk3", 1, "need a level"),
        ("view --data bare gone.bsp", 1, "gone.bsp: cannot read"),
        ("view --data bare two.pk3 blue.pk3 --map cellar", 1, "it has hall, yard"),
        ("view --compat a.txt", 2, "needs Doom's files"),
        ("view --map hall", 1, "need a level"),
        ("view gone.pk3", 1, "gone.pk3: cannot read"),
        ("view two.pk3 --map cellar", 1, "it has hall, yard"),
        ("view bare/room.bsp --compat a.txt", 1, "only for Doom's"),
        ("view doom.wad --data blue.pk3", 1, "no Quake 3 level"),
        ("view doom.wad --shot gone/a.png", 1, "no such folder"),
        ("export two.pk3 -o site/", 1, "must end in .glb"),
        ("export doom.wad --data blue.pk3 -o a.json", 1, "must end in .glb"),
        ("info two.pk3 --tree", 1, "only for Doom's"),
    ],
)
def test_refusals(run, words, status, message):
    before = sorted(os.listdir())
    result = run(words)
    assert (result.status, sorted(os.listdir())) == (status, before)
    assert message in result.err


def test_info(run):
    heading, *rows = run("info two.pk3").out.splitlines()
    assert heading.split()[:2] == ["Map", "Triangles"]
    assert [row.split()[0] for row in rows] == ["hall", "yard"]
    (level,) = json.loads(run("info two.pk3 --maps YARD --json").out)["maps"]
    assert (level["name"], level["version"], level["faces"]["patch"]) == ("yard", 46, 1)


def test_export(run):
    result = run("export bare/room.bsp -o a.glb")
    assert (result.out, result.err.count("warning")) == ("Exported room to a.glb\n", 1)
    report = bspforge.export(Path("bare/room.bsp"), "b.GLB", data=Path("blue.pk3"))
    assert (report.maps, report.files, report.notices) == (("room",), ("b.GLB",), ())
    assert bspforge.export("doom.wad", "c.glb").maps == ("MAP01",)
    assert {Path(name).read_bytes()[:4] for name in ("a.glb", "b.GLB", "c.glb")} == {b"glTF"}
    Path("doom.wad").rename("doom.glb")
    assert "a file that is read" in run("export doom.glb -o doom.glb").err


@pytest.mark.process
@pytest.mark.usefixtures("_opengl")
def test_shots(run):
    view = "view bare/room.bsp --shot-res 64x48"
    cameras = "--shot-cam -100,-50,60,-45,-20 --shot-cam -100,-50,60,-45,-20 --shot-cam 0,0,99,180"
    assert run(f"{view} --shot a.png {cameras}").err.count("warning") == 1
    first, again, other = (Path(f"a-{number}.png").read_bytes() for number in (1, 2, 3))
    assert first == again != other
    assert run(f"{view} --data blue.pk3 --shot b.png").err == ""
    early = "view --data bare blue.pk3 bare/room.bsp --shot-res 64x48"
    assert run(f"{early} --shot c.png").err == ""
    assert Path("c.png").read_bytes() == Path("b.png").read_bytes()
    for fov, is_same in (90, True), (60, False):
        run(f"{view} --at -100,-50,60,-45,-20 --fov {fov} --shot d.png")
        assert (Path("d.png").read_bytes() == first) == is_same
    with Image.open("b.png") as image:
        red, _, blue = image.getpixel((32, 24))
        assert image.size == (64, 48)
    assert blue > red + 50


@pytest.mark.process
@pytest.mark.parametrize(
    ("absent", "message"),
    [("glfw", "install '.[view]'"), ("nothing", "there is no screen")],
)
@pytest.mark.skipif(sys.platform != "linux", reason="other systems always have a screen")
def test_without_a_window(absent, message):
    code = f"import sys, bspforge._cli as c; sys.modules['{absent}'] = None; sys.exit(c.main())"
    screenless = {k: v for k, v in os.environ.items() if not k.startswith(("DISP", "WAYL", "XDG"))}
    result = subprocess.run(
        [sys.executable, "-c", code, "view", "bare/room.bsp"],
        env=screenless,
        capture_output=True,
        text=True,
    )
    assert result.returncode == 1
    assert message in result.stderr
    assert "--shot" in result.stderr
