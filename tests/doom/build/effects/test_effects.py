"""ZokumBSP's tags and specials."""

import pytest

from kit import judge
from kit.drawings import horseshoe
from kit.judge import drawn, listed
from kit.random_maps import pillars
from mapkit import corridor, doorway, rectangle

BORDER = doorway(0)


def marked(line=BORDER, length=2, **changes):
    drawing = corridor(length)
    drawing.sectors[1].floor = 8
    vars(drawing.lines[line]).update(changes)
    return drawing


def speed(built, line):
    return sum(
        other.special == 48 and other.front == built.lines[line].front for other in built.lines
    )


@pytest.mark.parametrize(
    ("changes", "sides"),
    [
        ({"tag": 998}, []),
        ({"special": 1084}, [0]),
        ({"special": 1085}, [1]),
        ({"special": 1086}, []),
    ],
)
def test_hidden_sides_get_no_segs_but_still_collide_and_part_their_sectors(zennode, changes, sides):
    built = zennode(marked(**changes))
    assert [back for back in (0, 1) if (BORDER, back) in drawn(built)] == sides
    assert BORDER in listed(built)
    assert [built.sector_at((x, 30)) for x in (63, 65)] == [0, 1]
    assert "{} {} (1)".format(*next(iter(changes.items()))) in built.out
    assert built.err == ""


def test_a_wall_that_only_collides_neither_blocks_sight_nor_warns(zennode):
    drawing = corridor(3)
    drawing.line((100, -10), (100, 80), 1, tag=998)
    built = zennode(drawing)
    assert (built.err, judge.hidden_pairs(built), len(built.subsectors)) == ("", set(), 3)
    assert len(built.lines) - 1 in listed(built)


@pytest.mark.parametrize("switches", ["", "-br-", "-bi"])
def test_tag_999_is_drawn_but_not_listed(zennode, switches):
    built = zennode(marked(tag=999), switches)
    assert BORDER not in listed(built)
    assert (BORDER, 0) in drawn(built)


def test_tag_999_that_a_teleporter_really_uses_is_no_effect(zennode):
    drawing = marked(tag=999, special=97)
    drawing.sectors[1].tag = 999
    built = zennode(drawing)
    assert BORDER in listed(built)
    assert "needs tag 999 for its special" in built.err


@pytest.mark.parametrize("name", ["BSPNOSEG", "bspnoseg"])
def test_bspnoseg(zennode, name):
    drawing = marked()
    drawing.sides[drawing.lines[BORDER].back].lower = name
    assert drawn(zennode(drawing)) & {(BORDER, 0), (BORDER, 1)} == {(BORDER, 0)}


@pytest.mark.parametrize(
    ("switches", "special", "tag", "angles"),
    [
        ("", 1080, 10, [49152 + 1820, 16384 + 1820]),
        ("", 1081, 90, [16383, 16383]),
        ("-nc-", 1081, 90, [16383, 49151]),
        ("", 1082, 20000, [3616, 36384]),
        ("", 1083, 998, [998, 998]),
    ],
)
def test_turned_walls(zennode, switches, special, tag, angles):
    built = zennode(marked(special=special, tag=tag), switches)
    found = {seg.back: seg.angle for seg in built.segs if seg.line == BORDER}
    assert [found[0], found[1]] == angles


def test_1088_borrows_another_lines_textures_but_not_its_sector(zennode):
    for line in (0, 1, 3):
        built = zennode(marked(line, special=1088, tag=5))
        assert (line, 0) not in drawn(built)
        assert sum(seg.line == 5 for seg in built.segs) == 2
        assert built.sector_at((30, 30)) == 0
    assert "linedef 77, which does not exist" in zennode(marked(0, special=1088, tag=77)).err


@pytest.mark.parametrize(("special", "end"), [(1078, "start"), (1079, "end")])
def test_moved_ends(zennode, special, end):
    drawing = corridor(1)
    control = drawing.line((10, 10), (20, 10), 0, 0, special=special, tag=7)
    other = drawing.line((30, 30), (40, 50), 0, 0, tag=7, flags=5)
    built = zennode(drawing)
    expected = vars(other) | {name: getattr(control, name) for name in (end, "front", "back")}
    assert built.lines[5]._asdict().items() <= expected.items()
    assert {line for line, _ in drawn(built)} == {0, 1, 2, 3}
    assert listed(built) == {0, 1, 2, 3, 5}
    assert zennode(built.wad).wad == built.wad


