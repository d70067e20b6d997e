import base64
import io
import json
import re
import struct
import zipfile
from collections import Counter
from importlib import resources

import jsonschema
import pytest
from hypothesis import given, strategies
from PIL import Image

import bspforge
from bspforge import BspforgeError
from bspforge._doom.map.entries import load_maps
from bspforge._doom.map.model import Map
from bspforge._doom.play.sector_polygons import sector_polygons
from kit.programs import iwad
from mapkit import Drawing, pack_wad, rectangle

SCHEMA = json.loads((resources.files("bspforge._doom.play") / "map.schema.json").read_text())
VALIDATOR = jsonschema.Draft202012Validator(SCHEMA)
PALETTE = "PLAYPAL", bytes(value for index in range(256) for value in (index, 0, 0))


def room(width=64, **kind):
    drawing = Drawing(**kind, things=[(32, 32, 90, 1), (16, 16, 0, 3001)])
    drawing.room(rectangle(0, 0, width, 64))
    return drawing


def zipped(entries):
    with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("export")


@pytest.fixture(scope="module")
def export(folder):
    """Exports files given as lumps, or as a PK3's entries, and returns the valid document."""

    def run(*layers, **options):
        paths = [folder / f"{i}.wad" for i in range(len(layers))]
        for path, layer in zip(paths, layers, strict=True):
            path.write_bytes(zipped(layer) if isinstance(layer, dict) else pack_wad(layer))
        report = bspforge.export(paths, folder / "map.json", **options)
        document = json.loads((folder / "map.json").read_text())
        VALIDATOR.validate(document)
        return document | {"notices": [notice.message for notice in report.notices]}

    return run


def area(ring, points):
    corners = [points[i] for i in ring]
    pairs = zip(corners, corners[1:] + corners[:1], strict=True)
    return sum(bx * ay - ax * by for (ax, ay), (bx, by) in pairs) / 2


def areas(polygons, points):
    """Of each outline, and then of its holes, which count against it."""
    return sorted([area(ring, points) for ring in (p["outline"], *p["holes"])] for p in polygons)


def shapes(document):
    return [areas(sector["polygons"], document["vertices"]) for sector in document["sectors"]]


def sector_at(document, x, y):
    tree = document["tree"]
    child = tree["root"]
    while child >= 0:
        node = tree["nodes"][child]
        right = node["dx"] * (y - node["y"]) < node["dy"] * (x - node["x"])
        child = node["right" if right else "left"]
    return tree["subsectors"][~child]["sector"]


def test_the_schema_is_one():
    VALIDATOR.check_schema(SCHEMA)
    assert not VALIDATOR.is_valid({"format": "bspforge-map", "version": 1})


@pytest.mark.parametrize("kind", [{}, {"hexen": True}, {"udmf": True}])
def test_every_format_exports_without_nodes_or_art(export, kind):
    drawing = room(**kind)
    drawing.room(rectangle(64, 0, 96, 64), floor=8, tag=5)
    document = export(drawing.lumps())
    assert document["vertices"] == [list(vertex) for vertex in drawing.vertices]
    assert document["things"][0] == {"x": 32, "y": 32, "angle": 90, "type": 1} | {
        "flags": 0x67 if "udmf" in kind else 7
    }
    assert (document["sides"][0]["middle"], document["sides"][0]["upper"]) == ("STARTAN3", None)
    assert shapes(document) == [[[64 * 64]], [[32 * 64]]]
    assert (sector_at(document, 60, 9), sector_at(document, 70, 9)) == (0, 1)
    assert bool(document["rules"]["sector_specials"]) == (not kind)
    assert document["art"] is None


