"""TEXTMAP into the level model."""

import random
import re
import struct

import pytest

from bspforge import BspforgeError
from bspforge._base.wad import decode_wad
from bspforge._doom.map import udmf
from bspforge._doom.map.entries import find_maps
from bspforge._doom.map.model import TWO_SIDED, Map
from fuzz.wad_reader import mutate, read_everything, seeds
from mapkit import corridor, pack_wad

SMALL = """\
namespace = "zdoom";
vertex { x = 0.0; y = 0.0; }
vertex { x = 64.0; y = -8.0; }
linedef { v1 = 0; v2 = 1; sidefront = 0; blocking = true; }
sidedef { sector = 0; texturemiddle = "STARTAN3"; }
sector { texturefloor = "FLAT1"; textureceiling = "FLAT2"; }
thing { x = 8.0; y = 16.0; type = 1; }
"""


def level_of(lumps):
    (entry,) = find_maps(decode_wad(pack_wad(lumps)).lumps)
    return Map(entry)


def read(text):
    data = text if isinstance(text, bytes) else text.encode()
    return level_of([("MAP01", b""), ("TEXTMAP", data), ("ENDMAP", b"")])


def changed(old, new):
    assert old in SMALL
    return SMALL.replace(old, new, 1)


def contents(level):
    lines, sectors = level.linedefs, level.sectors
    return {
        "vertices": [level.position(i) for i in range(len(level.vertices))],
        "lines": [list(lines.column(field)) for field in ("start", "end", "flags", "special")],
        "sides": [level.sectors_on("front"), level.sectors_on("back"), level.used_sidedefs()],
        "two-sided": level.flagged(TWO_SIDED),
        "arguments": [level.arguments(i) for i in range(len(lines))],
        "textures": [level.sidedefs.texts(field) for field in ("upper", "lower", "middle")],
        "sectors": [
            list(sectors.column(f)) for f in ("floor", "ceiling", "light", "special", "tag")
        ],
        "flats": [sectors.texts("floor_flat"), sectors.texts("ceiling_flat")],
        "things": [list(level.things.column(field)) for field in ("x", "y", "angle", "type")],
    }


def furnished(**format):
    drawing = corridor(3, **format)
    drawing.lines[2].special, drawing.lines[2].tag = 12, 7
    drawing.sectors[1].floor, drawing.sectors[1].tag, drawing.sectors[2].special = -24, 7, 9
    drawing.things += [(32, 32, 90, 1), (-96, 16, 270, 3001)]
    return drawing


def test_one_drawing_gives_one_level_in_every_format():
    doom, hexen, text = (level_of(furnished(**f).lumps()) for f in ({}, {"hexen": 1}, {"udmf": 1}))
    assert contents(text) == contents(doom) == contents(hexen)
    assert contents(text)["things"] == [[32, -96], [32, 16], [90, 270], [1, 3001]]
    assert text.arguments(2) == (7, 0, 0, 0, 0)
    assert [level.has_hexen_specials for level in (doom, hexen, text)] == [False, True, True]
    assert (doom.no_sidedef, text.no_sidedef) == (0xFFFF, -1)
    for whole, fixed in zip(doom.coordinates(), text.coordinates(), strict=True):
        assert (whole.typecode, fixed.typecode) == ("h", "i")
        assert [n << 16 for n in whole] == list(fixed)


@pytest.mark.parametrize(
    "text",
    [
        SMALL.upper(),
        SMALL.replace("\n", "\r\n"),
        SMALL.replace("\n", " // a note\r"),
        SMALL.replace(" ", "\t"),
        re.sub(r"\s", "", SMALL),
        SMALL.replace(" ", '/* " } // * */'),
        SMALL.replace(";", ';// " /* {\n'),
        SMALL.replace("}", "};"),
        "\ufeff" + SMALL,
        SMALL + "\0\0\0",
        SMALL + "\x1a",
        SMALL.replace(" ", "\0"),
        changed('"zdoom";', "zdoom; version = -2; tool = 'mine';"),
        SMALL + "// no line break",
        SMALL + 'version = 2; editor { x = "}"; inner { vertex { x = 1; } } }',
        SMALL.replace("{", '{ comment = "a \\"; } \\\\"; user_size = 1;'),
        SMALL.replace("{", '{ comment = "two\nlines, Größe"; alpha = -.5; style = add;'),
        changed("x = 64.0;", 'x = 1e9; x = "far"; x = 64.0;'),
        changed("blocking = true;", "twosided = true; blocking = true; twosided = false;"),
        changed("v2 = 1;", 'v2 = 1.0; sideback = -1; arg0str = "open"; arg1 = "shut";'),
    ],
)
def test_the_spelling_does_not_matter(text):
    assert contents(read(text)) == contents(read(SMALL))
    assert (read(text).namespace, read(text).faults) == ("zdoom", [])


