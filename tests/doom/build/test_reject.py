import pytest

import bspforge
from kit.drawings import horseshoe, with_reject
from mapkit import NO_SIDE, TWO_SIDED, Drawing, corridor, doorway, pack_wad, rectangle


def apart(**kind):
    """Three rooms in a row, with void between. Linedefs 2 and 4 face each other across it."""
    drawing = Drawing(**kind)
    for x in (0, 128, 256):
        drawing.room(rectangle(x, 0, x + 64, 64))
    return drawing


def pairs(built):
    return {
        (a, b) for a, row in enumerate(built.hidden()) for b, hidden in enumerate(row) if hidden
    }


def test_only_walls_hide(forge):
    drawing = horseshoe()
    drawing.sectors[2].ceiling = 0  # a shut door may open
    assert pairs(forge(drawing)) == {(0, 4), (4, 0)}


@pytest.mark.parametrize("kind", [{}, {"hexen": True}, {"udmf": True}])
def test_sight_passes_two_sides_without_the_flag(forge, kind):
    drawing = corridor(3, **kind)
    drawing.lines[doorway(0)].flags = drawing.lines[doorway(1)].flags = 0
    assert forge(drawing, reject="exact").lumps["REJECT"] == bytes(2)


@pytest.mark.parametrize("change", [{"tag": 999}, {"flags": TWO_SIDED}])
def test_sight_crosses_the_void_between_walls_that_an_engine_misses(forge, change):
    drawing = apart()
    vars(drawing.lines[2]).update(change)
    assert len(pairs(forge(drawing))) == 6
    vars(drawing.lines[4]).update(change)
    assert pairs(forge(drawing)) == {(0, 2), (2, 0), (1, 2), (2, 1)}


def test_sight_passes_a_line_with_only_a_back(forge):
    drawing = apart()
    for line in drawing.lines[2], drawing.lines[4]:
        line.start, line.end, line.front, line.back = line.end, line.start, NO_SIDE, line.front
    assert pairs(forge(drawing)) == {(0, 2), (2, 0), (1, 2), (2, 1)}


def test_walls_that_are_merged_or_whose_tag_is_no_effect_still_hide(forge):
    drawing = horseshoe()
    assert pairs(forge(drawing, merge_lines="walls", prune_blockmap=True)) == {(0, 4), (4, 0)}
    for line in drawing.lines:
        line.tag = 999
    assert pairs(forge(drawing, effects="none")) == {(0, 4), (4, 0)}


def test_rules_leave_sight_across_the_void_alone(forge, tmp_path):
    drawing = apart()
    drawing.lines[2].tag = drawing.lines[4].tag = 999
    drawing.room(rectangle(320, 0, 384, 64))
    (tmp_path / "map.rej").write_text("LINE 10")
    hidden = pairs(forge(drawing, rej=tmp_path / "map.rej"))
    assert (2, 3) in hidden
    assert (0, 1) not in hidden


@pytest.mark.parametrize("special", [358, 359, 376, 491, 270])
def test_a_map_with_linked_portals_hides_nothing(forge, special):
    drawing = apart()
    drawing.lines[2].special = special
    built = forge(drawing)
    assert (built.lumps["REJECT"], built.report.reject) == (bytes(2), "zero")


@pytest.mark.parametrize(
    ("keys", "linked"),
    [
        ("special = 57; arg1 = 6;", True),
        ("special = 57; arg1 = 2;", False),
        ("special = 156; arg2 = 3;", True),
        ("special = 156; arg2 = 4;", True),
        ("special = 156;", False),
        ("special = 300; arg1 = 5;", True),
        ("special = 300; arg1 = 4;", False),
        ("special = 301;", True),
        ("special = 301; arg0 = 1;", False),
        ("special = 376;", False),
    ],
)
def test_an_argument_tells_whether_a_portal_is_linked(forge, keys, linked):
    text = apart(udmf=True).textmap("eternity").replace("v1 = 2;", f"v1 = 2; {keys}")
    lumps = [("MAP01", b""), ("TEXTMAP", text.encode()), ("ENDMAP", b"")]
    assert any(forge(lumps, reject="exact").lumps["REJECT"]) != linked


