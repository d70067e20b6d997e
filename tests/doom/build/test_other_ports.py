"""Woof and Crispy Doom play each format that they read, and by the nodes that they are given."""

import re

import pytest

import bspforge
from kit.engines import demo, run_engine
from kit.programs import iwad
from mapkit import Drawing, pack_wad, read_wad, rectangle

pytestmark = pytest.mark.process

SECRET, WALK_OVER_EXIT, SECRETS = 9, 52, 5


def course(secrets_at=0):
    """A hall with crooked secret floors on the way to the exit, or `secrets_at` beside it."""
    drawing = Drawing(things=[(64, 0, 0, 1)])
    hall = drawing.room(rectangle(0, -200, 1600, 600))
    for x in range(200, 200 * SECRETS + 1, 200):
        corners = [(x, -71), (x + 13, 67), (x + 97, 90), (x + 120, -55)]
        drawing.loop(
            [(x, y + secrets_at) for x, y in corners], drawing.sector(special=SECRET), hall
        )
    drawing.line((1400, -150), (1410, 150), hall, hall, special=WALK_OVER_EXIT)
    return drawing


def secrets_found(engine, path):
    """The engine tells a secret by the subsector that the player is in. It draws every tic."""
    folder = path.parent
    (folder / "run.lmp").write_bytes(demo(1, 1, [(50, 0, 0, 0)] * 130))
    arguments = "-iwad", iwad("freedoom2"), "-file", path, "-timedemo", "run.lmp", "-levelstat"
    log = run_engine(engine, folder, *arguments, "-nogui")
    assert (folder / "levelstat.txt").exists(), log
    return int(re.search(r"S: (\d+)/", (folder / "levelstat.txt").read_text())[1])


def built(path, drawing, name):
    path.write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path, options=bspforge.BuildOptions(format=name))
    return path


@pytest.mark.parametrize("name", ["vanilla", "deep", "xnod", "znod"])
@pytest.mark.parametrize("engine", ["woof", "crispy-doom"])
def test_the_player_crosses_every_secret(tmp_path, engine, name):
    assert secrets_found(engine, built(tmp_path / "map.wad", course(), name)) == SECRETS


@pytest.mark.parametrize("engine", ["woof", "crispy-doom"])
def test_it_is_the_nodes_that_tell(tmp_path, engine):
    """With the nodes of a map whose secrets lie out of the way, none is found."""
    right, other = (
        dict(read_wad(built(tmp_path / "map.wad", course(y), "xnod"))) for y in (0, 400)
    )
    (tmp_path / "map.wad").write_bytes(pack_wad(list((right | {"NODES": other["NODES"]}).items())))
    assert secrets_found(engine, tmp_path / "map.wad") == 0