def test_udmf_with_dooms_specials_and_no_skills(export):
    drawing = room(udmf=True)
    drawing.lines[0].special, drawing.lines[0].tag = 62, 7
    text = re.sub(r"(skill\d|single) = true;", "", drawing.textmap("Doom"))
    document = export([("MAP01", b""), ("TEXTMAP", text.encode()), ("ENDMAP", b"")])
    assert (document["lines"][0]["tag"], document["things"][0]["flags"]) == (7, 7)
    assert document["rules"]["line_specials"]["62"]["action"] == "lift"


def test_nodes_from_before_an_edit_are_replaced(export, forge):
    def halves(middle):
        drawing = room(middle)
        drawing.room(rectangle(middle, 0, 256, 64))
        return drawing

    edited = dict(forge(halves(64)).wad) | dict(halves(192).lumps())
    assert sector_at(export(list(edited.items())), 128, 32) == 0


def test_later_files_override_earlier_ones(export):
    base = [*room().lumps("MAP01"), *room().lumps("MAP02")]
    mine = {"maps/map02.wad": pack_wad(room(128).lumps("OTHER"))}
    assert shapes(export(base, mine, [("DEMO1", b"")])) == [[[128 * 64]]]
    assert shapes(export(base, mine, map="map01")) == [[[64 * 64]]]
    with pytest.raises(BspforgeError, match="choose it with --map from MAP01, MAP02"):
        export(base)
    with pytest.raises(BspforgeError, match="there is no map MAP03"):
        export(base, map="MAP03")
    with pytest.raises(BspforgeError, match="there is no map in"):
        export([PALETTE])


def test_stored_nodes_are_kept(export, forge):
    drawing = room()
    drawing.loop([(8, 8), (40, 20), (20, 50)], 0)
    built = forge(drawing, format="xgln")
    document = export(built.wad)
    tree = document["tree"]
    assert len(tree["segs"]) == built.report.new.segs
    assert None in [seg["line"] for seg in tree["segs"]]
    assert max(seg["start"] for seg in tree["segs"]) == 7 + len(tree["vertices"]) - 1


def test_a_compatibility_file_applies(export, folder):
    (fix := folder / "fix.txt").write_text('"1.wad" { map MAP01 { side 0 set middle "NEW"; } }')
    document = export(room().lumps(), room().lumps(), compat=fix)
    assert (document["sides"][0]["middle"], document["notices"]) == ("NEW", [])


def test_islands_nest(export):
    drawing = room()
    pool = drawing.sector()
    drawing.loop(rectangle(8, 8, 56, 56), pool, 0)
    drawing.loop(rectangle(16, 16, 48, 48), 0, pool)
    drawing.loop(rectangle(24, 24, 40, 40)[::-1], 0)
    assert shapes(export(drawing.lumps())) == [
        [[32**2, -(16**2)], [64**2, -(48**2)]],
        [[48**2, -(32**2)]],
    ]


def test_a_hole_may_touch_its_outline(export):
    drawing = room()
    drawing.loop([(0, 0), (32, 16), (16, 32)], 0)
    assert shapes(export(drawing.lumps())) == [[[64**2, -384]]]


def test_gaps_are_closed(export):
    drawing = room()
    drawing.loop(rectangle(128, 0, 256, 32), 0)
    del drawing.lines[5], drawing.lines[0]
    assert sum(map(sum, shapes(export(drawing.lumps()))[0])) == 64**2 + 128 * 32


def test_self_referencing_sectors(export):
    drawing = room()
    drawing.line((4, 4), (4, 60), 0, 0)
    hidden = drawing.sector()
    drawing.loop(rectangle(16, 16, 48, 48), hidden, hidden)
    assert shapes(export(drawing.lumps())) == [[[64**2]], [[32**2]]]


