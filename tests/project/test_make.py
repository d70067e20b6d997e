"""What `make` builds, checks and writes, and what it leaves alone."""

import json
import shutil
import signal
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
from playwright.sync_api import expect

import bspforge
from kit import view_maps
from kit.engines import demo, run_engine
from kit.making import HEAD, MAPS
from kit.programs import COMMAND, iwad
from kit.projects import game_lumps, hall
from mapkit import maps_in, pack_wad, read_wad, take_apart

EXAMPLE = Path(__file__).parents[2] / "examples" / "Outpost"
UNKNOWN_THING = 200, 200, 4444


def work(report):
    return [m.name for m in report.maps if m.built], [m.name for m in report.maps if m.checked]


def pillars(count):
    drawing = hall()
    for i in range(count):
        x, y = 100 + 37 * i, 100 + 91 * i % 350
        drawing.loop([(x, y), (x + 25, y + 7), (x + 6, y + 23)], 0)
    return drawing.lumps()


def test_maps_are_built_and_renamed_and_no_source_changes(project):
    sources = project.files("maps/*")
    report = project.make()
    assert (report.passed, report.written, work(report)) == (True, True, (["MAP01", "MAP02"],) * 2)
    maps = maps_in(read_wad(Path(report.output)))
    assert [(name, len(m["THINGS"]), bool(m["NODES"])) for name, m in maps.items()] == [
        ("MAP01", 10, True),
        ("MAP02", 20, True),
    ]
    assert project.files("maps/*") == sources


def test_only_what_has_changed_is_done_again(project):
    project.save("lumps/d_runnin.mid", b"MThd one")
    project.describe('resources = "lumps"')
    first, again = project.make(), project.make()
    assert (work(again), again.written) == (([], []), False)
    assert [each.check for each in again.maps] == [each.check for each in first.maps]
    project.save("maps/b.wad", pillars(1))
    assert work(project.make()) == (["MAP02"], ["MAP02"])
    project.save("lumps/d_runnin.mid", b"MThd two")
    assert (work(report := project.make()), report.written) == (([], []), True)
    project.save("lumps/x.deh", "Thing 1\nHit points = 1\n")
    assert work(project.make()) == ([], ["MAP01", "MAP02"])
    maps = MAPS.replace('"maps/b.wad"', '{ file = "maps/b.wad", reject = "zero" }')
    project.describe('resources = "lumps"', maps=maps)
    assert work(project.make())[0] == ["MAP02"]


def test_maps_that_change_slots_take_their_trees_along(project):
    project.make()
    project.describe(maps='[maps]\nMAP02 = "maps/a.wad"\nMAP03 = "maps/b.wad"')
    assert work(project.make())[0] == []
    (project.path / "trees/MAP01.tree").unlink()
    assert work(project.make())[0] == []


def test_a_failing_check_holds_the_release_back_until_it_is_accepted(project):
    project.make()
    old = project.files("build/*.wad")
    project.save("maps/b.wad", hall(UNKNOWN_THING).lumps())
    report = project.make()
    assert ([m.check.passed for m in report.maps], report.output) == ([True, False], None)
    assert project.files("build/*.wad") == old
    assert "4444" in Path(report.page).read_text("utf-8")
    assert (project.make(force=True).passed, project.files("build/*.wad") != old) == (False, True)
    assert project.make(write_baseline=True).passed
    assert (project.make().passed, work(project.make())) == (True, ([], []))
    project.save("maps/b.wad", hall(UNKNOWN_THING, (300, 300, 5555)).lumps())
    assert not project.make().passed


def test_sources_and_kept_trees_give_the_same_bytes_elsewhere(project, tmp_path_factory):
    project.save("maps/a.wad", pillars(9))
    project.make(time=0.3)
    project.save("maps/a.wad", pillars(10))
    other = tmp_path_factory.mktemp("other") / "clone"
    shutil.copytree(project.path, other, ignore=shutil.ignore_patterns("build"))
    project.make()
    bspforge.make(other, bspforge.MakeOptions(threads=1))
    assert (other / "build/out.wad").read_bytes() == project.files("build/*")["out.wad"]
    assert (other / "trees/MAP01.tree").read_bytes() == project.files("trees/*")["MAP01.tree"]


def test_an_edited_map_goes_on_from_the_tree_that_a_search_found(project):
    def splits():
        (info, _) = bspforge.info(project.path / "build/out.wad")
        return info.splits

    project.save("maps/a.wad", lumps := pillars(10))
    project.describe('[build]\neffort = "fast"\ngoal = "segs"')
    project.make()
    plain = splits()
    project.make(time=0.5)
    searched = splits()
    project.save("maps/a.wad", [(n, d * 2 if n == "THINGS" else d) for n, d in lumps])
    project.make(force=True)
    assert splits() == searched < plain


def test_time_gives_a_map_that_overflows_the_goal_vanilla(project):
    project.save("maps/a.wad", pillars(10))
    project.describe("[check]\nlimits = { drawsegs = 12 }\nstep = 128")
    project.make(time=0.3)
    headers = [json.loads(read_wad(path)[0][1]) for path in sorted(project.path.glob("trees/*"))]
    assert [each["chosen_goal"] for each in headers] == ["vanilla", None]
    assert work(project.make()) == ([], [])


