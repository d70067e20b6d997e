"""`--goal vanilla`, judged by `check`, whose views the search never uses."""

import json
import random

import pytest

import bspforge
from kit import judge
from kit.drawings import add_polyobject, hall, subsectors_under
from kit.port_judge import PortMap
from kit.random_maps import pillars, scribble
from mapkit import corridor, maps_in, pack_wad, read_wad


def platforms():
    drawing = pillars()
    del drawing.lines[4 + 5 * 40 :]
    drawing.things.append((-100, -100, 0, 1))
    return drawing


def checked(tmp_path, built, limits):
    (path := tmp_path / "a.wad").write_bytes(pack_wad(built.wad))
    return bspforge.check(path, bspforge.CheckOptions(limits=limits, step=96)).maps[0]


@pytest.mark.process
@pytest.mark.parametrize(("name", "share"), [("visplanes", 0.8), ("drawsegs", 0.95)])
def test_it_halves_the_overflowing_views(forge, tmp_path, name, share):
    usual = forge(platforms())
    peak = getattr(checked(tmp_path, usual, None).worst[name][0], name)
    limits = {"visplanes": 1000, "drawsegs": 1000, name: int(share * peak)}
    built = forge(platforms(), goal="vanilla", limits=limits)
    judge.check(built)
    before, after = (checked(tmp_path, each, limits).overflowing for each in (usual, built))
    assert 2 * after <= before > 10


@pytest.mark.process
def test_without_an_overflow_it_lowers_the_peaks(forge, tmp_path):
    limits = {"visplanes": 300, "drawsegs": 5000}
    trees = forge(platforms()), forge(platforms(), goal="vanilla", limits=limits)
    before, after = (checked(tmp_path, tree, limits).worst["visplanes"][0] for tree in trees)
    assert after.visplanes < before.visplanes


def test_the_bytes_do_not_depend_on_threads_and_polyobjects_stay_whole(forge):
    drawing = hall(random.Random(2), hexen=True)
    del drawing.lines[4 + 3 * 32 :]
    add_polyobject(drawing, 1, (0, 0), 120)
    options = {"goal": "vanilla", "limits": {"drawsegs": 30}, "width": 2}
    built = forge(drawing, threads=1, **options)
    assert forge(drawing, threads=3, **options).wad == built.wad != forge(drawing).wad
    assert len(subsectors_under(built, 120, 8)) == 1


@pytest.mark.parametrize("seed", range(8))
def test_scribbles_stay_sound(forge, seed):
    judge.check(forge(scribble(random.Random(seed)), goal="vanilla", width=2, time=0.3))


def test_other_formats_get_the_usual_tree(forge):
    built = forge(corridor(3, udmf=True), goal="vanilla", time=5, game="heretic")
    assert isinstance(built, PortMap)
    assert "--goal vanilla" in built.notices["option-ignored"].message


def test_the_command(cli, tmp_path):
    (tmp_path / "a.wad").write_bytes(pack_wad(corridor(3).lumps()))
    flags = "--goal", "vanilla", "--limits", "Visplanes=9,solid-segs=8", "--game", "strife"
    assert (
        json.loads(cli("build", "a.wad", "--json", *flags).stdout)["maps"][0]["new"]["segs"] == 12
    )
    assert maps_in(read_wad(tmp_path / "a.wad"))["MAP01"]["NODES"]
    assert "--limits needs the goal 'vanilla'" in cli("build", "a.wad", *flags[2:4]).stderr


def test_what_it_cannot_mend_is_reported(forge):
    assert "views-overflow" not in forge(corridor(9), goal="vanilla").notices
    assert "views-overflow" in forge(corridor(9), goal="vanilla", limits={"drawsegs": 4}).notices


def test_a_view_that_is_asked_for_counts_in_the_verdict(forge, tmp_path):
    drawing = corridor(9)
    drawing.things.append((32, 32, 0, 1))
    (path := tmp_path / "a.wad").write_bytes(pack_wad(forge(drawing).wad))
    options = bspforge.CheckOptions(limits={"drawsegs": 4}, views=[(-200, 20, 0)])
    messages = [finding.message for finding in bspforge.check(path, options).maps[0].findings]
    assert any(text.startswith("past your limit") and "(-200, 20)" in text for text in messages)
