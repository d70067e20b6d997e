"""What a save builds, and what it leaves alone."""

import struct
import zipfile

import pytest

import bspforge
from kit.drawings import add_polyobject, horseshoe
from kit.judge import Built, check
from kit.programs import iwad
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle


@pytest.fixture
def path(tmp_path):
    """Two built maps, in each of which sectors 0 and 3 cannot see each other."""
    drawing = horseshoe()
    drawing.things.append((32, 32, 0, 1))
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps() + drawing.lumps("MAP02")))
    bspforge.build(path)
    return path


def changed_lumps(before, after):
    return [name for (name, old), new in zip(before, after, strict=True) if (name, old) != new]


def test_an_untouched_file_keeps_even_its_gaps(path, tmp_path):
    data = path.read_bytes() + b"left behind by an editor"
    path.write_bytes(data)
    wad = bspforge.load_wad(path)
    for sector in wad.maps["MAP01"].sectors:
        sector.light, sector.floor_flat = sector.light, sector.floor_flat
    assert wad.maps["MAP01"].tree.nodes
    assert wad.save(tmp_path / "out.wad").maps == ()
    assert (tmp_path / "out.wad").read_bytes() == data


@pytest.mark.parametrize(
    ("edit", "lump"),
    [
        (lambda level: setattr(level.sectors[0], "light", 1), "SECTORS"),
        (lambda level: setattr(level.sectors[0], "floor", 16), "SECTORS"),
        (lambda level: setattr(level.sidedefs[0], "middle", "BRICK1"), "SIDEDEFS"),
        (lambda level: setattr(level.linedefs[0], "special", 11), "LINEDEFS"),
        (lambda level: level.things.add(2001, 40, 40), "THINGS"),
    ],
)
def test_some_edits_need_no_build(path, edit, lump):
    before, wad = read_wad(path), bspforge.load_wad(path)
    edit(wad.maps["MAP02"])
    assert wad.save().maps == ()
    assert changed_lumps(before, read_wad(path)) == [lump]


@pytest.mark.parametrize(
    "edit",
    [
        lambda level: setattr(level.vertices[0], "x", -200),
        lambda level: level.sectors.add(),
        lambda level: setattr(level.linedefs[0], "special", 1087),  # a builder's: do not split
    ],
)
def test_others_build_their_map_alone(path, edit):
    before, wad = maps_in(read_wad(path)), bspforge.load_wad(path)
    edit(wad.maps["MAP02"])
    assert [report.name for report in wad.save().maps] == ["MAP02"]
    after = maps_in(read_wad(path))
    assert after["MAP01"] == before["MAP01"]
    check(Built(after["MAP02"]))


def two_flush_rooms(path, **options):
    """Linedef 0 is the border between sectors 0 and 1, which are alike."""
    wad = bspforge.Wad()
    level = wad.add_map("MAP01")
    west, east = level.sectors.add(), level.sectors.add()
    points = (0, 0), (0, 256), (256, 256), (512, 256), (512, 0), (256, 0)
    ends = [level.vertices.add(*point) for point in points]
    level.linedefs.add(ends[2], ends[5], level.sidedefs.add(west), level.sidedefs.add(east))
    for i, sector in enumerate([west, west, west, east, east, east]):
        level.linedefs.add(ends[i - 1], ends[i], level.sidedefs.add(sector, middle="BRICK1"))
    level.things.add(1, 64, 64)
    level.things.add(2001, 96, 96)
    wad.save(path, bspforge.BuildOptions(**options))
    return bspforge.load_wad(path)


@pytest.mark.parametrize(
    ("table", "index", "field", "value", "builds"),
    [
        ("sectors", 1, "floor", 64, True),
        ("sectors", 1, "tag", 1, True),
        ("linedefs", 0, "special", 2, True),
        ("linedefs", 0, "flags", {"twosided", "blocking"}, True),
        ("things", 1, "x", 2000, True),  # off the grid
        ("things", 1, "type", 9500, True),  # it makes a slope
        ("things", 1, "x", 300, False),
        ("things", 1, "type", 2002, False),
        ("sectors", 1, "floor_flat", "NUKAGE1", False),
        ("sectors", 1, "light", 96, False),
        ("sidedefs", 0, "middle", "MIDBARS1", False),
    ],
)
@pytest.mark.parametrize("zero", ["first", "last", "none"])
def test_what_outdates_a_pruned_blockmap(tmp_path, zero, table, index, field, value, builds):
    for pruned in True, False:
        wad = two_flush_rooms(tmp_path / "map.wad", prune_blockmap=pruned, blockmap_zero=zero)
        setattr(getattr(wad.maps["MAP01"], table)[index], field, value)
        assert len(wad.save().maps) == (builds and pruned)