@pytest.mark.parametrize(
    ("written", "value"),
    [
        *[(n, 64) for n in ("64", "+64", "64.", "0x40", "0X40", "0100", "064.0", "6.4e1", "64E0")],
        *[(n, 64) for n in ("64.0f", "64u", "0x40L")],
        *[(n, -0.5) for n in ("-0.5", "-.5", "- 0.5", "-5e-1", "-0.5" + "0" * 400)],
        ("-0xfF", -255),
        ("-32768", -32768),
        ("32767.000", 32767),
        ("1E-05", 1 / 65536),
        ("1e-" + "9" * 400, 0),
        ("0e" + "9" * 400, 0),
        ("1" + "0" * 400 + "e-399", 10),
        ("0." + "0" * 400 + "3e401", 3),
    ],
    ids=lambda value: str(value)[:12],
)
def test_numbers(written, value):
    assert read(changed("64.0", written)).coordinates()[0][1] == value * 65536


def test_coordinates_round_to_the_nearest_fixed_point_number():
    rng = random.Random(1)
    written = [f"{rng.uniform(-32768, 32767):.{rng.randrange(18)}f}" for _ in range(2000)]
    level = read("".join(f"vertex {{ x = {x}; y = 0; }}" for x in written))
    assert list(level.coordinates()[0]) == [round(float(x) * 65536) for x in written]


def test_only_the_ends_of_linedefs_make_a_level_fractional():
    assert not read(SMALL + "vertex { x = 0.5; y = 0.5; }").is_fractional
    level = read(changed("-8.0", "-8.25"))
    assert level.is_fractional
    assert (level.position(1), level.vertices.get(1, "y_fraction")) == ((64, -9), 0xC000)


@pytest.mark.parametrize(
    ("statement", "hexen", "tag"),
    [
        ('namespace = "Doom";', False, 5),
        ('namespace = "heretic";', False, 5),
        ('namespace = "ZDoomTranslated";', False, 5),
        ('namespace = "woof";', False, 5),
        ('namespace = "edge-classic";', False, 5),
        ('namespace = "Hexen";', True, 0),
        ('namespace = "dsda";', True, 0),
        ('namespace = "other";', False, 0),
        ("", False, 0),
    ],
)
def test_namespaces(statement, hexen, tag):
    text = changed('namespace = "zdoom";', statement).replace("v1 =", "id = 5; v1 =")
    level = read(text + "linedef { v1 = 1; v2 = 0; sidefront = -1; id = -1; }")
    assert (level.has_hexen_specials, list(level.tags())) == (hexen, [tag, 0])


def test_names_are_whole_and_unescaped():
    level = read(changed("STARTAN3", 'textures/base/\\"wall\\"\\\\1.png'))
    assert level.sidedefs.texts("middle") == [b'TEXTURES/BASE/"WALL"\\1.PNG']
    assert level.sidedefs.texts("upper") == [b"-"]


def test_values_that_do_not_shape_the_map_are_never_refused():
    level = read(
        SMALL
        + "thing { x = 1e6; y = -1e6; angle = 22.5; ambush = 1; }"
        + "sector { heightfloor = -0.5; heightceiling = 1e30; lightlevel = dim; texturefloor = 1; }"
        + "sidedef { sector = -1; } sidedef { sector = 99; }"
    )
    assert [level.things.get(1, field) for field in ("x", "y", "angle")] == [32767, -32768, 22]
    assert [level.sectors.get(1, f) for f in ("floor", "ceiling", "light")] == [-1, 2**31 - 1, 160]


def test_numbers_past_sixteen_bits():
    text = changed("sidefront = 0", "sidefront = 65535; sideback = 70000")
    level = read(text + "sector {}" + "sidedef { sector = 1; }" * 70000)
    assert (level.used_sidedefs(), level.sectors_on("front")) == ({65535, 70000}, [1])


def test_spans_find_each_block_in_the_text():
    data = b"\xef\xbb\xbf" + SMALL.encode()
    assert data[slice(*read(data).vertices.span(1))] == b"vertex { x = 64.0; y = -8.0; }"


def test_a_build_has_nothing_to_rewrite():
    level = read(SMALL + "vertex { x = 1; y = 1; }")
    level.drop_added_vertices()
    assert (len(level.vertices), level.edited_lumps()) == (3, {})


