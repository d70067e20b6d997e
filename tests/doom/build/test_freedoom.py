"""Real levels."""

import pytest

import bspforge
from kit import judge
from kit.programs import iwad
from mapkit import maps_in, read_wad

IWADS = ["freedoom1", "freedoom2", "freedm"]


@pytest.mark.parametrize("name", IWADS)
def test_trees_are_sound_and_nothing_else_changes(rebuilt, name):
    old, new = read_wad(iwad(name)), read_wad(rebuilt(name))
    for lumps in maps_in(new).values():
        built = judge.Built(lumps)
        judge.check_segs(built)
        judge.check_tree(built)
    changed = {a[0] for a, b in zip(old, new, strict=True) if a != b}
    assert changed <= {"VERTEXES", "SEGS", "SSECTORS", "NODES", "REJECT", "BLOCKMAP"}


def test_one_portable_thread_rebuilds_the_same_bytes(rebuilt, tmp_path, monkeypatch):
    first = rebuilt("freedoom2")
    monkeypatch.setenv("BSPFORGE_PORTABLE", "1")
    report = bspforge.build(first, tmp_path / "again.wad", bspforge.BuildOptions(threads=1))
    assert report.core == "portable"
    assert (tmp_path / "again.wad").read_bytes() == first.read_bytes()
    # No worse than the best of the other builders.
    assert sum(built.new.splits for built in report.maps) <= 11_292
    assert sum(built.new.subsectors for built in report.maps) <= 40_827
    assert sum(built.new.blockmap_bytes for built in report.maps) <= 412_612
    assert sum(built.new.reject_percent for built in report.maps) / len(report.maps) >= 79


def test_a_sight_line_that_other_builders_miss(rebuilt):
    assert not judge.Built(maps_in(read_wad(rebuilt("freedoom2")))["MAP27"]).hidden()[195, 224]