@pytest.mark.parametrize(
    ("table", "index", "field", "value", "builds"),
    [
        ("sidedefs", 1, "middle", "MIDBARS1", True),
        ("sectors", 1, "light", 96, True),
        ("sectors", 1, "ceiling_flat", "F_SKY1", True),
        ("sidedefs", 2, "middle", "BRICK2", False),
        ("sidedefs", 1, "offset_x", 8, False),
        ("things", 1, "x", 300, False),
    ],
)
def test_what_brings_a_side_without_segs_to_light(tmp_path, table, index, field, value, builds):
    (zen := tmp_path / "map.zen").write_text("[MAP01]\n[ignore-linedefs]\n0\n")
    wad = two_flush_rooms(tmp_path / "map.wad", zen=zen)
    level = wad.maps["MAP01"]
    assert 0 not in {seg.linedef for seg in level.tree.segs}
    setattr(getattr(level, table)[index], field, value)
    assert len(wad.save().maps) == builds


def test_the_tree_follows_the_edits_that_a_save_builds_for(path):
    wad = bspforge.load_wad(path)
    level = wad.maps["MAP01"]
    tree, line = level.tree, level.linedefs[0]
    line.flags |= {"secret"}
    line.tag, level.sectors[0].floor = 5, 8
    assert level.tree is tree
    line.tag = 998
    drawn = [seg.linedef for seg in level.tree.segs]
    assert 0 not in drawn
    wad.save()
    assert [seg.linedef for seg in bspforge.load_wad(path).maps["MAP01"].tree.segs] == drawn


def test_a_level_continues_from_what_was_saved(path, tmp_path):
    wad = bspforge.load_wad(path)
    level = wad.maps["MAP01"]
    wall, count, spare = level.linedefs[0], len(level.linedefs), level.vertices.add(-40, -40)
    wall.special, wall.tag = 48, 3  # the speed takes two more linedefs
    assert len(wad.save(tmp_path / "other.wad", bspforge.BuildOptions(format="xnod")).maps) == 1
    assert (len(level.linedefs), level.tree.format, wall.index) == (count + 2, "xnod", 0)
    assert wad.save().maps == ()
    assert path.read_bytes() == (tmp_path / "other.wad").read_bytes()
    level.sectors[0].light = 1
    assert wad.save().maps == ()

    last, corner = level.linedefs[-1], wall.start
    wall.tag = 2
    for line in level.linedefs:
        line.start, line.end = (spare if end == corner else end for end in (line.start, line.end))
    assert [report.new.node_format for report in wad.save().maps] == ["xnod"]
    saved = bspforge.load_wad(path).maps["MAP01"]
    assert (len(saved.linedefs), saved.linedefs[0].start.x) == (count + 1, -40)
    assert last not in level.linedefs


def test_a_dry_run_leaves_the_edits_to_be_saved(path):
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].vertices[0].x -= 8
    assert len(wad.save(options=bspforge.BuildOptions(dry_run=True)).maps) == 1
    assert len(wad.save().maps) == 1


def test_packing_replaces_the_sidedefs(path):
    wad = bspforge.load_wad(path)
    level = wad.maps["MAP01"]
    line, side, count = level.linedefs[-1], level.sidedefs[1], len(level.sidedefs)
    sector = line.front.sector
    wad.save(options=bspforge.BuildOptions(maps="MAP01", pack_sidedefs=True))
    assert (len(level.sidedefs) < count, side in level.sidedefs) == (True, False)
    assert line.front.sector == sector


@pytest.mark.parametrize("udmf", [False, True])
def test_a_map_without_linedefs_keeps_nothing_built(tmp_path, udmf):
    drawing = Drawing(udmf=udmf)
    drawing.room(rectangle(0, 0, 64, 64))
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path, options=bspforge.BuildOptions(reject="exact"))
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].linedefs.remove(*wad.maps["MAP01"].linedefs)
    wad.save()
    left = {name for name, data in read_wad(path) if data}
    assert left == ({"TEXTMAP"} if udmf else {"SIDEDEFS", "VERTEXES", "SECTORS"})


@pytest.mark.parametrize(("udmf", "form"), [(False, "deep"), (False, "zgln"), (True, "zgl3")])
def test_a_rebuilt_map_keeps_its_node_format(tmp_path, udmf, form):
    drawing = Drawing(udmf=udmf)
    drawing.room(rectangle(0, 0, 64, 64))
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path, options=bspforge.BuildOptions(format=form))
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].vertices[0].x -= 8
    assert wad.maps["MAP01"].tree.format == wad.save().maps[0].new.node_format == form


def test_keeping_outdated_nodes_draws_a_notice(path):
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].vertices[0].x -= 8
    report = wad.save(options=bspforge.BuildOptions(nodes="keep", maps=["MAP01", "MAP02"]))
    assert [(each.kind, each.message[:5]) for each in report.notices] == [("stale-nodes", "MAP01")]


