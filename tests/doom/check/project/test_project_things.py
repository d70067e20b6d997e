"""`check`: the things of a target, of DEHACKED and of ZDoom's actors."""

import struct

import pytest

import bspforge
from bspforge._doom.games.slots import slot_numbers
from bspforge._doom.games.things import thing_types
from bspforge._doom.map.dehacked import read_patch
from kit.pictures import pk3
from kit.projects import check_project, found, game_lumps, hall, severities
from mapkit import pack_wad

HEADING = "Patch File for DeHackEd v3.0\nDoom version = 21\nPatch format = 6\n\n"
RENUMBERED = HEADING + "# A comment\nThing 12 (Imp)\nID # = 4321\nWidth = 4194304\n"


def dehacked(text):
    return [("DEHACKED", (HEADING + text).encode())]


def unknown(report):
    return [finding.things for finding in found(report, "unknown-thing")]


def test_every_thing_of_doom_has_one_slot():
    spawned = [n for n, each in thing_types("mbf21").items() if not each.unspawned]
    assert sorted(slot_numbers().values()) == sorted(spawned)
    assert [slot_numbers()[n] for n in (2, 31, 42, 137, 140)] == [3004, 2035, 14, 81, 888]


@pytest.mark.parametrize(
    ("target", "kind", "expected"),
    [
        ("vanilla", 4321, ["error"]),
        ("vanilla", 0, []),
        ("vanilla", 5001, ["error"]),
        ("limit-removing", 5001, ["warning"]),
        ("boom", 5001, []),
        ("boom", 14101, []),
        ("boom", 888, ["warning"]),
        ("mbf21", 888, []),
        ("mbf21", 9800, ["warning"]),
        ("zdoom", 9800, []),
    ],
)
def test_each_target_has_its_things(tmp_path, target, kind, expected):
    report = check_project(tmp_path, hall((200, 200, kind)), target=target)
    assert severities(report, "unknown-thing") == expected


def test_a_thing_in_no_skill_is_never_looked_up(tmp_path):
    lumps = hall().lumps()
    lumps[1] = "THINGS", lumps[1][1] + struct.pack("<5h", 99, 99, 0, 32000, 0)
    assert not unknown(check_project(tmp_path, lumps))


@pytest.mark.parametrize(
    "saved",
    [
        RENUMBERED.encode(),
        RENUMBERED.replace("\n", "\r\n").encode("utf-8-sig") + b"\x1a",
        RENUMBERED.upper().replace(" ", "\t").rstrip().encode(),
    ],
)
@pytest.mark.parametrize("place", ["iwad", "data", "loose", "own"])
def test_a_patch_moves_a_number_and_changes_a_size(tmp_path, saved, place):
    lump = [("DEHACKED", saved)]
    (tmp_path / "data.wad").write_bytes(pack_wad(lump))
    (tmp_path / "loose.DEH").write_bytes(saved)
    options = {
        "iwad": {"iwad": game_lumps() + lump},
        "data": {"data": [tmp_path / "data.wad"]},
        "loose": {"data": [tmp_path / "loose.DEH"]},
        "own": {"lumps": lump},
    }
    report = check_project(tmp_path, hall((40, 300, 4321), (300, 300, 3001)), **options[place])
    assert unknown(report) == [(2,)]
    assert [finding.things for finding in found(report, "thing-in-wall")] == [(1,)]


@pytest.mark.parametrize(
    ("change", "stuck"),
    [
        ("Hit points = 5", True),
        ("Bits = SOLID+SHOOTABLE+COUNTKILL", True),
        ("Bits = 0x1000|6", False),
        ("Bits = 2", False),
        ("Speed = 0", False),
        ("First moving frame = 0", False),
    ],
)
def test_only_what_still_walks_can_be_stuck(tmp_path, change, stuck):
    report = check_project(tmp_path, hall((5, 300, 3001)), dehacked(f"Thing 12\n{change}\n"))
    assert bool(found(report, "thing-in-wall")) == stuck


def test_a_patch_may_add_a_slot_and_shrink_the_player(tmp_path):
    drawing = hall((200, 200, 20000))
    drawing.sectors[0].ceiling = 40
    patch = dehacked("Thing 1\nHeight = 2097152\n\nThing 5000 (New)\nID # = 20000\n")
    report = check_project(tmp_path, drawing, patch, target="mbf21")
    assert not unknown(report) + found(report, "thing-too-tall")


def test_replaced_text_is_no_section():
    patch = read_patch(b"Text 4 17\r\nabc\r\nThing 2\r\nID # = 77Thing 3\r\nID # = 99\r\n")
    assert (patch.things, patch.changes_code) == ({3: {"id #": 99}}, False)


@pytest.mark.parametrize(
    ("text", "changes_code"),
    [
        ("Frame 185\nSprite subnumber = 32773", False),
        ("Frame 185\nNext frame = 3", True),
        ("Pointer 5 (Frame 9)\nCodep Frame = 397", True),
        ("[CODEPTR]\nFRAME 9 = KeenDie", True),
    ],
)
def test_changes_of_code_are_noticed(text, changes_code):
    assert read_patch(text.encode()).changes_code == changes_code


def test_a_damaged_patch_names_its_line(tmp_path):
    text, message = "Thing 12\nWidth = wide\n", "line 6: width takes a number, not 'wide'"
    (notice,) = check_project(tmp_path, hall(), dehacked(text)).notices
    assert f"map.wad: DEHACKED: {message}" in notice.message
    (path := tmp_path / "a.bex").write_text(HEADING + text)
    with pytest.raises(bspforge.BspforgeError, match=f"a.bex: {message}"):
        check_project(tmp_path, hall(), data=[path])


def test_zdoom_reads_actors_and_their_includes(tmp_path):
    entries = {
        "decorate.txt": '#include "actors/a.dec"\r\n// actor Gone 7004 {}',
        "actors/a.dec": "ACTOR Lamp : Column replaces Candle 7001 // bright\n{ Radius 7004 }",
        "zmapinfo": "DoomEdNums\n{\n 7002 = Zapper, 1, 7004\n}",
        "inner.wad": pack_wad([("DECORATE", b"actor Pot 7003{}")]),
    }
    (path := tmp_path / "mod.pk3").write_bytes(pk3(entries))
    drawing = hall(*((200, 200, kind) for kind in range(7001, 7005)))
    assert unknown(check_project(tmp_path, drawing, data=[path], target="zdoom")) == [(4,)]
    assert len(unknown(check_project(tmp_path, drawing, data=[path], target="boom"))) == 4


def test_doom_2s_things_need_its_sprites(tmp_path):
    sprites = [("S_START", b""), ("MEGAA0", b"x"), ("S_END", b"")]
    report = check_project(tmp_path, hall((200, 200, 83), (300, 200, 82)), sprites)
    assert (unknown(report), report.passed) == ([(2,)], False)
