import random
import struct

import pytest
from PIL import Image

from bspforge import BspforgeError
from bspforge._doom.map import resources as resources_module
from bspforge._doom.map.pictures import read_picture
from bspforge._doom.map.resources import Resources
from kit.pictures import PLAYPAL, block, colour, patch, pk3, png, read_patch, visible
from kit.programs import iwad
from mapkit import pack_wad, read_wad

RED = png(Image.new("RGB", (9, 9), "red"), (1, 2))


@pytest.fixture
def layered(tmp_path):
    def open_all(*archives):
        for number, data in enumerate(archives):
            (tmp_path / f"file{number}").write_bytes(data)
        return Resources(str(tmp_path / f"file{number}") for number in range(len(archives)))

    return open_all


@pytest.fixture
def decode(layered):
    def run(data, palette=PLAYPAL):
        with layered(pack_wad([("PIC", data)] + [("PLAYPAL", palette)] * bool(palette))) as found:
            return read_picture(found.find("pic"), found)

    return run


def test_the_last_of_a_name_wins(layered):
    first = pack_wad([("A", b"1"), ("a", b"2"), ("B", b"3"), ("C", b"4")])
    with layered(first, pk3({"b.lmp": "5", "Graphics/c.png": "6"}), pack_wad([("C", b"7")])) as r:
        assert [bytes(r.find(name).read()) for name in "aBc"] == [b"2", b"5", b"7"]
        assert r.find("d") is None


def test_names_of_pk3_entries(layered):
    entries = {"Fonts.txt": "1", "fonts/": "", "g/letter_a.png": "2", "g/letter_ab.png": "3"}
    with layered(pk3(entries | {"g\\long_name.png": "4", "sounds/fonts.wav": "5"})) as found:
        names = (
            "FONTS",
            "letter_a",
            "letter_ab",
            "long_nam",
            "G/Long_Name.PNG",
            "sounds/fonts.wav",
        )
        assert b"".join(found.find(name).read() for name in names) == b"123445"


def test_entries_are_read_on_demand_and_within_a_limit(layered, monkeypatch):
    monkeypatch.setattr(resources_module, "MAX_RESOURCE_BYTES", 10)
    with layered(pk3({"small": "1", "large": "1" * 11})) as found:
        assert found.find("small").read() == b"1"
        with pytest.raises(BspforgeError, match="11 bytes; the limit is 10"):
            found.find("large").read()


def test_a_bad_archive_is_named(layered):
    with pytest.raises(BspforgeError, match=r"^(\w:)?[^:]*file1: not a WAD"):
        layered(pk3({"a": "1"}), b"junk")


def test_freedooms_sprites_match_a_plain_reader():
    lumps = dict(read_wad(iwad("freedoom2")))
    with Resources([str(iwad("freedoom2"))]) as found:
        for name in ["TITLEPIC", *(name for name in lumps if name.startswith("TROO"))]:
            image, left, top = read_picture(found.find(name), found)
            expected = read_patch(lumps[name], lumps["PLAYPAL"])
            assert (*image.size, left, top, visible(image)) == expected


def test_a_tall_patch(decode):
    picture = decode(patch(600, [[(3, [1]), (254, []), (254, []), (10, [2, 3])], []], -4, 5))
    assert (picture.image.size, picture.left, picture.top) == ((2, 600), -4, 5)
    assert visible(picture.image) == {(0, 3): colour(1), (0, 518): colour(2), (0, 519): colour(3)}


def test_posts_are_clipped_to_the_height(decode):
    image = decode(patch(2, [[(1, [7, 8, 9]), (9, [5])], []])).image
    assert visible(image) == {(0, 1): colour(7)}


@pytest.mark.parametrize(
    ("mode", "clear", "solid", "expected"),
    [("RGB", (1, 2, 3), (4, 5, 6), (4, 5, 6)), ("L", 1, 9, (9, 9, 9)), ("I;16", 1, 770, (3, 3, 3))],
)
def test_a_png_has_offsets_and_needs_no_palette(decode, mode, clear, solid, expected):
    image = Image.new(mode, (2, 1), clear)
    image.putpixel((1, 0), solid)
    picture = decode(png(image, (-3, 70000), transparency=clear), palette=None)
    assert (picture.left, picture.top) == (-3, 70000)
    assert visible(picture.image) == {(1, 0): (*expected, 255)}


def shared_posts():
    starts = [8 + 4 * 4096] * 4096
    return struct.pack("<4h4096I", 4096, 1, 0, 0, *starts) + bytes(4 * 10_000) + b"\xff"


DAMAGED = {
    "empty": (b"", "neither a Doom picture nor a PNG"),
    "text": (b"this is some text", "neither a Doom picture nor a PNG"),
    "cut": (block(2, 9, 1)[:-3], "column 1 runs past its end"),
    "offset": (struct.pack("<4hI", 1, 1, 0, 0, 0) + b"\xff", "column 0 starts in the header"),
    "tall": (patch(5000, [[]]), "1 by 5,000 pixels; the limit"),
    "posts": (shared_posts(), "limit of 1,000,000 posts"),
    "cut PNG": (RED[:-30], "PNG is truncated or damaged"),
    "wide PNG": (png(Image.new("1", (5000, 1))), "5,000 by 1 pixels; the limit"),
}


@pytest.mark.parametrize("kind", DAMAGED)
def test_damaged_pictures(decode, kind):
    data, message = DAMAGED[kind]
    with pytest.raises(BspforgeError, match=f"file0: PIC: .*{message}"):
        decode(data)


@pytest.mark.parametrize(("palette", "message"), [(None, "no file has a PLAYPAL"), (b"1", "768")])
def test_a_doom_picture_needs_a_palette(decode, palette, message):
    with pytest.raises(BspforgeError, match=message):
        decode(block(1, 1, 1), palette)


@pytest.mark.parametrize("sound", [block(5, 6, 7), RED], ids=["patch", "png"])
def test_any_damage_gives_a_picture_or_a_message(decode, sound):
    chance, outcomes = random.Random(1), set()
    for _ in range(200):
        data = bytearray(sound)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            outcomes.add(decode(bytes(data)).image.mode)
        except BspforgeError:
            outcomes.add("refused")
    assert outcomes == {"RGBA", "refused"}
