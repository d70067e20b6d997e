"""How `make` merges resources."""

import struct

import pytest

import bspforge
from bspforge._doom.map.resources import Resources
from bspforge._doom.map.textures import Textures
from kit.making import HEAD
from kit.pictures import block
from kit.projects import FLAT, TEXTURES, game_lumps
from mapkit import pack_wad, texture_lumps

NO_IWAD = 'output = "build/out.wad"\n'
PICTURE, OTHER_PICTURE = block(8, 8, 1), block(8, 8, 2)


def between(letters, *lumps, end=None):
    return [(f"{letters}_START", b""), *lumps, (f"{end or letters}_END", b"")]


def names(lumps):
    return " ".join(name for name, _ in lumps)


def texture(patch):
    return 64, 128, [(0, 0, patch)]


def textures_of(project, strife=False):
    with Resources([str(project.path / name) for name in ("game.wad", "build/out.wad")]) as files:
        found = Textures(files, strife=strife)
        return {name: found.definition(name)[:3] for name in found.names}


def test_each_kind_ends_up_between_one_pair_of_markers(project):
    lumps, _ = project.merge(
        {
            "a.wad": [
                *between("F", *between("F1", ("ONE", FLAT))),
                ("TITLEPIC", PICTURE),
                *between("P", ("PATCH1", PICTURE)),
            ],
            "b.wad": [*between("SS", ("TROOA0", PICTURE), end="S"), ("TWO", FLAT), ("F_END", b"")],
            "lumps/Flats/water10.lmp": FLAT,
            "lumps/Flats/water9.lmp": FLAT,
            "lumps/mine/sprites/vile^1.lmp": PICTURE,
            "lumps/Thumbs.db": b"litter",
            "lumps/old.wad.backup1": b"litter",
        }
    )
    assert names(lumps) == (
        "TITLEPIC SS_START TROOA0 VILE\\1 SS_END PP_START PATCH1 PP_END "
        "FF_START ONE TWO WATER9 WATER10 F_END"
    )


def test_different_lumps_of_one_name_draw_a_warning_that_names_both_files(project):
    files = {"a.wad": [("X", b"1"), ("Y", b"same")], "b.wad": [("Y", b"same"), ("X", b"2")]}
    lumps, (notice,) = project.merge(files)
    assert lumps == [("X", b"2"), ("Y", b"same")]
    assert notice.kind == "lump-conflict"
    assert all(word in notice.message for word in ("a.wad", "b.wad", "lumps X"))


def test_a_flat_and_a_patch_of_one_name_only_clash_in_vanilla(project):
    files = {"a.wad": between("FF", ("X", FLAT)), "b.wad": between("PP", ("X", PICTURE))}
    assert [notice.kind for notice in project.merge(files)[1]] == ["lump-conflict"]
    lumps, notices = project.merge(files, 'target = "boom"')
    assert (names(lumps).count("X"), notices) == (2, ())


def test_text_lumps_come_from_files_as_engines_read_them(project):
    project.save("music/hangar theme.mid", b"MThd\r\n")
    lumps, (notice,) = project.merge(
        {
            "UMapInfo.txt": b"\xef\xbb\xbfmap MAP01 {\r\n}\r\n",
            "faster imps.deh": "Thing 12\n",
            "a.wad": [("DEHACKED", b"Thing 13\n")],
        },
        '[lumps]\nd_runnin = "music/hangar theme.mid"',
    )
    assert lumps == [
        ("UMAPINFO", b"map MAP01 {\n}\n"),
        ("DEHACKED", b"Thing 12\n"),
        ("DEHACKED", b"Thing 13\n"),
        ("D_RUNNIN", b"MThd\r\n"),
    ]
    assert "both are kept" in notice.message


@pytest.mark.parametrize(
    ("name", "contents", "message"),
    [
        ("lumps/much too long.lmp", b"x", r"long\.lmp: a lump's name has 1 to 8"),
        ("umapinfo.txt", "map".encode("utf-16"), r"umapinfo\.txt: it is saved as UTF-16"),
        ("a.wad", [("TEXTURE1", b"\5\0\0\0")], r"a\.wad: TEXTURE1: it ends inside its list"),
        ("a.wad", b"PWAD", r"a\.wad: the file is truncated"),
    ],
)
def test_a_resource_that_is_at_fault_is_named(project, name, contents, message):
    with pytest.raises(bspforge.BspforgeError, match=message):
        project.merge({name: contents})


