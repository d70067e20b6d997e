"""`check`: flats and textures that are unknown, missing or drawn wrongly."""

import pytest

from kit.pictures import pk3
from kit.projects import FLAT, TEXTURES, check_project, found, hall, severities
from mapkit import Drawing, pack_wad, rectangle, texture_lumps

UPPER_UNPEGGED, LOWER_UNPEGGED = 0x8, 0x10
LOWER_BY_24 = 0x6302  # a switch among Boom's generalized floors


def with_flat(name):
    drawing = hall()
    drawing.sectors[0].floor_flat = name
    return drawing


def with_wall(name, **more):
    drawing = hall(**more)
    drawing.sides[1].middle = name
    return drawing


def with_block(texture="-", drawing=None, **properties):
    """Sector 1 stands inside the hall. Its lines, 4 to 7, have their fronts on it."""
    drawing = drawing or hall()
    drawing.loop(rectangle(128, 128, 192, 192), drawing.sector(**properties), 0, texture=texture)
    return drawing


def lines(report, kind):
    return [finding.linedefs for finding in found(report, kind)]


def test_unknown_names_give_their_records(tmp_path):
    drawing = with_wall("nowall")
    drawing.sectors[0].ceiling_flat = "NOFLAT"
    drawing.side(0, upper="NOWALL")
    report = check_project(tmp_path, drawing)
    (flat,), (wall,) = found(report, "unknown-flat"), found(report, "unknown-texture")
    assert (flat.severity, flat.sectors, flat.position) == ("error", (0,), (0, 256))
    assert (wall.severity, wall.linedefs, wall.sidedefs) == ("error", (1,), (1, 4))
    assert '"NOWALL" of linedef 1' in wall.message
    assert check_project(tmp_path, drawing, target="boom").passed


@pytest.mark.parametrize(
    ("start", "end", "target", "kinds"),
    [
        ("FF_START", "F_END", "vanilla", []),
        ("FF_START", "FF_END", "vanilla", ["misplaced-flat"]),
        ("FF_START", "FF_END", "boom", []),
        ("ONE", "OTHER", "vanilla", ["misplaced-flat"]),
        ("ONE", "OTHER", "boom", ["unknown-flat"]),
        ("ONE", "OTHER", "zdoom", []),
    ],
)
def test_a_pwads_flat_needs_its_markers(tmp_path, start, end, target, kinds):
    lumps = [(start, b""), ("MOSS", FLAT), (end, b"")]
    (result,) = check_project(tmp_path, with_flat("MOSS"), lumps, target=target).maps
    assert [finding.kind for finding in result.findings if "flat" in finding.kind] == kinds


def test_only_zdoom_adds_up_lists_of_textures(tmp_path):
    (path := tmp_path / "art.wad").write_bytes(pack_wad(texture_lumps({"NEW": TEXTURES["STEP"]})))
    assert lines(check_project(tmp_path, with_wall("NEW"), data=[path]), "unknown-texture") == [
        (0, 2, 3)
    ]
    report = check_project(tmp_path, with_wall("NEW"), data=[path], target="zdoom")
    assert not found(report, "unknown-texture")
    own = texture_lumps(TEXTURES)
    report = check_project(tmp_path, with_wall("NEW"), own, data=[path])
    assert lines(report, "unknown-texture") == [(1,)]


@pytest.mark.parametrize("name", ["FLOOR4_8", "brick", "Long Name Here", "textures/a/brick.png"])
def test_zdoom_takes_any_picture(tmp_path, name):
    entries = {
        "textures/a/brick.png": b"x",
        "textures.txt": 'WallTexture "long name here", 8, 8 {}',
    }
    (path := tmp_path / "art.pk3").write_bytes(pk3(entries))
    report = check_project(tmp_path, with_wall(name, udmf=True), data=[path])
    assert not found(report, "unknown-texture")


def test_booms_colour_maps_are_no_textures(tmp_path):
    drawing = with_wall("WATERMAP")
    drawing.lines[1].special = 242
    assert not found(check_project(tmp_path, drawing, target="boom"), "unknown-texture")
    assert found(check_project(tmp_path, drawing), "unknown-texture")


@pytest.mark.parametrize(
    ("target", "expected"), [("vanilla", ["error"]), ("mbf21", ["error"]), ("zdoom", [])]
)
def test_an_unused_texture_needs_its_patches(tmp_path, target, expected):
    lumps = texture_lumps(TEXTURES | {"NEW": (64, 64, [(0, 0, "GONE")])})
    report = check_project(tmp_path, hall(), lumps, target=target)
    assert severities(report, "missing-patch") == expected


def test_a_damaged_list_of_textures_is_reported_once(tmp_path):
    report = check_project(tmp_path, hall(), [("TEXTURE1", b"\xff\xff\0\0")])
    assert "TEXTURE1: it ends inside its list" in found(report, "broken-texture")[0].message
    assert not found(report, "unknown-texture")


