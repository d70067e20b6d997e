"""Helion's Compatibility language, and the patches that `check` suggests."""

import hashlib
import json
import re
import struct
import zipfile
from itertools import product

import pytest
from hypothesis import given, strategies

import bspforge
from kit import port_judge
from kit.port_judge import PortMap
from kit.random_maps import Patchwork, seeds
from mapkit import Drawing, Line, corridor, doorway, maps_in, pack_wad, read_wad, rectangle

KINDS = [{}, {"hexen": True}, {"udmf": True}]
MENDABLE = {"zero-length-line", "duplicate-lines", "unsplit-line", "overlapping-lines"}
every_format = pytest.mark.parametrize("kind", KINDS, ids=["doom", "hexen", "udmf"])


@pytest.fixture
def patched(tmp_path, monkeypatch):
    """Applies edits to MAP01, or a whole file, and returns the map with the report."""
    monkeypatch.chdir(tmp_path)

    def run(drawing, edits=None, file=None):
        lumps = drawing if isinstance(drawing, list) else drawing.lumps()
        (tmp_path / "In.wad").write_bytes(pack_wad(lumps))
        text = file or f'"in.WAD" {{ map map01 {{\n{edits}\n}} }}'
        (tmp_path / "c.txt").write_bytes(text.encode())
        report = bspforge.patch("In.wad", "c.txt", "out.wad")
        built = PortMap(maps_in(read_wad(tmp_path / "out.wad"))["MAP01"]) if report.maps else None
        return built, report

    return run


def sidedef(built, number):
    """Its offsets and its upper, lower and middle textures."""
    if "TEXTMAP" not in built.lumps:
        x, y, *names = struct.unpack_from("<2h8s8s8s", built.lumps["SIDEDEFS"], 30 * number)
        return x, y, *(name.rstrip(b"\0").decode() for name in names)
    block = re.findall(r"sidedef\s*{(.*?)}", built.lumps["TEXTMAP"].decode(), re.DOTALL)[number]
    keys = {key: json.loads(value) for key, value in re.findall(r"(\w+) = (.*);", block)}
    names = (keys.get(f"texture{part}", "-") for part in ("top", "bottom", "middle"))
    return keys.get("offsetx", 0), keys.get("offsety", 0), *names


def with_spare_vertex(**kind):
    drawing = corridor(2, **kind)  # line 2 runs from vertex 2 at (64, 64) down to 3
    drawing.vertex((64, 24))
    return drawing


@every_format
def test_a_split_keeps_the_textures_in_line(patched, kind):
    edits = 'line 2 split 9 7 vertex 6; side 2 set upper "a\\"b" offset -4, 8;'
    built, report = patched(with_spare_vertex(**kind), edits)
    port_judge.check(built)
    assert [line[:2] for line in built.lines[-2:]] == [(6, 3), (2, 6)]
    assert len(built.lines) == 8
    second, first = built.lines[-2:]
    assert sidedef(built, first.front) == (-4, 8, 'A"B', "STARTAN3", "-")
    assert sidedef(built, second.front) == (36, 8, 'A"B', "STARTAN3", "-")
    assert (sidedef(built, second.back)[0], sidedef(built, first.back)[0]) == (0, 24)
    assert report.maps[0].effects == {"lines split": 1, "sides set": 1}


@every_format
def test_numbers_keep_their_meaning_until_the_end(patched, kind):
    edits = """line 0 delete; line 2 split 7 8 vertex 6; line 8 set flip start 0;
               line 7 set back none; line 3 set front 1 back 0; line 6 set;"""
    built, report = patched(with_spare_vertex(**kind), edits)
    assert [line[:2] for line in built.lines] == [
        *((1, 2), (3, 0), (2, 4), (4, 5), (5, 3), (2, 6), (0, 6))
    ]
    assert (built.lines[1][2:], built.lines[5].back) == ((1, 0), None)
    assert "two-sided-flag" not in {notice.kind for notice in report.maps[0].notices}


def test_udmf_keeps_all_other_text(patched):
    marker, (_, text), end = corridor(2, udmf=True).lumps()
    text = text.replace(b"v1 = 1;", b'/* v1 = 9; */ V1/**/=\t1 ; comment = "v1 = 8;}"; // v2 = 7;')
    built, _ = patched([marker, ("TEXTMAP", text), end], "line 1 set flip;")
    flipped = text.replace(b"=\t1 ;", b"=\t2 ;").replace(b"7;\nv2 = 2;", b"7;\nv2 = 1;")
    assert built.lumps["TEXTMAP"] == flipped


@every_format
def test_it_mends_a_map_that_cannot_be_read(patched, kind):
    drawing = corridor(1, **kind)
    drawing.lines[1].end = 99
    drawing.lines.append(Line(0, 1, 77, 78, 0))
    port_judge.check(patched(drawing, "line 1 set end 2; line 4 delete;")[0])