def test_quick_neither_sweeps_nor_touches_the_kept_trees(project):
    project.describe('[build]\neffort = "best"')
    project.make()
    kept = project.files("trees/*")
    project.save("maps/a.wad", pillars(2))
    report = project.make(quick=True)
    assert [m.check.views > 0 for m in report.maps] == [False, True]
    assert (work(project.make(quick=True)), project.files("trees/*")) == (([], []), kept)
    assert work(project.make()) == (["MAP01"], ["MAP01"])


def test_damaged_trees_and_caches_are_made_again(project):
    project.make()
    release = project.files("build/*.wad")
    for path in *project.path.glob("trees/*"), *project.path.glob("build/.bspforge/*/*.check"):
        path.write_bytes(
            path.read_bytes().replace(b"STARTAN3", b"STARTAN2").replace(b"32768", b"1")
        )
    report = project.make()
    assert [notice.kind for notice in report.notices] == ["tree-damaged"] * 2
    assert (work(report), project.files("build/*.wad")) == ((["MAP01", "MAP02"],) * 2, release)


def test_version_1_of_a_kept_tree_is_as_documented_and_a_later_one_is_left_alone(project):
    project.make()
    (name, header), *lumps = read_wad(path := project.path / "trees/MAP01.tree")
    fields = json.loads(header)
    assert (name, lumps[0][0], fields["format"]) == ("BSPFORGE", "MAP01", "bspforge-tree")
    assert list(fields) == ["format", "version", "source", "lumps", "chosen_goal"]
    path.write_bytes(pack_wad([(name, json.dumps(fields | {"version": 2}).encode()), *lumps]))
    with pytest.raises(bspforge.BspforgeError, match=r"MAP01\.tree: it has version 2"):
        project.make()


def test_a_file_with_several_maps_or_other_lumps(project):
    lumps = [*hall().lumps("E1M1"), *pillars(1), ("D_RUNNIN", b"tune")]
    project.save("maps/b.wad", lumps)
    with pytest.raises(bspforge.BspforgeError, match="it has 2 maps; say which"):
        project.make()
    project.describe(
        maps='[maps]\nMAP01 = "maps/b.wad"\nMAP05 = { file = "maps/b.wad", map = "e1m1" }'
    )
    report = project.make()
    assert [len(m["LINEDEFS"]) // 14 for m in maps_in(read_wad(Path(report.output))).values()] == [
        7,
        4,
    ]
    assert ["D_RUNNIN left out" in notice.message for notice in report.notices] == [True]


def test_a_baseline_follows_a_map_to_another_slot(project):
    project.save("maps/a.wad", hall(UNKNOWN_THING).lumps())
    project.make(write_baseline=True)
    project.describe(maps='[maps]\nMAP02 = "maps/a.wad"\nMAP01 = "maps/b.wad"')
    assert project.make().passed


def test_a_map_that_the_game_cannot_load_or_never_goes_to(project):
    project.save("game.wad", pack_wad([*game_lumps(), *hall().lumps("MAP02")], b"IWAD"))
    project.save("maps/a.wad", hall(hexen=True).lumps())
    project.describe('target = "vanilla"', maps='[maps]\nMAP2 = "maps/a.wad"')
    report = project.make(quick=True)
    assert not report.passed
    assert [notice.message[-19:] for notice in report.notices] == ["did you mean MAP02?"]


def test_a_pk3_has_what_its_scripts_include(project):
    project.save("decorate.txt", '#include "actors/imp.txt"\n#include "mine/gone.txt"\n')
    project.save("actors/imp.txt", "")
    project.describe('resources = ["decorate.txt", "actors"]', head=HEAD.replace("t.wad", "t.pk3"))
    (notice,) = project.make(quick=True).notices
    assert "includes mine/gone.txt" in notice.message


@pytest.mark.parametrize("output", ["maps/a.wad", "game.wad"])
def test_the_output_may_be_no_source(project, output):
    project.describe(head=HEAD.replace("build/out.wad", output))
    before = project.files("**/*")
    with pytest.raises(bspforge.BspforgeError, match="would replace a file that is read"):
        project.make()
    assert project.files("**/*") == before


def test_a_pk3_keeps_the_files_paths_and_holds_the_lumps_of_wads_in_a_wad(project):
    project.save("maps/b.wad", hall(udmf=True).lumps())
    project.save("mod/zscript/a long name.zs", "class A {}")
    project.save("mod/art/flats/slime.png", b"picture")
    project.save("sounds.wad", [("DSPISTOL", b"bang")])
    project.describe('resources = ["mod", "sounds.wad"]', head=HEAD.replace("out.wad", "out.pk3"))
    report = project.make()
    with zipfile.ZipFile(report.output) as archive:
        assert archive.namelist() == [
            *("flats/slime.png", "zscript/a long name.zs"),
            *("maps/MAP01.wad", "maps/MAP02.wad", "resources.wad"),
        ]
        assert {(i.date_time[0], i.create_system) for i in archive.infolist()} == {(1980, 0)}
    assert [each.name for each in bspforge.check(report.output).maps] == ["MAP01", "MAP02"]
    assert not project.make().written