@pytest.mark.parametrize(
    "changes", [{"special": 1078}, {"special": 1048}, {"special": 48, "tag": 999}]
)
def test_what_would_wreck_the_map_is_left_alone(zennode, changes):
    drawing = marked(0, **changes)
    built = zennode(drawing)
    assert built.lumps["LINEDEFS"] == dict(drawing.lumps())["LINEDEFS"]
    assert "linedef 0" in built.err


def test_scroll_speed(zennode):
    built = zennode(marked(0, special=48, tag=3))
    twin = built.lines[0]._replace(tag=0, flags=0)
    assert (built.lines[7:], built.err) == ([twin, twin], "")
    assert max(listed(built)) == max(drawn(built))[0] == 6
    assert zennode(built.wad).wad == built.wad


@pytest.mark.parametrize("buried", [False, True])
@pytest.mark.parametrize("tag", [0, 2, 5])
def test_a_speed_edited_in_a_built_map(zennode, tag, buried):
    drawing = marked(0, special=48, tag=tag)
    for _ in range(2):  # as an editor saves twins: with sidedefs of their own
        drawing.line((0, 0), (0, 64), 0, special=48, flags=0)
    if buried:
        drawing.line((5, 5), (9, 9), 0, 0)
    built = zennode(drawing)
    assert (speed(built, 0), built.err) == (max(tag, 1), "")
    assert sum(line.special == 48 for line in built.lines) == max(tag, 1)
    assert not buried or built.ends(built.lines[9]) == ((5, 5), (9, 9))
    assert zennode(built.wad).wad == built.wad


@pytest.mark.parametrize(("tag", "expected"), [(103, 3), (200, 1), (1, 1)])
def test_remote_scroll(zennode, tag, expected):
    drawing = marked(0, special=11, tag=tag)
    drawing.lines[5].tag = tag  # further away
    drawing.room(rectangle(-64, 0, -32, 32))
    vars(drawing.lines[7]).update(special=1048, tag=tag)
    built = zennode(drawing)
    assert (speed(built, 0), speed(built, 5), built.lines[0].special) == (expected, 0, 11)
    assert (built.lines[7].special, built.lines[7].tag, built.err) == (48, tag, "")
    assert zennode(built.wad).wad == built.wad


def test_past_64_scrollers(zennode, forge):
    assert zennode(marked(0, special=48, tag=64)).err == ""
    drawing = marked(0, special=48, tag=65)
    built = zennode(drawing)
    assert (speed(built, 0), "65 lines scroll" in built.err) == (65, True)
    assert forge(built.wad).lumps["LINEDEFS"] == built.lumps["LINEDEFS"]
    safe = forge(drawing)
    assert (speed(safe, 0), list(safe.notices)) == (1, ["scrollers"])
    assert "40,006 linedefs" in zennode(marked(0, special=48, tag=40_000), status=1)


@pytest.mark.parametrize("switches", ["", "-n3"])
@pytest.mark.parametrize("how", ["special", "tag", "zen"])
def test_precious_lines_are_not_split(zennode, how, switches):
    built = zennode(pillars(), switches)
    split = next(
        i for i in range(4, len(built.lines)) if sum(seg[3:5] == (i, 0) for seg in built.segs) > 1
    )
    drawing = pillars()
    if how != "zen":
        setattr(drawing.lines[split], how, 1087 if how == "special" else 900)
    built = zennode(
        drawing, switches, zen=f"[MAP01]\n[dont-split-linedefs]\n{split}" * (how == "zen")
    )
    assert sum(seg[3:5] == (split, 0) for seg in built.segs) == 1


def test_effects_are_for_doom_format_and_can_be_turned_off(forge):
    drawing = marked(0, special=48, tag=3)
    drawing.sides[1].lower = "BSPNOSEG"
    assert forge(drawing).report.effects == {"special 48": 1, "BSPNOSEG": 1}
    plain = forge(drawing, effects="none")
    drawing.hexen = True
    for built in (plain, forge(drawing)):
        judge.check(built)
        assert (len(built.lines), built.report.effects) == (7, {})


@pytest.mark.parametrize("specials", [(1048, 1048, 0), (1078, 48, 0)])
def test_effects_that_share_a_tag_are_not_applied_again(zennode, specials):
    drawing = corridor(4)
    for line, special in zip((1, 3, 6), specials, strict=True):
        vars(drawing.lines[line]).update(special=special, tag=3)
    built = zennode(drawing)
    assert zennode(built.wad).wad == built.wad


