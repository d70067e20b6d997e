"""Reading bspforge.toml, and writing one with `init`."""

import os
import re

import pytest

import bspforge
from bspforge._project.init import init
from bspforge._project.project_file import read_project
from kit.making import HEAD, MAPS
from kit.projects import FLAT, hall

SECOND = '"maps/b.wad"'


@pytest.mark.parametrize(
    ("more", "maps", "message"),
    [
        ("resorces = []", MAPS, "line 3: unknown key resorces; did you mean resources?"),
        ('target = "vanila"', MAPS, "line 3: target cannot be 'vanila'; did you mean vanilla?"),
        ('[build]\n\nefort = "best"', MAPS, "line 5: unknown key efort; did you mean effort?"),
        ("[build]\neffort = best", MAPS, "line 4: invalid value; text needs quotes"),
        ("[build]\ntries = 99", MAPS, "line 4: tries must be from 1 to 16"),
        ('[build]\npack-sidedefs = "yes"', MAPS, "line 4: pack-sidedefs must be true or false"),
        ("[build]\ndry_run = true", MAPS, "line 4: dry_run has no use here"),
        ("[bild]", MAPS, "line 3: unknown key bild; did you mean build?"),
        ('effort = "best"', MAPS, "line 3: effort belongs under [build]"),
        ('[check]\nignore = "no-exits"', MAPS, "line 4: ignore"),
        ("[check.limits]\nvisplane = 1", MAPS, "line 4: unknown key visplane; did you mean visp"),
        ("version = 2", MAPS, "line 3: it has version 2, but this release reads only 1"),
        (
            'resources = [\n"maps",\n"game.wda",\n]',
            MAPS,
            "line 5: there is no game.wda; did you mean game.wad?",
        ),
        ("", MAPS + 'resources = "maps"', "line 7: resources belongs before the first [table]"),
        ("", MAPS + 'map02 = "maps/a.wad"', "line 7: map02 is given twice"),
        ("", MAPS + 'MAP02 = "maps/a.wad"', "line 7: this key is given twice"),
        ("", MAPS + 'THINGS = "maps/a.wad"', "line 7: THINGS cannot name a map"),
        ("", MAPS.replace("s/b", "z/b"), "did you mean maps?"),
        ("", MAPS.replace("/b", "\\b"), "line 6: maps\\x08.wad is no path; write / in paths"),
        ("", MAPS.replace("/a", "\\a"), "line 5: unescaped '\\' in a string; write / in paths"),
        (
            "",
            MAPS.replace(SECOND, "\u201cb.wad\u201d"),
            "line 6: invalid value; use straight quotes",
        ),
        ("", MAPS.replace(SECOND, '{ goal = "segs" }'), "line 6: MAP02 needs a file"),
        ("", MAPS.replace(SECOND, f"{{ file = {SECOND}, gaol = 1 }}"), "line 6: unknown key gaol"),
        ('resources = "."', MAPS, "line 1: output lies among the resources"),
        ("trees = 'C:\\trees'", MAPS, "line 3: C:\\trees is a path of Windows"),
        ("", "", "it names no map"),
        ("a = " + "[" * 5000, "", "nested too deeply"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_gives_its_line_and_the_nearest_word(project, monkeypatch, more, maps, message):
    monkeypatch.chdir(project.path)
    project.describe(more, maps=maps)
    with pytest.raises(bspforge.BspforgeError, match=rf"^bspforge\.toml: .*{re.escape(message)}"):
        bspforge.make()


def test_a_file_as_it_is_typed_and_saved_on_windows(project):
    project.describe('[build]\npack_sidedefs = true\ngoal = "segs"')
    clean = read_project(str(project.path))
    text = HEAD.replace("game", "GAME") + '\t[Build]\nPack-Sidedefs = true\nGOAL = "Segs"\n\n'
    text += "[MAPS]\nmap01 = 'Maps\\A.WAD'\nMap02 = 'maps\\b.wad'"
    project.save("bspforge.toml", text.replace("\n", "\r\n").encode("utf-8-sig"))
    assert read_project(str(project.path)) == clean
    (project.path / "bspforge.toml").rename(project.path / "bspforge.toml.txt")
    with pytest.raises(bspforge.BspforgeError, match=r"take \.txt off"):
        project.make()


@pytest.mark.parametrize("variable", ["DOOMWADDIR", "DOOMWADPATH"])
def test_the_iwad_is_looked_for_where_engines_look(project, monkeypatch, variable):
    (games := project.path / "games").mkdir()
    (project.path / "game.wad").rename(games / "GAME.WAD")
    with pytest.raises(bspforge.BspforgeError, match=r"line 2: .* nor is it in DOOMWADDIR"):
        project.make()
    monkeypatch.setenv(variable, f"nowhere{os.pathsep}" * (variable == "DOOMWADPATH") + str(games))
    assert read_project(str(project.path)).check.iwad == str(games / "GAME.WAD")


def test_init_describes_a_folder_that_then_makes(project):
    with pytest.raises(bspforge.BspforgeError, match="exists already"):
        init(str(project.path))
    (project.path / "bspforge.toml").unlink()
    boom = hall()
    boom.lines[0].special = 255
    project.save("maps/map07 the pit.wad", boom.lumps())
    project.save("maps/a.wad.backup1", hall().lumps())
    project.save("two.wad", [*hall().lumps("MAP03"), *hall().lumps("START")])
    project.save("art/flats/mine.lmp", FLAT)
    project.save("art.wad", [("TITLEPIC", b"picture")])
    project.save("UMAPINFO.txt", "")
    project.save("notes.txt", "no lump")
    init(str(project.path))
    found = read_project(str(project.path))

    def short(path):
        return os.path.relpath(path, project.path)

    assert [(slot.name, short(slot.path), slot.marker) for slot in found.slots] == [
        ("MAP01", "maps/a.wad", None),
        ("MAP02", "maps/b.wad", None),
        ("MAP03", "two.wad", None),
        ("MAP04", "two.wad", "START"),
        ("MAP07", "maps/map07 the pit.wad", None),
    ]
    assert list(map(short, found.resources)) == ["art/flats", "art.wad", "UMAPINFO.txt"]
    assert (short(found.check.iwad), found.check.target) == ("game.wad", "boom")
    assert project.make(quick=True).passed
