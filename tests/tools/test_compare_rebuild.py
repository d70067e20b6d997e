"""Each measure of tools/compare_rebuild.py fires on a map that is spoilt its way, and only then."""

import json
import struct
import zipfile

import numpy as np
import pytest

import compare_rebuild
import rebuild_measures
from engine_files import contents_of
from engine_map import FIXED, EngineMap, is_behind
from kit.programs import program
from mapkit import corridor, doorway, pack_wad, rectangle


def steps(**more):
    drawing = corridor(3, **more)
    drawing.sectors[1].floor = 8
    drawing.things = [(32, 32, 0, 1), (96, 32, 0, 2014), (160, 32, 0, 2015)]
    return drawing


def found(old, new):
    pair = EngineMap(old), EngineMap(new)
    return {m.__name__: items for m in rebuild_measures.MEASURES if (items := m(*pair))}


@pytest.fixture(scope="module")
def built(forge):
    return dict(forge(steps()).wad[1:])


def facing(built, sides):
    """The segs of some linedefs turned to another side."""
    segs = [list(seg) for seg in struct.iter_unpack("<6H", built["SEGS"])]
    for seg in segs:
        seg[3:5] = sides.get(sector_of(seg), seg[3:5])
    return built | {"SEGS": b"".join(struct.pack("<6H", *seg) for seg in segs)}


def sector_of(seg):
    drawing = steps()
    line = drawing.lines[seg[3]]
    return drawing.sides[line.back if seg[4] else line.front].sector


@pytest.mark.parametrize("name", ["vanilla", "deep", "xnod", "znod", "xgln", "zgl2", "xgl3"])
def test_every_node_format_is_read(forge, built, name):
    lumps = dict(forge(steps(), format=name).wad[1:])
    level = EngineMap(lumps)
    assert level.tree.sectors_at(level.things).tolist() == [0, 1, 2]
    lost = [{"lump": "NODES", "why": f"format {name}", "map_was_vanilla": True}]
    assert found(built, lumps) == ({} if name == "vanilla" else {"vanilla": lost})


@pytest.mark.parametrize("kind", ["hexen", "udmf"])
def test_every_map_format_is_read(forge, kind):
    level = EngineMap(dict(forge(steps(**{kind: True})).wad[1:]))
    assert level.tree.sectors_at(level.things).tolist() == [0, 1, 2]
    assert level.heights[:, 0].tolist() == [0, 8, 0]


@pytest.mark.parametrize(("along", "behind"), [((9, 9), True), ((-9, -9), True), ((0, -9), False)])
def test_a_point_on_a_diagonal_is_behind_it_and_west_of_an_upright(along, behind):
    point = (5, 5) if along[0] else (0, 5)
    assert is_behind(*(np.array([n * FIXED]) for n in (*point, 0, 0, *along)))[0] == behind


def test_things_in_other_sectors(built):
    result = found(built, facing(built, {1: (0, 0), 2: (0, 0)}))
    assert [(n["thing"], n["at"], n["floors"]) for n in result["floors"]] == [(1, [96, 32], [8, 0])]
    assert [(n["thing"], n["sectors"]) for n in result["sectors"]] == [(2, [2, 0])]


def test_a_line_that_collides_no_longer(built):
    def listing(*lines):
        words = [-8, -8, 2, 1, 6, 6, 0, *lines, -1]
        return built | {"BLOCKMAP": struct.pack(f"<{len(words)}h", *words)}

    assert found(built, listing(*range(10))) == {}
    result = found(built, listing(*(n for n in range(10) if n != doorway(0))))
    assert [n["line"] for n in result["collisions"]] == [doorway(0)]


def test_a_line_that_stops_nothing_may_leave_the_blockmap(forge):
    drawing = corridor(3)
    drawing.sectors[2].ceiling = 0
    old, new = (dict(forge(drawing, prune_blockmap=on).wad[1:]) for on in (False, True))
    assert old["BLOCKMAP"] != new["BLOCKMAP"]
    assert found(old, new) == {}


def test_sight_that_is_lost(forge):
    drawing = steps()
    drawing.room(rectangle(512, 0, 576, 64))
    old = dict(forge(drawing, reject="zero").wad[1:])
    new = old | {"REJECT": struct.pack("<H", 1 << 2 | 1 << 3)}  # 0 from 2, and 0 from the far room
    assert [n["sectors"] for n in found(old, new)["sight"]] == [[0, 2]]
    assert found(new, new) == {}


def test_a_faster_scroller(forge):
    drawing = steps()
    drawing.lines[0].special, drawing.lines[0].tag = 48, 3
    old, new = (dict(forge(drawing, effects=which).wad[1:]) for which in ("none", "all"))
    assert found(old, new) == {
        "scrollers": [{"sidedef": 0, "speeds": [1, 3]}],
        "sources": [{"lump": "LINEDEFS"}],
    }


def test_lumps_that_vanilla_cannot_read(built):
    def lost(**lumps):
        return [(n["lump"], n["why"]) for n in found(built, built | lumps)["vanilla"]]

    far_list = struct.pack("<6H", 0, 0, 2, 1, 0x8000, 0x8000)
    assert lost(BLOCKMAP=b"") == [("BLOCKMAP", "empty")]
    assert lost(BLOCKMAP=far_list) == [("BLOCKMAP", "a list is out of reach")]
    assert lost(REJECT=b"") == [("REJECT", "too short")]
    assert lost(SEGS=built["SEGS"] + bytes(12 * 32768)) == [("SEGS", "too many records")]


def test_a_map_without_a_tree(built):
    assert found(built, built | {"SEGS": b""})["unbuilt"] == [{"had_tree": True}]


def test_a_changed_lump_outside_the_maps(built):
    old, new = ({"": pack_wad([("E1M1", b""), *built.items(), ("X", n)])} for n in (b"1", b"2"))
    result = compare_rebuild.differences(contents_of(old), lambda: new)
    assert result == {"E1M1": {"others": [{"lump": "X"}]}}


@pytest.mark.process
def test_a_folder_is_compared_beside_a_peer(tmp_path, built, capsys):
    folder, report = tmp_path / "maps", tmp_path / "report.json"
    folder.mkdir()
    (folder / "port.wad").write_bytes(pack_wad(steps(udmf=True).lumps()))
    with zipfile.ZipFile(folder / "old.pk3", "w") as pk3:
        pk3.writestr("maps/a.wad", pack_wad([("MAP01", b""), *built.items()]))
    peer = f"'{program('zdbsp')}' --no-prune --empty-reject"
    compare_rebuild.main(
        [str(folder), "--flags=--format xnod", "--peer", peer, "--json", str(report)]
    )
    old, port = json.loads(report.read_text())["maps"]
    assert [n["lump"] for n in old["bspforge"]["vanilla"]] == ["NODES"]
    assert [n["lump"] for n in old["peer"]["vanilla"]] == ["REJECT"]
    assert "exit 1" in port["bspforge"]["refused"][0]["why"]
    assert capsys.readouterr().out.splitlines()[-1].split()[0] == "1/0"
