"""Fixtures for the verbs that open 3D levels."""

from types import SimpleNamespace

import pytest

import bspforge
from bspforge._cli.verbs import dispatch
from bspforge._viewer.context import offscreen
from kit.programs import require


@pytest.fixture(scope="module")
def _opengl():
    try:
        offscreen().release()
    except bspforge.BspforgeError:
        require(False, "OpenGL")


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
