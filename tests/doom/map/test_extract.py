"""What goes along with extracted maps."""

import pytest

import bspforge
from kit.pictures import pk3
from mapkit import corridor, maps_in, pack_wad, read_wad


@pytest.fixture
def extract(tmp_path):
    """Gives the lumps after MAP01, and the messages."""

    def run(data):
        (source := tmp_path / "in").write_bytes(data)
        options = bspforge.BuildOptions(extract=True, maps="MAP01")
        report = bspforge.build(source, tmp_path / "out.wad", options)
        lumps = read_wad(tmp_path / "out.wad")
        assert list(maps_in(lumps[:11])) == ["MAP01"]
        return lumps[11:], [notice.message for notice in report.notices]

    return run


def test_from_a_wad(extract):
    first = [("DEHACKED", b"1"), ("UMAPINFO", b"u"), ("COMPLVL", b"mbf21"), ("OPTIONS", b"o")]
    named = [("EMAPINFO", b"[MAP01]\r\nExtraData = ed01\r\n"), ("ED01", b"e")]
    last = [("ZMAPINFO", b'include "MORE"'), ("MORE", b"m"), ("DEHACKED", b"2")]
    others = [*corridor(2).lumps("MAP02"), ("SWITCHES", b"s"), ("D_RUNNIN", b"d")]
    lumps = first + corridor(3).lumps() + named + others + last
    assert extract(pack_wad(lumps)) == (first + named + last, [])


def test_from_a_pk3(extract):
    entries = {
        "rules.wad": pack_wad([("DEHACKED", b"d")]),
        "umapinfo.txt": b"u",
        "zmapinfo.txt": b'include "info/maps.txt"',
        "old/mapinfo.txt": b"unused",
        "maps/map01.wad": pack_wad(corridor(3).lumps()),
    }
    assert extract(pk3(entries)) == (
        [("UMAPINFO", b"u"), ("DEHACKED", b"d")],
        ["zmapinfo.txt is not extracted: it needs other files of the PK3"],
    )
