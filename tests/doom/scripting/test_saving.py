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


def test_a_height_matters_where_a_builder_left_sides_out(tmp_path):
    drawing = Drawing()
    room, pool = drawing.room(rectangle(0, 0, 256, 256)), drawing.sector()
    drawing.loop(rectangle(64, 64, 128, 128), pool, room)
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path, options=bspforge.BuildOptions(prune_blockmap=True))
    wad = bspforge.load_wad(path)
    wad.maps["MAP01"].sectors[pool].floor = 64
    assert len(wad.save().maps) == 1
    check(Built(maps_in(read_wad(path))["MAP01"]))


def test_moving_a_polyobject_builds(tmp_path):
    drawing = Drawing(hexen=True)
    drawing.room(rectangle(0, 0, 512, 512))
    add_polyobject(drawing, 1, (256, 256), 16)
    (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
    bspforge.build(path)
    wad = bspforge.load_wad(path)
    next(thing for thing in wad.maps["MAP01"].things if thing.type == 9301).x += 64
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