def test_a_png_draws_a_warning_for_vanilla(project):
    _, notices = project.merge({"titlepic.png": b"\x89PNG\r\n"})
    assert [notice.kind for notice in notices] == ["picture-format"]


def test_texture_lists_are_joined_and_a_copy_of_the_games_overrides_nothing(project):
    stock = list(TEXTURES.items())
    first = dict([*stock[:2], ("FRAME2", texture("A")), *stock[2:], ("FIRST", texture("A"))])
    first["GRATE"] = texture("A")
    second = dict([*stock, ("SECOND", texture("B"))])
    only_new = {"THIRD": texture("C")}
    lists = (texture_lumps(each) for each in (first, second, only_new))
    lumps, notices = project.merge(dict(zip(("a.wad", "b.wad", "c.wad"), lists, strict=True)))
    joined = textures_of(project)
    assert joined == second | first | only_new
    assert list(joined)[:4] == ["BLANK", "STARTAN3", "FRAME2", "STEP"]
    assert (names(lumps), notices) == ("TEXTURE1 PNAMES", ())


def test_additions_alone_follow_the_games_textures_even_in_strife(project):
    project.save("game.wad", pack_wad(game_lumps("ENDSTRF", strife=True), b"IWAD"))
    project.merge({"a.wad": texture_lumps({"NEW": texture("A")}, strife=True)})
    assert list(textures_of(project, strife=True).items()) == [
        *TEXTURES.items(),
        ("NEW", texture("A")),
    ]


def test_the_games_second_list_is_renumbered_too(project):
    (_, pnames), (_, second) = texture_lumps(TEXTURES)
    game = [(n, struct.pack("<I", 0) if n == "TEXTURE1" else d) for n, d in game_lumps()]
    project.save("game.wad", pack_wad([*game, ("PNAMES", pnames), ("TEXTURE2", second)], b"IWAD"))
    project.merge({"a.wad": texture_lumps({"NEW": texture("A")})})
    assert textures_of(project) == TEXTURES | {"NEW": texture("A")}


def test_two_definitions_of_a_texture_draw_a_warning(project):
    files = {f"{patch}.wad": texture_lumps({"NEW": texture(patch)}) for patch in "AB"}
    _, notices = project.merge(files, head=NO_IWAD)
    assert textures_of(project) == {"NEW": texture("B")}
    assert "B.wad have different textures NEW" in notices[0].message


def test_sprites_replace_those_that_show_the_same_views(project):
    turning = [(f"TROOA{views}", PICTURE) for views in ("1", "2A8", "3A7", "4A6", "5")]
    game = [*game_lumps(), *between("S", *turning, ("PISGA0", PICTURE))]
    project.save("game.wad", pack_wad(game, b"IWAD"))
    files = {"a.wad": between("SS", *turning), "b.wad": between("SS", ("TROOA0", OTHER_PICTURE))}
    lumps, notices = project.merge(files)
    assert (names(lumps), notices[-1].kind) == ("SS_START TROOA0 SS_END", "sprites-need-merge")
    lumps, notices = project.merge({"b.wad": files["b.wad"]}, head=HEAD + "fill_sprites = true\n")
    assert (names(lumps), notices) == ("S_START PISGA0 TROOA0 S_END", ())


def test_a_sprite_that_replaces_half_of_a_mirrored_pair_is_refused(project):
    game = [*game_lumps(), *between("S", ("TROOA2A8", PICTURE))]
    project.save("game.wad", pack_wad(game, b"IWAD"))
    with pytest.raises(bspforge.BspforgeError, match="TROOA2 replaces only a part of TROOA2A8"):
        project.merge({"sprites/trooa2.lmp": PICTURE}, head=HEAD + "fill_sprites = true\n")


@pytest.mark.parametrize("frame", "123")
def test_an_animation_of_which_one_frame_is_replaced_stays_whole(project, frame):
    cycle = [(f"NUKAGE{n}", FLAT) for n in "123"]
    project.save("game.wad", pack_wad([*game_lumps()[:-1], *cycle, ("F_END", b"")], b"IWAD"))
    files = {f"flats/{name}.lmp": b"\1" * 4096 for name in ("A", f"nukage{frame}", "Z")}
    lumps, (notice,) = project.merge(files, 'target = "boom"')
    assert (names(lumps), notice.kind) == (
        "FF_START A NUKAGE1 NUKAGE2 NUKAGE3 Z F_END",
        "frames-copied",
    )
    assert [name for name, data in lumps[2:5] if data != FLAT] == [f"NUKAGE{frame}"]
