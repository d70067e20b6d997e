"""Telling which game a file is for, and opening it as a Scene."""

from pathlib import Path

import pytest

import bspforge
from bspforge._levels.opening import open_default, open_level
from bspforge._levels.sources import identify

pytestmark = pytest.mark.usefixtures("_level_files")


def test_contents_tell_the_kind():
    Path("bare/room.bsp").rename("room.wad")
    Path("doom.wad").rename("doom.bsp")
    assert open_level(identify(["room.wad"])).lightmap is not None
    assert open_level(identify(["doom.bsp"])).name == "MAP01"


def test_other_files_bring_a_levels_art():
    def colours(name, *paths):
        images = open_level(identify(paths), name).images.values()
        return {image.getpixel((0, 0))[:3] for image in images}

    assert colours("hall", "blue.pk3", "two.pk3") == {(255, 165, 0)}
    assert colours("room", "bare/room.bsp", "blue.pk3") == {(0, 0, 255)}


def test_without_a_file():
    Path("BSP.CFG").write_text("pk3: two.pk3\nmap: yard\n")
    assert (open_default().name, open_default("hall").name) == ("yard", "hall")
    Path("BSP.CFG").write_text("map: yard\n")
    assert "names a map but no file" in open_default().notices[-1].message
    Path("BSP.CFG").write_text("pk3: gone.pk3\n")
    with pytest.raises(bspforge.BspforgeError, match=r"BSP\.CFG: gone\.pk3: cannot read"):
        open_default()
