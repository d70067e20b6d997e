"""Fixtures for the verbs that open 3D levels."""

from pathlib import Path
from types import SimpleNamespace

import pytest

import bspforge
from bspforge._cli.verbs import dispatch
from bspforge._viewer.context import offscreen
from kit import ibsp
from kit.programs import require
from mapkit import Drawing, pack_wad, rectangle


@pytest.fixture(scope="module")
def _opengl():
    try:
        offscreen().release()
    except bspforge.BspforgeError:
        require(False, "OpenGL")


@pytest.fixture
def _level_files(tmp_path, monkeypatch):
    """Works in a folder with two PK3s, a loose Quake 3 level and a WAD."""
    monkeypatch.chdir(tmp_path)
    room = ibsp.room()
    ibsp.write_pk3("two.pk3", hall=room, yard=room)
    ibsp.write_pk3("blue.pk3", "blue")
    Path("bare").mkdir()
    Path("bare/room.bsp").write_bytes(ibsp.encode(room))
    drawing = Drawing(things=[(32, 32, 90, 1)])
    drawing.room(rectangle(0, 0, 64, 64))
    Path("doom.wad").write_bytes(pack_wad(drawing.lumps()))


@pytest.fixture
def run(capsys):
    def run(words):
        try:
            status, message = dispatch(words.split()), ""
        except SystemExit as ending:
            status, message = ending.code, ""
        except bspforge.BspforgeError as error:
            status, message = 1, str(error)
        out, err = capsys.readouterr()
        return SimpleNamespace(status=status, out=out, err=err + message)

    return run
