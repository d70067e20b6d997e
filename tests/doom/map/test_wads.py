"""Which maps are found, and that everything else survives."""

import pickle
import struct

import pytest

import bspforge
import make_sample
from kit import judge
from kit.drawings import sample
from mapkit import Drawing, corridor, maps_in, pack_wad, read_wad, rectangle

ORDER = ["THINGS", "LINEDEFS", "SIDEDEFS", "VERTEXES", "SEGS", "SSECTORS", "NODES", "SECTORS"]
ORDER += ["REJECT", "BLOCKMAP"]
UDMF = [("MAP05", b""), ("TEXTMAP", b"namespace"), ("BEHAVIOR", b"ACS"), ("ENDMAP", b"")]


@pytest.fixture
def build(tmp_path):
    def run(data, **options):
        (tmp_path / "in.wad").write_bytes(data if isinstance(data, bytes) else pack_wad(data))
        options = bspforge.BuildOptions(**options)
        report = bspforge.build(tmp_path / "in.wad", tmp_path / "out.wad", options)
        return read_wad(tmp_path / "out.wad"), report

    return run


def test_the_committed_sample_is_the_drawn_one():
    assert make_sample.SAMPLE.read_bytes() == pack_wad(sample())


@pytest.mark.parametrize("kind", [b"IWAD", b"PWAD"])
def test_other_lumps_stay_byte_for_byte_and_in_order(build, tmp_path, kind):
    before = [("lower", b"a"), ("JUNK\0xyz", b"\xff" * 3), ("SECTORS", b"stray"), ("EMPTY", b"")]
    after = [("SCRIPTS", b"text"), ("lower", b"b"), ("\xe9\x1b", b"c")]
    source = sample("TITLEMAP", hexen=True)
    source[0] = ("TITLEMAP", b"[level info]")
    lumps, report = build(pack_wad(before + source + after, kind))
    assert (tmp_path / "out.wad").read_bytes()[:4] == kind
    assert (lumps[:5], lumps[-3:]) == (before + source[:1], after)
    assert [name for name, _ in lumps[5:-3]] == [*ORDER, "BEHAVIOR"]
    for name, data in source[1:]:
        kept = dict(lumps[5:-3])[name]
        assert kept.startswith(data) if name == "VERTEXES" else kept == data
    assert [(built.name, built.format) for built in report.maps] == [("TITLEMAP", "hexen")]
    judge.check(judge.Built(maps_in(lumps)["TITLEMAP"]))


def test_old_node_lumps_make_no_difference(build):
    clean, _ = build(sample())
    for junk in (b"", b"XNOD12345"):
        source = dict(sample())
        source["VERTEXES"] += struct.pack("<4h", 1, 2, 3, 4)
        lumps, report = build([("MAP01", b""), *((n, source.get(n, junk)) for n in ORDER)])
        assert lumps == clean
        assert report.maps[0].old.segs is None


def test_lump_names_in_any_case_and_order(build):
    marker, *lumps = sample()
    built, _ = build([marker, *((name.lower(), data) for name, data in reversed(lumps))])
    assert [(name.upper(), data) for name, data in built] == build(sample())[0]


def test_only_the_named_maps_are_built(build):
    lumps, report = build(sample("E1M1") + sample("E1M2") + sample("E1M3"), maps=["e1m3", "E1M1"])
    assert [built.name for built in report.maps] == ["E1M1", "E1M3"]
    assert lumps[11:17] == sample("E1M2")


def test_udmf_is_kept_with_a_notice_where_only_vanilla_will_do(build):
    lumps, report = build(sample() + UDMF, format="vanilla")
    assert lumps[11:] == UDMF
    assert [notice.kind for notice in report.notices] == ["map-skipped"]


def test_lumps_that_share_their_bytes_still_do(build, tmp_path):
    data = bytearray(pack_wad([*sample(), ("BIG", bytes(100_000)), ("SAME", b"")]))
    data[-16:-8] = data[-32:-24]
    lumps, _ = build(bytes(data))
    assert lumps[-1] == ("SAME", bytes(100_000))
    assert (tmp_path / "out.wad").stat().st_size < 150_000


def test_a_deleted_sidedef_may_name_any_sector(forge):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64))
    drawing.side(0xFFFF)
    assert len(forge(drawing).segs) == 4


def test_the_report_counts_what_was_written(build):
    lumps, report = build(sample())
    built, figures = judge.Built(maps_in(lumps)["MAP01"]), report.maps[0].new
    assert vars(figures) == {
        "segs": len(built.segs),
        "splits": len(built.segs) - len(built.side_sectors),
        "subsectors": len(built.subsectors),
        "nodes": len(built.nodes),
        "vertices": len(built.vertices),
        "linedefs": len(built.lines),
        "sidedefs": len(built.side_sectors),
        "sectors": built.sector_count,
        "things": 4,
        "node_format": "vanilla",
        "blockmap_bytes": len(built.lumps["BLOCKMAP"]),
        "reject_percent": pytest.approx(100 * built.hidden().mean()),
    }
    assert build(lumps)[1].maps[0].old == figures
    assert pickle.loads(pickle.dumps(report)) == report


@pytest.mark.parametrize(
    "options",
    [{"effort": "slow"}, {"reject": None}, {"threads": 0}, {"maps": ""}, {"maps": []}],
)
def test_bad_options_are_refused(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        bspforge.BuildOptions(**options)


def test_a_misspelt_option_is_refused():
    with pytest.raises(TypeError, match="efort"):
        bspforge.BuildOptions(efort="fast")


def test_a_string_is_one_name_of_a_map(tmp_path):
    path = tmp_path / "a.wad"
    path.write_bytes(pack_wad(corridor(2).lumps() + corridor(3).lumps("MAP02")))
    for found in (
        bspforge.build(path, None, bspforge.BuildOptions(maps="map02")).maps,
        bspforge.check(path, bspforge.CheckOptions(maps="map02")).maps,
        bspforge.info(path, maps="map02"),
        bspforge.diff(path, path, maps="map02"),
    ):
        assert [each.name for each in found] == ["MAP02"]