@given(strategies.lists(strategies.booleans(), min_size=36, max_size=36))
def test_cells_that_touch_at_corners(folder, chosen):
    drawing = Drawing()
    for i in range(36):
        x, y = divmod(i, 6)
        drawing.room(rectangle(x, y, x + 1, y + 1))
    for side in drawing.sides:
        side.sector = int(chosen[side.sector])
    (path := folder / "cells.wad").write_bytes(pack_wad(drawing.lumps()))
    polygons = sector_polygons(Map(*load_maps(path, None)))[1]
    assert sum(map(sum, areas(polygons, drawing.vertices))) == sum(chosen)
    rings = [ring for polygon in polygons for ring in (polygon["outline"], *polygon["holes"])]
    assert all(len(set(ring)) == len(ring) for ring in rings)


def patch(colour, side=2):
    column = bytes([0, side, 0, *[colour] * side, 0, 255])
    return struct.pack(f"<4h{side}I", side, side, 1, 2, *[8 + 4 * side] * side) + column


def art_lumps():
    parts = struct.pack("<hhH4xhhH4x", -1, 0, 0, 2, -1, 1)
    return [
        PALETTE,
        ("PNAMES", struct.pack("<I8s8s", 2, b"left", b"FLOOR4_8")),
        ("TEXTURE1", struct.pack("<II8s4xHH4xH", 1, 8, b"STARTAN3", 4, 2, 2) + parts),
        ("STCFN065", patch(9)),
        *(("P_START", b""), ("LEFT", patch(1)), ("FLOOR4_8", patch(2)), ("P_END", b"")),
        *(("F_START", b""), ("FLOOR4_8", bytes([3]) * 4096), ("F_END", b"")),
        *(("S_START", b""), ("TROOA1", patch(11)), ("TROOA5", patch(15))),
        *((f"TROOA{n}A{10 - n}", patch(10 + n)) for n in (2, 3, 4)),
        *(("TROOB0", patch(20)), ("CYBRA0", patch(21)), ("S_END", b"")),
    ]


def pixel(folder, picture, x=0, y=0):
    with Image.open(folder / "map.png") as sheet:
        red, _, _, alpha = sheet.convert("RGBA").getpixel((picture["x"] + x, picture["y"] + y))
    return red if alpha else None


def test_art(export, folder):
    art = export(art_lumps(), room().lumps())["art"]
    assert (art["sheet"], list(art["font"]), list(art["sprites"])) == ("map.png", ["A"], ["TROO"])
    assert {name: pixel(folder, flat) for name, flat in art["flats"].items()} == {"FLOOR4_8": 3}
    wall = [[pixel(folder, art["textures"]["STARTAN3"], x, y) for x in range(4)] for y in (0, 1)]
    assert wall == [[1, None, 2, 2], [1, None, None, None]]
    walk, (still,) = art["sprites"]["TROO"].values()
    assert [pixel(folder, view["picture"]) for view in walk] == [11, 12, 13, 14, 15, 14, 13, 12]
    assert [view["flip"] for view in walk] == [False] * 5 + [True] * 3
    assert (still["picture"]["left"], still["picture"]["top"]) == (1, 2)


def test_later_art_overrides_and_damaged_art_is_left_out(export, folder):
    Image.new("RGB", (8, 8), (77, 1, 2)).save(png := io.BytesIO(), "PNG")
    wad = [("SS_START", b""), ("TROOA0", patch(30)), ("TROOB0", b"junk"), ("SS_END", b"")]
    pk3 = {"flats/stone/floor4_8.png": png.getvalue(), "sprites/trooc0.lmp": patch(31)}
    document = export(art_lumps(), [*wad, *room().lumps()], pk3)
    frames = document["art"]["sprites"]["TROO"]
    assert {f: [pixel(folder, v["picture"]) for v in frames[f]] for f in frames} == {
        "A": [30],
        "C": [31],
    }
    assert pixel(folder, document["art"]["flats"]["FLOOR4_8"]) == 77
    (notice,) = document["notices"]
    assert "1.wad: TROOB0: " in notice