@pytest.mark.parametrize(
    ("properties", "is_missing"),
    [
        ({}, False),
        ({"floor": 16}, True),
        ({"ceiling": 100}, True),
        ({"ceiling": 100, "ceiling_flat": "F_SKY1"}, False),
        ({"floor": -16}, False),  # deep water
        ({"floor": -64}, True),
    ],
)
@pytest.mark.parametrize("form", [{}, {"hexen": True}, {"udmf": True}])
def test_a_texture_is_missing_only_where_it_shows(tmp_path, properties, is_missing, form):
    report = check_project(tmp_path, with_block(drawing=hall(**form), **properties), iwad=False)
    assert lines(report, "missing-texture") == [(4, 5, 6, 7)] * is_missing


def test_the_first_texture_is_never_drawn(tmp_path):
    assert lines(check_project(tmp_path, with_wall("BLANK")), "missing-texture") == [(1,)]


@pytest.mark.parametrize(("floor", "special", "count"), [(-64, 18, 0), (0, LOWER_BY_24, 1)])
def test_a_pit_may_hide_an_ambush_but_not_sink_bare(tmp_path, floor, special, count):
    drawing = with_block(floor=floor, tag=3)
    drawing.lines[0].special, drawing.lines[0].tag = special, 3
    assert len(found(check_project(tmp_path, drawing, target="boom"), "missing-texture")) == count


def test_a_floor_that_rises_bares_its_sides(tmp_path):
    drawing = with_block(tag=3)
    drawing.lines[0].special, drawing.lines[0].tag = 15, 3
    (finding,) = found(check_project(tmp_path, drawing), "missing-texture")
    assert "lower texture once linedef 0 has acted" in finding.message
    assert (finding.sidedefs, finding.sectors) == ((5, 7, 9, 11), (0,))


@pytest.mark.parametrize(("special", "expected"), [(0, []), (1, [(4, 6)])])
def test_a_doors_tracks_show_if_it_opens(tmp_path, special, expected):
    drawing = hall()
    drawing.room([(512, 0), (512, 512), (528, 512), (528, 0)], ceiling=0)
    drawing.lines[2].special = special
    for line in drawing.lines[4], drawing.lines[6]:
        drawing.sides[line.front].middle = "-"
    assert lines(check_project(tmp_path, drawing), "missing-texture") == expected


@pytest.mark.parametrize("sector", [0, 1])
def test_nobody_sees_a_closet_even_if_it_shares_a_sector(tmp_path, sector):
    drawing = hall()
    drawing.sector()
    drawing.loop(rectangle(600, 0, 700, 100), sector, texture="-")
    assert not found(check_project(tmp_path, drawing), "missing-texture")


def test_booms_false_floor_hides_a_step(tmp_path):
    drawing = with_block(floor=16, tag=3)
    drawing.lines[0].special, drawing.lines[0].tag = 242, 3
    assert not found(check_project(tmp_path, drawing, target="boom"), "missing-texture")


@pytest.mark.parametrize(
    ("texture", "width", "target", "expected"),
    [
        ("SIGN", 128, "vanilla", [(4,)]),
        ("SIGN", 64, "vanilla", []),  # only the half with one patch shows
        ("SIGN", 128, "boom", []),
        ("GRATE", 128, "vanilla", []),
    ],
)
def test_medusa(tmp_path, texture, width, target, expected):
    drawing = hall()
    drawing.sides[drawing.line((100, 200), (100 + width, 200), 0, 0).front].middle = texture
    assert lines(check_project(tmp_path, drawing, target=target), "medusa") == expected


@pytest.mark.parametrize(
    ("texture", "heights", "flag", "is_noisy"),
    [
        ("STEP", {"floor": 16}, 0, False),
        ("STEP", {"floor": 17}, 0, True),
        ("STEP", {"floor": 16}, LOWER_UNPEGGED, True),
        ("STEP", {"ceiling": 112}, 0, False),
        ("STEP", {"ceiling": 111}, UPPER_UNPEGGED, True),
        ("GRATE", {"floor": 32}, 0, False),
        ("GRATE", {"floor": 40}, 0, True),
        ("SIGN", {"floor": 100}, LOWER_UNPEGGED, False),
    ],
)
def test_tutti_frutti(tmp_path, texture, heights, flag, is_noisy):
    drawing = with_block(texture, **heights)
    for line in drawing.lines[4:]:
        line.flags |= flag
    assert lines(check_project(tmp_path, drawing), "tutti-frutti") == [(4, 5, 6, 7)] * is_noisy


def test_a_map_without_a_start_is_seen_everywhere(tmp_path):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64), texture="-")
    assert lines(check_project(tmp_path, drawing), "missing-texture") == [(0, 1, 2, 3)]