@pytest.mark.parametrize(
    ("edits", "message"),
    [
        ("line 7 delete;", "2:6: MAP01 has no line 7; the last is 6"),
        ("line 1 delete; line 1 set;", "2:21: line 1 was deleted at c.txt:2:6"),
        ("line 2 split 7 8 vertex 6;\nline 2 delete;", "3:6: line 2 was split at c.txt:2:6"),
        ("line 2 split 1 8 vertex 6;", "2:14: line number 1 is used already; 7 is free"),
        ("line 2 split 8 8 vertex 6;", "2:16: line number 8 is used already; 9 is free"),
        (
            "line 2 split 7 8 vertex 6; line 7 delete; line 1 split 7 9 vertex 6;",
            "2:56: line number 7",
        ),
        ("line 2 split 7 8 vertex 7;", "2:25: MAP01 has no vertex 7"),
        ("line 2 split 7 8 vertex 3;", "2:25: a line from vertex 3 to 3 would have no length"),
        ("line 2 set end 2;", "2:16: a line from vertex 2 to 2 would have no length"),
        ("line 2 set back 8;", "2:17: MAP01 has no side 8"),
        ("side 8 set;", "2:6: MAP01 has no side 8"),
        ("side 1 set lower NINECHARS;", "2:18: a texture's name has at most 8"),
        ("side 1 set offset 0, -32769;", "2:23: an offset is from"),
        ("line 99999999999 delete;", "2:6: a number may be at most"),
        ("line 1 remove;", "2:8: expected delete, set or split, but found remove"),
        ("line 1 set end 2 start 0;", "2:18: expected ';', back or front, but found start"),
        ("line 0x1 delete;", "2:6: expected a whole number, but found 0x1"),
        ("line 1 delete", "3:1: expected ';', but found }"),
        ('side 1 set lower "a;', '2:18: expected a name, but found "a;; a string ends on its line'),
        ("/* never closed", "3:4: expected '}', line, .* but found the end of the text"),
    ],
)
def test_an_error_names_its_place_and_writes_nothing(patched, tmp_path, edits, message):
    with pytest.raises(bspforge.BspforgeError, match=f"^c.txt:{message}"):
        patched(with_spare_vertex(), edits)
    assert not (tmp_path / "out.wad").exists()


def test_only_touched_maps_are_rebuilt_and_the_rest_is_reported(patched, tmp_path):
    lumps = corridor(2).lumps() + corridor(2).lumps("MAP02")
    file = """\ufeff// both\r\nother "IN.wad" {\r\n"MAP" "MAP01" { LINE 0 Set Flip; }
              map MAP02 { "NoRenderCeiling" 4; maxdistanceovveridetag 1; } map MAP03 { } }"""
    _, report = patched(lumps, file=file)
    assert [built.name for built in report.maps] == ["MAP01"]
    assert read_wad(tmp_path / "out.wad")[-6:] == lumps[-6:]
    assert [(notice.kind, notice.message.split()[1]) for notice in report.notices] == [
        ("compat-no-effect", "norenderceiling"),
        ("compat-no-effect", "maxdistanceovveridetag"),
        ("compat-unmatched", "the"),
    ]


def test_a_name_comes_before_a_hash_map_by_map_and_a_repeat_replaces(patched):
    lumps = corridor(2).lumps() + corridor(2).lumps("MAP02")
    md5 = hashlib.md5(pack_wad(lumps)).hexdigest()
    _, report = patched(
        lumps,
        file=f'''"{md5}" {{ map MAP01 {{ line 0 delete; }} map MAP02 {{ line 0 delete; }} }}
                 "in.wad" {{ map MAP02 {{ side 0 set; }} }}
                 "in.wad" {{ map MAP01 {{ line 0 set flip; }} }}''',
    )
    assert [built.effects for built in report.maps] == [{"lines set": 1}, {"lines deleted": 1}]
    assert [notice.kind for notice in report.notices] == ["compat-repeated"]


def test_a_file_for_another_archive_says_so(patched):
    with pytest.raises(bspforge.BspforgeError, match=r"c.txt: no block is for In.wad \(MD5 \w{32}"):
        patched(corridor(1), file='"other.wad" { }')
    with pytest.raises(bspforge.BspforgeError, match="has no edits for this file"):
        patched(corridor(1), file='"in.wad" { }')
    with pytest.raises(bspforge.BspforgeError, match="name none of these maps"):
        patched(corridor(1), file='"in.wad" { map MAP1 { } }')
    options = bspforge.BuildOptions(compat="c.txt")
    assert bspforge.build("In.wad", "out.wad", options).notices[0].kind == "compat-unmatched"


