"""Chocolate Doom stops at each error about art and things, and plays what passes."""

import struct

import pytest

from kit.engines import demo, run_engine
from kit.programs import iwad
from kit.projects import FLAT, check_project, hall, severities
from mapkit import pack_wad, read_wad

pytestmark = pytest.mark.process


def outcome(folder, drawing, lumps=(), game=None, name="MAP01"):
    """The kinds of the check's errors, and what the engine prints."""
    game = game or iwad("freedoom2")
    (result,) = check_project(folder, drawing, lumps, game, name).maps
    (folder / "idle.lmp").write_bytes(demo(1, 1, [(0, 0, 0, 0)] * 4))
    arguments = "-iwad", game, "-file", "map.wad", "-dehlump", "-timedemo", "idle.lmp"
    log = run_engine("chocolate-doom", folder, *arguments, "-nogui", "-noblit", "-testcontrols")
    return [finding.kind for finding in result.findings if finding.severity == "error"], log


def test_a_pwads_own_flat_and_patched_thing_play(tmp_path):
    drawing = hall((300, 300, 4321))
    drawing.sectors[0].floor_flat = "MOSS"
    patch = b"Patch File for DeHackEd v3.0\n\nThing 12\nID # = 4321\n"
    lumps = [("DEHACKED", patch), ("FF_START", b""), ("MOSS", FLAT), ("F_END", b"")]
    errors, log = outcome(tmp_path, drawing, lumps)
    assert not errors
    assert "timed 4 gametics" in log


def test_an_unknown_flat(tmp_path):
    drawing = hall()
    drawing.sectors[0].floor_flat = "STARTAN3"
    errors, log = outcome(tmp_path, drawing)
    assert errors == ["unknown-flat"]
    assert "R_FlatNumForName: STARTAN3 not found" in log


def test_an_unknown_texture_on_an_unused_sidedef(tmp_path):
    drawing = hall()
    drawing.side(0, lower="NOWALL")
    errors, log = outcome(tmp_path, drawing)
    assert errors == ["unknown-texture"]
    assert "R_TextureNumForName: NOWALL not found" in log


def test_an_unknown_thing(tmp_path):
    errors, log = outcome(tmp_path, hall((300, 300, 4321)))
    assert errors == ["unknown-thing"]
    assert "Unknown type 4321 at (300, 300)" in log


def test_doom_2s_monster_ends_the_things_of_an_episode(tmp_path):
    """The engine would exit at the unknown thing, had it read that far."""
    drawing = hall((200, 200, 66), (300, 300, 4321))
    errors, log = outcome(tmp_path, drawing, game=iwad("freedoom1"), name="E1M1")
    assert errors == ["unknown-thing"] * 2
    assert "timed 4 gametics" in log


def test_doom_2s_thing_without_its_sprite(tmp_path):
    lumps = [lump for lump in read_wad(iwad("freedoom1")) if not lump[0].startswith("MEGA")]
    (game := tmp_path / "freedoom1.wad").write_bytes(pack_wad(lumps, b"IWAD"))
    errors, log = outcome(tmp_path, hall((300, 64, 83)), game=game, name="E1M1")
    assert errors == ["unknown-thing"]
    assert "R_ProjectSprite: invalid sprite frame" in log


@pytest.mark.parametrize(
    ("patch", "copies", "kind", "complaint"),
    [
        (b"GONE", 1, "missing-patch", "Missing patch in texture UNUSED"),
        (b"WALL00_1", 40, "oversized-texture", "is >64k"),
    ],
)
def test_an_unused_definition(tmp_path, patch, copies, kind, complaint):
    names = dict(read_wad(iwad("freedoom2")))["PNAMES"]
    count = int.from_bytes(names[:4], "little")
    names = struct.pack("<I", count + 1) + names[4 : 4 + 8 * count] + patch.ljust(8, b"\0")
    texture = struct.pack("<2I8s4x2H4xH", 1, 8, b"UNUSED", 1024, 128, copies)
    texture += b"".join(struct.pack("<3h4x", 32 * (i // 2), 0, count) for i in range(copies))
    errors, log = outcome(tmp_path, hall(), [("PNAMES", names), ("TEXTURE2", texture)])
    assert errors == [kind]
    assert complaint in log


@pytest.mark.parametrize(
    ("dropped", "kind", "complaint"),
    [
        ("SW2SKULL", "missing-switch", "SW2SKULL not found"),
        ("BFALL4", "broken-animation", "BFALL4 not found"),
    ],
)
def test_a_list_without_a_texture_that_the_engine_names(tmp_path, dropped, kind, complaint):
    whole = dict(read_wad(iwad("freedoom2")))["TEXTURE1"]
    renamed = whole.replace(dropped.encode().ljust(8, b"\0"), b"RENAMED\0")
    errors, log = outcome(tmp_path, hall(), [("TEXTURE1", renamed)])
    assert errors == [kind]
    assert complaint in log


def test_the_first_frame_of_a_flat_alone(tmp_path):
    """It is only a warning, since merging the files puts the frames in order."""
    lumps = [("FF_START", b""), ("NUKAGE1", FLAT), ("F_END", b"")]
    assert "bad cycle from NUKAGE1 to NUKAGE3" in outcome(tmp_path, hall(), lumps)[1]
    report = check_project(tmp_path, hall(), lumps, iwad("freedoom2"))
    assert severities(report, "broken-animation") == ["warning"]