@pytest.mark.parametrize("name", ["PNAMES", "TEXTURE1"])
@pytest.mark.parametrize("length", [0, 5, 12, 18])
def test_truncated_definitions_leave_walls_out(export, name, length):
    document = export(art_lumps(), [(name, dict(art_lumps())[name][:length]), *room().lumps()])
    assert (document["art"]["textures"], list(document["art"]["flats"])) == ({}, ["FLOOR4_8"])


def test_a_site_is_whole_and_leaves_other_files(tmp_path):
    wad, site = tmp_path / "&lt;.wad", tmp_path / "site"
    wad.write_bytes(pack_wad([*art_lumps(), *room().lumps(), *room().lumps("../X")]))
    bspforge.export(wad, site, map="MAP01")
    (site / "notes.txt").write_text("mine")
    assert bspforge.export(wad, site).maps == ("MAP01", "../X")
    assert (site / "notes.txt").read_text() == "mine"
    page = (site / "index.html").read_text("utf-8")
    assert "&amp;lt;.wad" in page
    for entry in json.loads(re.search(r'id="site">(.*?)</script>', page)[1])["maps"]:
        script = site / entry["script"]
        document = json.loads(script.read_text().removeprefix("bspforgeMap(")[:-3])
        assert script.resolve().parent == site / "maps"
        assert (site / document["art"]["sheet"]).exists()
    modules = json.loads(re.search(r'"importmap">(.*?)</script>', page)[1])["imports"]
    sources = b"".join(base64.b64decode(url.partition(",")[2]) for url in modules.values())
    imported = set(re.findall(r'from "(\S+\.js)";', sources.decode()))
    assert {"game/sim/world.js"} <= imported <= set(modules)


@pytest.mark.parametrize(
    ("output", "message"),
    [
        ("map.obj", "must end in .json"),
        ("in.json", "would replace a file that is read"),
        ("nowhere/map.json", "there is no such folder"),
        ("in.json/", "cannot make the folder"),
    ],
)
def test_bad_outputs_are_refused(tmp_path, output, message):
    (wad := tmp_path / "in.json").write_bytes(data := pack_wad([PALETTE, *room().lumps()]))
    with pytest.raises(BspforgeError, match=message):
        bspforge.export(wad, f"{tmp_path}/{output}")
    assert (list(tmp_path.iterdir()), wad.read_bytes()) == ([wad], data)


@pytest.mark.process
@pytest.mark.parametrize(("game", "name"), [("freedoom1", "E1M1"), ("freedoom2", "MAP01")])
def test_freedoom(cli, tmp_path, game, name):
    result = cli("export", iwad(game), "--map", name, "-o", "map.json")
    assert (result.returncode, result.stderr) == (0, "")
    document = json.loads((tmp_path / "map.json").read_text())
    VALIDATOR.validate(document)
    art, points, sums = document["art"], document["vertices"], Counter()
    assert {sector["floor_flat"] for sector in document["sectors"]} <= set(art["flats"])
    assert {side["middle"] for side in document["sides"]} - {None} <= set(art["textures"])
    assert (len(art["font"]), len(art["sprites"]["PLAY"]["A"])) == (63, 8)
    for line in document["lines"]:
        (ax, ay), (bx, by) = points[line["start"]], points[line["end"]]
        for side, sign in ((line["front"], 1), (line["back"], -1)):
            if side is not None:
                sums[document["sides"][side]["sector"]] += sign * (bx * ay - ax * by) / 2
    found = [sum(map(sum, shape)) for shape in shapes(document)]
    assert found == [sums[i] for i in range(len(found))]


@pytest.mark.parametrize(("output", "theirs"), [("pic.json", "pic.png"), (".", "index.html")])
def test_a_file_that_no_export_made_is_kept(tmp_path, output, theirs):
    (tmp_path / theirs).write_text("precious")
    with pytest.raises(bspforge.BspforgeError, match=theirs):
        bspforge.export(iwad("freedm"), tmp_path / output, map="MAP01")
    assert (tmp_path / theirs).read_text() == "precious"