def test_a_file_is_found_again_from_another_folder(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    loaded, new = bspforge.load_wad("map.wad"), bspforge.Wad()
    assert (loaded.save().output, new.save("new.wad").output) == ("map.wad", "new.wad")
    (tmp_path / "below").mkdir()
    monkeypatch.chdir("below")
    loaded.maps["MAP01"].sectors[0].light = 1
    new.add_map("E1M1")
    assert (loaded.save().output, new.save().output) == (str(path), str(tmp_path / "new.wad"))
    assert bspforge.load_wad(path).maps["MAP01"].sectors[0].light == 1
    assert list(bspforge.load_wad(tmp_path / "new.wad").maps) == ["E1M1"]


def test_a_pk3_is_not_saved_as_a_wad(path, tmp_path):
    with zipfile.ZipFile(tmp_path / "map.pk3", "w") as archive:
        archive.write(path, "maps/MAP01.wad")
    with pytest.raises(bspforge.BspforgeError, match=r"out.wad: .* name it .pk3$"):
        bspforge.load_wad(tmp_path / "map.pk3").save(tmp_path / "out.wad")


def test_moving_a_polyobject_builds(tmp_path):
    drawing = Drawing(hexen=True)
    drawing.room(rectangle(0, 0, 512, 512))
    add_polyobject(drawing, 1, (256, 256), 16)
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path)
    wad = bspforge.load_wad(path)
    spot = next(thing for thing in wad.maps["MAP01"].things if thing.type == 9301)
    for field in "x", "angle":  # its angle is its number
        setattr(spot, field, getattr(spot, field) + 64)
        assert len(wad.save().maps) == 1


def test_the_options_can_ask_for_a_build(path):
    options = bspforge.BuildOptions(maps=["map01"], format="xnod")
    (report,) = bspforge.load_wad(path).save(options=options).maps
    assert (report.name, bspforge.load_wad(path).maps["MAP01"].tree.format) == ("MAP01", "xnod")


def test_questions_follow_the_edits(path):
    level = bspforge.load_wad(path).maps["MAP01"]
    hidden = [(a, b) for a in level.sectors for b in level.sectors if not level.can_see(a, b)]
    assert hidden
    assert level.sector_at(-100, 32) is None
    for vertex in level.vertices:
        vertex.x -= 132
    assert level.sector_at(-100, 32).index == 0
    assert not any(level.can_see(*pair) for pair in hidden)
    with pytest.raises(bspforge.BspforgeError, match="MAP01: 99: that is none of"):
        level.can_see(0, 99)


def test_rejects_effects_stay_with_their_sectors(tmp_path):
    drawing = Drawing()
    drawing.sector()  # unused
    for left in (0, 64):
        drawing.room(rectangle(left, 0, left + 64, 64))
    blind = struct.pack("<H", 0b111_000_000)  # monsters in sector 2 see nobody
    (path := tmp_path / "map.wad").write_bytes(pack_wad([*drawing.lumps(), ("REJECT", blind)]))
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].sectors.remove(0)
    wad.save()
    assert dict(read_wad(path))["REJECT"] == bytes([0b11_00])


@pytest.mark.parametrize("packed", [False, True])
def test_a_file_is_saved_in_place_again_and_again(path, tmp_path, packed):
    if packed:
        with zipfile.ZipFile(tmp_path / "map.pk3", "w", zipfile.ZIP_DEFLATED) as archive:
            archive.write(path, "maps/MAP01.wad")
            archive.writestr("readme.txt", "mine")
        path = tmp_path / "map.pk3"
    data, wad = path.read_bytes(), bspforge.load_wad(path)
    wad.save()
    assert path.read_bytes() == data
    for x in (-8, -16):
        wad.maps["MAP01"].vertices[0].x = x
        wad.save()
        assert bspforge.load_wad(path).maps["MAP01"].tree.vertices[0][0] == x
    assert not packed or zipfile.ZipFile(path).read("readme.txt") == b"mine"


def test_what_an_editor_saved_meanwhile_is_not_lost(path):
    wad = bspforge.load_wad(path)
    path.write_bytes(newer := path.read_bytes() + b"\0")
    with pytest.raises(bspforge.BspforgeError, match="saved again"):
        wad.save()
    assert path.read_bytes() == newer


def test_freedoom_is_read_as_the_judge_reads_it():
    level = bspforge.load_wad(iwad("freedoom2")).maps["MAP03"]
    built = Built(maps_in(read_wad(iwad("freedoom2")))["MAP03"])
    for thing in level.things:
        point = thing.x + 0.25, thing.y + 0.375  # off the lines, where the judge is no engine
        assert level.sector_at(*point).index == built.sector_at(point)