def test_no_text_is_an_empty_level():
    assert len(read("").linedefs) == 0


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("64.0;", "64.0", "3: expected ; after the value of x, but found y"),
        ("x = 64.0", "x 64.0", "3: expected = after x, but found 64.0"),
        ("64.0", "", "3: expected a value for x, but found ;"),
        ("-8.0; }", "-8.0;", "3: the vertex block has no closing } before linedef"),
        ("type = 1; }", "", "7: the thing block has no closing } before the end of the text"),
        ("thing", "other {" * 50000, "7: the other block has no closing } before the end of the"),
        ('"FLAT2"', '"FLAT2', "6: a string is never closed"),
        ("x = 64.0", "( = 1", "3: expected the name of a key or block, but found ("),
        ("y = -8.0;", "/*/", "3: a comment is never closed"),
        ("linedef {", "linedef", "4: expected = after linedef, but found v1"),
        ('"zdoom";', '"zdoom"', "1: expected ; after the value of namespace, but found vertex"),
        ("64.0", "6.4.0", "3: x of vertex 1 must be a number, not 6.4.0"),
        ("64.0", "64,5", "3: x of vertex 1 must be a number, not 64,5"),
        ("64.0", "32768", "3: x of vertex 1 is 32768, which is outside -32768..32767"),
        ("-8.0", "-32768.5", "3: y of vertex 1 is -32768.5, which is outside -32768..32767"),
        (
            "v2 = 1",
            "v2 = " + "9" * 999,
            f"4: v2 of linedef 0 is {'9' * 40}..., which is outside 32",
        ),
        ("v2 = 1", "v2 = 2", "4: linedef 0 names end vertex 2, but the last is 1"),
        ("v1 = 0", "v1 = -1", "4: linedef 0 names start vertex -1, but the last is 1"),
    ],
    ids=lambda value: ascii(value[:16]),
)
def test_faults_are_named_by_line(old, new, message, line_break):
    with pytest.raises(BspforgeError, match=f"^TEXTMAP line {re.escape(message)}"):
        read(changed(old, new).replace("\n", line_break))


@pytest.mark.parametrize(
    ("old", "new", "meant", "message"),
    [
        ("type", "3dmidtex = true; type", "type", "7: 3dmidtex is no name"),
        ("type", "user.a-b = 1; type", "type", "7: user.a-b is no name"),
        ("x = 64.0", '"x" = 64.0', "x = 64.0", '3: "x" is no name'),
        ("thing", "3d { x = 1; } thing", "thing", "7: 3d is no name"),
        ("thing", "} thing", "thing", "7: } belongs to no key or block"),
        ("thing", "size = 1 2; thing", "thing", "7: 2 belongs to no key or block"),
        ("type = 1; }", "type = 1; } /* end", "type = 1; }", "7: a comment is never closed"),
        ("y = -8.0;", "", "y = 0;", "3: vertex 1 has no y"),
        ("v1 = 0;", "", "v1 = 0;", "4: linedef 0 has no v1"),
        ("sector = 0;", "", "sector = 0;", "5: sidedef 0 has no sector"),
        ("64.0", '"64"', "0", '3: x of vertex 1 must be a number, not "64"'),
        ("64.0", "NaN", "0", "3: x of vertex 1 must be a number, not NaN"),
        ("64.0", "089", "0", "3: x of vertex 1 must be a number, not 089"),
        ("v2 = 1", "v2 = 0.5", "v2 = 0", "4: v2 of linedef 0 must be a whole number, not 0.5"),
        ("v1", "twosided = 1; v1", "v1", "4: twosided of linedef 0 must be true or false, not 1"),
    ],
)
def test_what_zdoom_or_zdbsp_reads_past(old, new, meant, message):
    level = read(changed(old, new))
    assert contents(level) == contents(read(changed(old, meant)))
    (fault,) = level.faults
    assert fault.kind == "irregular-udmf"
    assert fault.text.startswith(f"TEXTMAP line {message}")


def test_only_the_first_lapses_are_put_into_words():
    assert len(read(SMALL + "thing { 3d = 1; }" * 1000).faults) == 21


def test_utf16_is_named():
    with pytest.raises(BspforgeError, match="UTF-16"):
        read(SMALL.encode("utf-16"))


def test_limits():
    with pytest.raises(BspforgeError, match="the limit is 268,435,456"):
        udmf.decode(bytes(udmf.MAX_BYTES + 1))
    with pytest.raises(BspforgeError, match="line 2: there are more than 2,000,000 thing blocks"):
        udmf.decode(b"thing{}" * udmf.MAX_RECORDS + b"\nthing{}")


def test_a_partial_last_thing_is_ignored():
    lumps = [(name, data + b"\1" * (name == "THINGS")) for name, data in furnished().lumps()]
    assert level_of(lumps).thing_types() == {1, 3001}


def test_hexen_arguments():
    lumps = dict(furnished(hexen=True).lumps())
    lumps["LINEDEFS"] = struct.pack("<3H6B2H", 0, 1, 0, 5, 1, 0, 255, 0, 4, 0, 0xFFFF)
    assert level_of(list(lumps.items())).arguments(0) == (1, 0, 255, 0, 4)


def test_a_doom_64_map_is_refused():
    with pytest.raises(BspforgeError, match="Doom 64"):
        level_of([*furnished().lumps(), ("LEAFS", b"")])


@pytest.mark.parametrize("lumps", seeds(), ids=["doom", "hexen", "udmf"])
def test_a_damaged_wad_is_read_or_refused(lumps):
    rng = random.Random(5)
    assert {read_everything(mutate(lumps, rng)) for _ in range(1000)} == {True, False}
