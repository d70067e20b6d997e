"""Quake 3's layered files, shader scripts and textures."""

import io
import os
import struct
import zipfile
from pathlib import Path

import pytest
from PIL import Image

from bspforge import BspforgeError
from bspforge._quake3 import images
from bspforge._quake3.files import GameFiles
from bspforge._quake3.scripts import Materials
from bspforge._quake3.scripts_index import index_scripts
from bspforge._quake3.scripts_shader import parse_shader
from bspforge._quake3.scripts_words import Words
from bspforge._scene.materials import Material, Movement, Sky, Stage, Wave
from kit.programs import require

WALL = "t/wall.tga"
LIGHT = Stage(lightmap=True, coordinates="lightmap")
FILTER = Stage((WALL,), blend=("dst_color", "zero"), depth_write=False)
NO_ALPHA_FOOTER = bytes(495) + struct.pack("<2I", 22, 0) + b"TRUEVISION-XFILE.\0"
SCRIPT = """// a comment with a { brace
t/a
{
    qer_editorimage t/other.tga
    /* and
       } another */
    cull none
    {
        map $lightmap
    }
    {
        map t/wall.tga // the bricks
        blendFunc filter
    }
}
"""


def picture(kind="TGA", mode="RGB", colour="red"):
    buffer = io.BytesIO()
    Image.new(mode, (2, 2), colour).save(buffer, kind)
    return buffer.getvalue()


def tga(width, height, pixels, kind=2, bits=24, flags=0):
    return struct.pack("<2xB9x2H2B", kind, width, height, bits, flags) + pixels


def pack(path, entries):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in entries.items():
            archive.writestr(name, data)
    return path


@pytest.fixture
def load(tmp_path):
    """The material t/a, all the images, and the warnings."""

    def load(script="", entries=(), lightmapped=True):
        entries = {"scripts/s.shader": script, WALL: picture(), **dict(entries)}
        with GameFiles([pack(tmp_path / "p.pk3", entries)]) as files:
            materials = Materials(files)
            material = materials.material("t/a", lightmapped)
            assert materials.material("t/a", lightmapped) == material
            return material, materials.images, [notice.message for notice in materials.notices]

    return load


@pytest.mark.skipif(os.name == "nt", reason="needs symbolic links")
def test_later_layers_win_in_any_case(tmp_path):
    game = tmp_path / "game"
    (game / "Maps").mkdir(parents=True)
    pack(game / "a.pk3", {"maps/x.bsp": "a", "maps/y.bsp": "a", "maps/z.bsp": "a"})
    linked = pack(tmp_path / "linked", {"MAPS\\X.BSP": "b", "maps/y.bsp": "b", "maps/d/w.bsp": ""})
    (game / "B.PK3").symlink_to(linked)
    (game / "dangling.pk3").symlink_to(tmp_path / "nothing")
    (game / "loop").symlink_to(game)
    (game / "Maps" / "Y.bsp").write_text("loose")
    with GameFiles([game]) as files:
        assert files.names("maps", ".bsp") == ["maps/x.bsp", "maps/y.bsp", "maps/z.bsp"]
        assert [files.read(f"maps/{name}.Bsp") for name in "xyz"] == [b"b", b"loose", b"a"]
        assert [files.read(name) for name in ("../linked", str(linked), "maps", "")] == [None] * 4
    with GameFiles([game, game / "a.pk3"]) as files:
        assert files.read("maps/y.bsp") == b"a"
        with pytest.raises(BspforgeError, match=r"a\.pk3: maps/y\.bsp: .* the limit is 0"):
            files.read("maps/y.bsp", 0)


def test_a_bad_path_is_named(tmp_path):
    (tmp_path / "bad.pk3").write_text("no archive")
    with pytest.raises(BspforgeError, match=r"bad\.pk3: the PK3 is truncated or damaged"):
        GameFiles([tmp_path / "bad.pk3"])
    with pytest.raises(BspforgeError, match="absent: cannot read"):
        GameFiles([tmp_path / "absent"])


def test_a_texture_without_a_script(load):
    entries = {"T/A.JPG": picture("JPEG")}
    material, found, notices = load(entries=entries)
    assert [stage.images for stage in material.stages] == [(), ("t/a.jpg",)]
    assert (material.stages[0], list(found), notices) == (LIGHT, ["t/a.jpg"], [])
    assert load("", entries, False)[0].stages == (Stage(("t/a.jpg",), colour="vertex"),)


