"""The real judges."""

import pytest

import bspforge
import make_sample
from kit.engines import demo, run_engine
from kit.programs import iwad
from mapkit import read_wad

pytestmark = pytest.mark.process

# Turn a full circle, then run and shoot.
TOUR = [(0, 0, 16, 0)] * 16 + [(50, 0, 1, 1)] * 34


def chocolate_survives(folder, level, *wads):
    (folder / "tour.lmp").write_bytes(demo(1, level, TOUR))
    (folder / "small.cfg").write_text("fullscreen 0\nwindow_width 320\nwindow_height 240\n")
    arguments = "-extraconfig", "small.cfg", "-nogui", "-noblit", "-timedemo", "tour.lmp"
    return f"timed {len(TOUR)} gametics" in run_engine("chocolate-doom", folder, *wads, *arguments)


@pytest.mark.parametrize("level", range(1, 33))
def test_chocolate_doom_draws_and_runs_a_rebuilt_map(rebuilt, tmp_path, level):
    assert chocolate_survives(tmp_path, level, "-iwad", rebuilt("freedoom2"))


def test_chocolate_doom_runs_the_sample_only_once_it_is_built(tmp_path):
    bspforge.build(make_sample.SAMPLE, tmp_path / "built.wad")
    game = "-iwad", iwad("freedoom2"), "-file"
    assert chocolate_survives(tmp_path, 1, *game, "built.wad")
    assert not chocolate_survives(tmp_path, 1, *game, make_sample.SAMPLE)


@pytest.mark.parametrize("lump", ["demo1", "demo2", "demo3", "demo4"])
@pytest.mark.parametrize("name", ["freedoom1", "freedoom2"])
def test_a_demo_plays_alike_with_the_exact_reject_and_with_none(rebuilt, tmp_path, name, lump):
    (tmp_path / "demo.lmp").write_bytes(dict(read_wad(iwad(name)))[lump.upper()])
    paths = []
    for reject in ("exact", "zero"):
        wad = rebuilt(name, reject=reject)
        arguments = "-iwad", wad, "-nodraw", "-timedemo", "demo.lmp", "-export_ghost", reject
        assert "gametics" in run_engine("dsda-doom", tmp_path, *arguments)
        paths.append((tmp_path / f"{reject}.gst").read_bytes())  # the player, tic by tic
    assert len(paths[0]) > 10_000
    assert paths[0] == paths[1]