def test_equal_lumps_are_stored_once_here_and_on_request_in_a_build(project):
    project.save("maps/b.wad", hall().lumps())
    shared = Path(project.make().output).read_bytes()
    project.describe("[build]\nshare-lumps = false")
    path = Path(project.make().output)
    lumps = read_wad(path)
    assert path.stat().st_size - len(shared) == sum(len(data) for _, data in lumps[11:])
    keeping = dict.fromkeys(("nodes", "blockmap", "reject"), "keep")
    bspforge.build(path, options=bspforge.BuildOptions(share_lumps=True, **keeping))
    assert (path.read_bytes(), read_wad(path)) == (shared, lumps)


@pytest.mark.process
def test_the_command_shows_one_table_and_one_page(project, cli, browse):
    project.save("maps/b.wad", hall(UNKNOWN_THING).lumps())
    project.make()
    project.save("maps/a.wad", view_maps.with_start(hall(), 96, 96).lumps())
    result = cli("make")
    rows = [line.split() for line in result.stdout.splitlines()[1:3]]
    assert [(*row[:3], row[-1]) for row in rows] == [
        ("MAP01", "a", "built", "ok"),
        ("MAP02", "b", "kept", "FAILS"),
    ]
    assert (result.returncode, "the release is not written" in result.stdout) == (1, True)
    assert json.loads(cli("make", "--json").stdout)["maps"][1]["check"]["passed"] is False
    assert cli("make", "--quick", "--time", 5).returncode == 2
    page = browse((project.path / "build/out.html").as_uri())
    expect(page.locator("#verdict")).to_have_text("1 of 2 maps fails")
    expect(page.locator(".finding").first).to_contain_text("4444")


@pytest.mark.process
def test_with_nothing_changed_it_loads_no_large_library(project):
    project.make()
    script = (
        "import sys, bspforge; bspforge.make(); print({'numpy', 'jinja2', 'PIL'} & {*sys.modules})"
    )
    assert subprocess.check_output([sys.executable, "-c", script], cwd=project.path) == b"set()\n"


@pytest.mark.process
def test_watch_makes_again_after_each_save_and_outlives_a_mistake(project):
    command = ["timeout", "60", *COMMAND, "make", "--watch", "--quick"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=project.path, text=True, **pipes) as watcher:

        def next_run():
            return "".join(iter(lambda: watcher.stdout.readline().partition("Waiting")[0], ""))

        assert "Built 2 " in next_run()
        project.save("maps/a.wad", b"half a save")
        assert "not a WAD file" in next_run()
        project.save("maps/a.wad", pillars(1))
        assert "Built 1 " in next_run()
        watcher.send_signal(signal.SIGINT)
    assert watcher.returncode == 0


def plays(engine, folder, game, number, *more):
    (folder / "walk.lmp").write_bytes(demo(1, number, [(25, 0, 1, 0)] * 35))
    (folder / "small.cfg").write_text("fullscreen 0\nwindow_width 320\nwindow_height 240\n")
    quiet = "-extraconfig", "small.cfg", "-nogui", "-testcontrols", "-noblit"
    more += quiet if engine == "chocolate-doom" else ("-geom", "320x200w")
    log = run_engine(engine, folder, "-iwad", game, *more, "-timedemo", "walk.lmp")
    return "timed 35 gametics" in log.lower() or log


@pytest.mark.process
def test_the_example_passes_and_plays_without_merging(tmp_path, monkeypatch):
    monkeypatch.setenv("DOOMWADDIR", str(iwad("freedoom2").parent))
    shutil.copytree(EXAMPLE, folder := tmp_path / "Outpost")
    report = bspforge.make(folder)
    assert (report.notices, [m.check.findings for m in report.maps]) == ((), [(), ()])
    for engine in "chocolate-doom", "dsda-doom":
        assert plays(engine, tmp_path, iwad("freedoom2"), 2, "-file", report.output) is True


@pytest.mark.process
def test_a_game_that_is_taken_apart_and_made_again_plays(tmp_path):
    take_apart(iwad("freedoom2"), tmp_path)
    text = (path := tmp_path / "bspforge.toml").read_text()
    others = "".join(f'MAP{n:02} = "maps/MAP30.wad"\n' for n in range(3, 33))
    path.write_text(text[: text.index("MAP03")] + others)  # dsda-doom counts the maps
    (tmp_path / "maps/MAP30.wad").write_bytes(pack_wad(hall().lumps()))
    report = bspforge.make(tmp_path, bspforge.MakeOptions(quick=True))
    game = Path(report.output).rename(tmp_path / "freedoom2.wad")
    for engine in "chocolate-doom", "dsda-doom":
        assert plays(engine, tmp_path, game, 2) is True