@pytest.mark.parametrize(
    "script",
    [
        SCRIPT,
        SCRIPT.upper(),
        "\ufeff" + SCRIPT.replace("\n", "\r\n") + "\x1a",
        SCRIPT.replace("\n", "\r").replace(" ", "\t"),
        SCRIPT.replace("t/a", '"t\\a.tga"').replace("wall.tga", "wall.jpg"),
        b"// caf\xe9\n" + SCRIPT.encode(),
        "t/a{cull none{map $lightmap}{map t/wall blendfunc gl_dst_color gl_zero}}",
        SCRIPT + "t/a { }",
        "t/open\n{\n{\nmap x\n" + SCRIPT,
        "t/shut { } } { map x } }\n" + SCRIPT,
    ],
)
def test_spellings_and_neighbours(load, script):
    material, _, notices = load(script)
    assert (material, notices) == (Material("t/a", (LIGHT, FILTER), cull="none"), [])


def test_the_file_listed_last_wins(tmp_path):
    def culls(*scripts):
        paths = [
            pack(tmp_path / f"{cull}.pk3", {f"scripts/{name}.shader": SCRIPT.replace("none", cull)})
            for name, cull in scripts
        ]
        with GameFiles(paths) as files:
            return Materials(files).material("t/a", True).cull

    assert culls(("a", "none"), ("b", "back")) == "none"
    assert culls(("a", "none"), ("a", "back")) == "front"


def test_white_stands_in_for_a_lightmap(load):
    assert load(SCRIPT, lightmapped=False)[0].stages == (Stage(), FILTER)


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("map $whiteimage", {"images": ()}),
        ("clampMap t/wall", {"clamp": True}),
        ("animMap 5" + " t/wall" * 9, {"images": (WALL,) * 8, "frequency": 5}),
        ("videoMap intro.roq", {"images": (), "colour": (0.1, 0.1, 0.1)}),
        ("blendFunc GL_ONE GL_ZERO", {}),
        ("blendFunc add", {"blend": ("one", "one"), "depth_write": False}),
        ("depthWrite blendFunc blend", {"blend": ("src_alpha", "one_minus_src_alpha")}),
        ("alphaFunc GE128 depthFunc equal", {"alpha_test": "ge128", "depth_equal": True}),
        ("rgbGen vertex", {"colour": "vertex", "alpha": "vertex"}),
        ("alphaGen const .5 rgbGen vertex", {"colour": "vertex", "alpha": 0.5}),
        ("rgbGen exactVertex", {"colour": "vertex"}),
        ("rgbGen const ( 1 0.5f 0 ) detail", {"colour": (1, 0.5, 0)}),
        ("rgbGen wave square 1 2 nan 1e999", {"colour": Wave("square", 1, 2, 0, 1e9)}),
        ("alphaGen portal 512", {"alpha_by_view": "distance", "reach": 512}),
        ("alphaGen lightingSpecular", {"alpha": 0, "alpha_by_view": "specular"}),
        ("tcGen environment", {"coordinates": "environment"}),
        ("tcGen vector (1 0 0) ( 0 2 0 )", {"coordinates": ((1, 0, 0), (0, 2, 0))}),
        (
            "tcMod scale 2 3 4\ntcMod rotate -9",
            {"movements": (Movement("scale", (2, 3)), Movement("rotate", (-9,)))},
        ),
        ("tcMod transform 1 2 3 4 5 6", {"movements": (Movement("transform", (*range(1, 7),)),)}),
        ("tcMod turb 1 2 3 4", {"movements": (Movement("turb", wave=Wave("sin", 1, 2, 3, 4)),)}),
        (
            "tcMod stretch noise 1 2 3 4",
            {"movements": (Movement("stretch", wave=Wave("noise", 1, 2, 3, 4)),)},
        ),
    ],
)
def test_stage_keywords(load, text, fields):
    material, _, notices = load(f"t/a {{ {{ map t/wall\n{text} }} }}")
    assert (material.stages, notices) == ((Stage(**{"images": (WALL,), **fields}),), [])


@pytest.mark.parametrize(
    ("text", "sort"),
    [
        ("{ map t/wall } { map t/wall blendFunc add }", 3),
        ("{ map t/wall blendFunc add }", 9),
        ("{ map t/wall blendFunc add depthWrite }", 5),
        ("polygonOffset { map t/wall blendFunc add }", 4),
        ("sort additive polygonOffset { map t/wall }", 10),
        ("sort 6.5 deformVertexes wave 100 sin 0 1 0 1\n{ map t/wall }", 6.5),
        ("sort nearest skyParms - - - { map t/wall }", 2),
        ("portal { map t/wall blendFunc blend }", 1),
        ("surfaceparm fog fogParms ( 1 0 0 ) 256", 7),
    ],
)
def test_sorts(load, text, sort):
    material, _, notices = load(f"t/a {{ {text} }}")
    assert (material.sort, notices) == (sort, [])