@pytest.mark.parametrize("name", ["mod.pk3", "e1.wad"])
def test_a_map_in_a_pk3_goes_by_either_name(tmp_path, name):
    with zipfile.ZipFile(tmp_path / "mod.pk3", "w") as pk3:
        pk3.writestr("maps/e1.wad", pack_wad(corridor(2).lumps()))
    (tmp_path / "c").write_text(f'"{name}" {{ map e1 {{ line 2 delete; }} }}')
    bspforge.patch(tmp_path / "mod.pk3", tmp_path / "c", tmp_path / "out.pk3")
    with zipfile.ZipFile(tmp_path / "out.pk3") as pk3:
        (tmp_path / "e1.wad").write_bytes(pk3.read("maps/e1.wad"))
    assert len(dict(read_wad(tmp_path / "e1.wad"))["LINEDEFS"]) == 6 * 14


def unfused(**kind):
    """Two rooms whose walls an editor did not join."""
    drawing = Drawing(**kind)
    drawing.loop(rectangle(0, 0, 128, 256), drawing.sector())
    drawing.loop(rectangle(128, 64, 256, 192), drawing.sector())
    drawing.line((10, 10), (10, 10), 0)
    drawing.line((0, 0), (0, 256), 0)
    drawing.things.append((64, 64, 0, 1))
    return drawing


def kinds_in(path, **options):
    (checked,) = bspforge.check(path, bspforge.CheckOptions(step=512, **options)).maps
    return {finding.kind for finding in checked.findings}


@every_format
def test_a_suggestion_removes_those_findings(forge, tmp_path, kind):
    (wad := tmp_path / "a.wad").write_bytes(pack_wad(forge(unfused(**kind)).wad))
    assert kinds_in(wad, suggest=tmp_path / "fix.txt") >= MENDABLE
    assert kinds_in(wad, compat=tmp_path / "fix.txt") == {"no-exit"}
    bspforge.patch(wad, tmp_path / "fix.txt", tmp_path / "b.wad")
    assert kinds_in(tmp_path / "b.wad") == {"no-exit"}
    port_judge.check(built := PortMap(maps_in(read_wad(tmp_path / "b.wad"))["MAP01"]))
    (joined,) = (line for line in built.lines if line.back is not None)
    assert sidedef(built, joined.back) == (64, 0, *["STARTAN3"] * 3)


@given(seeds, strategies.booleans())
def test_on_any_map(tmp_path_factory, rng, udmf):
    patchwork, folder = Patchwork(rng, size=4), tmp_path_factory.getbasetemp()
    for _ in range(rng.randint(1, 8)):
        patchwork.spoil()
    patchwork.drawing.udmf = udmf
    (wad := folder / "spoilt.wad").write_bytes(pack_wad(patchwork.drawing.lumps()))
    kinds_in(wad, suggest=folder / "fix.txt", no_limits=True)
    assert not kinds_in(wad, compat=folder / "fix.txt", no_limits=True) & MENDABLE


@pytest.mark.parametrize(("first", "second"), list(product([1, -1], repeat=2)))
def test_duplicates_around_a_sector_without_width_join_its_neighbours(tmp_path, first, second):
    drawing = corridor(2)
    del drawing.lines[doorway(0)]
    sliver, ends = drawing.sector(), ((64, 64), (64, 0))
    drawing.line(*ends[::first], *(0, sliver)[::first])
    drawing.line(*ends[::second], *(sliver, 1)[::second])
    (wad := tmp_path / "a.wad").write_bytes(pack_wad(drawing.lumps()))
    assert "duplicate-lines" in kinds_in(wad, suggest=tmp_path / "fix.txt")
    assert kinds_in(wad, compat=tmp_path / "fix.txt") <= {"no-start"}


def test_no_special_is_lost(tmp_path):
    drawing = corridor(2)
    drawing.line((64, 64), (64, 0), 0, 1, special=2, tag=1)
    drawing.line((64, 64), (64, 0), 0, 1, special=3, tag=1)
    (wad := tmp_path / "a.wad").write_bytes(pack_wad(drawing.lumps()))
    kinds_in(wad, suggest=tmp_path / "fix.txt")
    text = (tmp_path / "fix.txt").read_text()
    assert re.findall(r"line \d+ delete", text) == ["line 2 delete"]
    assert "Lines 7 and 8 are duplicates, but each has a special" in text


def test_the_commands(cli, tmp_path):
    (tmp_path / "a.wad").write_bytes(pack_wad(unfused().lumps()))
    assert cli("check", "a.wad", "--suggest", "fix.txt").returncode == 1
    assert cli("check", "a.wad", "--compat", "fix.txt").returncode == 0
    assert "lines split (2)" in cli("patch", "a.wad", "--compat", "fix.txt", "-o", "b.wad").stdout
    assert cli("build", "a.wad", "--compat", "fix.txt", "-o", "c.wad").returncode == 0
    assert (tmp_path / "b.wad").read_bytes() == (tmp_path / "c.wad").read_bytes()
    assert "no earlier suggestion" in cli("check", "a.wad", "--suggest", "b.wad").stderr
    assert "patch twice" in cli("build", "a.wad", "--compat", "fix.txt").stderr
    assert cli("patch", "b.wad", "--compat", "fix.txt", "-o", "d.wad").returncode == 1
