"""Bad input gets one message that says where, and nothing is written."""

import contextlib
import os
import struct

import pytest
from hypothesis import given, settings

import bspforge
import make_sample
from kit.random_maps import seeds
from mapkit import Drawing, pack_wad, rectangle

GOOD = pack_wad(make_sample.draw().lumps())


def room(change=lambda drawing: None, **lumps):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256))
    change(drawing)
    merged = dict(drawing.lumps("E2M3")) | lumps
    return pack_wad([(name, data) for name, data in merged.items() if data is not None])


def fences(count, ends):
    def add(drawing):
        for i in range(count):
            line = drawing.line(*ends(i), None, None)
            line.front, line.back = 0, 1

    return add


def weave(i):
    return ((i, 0), (i, 3000)) if i % 2 else ((0, i), (3000, i))


CASES = {
    "not a WAD file: it is empty": lambda: b"",
    "not a WAD file: it does not start with IWAD or PWAD": lambda: b"hello, world",
    "the PK3 is truncated or damaged": lambda: b"PK\3\4" + bytes(30),
    "truncated: it ends inside the header": lambda: GOOD[:8],
    "truncated: its directory of 6 lumps": lambda: GOOD[:-1],
    "the header is damaged": lambda: b"PWAD" + struct.pack("<ii", -1, 12),
    r"lump 5 \(SECTORS\) after MAP01 has 99,999 bytes": (
        lambda: GOOD[:-12] + struct.pack("<i", 99_999) + GOOD[-8:]
    ),
    "holds no map": lambda: pack_wad([("DEHACKED", b"x")]),
    "the marker that names the map is missing": lambda: room(E2M3=None),
    "SIDEDEFS lump is missing; the map ends at NOTES": lambda: pack_wad(
        [*(lumps := make_sample.draw().lumps())[:3], ("NOTES", b""), lumps[3]]
    ),
    "a Hexen map needs BEHAVIOR": lambda: room(lambda d: setattr(d, "hexen", True), BEHAVIOR=None),
    "E2M3: the THINGS lump is missing": lambda: room(THINGS=None),
    "E2M3: the SECTORS lump is missing": lambda: room(SECTORS=None),
    "E2M3: it has no linedef": lambda: room(LINEDEFS=b""),
    "E2M3: it has no linedef with a length": lambda: room(VERTEXES=bytes(16)),
    "E2M3: linedef 2 names end vertex 4, but the last is 3": (
        lambda: room(lambda d: setattr(d.lines[2], "end", 4))
    ),
    "E2M3: it has no sector": lambda: room(SECTORS=b""),
    "E2M3: it needs 32,769 sidedefs": lambda: room(SIDEDEFS=bytes(30 * 32_769)),
    r"E2M3: it needs 3\d,\d+ segs": (
        lambda: room(fences(16_400, lambda i: ((i // 128, i % 128), (i // 128 + 1, i % 128))))
    ),
    "E2M3: its lines cross too often": lambda: room(fences(1200, weave)),
    "E2M3: its BLOCKMAP does not fit": (
        lambda: room(lambda d: d.room(rectangle(29_900, 29_900, 30_000, 30_000)))
    ),
    "E2M3: its BLOCKMAP does not fit the 65,536 bytes": (
        lambda: room(fences(9000, lambda i: ((-32000, i), (32000, i))))
    ),
    "MAP01: a UDMF map needs GL nodes": (
        lambda: pack_wad([("MAP01", b""), ("TEXTMAP", b""), ("ENDMAP", b"")])
    ),
    "Doom 64's maps are not built": lambda: room(LEAFS=b""),
}


@pytest.mark.parametrize("message", CASES)
def test_the_message_names_the_fault(tmp_path, message):
    path = tmp_path / "bad.wad"
    path.write_bytes(data := CASES[message]())
    with pytest.raises(bspforge.BspforgeError, match=f"bad.wad: .*{message}"):
        bspforge.build(path, options=bspforge.BuildOptions(format="vanilla"))
    assert os.listdir(tmp_path) == ["bad.wad"]
    assert path.read_bytes() == data


def test_a_map_that_is_not_there(tmp_path):
    (tmp_path / "a.wad").write_bytes(GOOD)
    with pytest.raises(bspforge.BspforgeError, match="no map MAP02; the file has MAP01"):
        bspforge.build(tmp_path / "a.wad", options=bspforge.BuildOptions(maps=["MAP01", "map02"]))


@settings(max_examples=settings().max_examples * 5)
@given(seeds)
def test_damage_anywhere_is_built_or_refused(tmp_path_factory, rng):
    data = bytearray(GOOD)
    for _ in range(rng.choice([1, 2, 10])):
        data[rng.choice([rng.randrange(len(data)), -rng.randrange(600)])] = rng.randrange(256)
    path = tmp_path_factory.getbasetemp() / "damaged.wad"
    path.write_bytes(data)
    with contextlib.suppress(bspforge.BspforgeError):
        bspforge.build(path)
        data = path.read_bytes()
        bspforge.build(path)
    assert path.read_bytes() == data