@pytest.mark.parametrize(("gap", "hidden"), [(1, False), (0, True), (-1, True)])
def test_a_slit_of_one_unit_is_enough(forge, gap, hidden):
    drawing = Drawing()
    drawing.room(rectangle(-64, -500, 0, 500))
    north = [(0, 500), (5000, 500), (5010, gap), (5020, 500), (9000, 500), (9000, -500)]
    south = [(8020, -500), (8010, 0), (8000, -500), (2020, -500), (2010, 0), (2000, -500)]
    drawing.room([(0, -500), *north, *south])
    drawing.room(rectangle(9000, -500, 9064, 500))
    assert forge(drawing).hidden()[0, 2] == hidden


def test_zero_hides_nothing(forge):
    built = forge(with_reject(horseshoe(), (1, 2), (2, 1)), reject="zero")
    assert (built.lumps["REJECT"], built.report.reject) == (bytes(4), "zero")


def test_keep_keeps(forge):
    built = forge(with_reject(horseshoe(), (1, 2), (2, 1)), reject="keep")
    assert (pairs(built), built.notices) == ({(1, 2), (2, 1)}, {})


def test_keep_warns_of_a_lump_that_does_not_fit(forge):
    built = forge(with_reject(horseshoe(), size=1), reject="keep")
    assert (built.lumps["REJECT"], list(built.notices)) == (b"\0", ["reject-size"])
    built = forge(horseshoe(), reject="keep")
    assert (built.lumps["REJECT"], list(built.notices)) == (bytes(4), ["reject-missing"])


@pytest.mark.parametrize("effect", [(1, 2), (3, 3)], ids=["one-way", "blind"])
def test_effects_are_kept_unless_exact_is_asked_for(forge, effect):
    lumps = with_reject(horseshoe(), effect)
    for reject in ("auto", "zero"):
        built = forge(lumps, reject=reject)
        assert (pairs(built), list(built.notices)) == ({effect}, ["reject-effects"])
    assert pairs(forge(lumps, reject="exact")) == {(0, 4), (4, 0)}


@pytest.mark.parametrize("stray", [(0, 4), (4, 0)])
def test_a_one_way_bit_behind_walls_is_no_effect(forge, stray):
    lumps = with_reject(horseshoe(), stray, (1, 2), (2, 1))
    built = forge(lumps)
    assert (pairs(built), built.notices) == ({(0, 4), (4, 0)}, {})
    built = forge(lumps, reject="zero")
    assert (pairs(built), built.notices, built.report.reject) == (set(), {}, "zero")
    assert forge(with_reject(horseshoe(), stray, (1, 2))).report.reject == "kept"


def test_a_stray_bit_does_not_cancel_an_option_file(forge, tmp_path):
    (tmp_path / "map.rej").write_text("EXCLUDE 1 2")
    built = forge(with_reject(horseshoe(), (0, 4)), rej=tmp_path / "map.rej")
    assert pairs(built) == {(0, 4), (4, 0), (1, 2)}


def test_check_looks_past_a_stray_bit(forge, tmp_path):
    reject = dict(with_reject(horseshoe(), (0, 4), (1, 2), (2, 1)))["REJECT"]
    lumps = dict(forge(horseshoe()).wad) | {"REJECT": reject}
    (tmp_path / "map.wad").write_bytes(pack_wad(list(lumps.items())))
    kinds = [finding.kind for finding in bspforge.check(tmp_path / "map.wad").maps[0].findings]
    assert kinds.count("wrongly-hidden") == 1
    assert "reject-effects" not in kinds


def test_one_way_sight_is_found_anywhere_in_a_large_table(forge):
    drawing = corridor(200)
    for a, b in [(0, 199), (130, 63), (64, 65)]:
        assert forge(with_reject(drawing, (a, b), size=5000)).report.reject == "kept"
        assert forge(with_reject(drawing, (a, b), (b, a), size=5000)).report.reject == "exact"


def test_a_stale_lump_or_an_unused_sector_is_no_effect(forge):
    drawing = horseshoe()
    assert forge(with_reject(drawing, (1, 2), size=9)).report.reject == "exact"
    unused = drawing.sector()
    assert forge(with_reject(drawing, (unused, unused), size=5)).report.reject == "exact"