@pytest.mark.parametrize(
    "text", ["nodraw { map t/gone }", "trans deformVertexes text0\n{ map t/gone }"]
)
def test_what_is_not_drawn(load, text):
    assert load(f"t/a {{ surfaceparm {text} }}") == (Material("t/a"), {}, [])


def test_skies(load):
    box = {f"env/b_{side}.tga": picture() for side in ("rt", "bk", "lf", "ft", "up", "dn")}
    script = "t/a { skyParms env/b 256 - }"
    assert load(script, box)[0].sky == Sky(tuple(box), cloud_height=256)
    material, _, notices = load(script)
    assert (material.sky.box, notices) == (
        (),
        ["the texture env/b_rt is missing; --data says where to look"],
    )
    assert load("t/a { surfaceparm sky }")[0] == Material("t/a", sort=2, sky=Sky())


@pytest.mark.parametrize(
    ("old", "new", "line", "fault"),
    [
        ("cull none", "shine 3", 7, '"shine" is not a keyword of a shader'),
        ("cull none", "cull\n", 7, "cull lacks an argument"),
        ("filter", "gl_one gl_two", 13, 'blendfunc does not take "gl_two"'),
        ("map $lightmap", "", 10, "a stage has no map"),
        ("cull none", "{ map t/wall }" * 9, 7, "it has more than 8 stages"),
        ("    }\n}", "    }", 3, "its closing brace is missing"),
        ("t/a\n{", "t/a\n", 2, "its opening brace is missing"),
        ("cull none", "}", 3, "it has a closing brace too many"),
    ],
)
def test_a_fault_gives_one_warning(load, old, new, line, fault):
    material, _, (notice,) = load(SCRIPT.replace(old, new), {"t/a.tga": picture()})
    assert notice.endswith(f"p.pk3: scripts/s.shader: line {line}: in t/a, {fault}")
    assert material.stages


def test_an_unreadable_script_spoils_no_other(load):
    material, _, (notice,) = load(SCRIPT, {"scripts/u.shader": SCRIPT.encode("utf-16")})
    assert material.cull == "none"
    assert "u.shader: this is not UTF-8" in notice


@pytest.mark.parametrize(
    ("data", "pixel"),
    [
        (picture("PNG", "RGBA", (1, 2, 3, 4)), (1, 2, 3, 4)),
        (picture("TGA", "L", 7), (7, 7, 7)),
        (tga(1, 1, b"\3\2\1\4", bits=32), (1, 2, 3, 4)),
        (tga(1, 1, b"\3\2\1\4", bits=32, flags=8) + NO_ALPHA_FOOTER, (1, 2, 3, 4)),
        (tga(2, 2, b"\0\0\0\0\x82\3\2\1", kind=10), (1, 2, 3)),
        (tga(1, 2, b"\0\0\0\3\2\1", flags=0x20), (1, 2, 3)),
    ],
)
def test_images(load, data, pixel):
    _, found, notices = load(entries={"t/a.tga": data})
    assert (found["t/a.tga"].getpixel((0, 0)), notices) == (pixel, [])


@pytest.mark.parametrize(
    ("entries", "fault"),
    [
        ({}, "t/a is missing; --data says where to look"),
        ({"t/a.tga": b""}, "t/a.tga: it is not a TGA, JPEG or PNG image"),
        ({"t/a.tga": tga(9, 9, b"short")}, "t/a.tga: it is truncated or damaged"),
        ({"t/a.tga": tga(9000, 1, b"")}, "the limit is 8,192 pixels a side"),
        ({"t/a.tga": tga(65535, 65535, b"")}, "the limit is 8,192 pixels a side"),
        ({"t/a.tga": tga(20, 20, bytes(1200))}, "the textures pass 100 pixels in all"),
    ],
)
def test_a_bad_texture_is_a_checkerboard(load, monkeypatch, entries, fault):
    monkeypatch.setattr(images, "MAX_TOTAL_PIXELS", 100)
    material, found, (notice,) = load(entries=entries)
    assert found[material.stages[1].images[0]] == images.checkerboard()
    assert notice.endswith(fault)


@pytest.mark.process
def test_openarenas_shaders_parse():
    folder = Path("/usr/share/games/openarena/baseoa")
    require((folder / "pak0.pk3").exists(), "OpenArena")
    notices, faults = [], set()
    # Only this one is sure to be there; other packages add scripts with faults of their own.
    with GameFiles([folder / "pak0.pk3"]) as files:
        sources = index_scripts(files, notices)
    for name, source in sources.items():
        words = Words(source)
        parse_shader(name, words)
        if source.fault or words.fault:
            faults.add(name)
    assert len(sources) > 500
    assert not notices
    # The engine warns of these too.
    assert faults <= {"models/mapobjects/torch/torchnew", "menuback_blueino"}
