"""Chocolate Doom stops on each error of logic, and plays the nearest map that has none."""

import pytest

import bspforge
from kit import logic_maps as maps
from kit.engines import demo, run_engine
from kit.programs import iwad
from mapkit import pack_wad

pytestmark = pytest.mark.process

WAIT, USE = (0, 0, 0, 0), (0, 0, 0, 2)
TICS = [WAIT, USE, *[WAIT] * 220]  # the spawner first fires 181 tics after it wakes

CASES = {
    "one-sided-door": (maps.room(1), maps.room(), "DR special type on 1-sided linedef"),
    "unknown-sector-special": (maps.special_floor(32), maps.special_floor(9), "unknown special 32"),
    "lifts-overflow": (maps.lifts(31), maps.lifts(30), "no more plats"),
    "lifts-overflow of floors": (maps.lifts(31, 20), maps.lifts(31, 18), "no more plats"),
    "adjoining-overflow": (maps.pit(23), maps.pit(22), "more than 22 adjoining sectors"),
    "no-spawn-spot": (maps.spawner(spot=False), maps.spawner(spot=True), "numbraintargets was 0"),
}


def errors_and_log(wad, folder):
    (path := folder / "map.wad").write_bytes(pack_wad(wad))
    (folder / "use.lmp").write_bytes(demo(1, 1, TICS))
    (result,) = bspforge.check(path, bspforge.CheckOptions(step=1024)).maps
    arguments = "-iwad", iwad("freedoom2"), "-file", path, "-timedemo", "use.lmp"
    log = run_engine("chocolate-doom", folder, *arguments, "-nogui", "-nodraw")
    return {finding.kind for finding in result.findings if finding.severity == "error"}, log


@pytest.mark.parametrize("case", CASES)
def test_the_game_stops_exactly_on_an_error(forge, tmp_path, case):
    broken, sound, complaint = CASES[case]
    errors, log = errors_and_log(forge(broken).wad, tmp_path)
    assert errors == {case.split()[0]}
    assert complaint in log
    errors, log = errors_and_log(forge(sound).wad, tmp_path)
    assert not errors
    assert f"timed {len(TICS)} gametics" in log
