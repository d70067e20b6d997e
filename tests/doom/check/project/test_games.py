"""`check`: telling the game, and what the target changes."""

import pytest

import bspforge
from kit.projects import check_project, found, game_lumps, hall, severities
from mapkit import pack_wad


def row(*kinds):
    return [(100 + 60 * i, 300, kind) for i, kind in enumerate(kinds)]


@pytest.mark.parametrize(
    ("marks", "game"),
    [
        (["FREEDOOM"], "doom"),
        (["E1M1", "MUS_E1M1", "TINTTAB"], "heretic"),
        (["BLASPHEM"], "heretic"),
        (["TINTTAB", "WINNOWR"], "hexen"),
        (["ENDSTRF"], "strife"),
    ],
)
def test_the_iwad_tells_the_game(tmp_path, marks, game):
    iwad = game_lumps(*marks, strife=game == "strife")
    report = check_project(tmp_path, hall(hexen=game == "hexen"), iwad=iwad)
    assert (report.maps[0].game, report.passed, report.notices) == (game, True, ())
    assert not found(report, "broken-texture")


@pytest.mark.parametrize(
    ("name", "kinds", "hexen", "game"),
    [
        ("MAP01", [66, 10, 82, 86, 68], False, "heretic"),
        ("MAP01", [66, 10, 82, 86, 68, 2008], False, "doom"),
        ("MAP01", [68], False, "doom"),
        ("MAP01", [3001, 100], False, "doom"),
        ("E1M1", [66, 10], False, "heretic"),
        ("E1M1", [3001, 2011, 66], False, "doom"),
        ("MAP02", [3002, 114, 138, 186], False, "strife"),
        ("MAP01", [], True, "hexen"),
        ("MAP01", [10030, 122], True, "hexen"),
        ("MAP01", [3004, 2008, 9001], True, "doom"),
    ],
)
def test_without_an_iwad_the_things_tell_it(tmp_path, name, kinds, hexen, game):
    report = check_project(tmp_path, hall(*row(*kinds), hexen=hexen), iwad=False, name=name)
    assert report.maps[0].game == game
    assert [notice.kind for notice in report.notices] == ["no-iwad"]
    assert not found(report, "unknown-thing")


@pytest.mark.parametrize(
    ("sky", "hexen", "game"), [("F_SKY001", False, "strife"), ("F_SKY1", True, "doom")]
)
def test_the_sky_tells_it(tmp_path, sky, hexen, game):
    drawing = hall(hexen=hexen)
    drawing.sectors[0].ceiling_flat = sky
    assert check_project(tmp_path, drawing, iwad=False).maps[0].game == game


def test_doom_in_hexens_format_is_for_zdoom(tmp_path):
    report = check_project(tmp_path, hall((200, 200, 9001), hexen=True))
    assert (report.maps[0].game, report.maps[0].views, report.passed) == ("doom", 0, True)
    assert check_project(tmp_path, hall(hexen=True), game="doom").maps[0].views > 0
    assert found(check_project(tmp_path, hall(hexen=True), target="vanilla"), "map-format")


@pytest.mark.parametrize(("game", "stuck"), [("doom", [(1,)]), ("heretic", [])])
def test_sizes_are_the_games_own(tmp_path, game, stuck):
    report = check_project(tmp_path, hall((30, 300, 68)), game=game)
    assert [finding.things for finding in found(report, "thing-in-wall")] == stuck


@pytest.mark.parametrize(("ceiling", "stuck"), [(128, [(1, 2)]), (256, [])])
def test_in_heretic_a_monster_passes_under_what_hangs(tmp_path, ceiling, stuck):
    drawing = hall((200, 200, 68), (200, 200, 51))
    drawing.sectors[0].ceiling = ceiling
    report = check_project(tmp_path, drawing, game="heretic")
    assert [finding.things for finding in found(report, "thing-in-thing")] == stuck


def test_a_port_has_only_the_limits_of_the_format(tmp_path):
    drawing = hall(*[(200, 200, 87)] * 33)
    assert severities(check_project(tmp_path, drawing), "brain-targets-overflow") == ["error"]
    (result,) = check_project(tmp_path, drawing, target="limit-removing").maps
    assert (result.passed, result.views) == (True, 0)
    assert [(each.name, each.used, each.limit) for each in result.limits] == [
        ("linedefs", 4, 65_535),
        ("sidedefs", 4, 65_535),
        ("sectors", 1, 65_535),
    ]


def test_an_iwad_supplies_its_own_art(tmp_path):
    drawing = hall()
    drawing.sectors[0].floor_flat = "NOFLAT"
    (path := tmp_path / "own.wad").write_bytes(pack_wad(game_lumps() + drawing.lumps(), b"IWAD"))
    report = bspforge.check(path)
    assert (severities(report, "unknown-flat"), report.notices) == (["error"], ())


def test_a_wrong_file_is_named(tmp_path):
    (path := tmp_path / "art.wad").write_bytes(pack_wad([("WALL", b"")]))
    with pytest.raises(bspforge.BspforgeError, match=r"art\.wad: it is not an IWAD"):
        check_project(tmp_path, hall(), iwad=path)
    with pytest.raises(bspforge.BspforgeError, match=r"gone\.deh: "):
        check_project(tmp_path, hall(), data=[tmp_path / "gone.deh"])