def test_a_fast_border_has_twins_that_neither_warn_nor_spoil_the_reject(zennode):
    drawing = horseshoe()
    vars(drawing.lines[1]).update(special=48, tag=3)
    built = zennode(drawing)
    assert (built.err, judge.hidden_pairs(built)) == ("", {(0, 4), (4, 0)})


def untouched(built, drawing):
    old = dict(drawing.lumps())
    return all(built.lumps[name] == old[name] for name in ("LINEDEFS", "SIDEDEFS"))


def use_tag(drawing, user, tag):
    if user == "sector":
        drawing.sectors[1].tag = tag
    else:  # a script's own tag is its number, and it may name any line
        vars(drawing.lines[5]).update(special=user, tag=1 if user == 273 else tag)
    return drawing


USERS = ["sector", 62, 243, 254, 260, 273, 289, 480, 1024, 2084, 0x3C00]


@pytest.mark.parametrize("user", USERS)
def test_a_tag_in_use_is_no_speed(forge, zennode, user):
    drawing = use_tag(marked(0, special=48, tag=5), user, 5)
    built = forge(drawing)
    assert untouched(built, drawing)
    assert (list(built.notices), built.report.effects) == (["tag-in-use"], {})
    fast = zennode(drawing)
    assert speed(fast, 0) == 5
    again = forge(fast.wad)
    assert (again.lumps["LINEDEFS"], again.notices) == (fast.lumps["LINEDEFS"], {})


def test_the_specials_own_number_is_no_speed(forge):
    drawing = marked(0, special=48, tag=48)
    assert untouched(forge(drawing), drawing)


def test_a_shared_sidedef_does_not_make_a_used_tag_a_remote_speed(forge):
    drawing = use_tag(marked(0, special=48, tag=5), 260, 5)
    drawing.lines[1].front = drawing.lines[0].front
    drawing.lines[1].tag = 5
    assert untouched(forge(drawing), drawing)


def test_a_built_speed_stays_when_its_tag_comes_into_use(forge):
    drawing = use_tag(marked(0, special=48, tag=9), "sector", 9)
    drawing.line((0, 0), (0, 64), 0, special=48, flags=0).front = drawing.lines[0].front
    built = forge(drawing)
    assert untouched(built, drawing)
    assert (max(listed(built)), list(built.notices)) == (6, ["tag-in-use"])


@pytest.mark.parametrize("tag", [3, 101, 200])
def test_a_door_scrolls_by_remote_control(forge, tag):
    drawing = use_tag(marked(0, special=63, tag=tag), "sector", tag)
    drawing.room(rectangle(-64, 0, -32, 32))
    vars(drawing.lines[7]).update(special=1048, tag=tag)
    built = forge(drawing)
    again = forge(built.wad)
    assert (speed(built, 0), again.wad, again.notices) == (max(tag % 100, 1), built.wad, {})


def scrolling(count, tag):
    drawing = corridor(count + 1)
    for west in range(count):
        vars(drawing.lines[doorway(west)]).update(special=48, tag=tag)
    return drawing


def test_used_tags_never_take_a_map_past_64_scrollers(zennode):
    drawing = use_tag(scrolling(14, 5), "sector", 5)
    vars(drawing.lines[0]).update(special=48, tag=3)
    built = zennode(drawing)
    assert (len(built.lines) - len(drawing.lines), speed(built, 0)) == (2, 3)
    assert zennode(built.wad).wad == built.wad


def test_a_map_with_more_scrollers_than_vanillas_gets_no_speeds(forge):
    drawing = scrolling(65, 2)
    assert untouched(forge(drawing), drawing)


def test_heretics_other_scrollers_count(forge):
    drawing = marked(0, special=48, tag=64)
    drawing.lines[1].special = 99
    assert untouched(forge(drawing), drawing)


@pytest.mark.parametrize("tag", [998, 999])
@pytest.mark.parametrize("user", USERS)
def test_a_wall_with_a_tag_in_use_is_drawn_and_solid(forge, user, tag):
    built = forge(use_tag(marked(0, tag=tag), user, tag))
    assert (0 in listed(built), (0, 0) in drawn(built)) == (True, True)
    assert list(built.notices) == ["tag-in-use"]


@pytest.mark.parametrize("special", [1048, 1078, 1079])
def test_a_map_that_numbers_its_own_specials_is_not_rewired(forge, special):
    drawing = marked(0, special=special, tag=3)
    drawing.lines[5].tag = 3
    assert not untouched(forge(drawing), drawing)
    drawing.lines[1].special = 1077
    built = forge(drawing)
    assert (untouched(built, drawing), list(built.notices)) == (True, ["effect-ignored"])
