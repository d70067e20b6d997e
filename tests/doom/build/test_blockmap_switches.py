import struct

import pytest

import make_sample
from kit import judge
from kit.browser import PHONE, cut_off
from kit.judge import drawn, listed
from kit.programs import iwad
from mapkit import Drawing, corridor, doorway, maps_in, read_wad, rectangle


def size(built):
    return len(built.lumps["BLOCKMAP"])


@pytest.fixture
def sample(zennode):
    return lambda switches: zennode(make_sample.draw(), switches)


@pytest.mark.parametrize(
    ("switches", "shift"),
    [
        ("-bo=0", (0, 0)),
        ("-bo=1", (8, 8)),
        ("-bo=100,27", (100, 27)),
        ("-bo=4o=0", (0, 0)),
        ("-bo=0i", (8, 8)),
    ],
)
def test_fixed_origins(sample, switches, shift):
    assert sample(switches).blocks()[0] == (-448 - shift[0], -448 - shift[1])


def test_searched_origins(zennode):
    def sample(switches):
        drawing = corridor(4)
        drawing.line((75, 20), (140, 30), 0, 0, flags=5)
        drawing.line((100, 40), (190, 45), 0, 0, flags=5)
        drawing.line((70, 50), (135, 55), 0, 0, flags=5)
        return zennode(drawing, switches)

    coarse = min(size(sample(f"-bo={x},{y}")) for x in range(0, 49, 8) for y in range(0, 49, 8))
    assert size(sample("-bo=4")) == size(sample("-bo=3")) < size(sample("-bo=2")) == coarse


def test_sharing(sample):
    none, equal, subsets = (sample(f"-bo=0r-{switch}") for switch in ("c-", "c", "s"))
    assert size(none) > size(equal) > size(subsets)
    assert none.blocks() == equal.blocks()
    for block, lines in subsets.blocks()[1].items():
        assert set(lines) >= set(equal.blocks()[1][block])


@pytest.mark.parametrize(
    ("zero", "stored"), [(0, [0, 1, 2, 3]), (1, [0, 0, 1, 2, 3]), (2, [0, 1, 2, 3, 0])]
)
def test_the_zero(zennode, zero, stored):
    assert zennode(corridor(1), f"-bz={zero}").blocks()[1] == {(0, 0): stored}


def test_id_compatible_overrides_the_rest(zennode):
    built = zennode(corridor(5), "-bz=0sri")
    judge.check_blockmap(built)


@pytest.mark.process
def test_the_page_answers_a_tap(sample, browse, tmp_path):
    (path := tmp_path / "blocks.html").write_text(sample("-bh").out, "utf-8")
    page = browse(path.as_uri(), PHONE)
    block = page.locator("rect").first
    block.tap()
    assert page.locator("#block").inner_text() == block.text_content()
    assert cut_off(page, "table, svg, .key span") == []


def test_the_page(sample):
    built = sample("-bh")
    assert built.out.startswith("<!doctype html>")
    assert built.out.rstrip().endswith("</html>")
    assert f"<td>{size(built)}</td>" in built.out
    assert "Segs" in built.err


def test_the_page_escapes_names(zennode):
    assert "<I>" not in zennode(corridor(1).lumps("<I>"), "-bm").out


@pytest.mark.parametrize("switch", ["-bb", "-ba"])
def test_big_blockmaps(zennode, switch):
    def hall(side):
        drawing = Drawing()
        drawing.room(rectangle(-16000, -16000, side - 16000, side - 16000))
        return drawing

    assert "BLOCKMAP" in zennode(hall(30_000), status=1)
    built = zennode(hall(30_000), switch)
    assert struct.unpack_from("<2h3H", built.lumps["BLOCKMAP"]) == (
        -16000,
        -16000,
        235,
        235,
        built.lumps["BLOCKMAP"][8] + 256 * built.lumps["BLOCKMAP"][9],
    )
    assert "unsigned offsets" in built.err
    lump = zennode(hall(40_000), switch).lumps["BLOCKMAP"]
    magic, x, _, columns, _, first = struct.unpack_from("<8s5i", lump)
    assert (magic, x >> 16, columns) == (b"XBM1\0\0\0\0", -16000, 313)
    assert struct.unpack_from("<4i", lump, 8 + 4 * first) == (0, 0, 3, -1)


def kept_doorways(zennode, drawing):
    found = listed(zennode(drawing))
    return [west for west in range(4) if doorway(west) in found]


def test_flush_lines_are_pruned_unless_that_is_off(zennode):
    assert kept_doorways(zennode, corridor(5)) == []
    assert len(listed(zennode(corridor(5), "-br-"))) == 16


@pytest.mark.parametrize("flag", [1, 2, 0x200, 0x400, 0x1000, 0x2000])
def test_blocking_flags_of_every_game_are_kept(zennode, flag):
    drawing = corridor(5)
    drawing.lines[doorway(1)].flags |= flag
    assert kept_doorways(zennode, drawing) == [1]


@pytest.mark.parametrize(
    ("special", "tag", "kept"),
    [
        (23, 5, [0, 1]),  # a floor
        (7, 5, [0, 1, 2]),  # stairs, as far as the flat goes
        (106, 5, [0, 1, 2]),  # Heretic's
        (0x3102, 5, [0, 1, 2]),  # Boom's
        (0x3302, 5, [0, 1, 2, 3]),  # over any flat
        (9, 5, [0, 1, 2]),  # a donut
        (23, 0, [0, 1, 2, 3]),  # moves every untagged sector
    ],
)
def test_lines_of_sectors_that_can_move_are_kept(zennode, special, tag, kept):
    drawing = corridor(5)
    drawing.sectors[1].tag = 5
    drawing.sectors[3].floor_flat = "FLAT1"
    vars(drawing.lines[0]).update(special=special, tag=tag)
    assert kept_doorways(zennode, drawing) == kept


@pytest.mark.parametrize(
    ("hexen", "special"), [(False, 1), (False, 0x3C06), (False, 0x6007), (True, 12)]
)
def test_door_tracks_are_kept_but_a_sky_border_is_not(zennode, hexen, special):
    drawing = corridor(2, hexen=hexen)
    drawing.sectors[1].ceiling = 0
    assert listed(zennode(drawing)) == {0, 1, 2, 3}
    assert (doorway(0), 1) not in drawn(zennode(drawing, "-nb -br-"))
    drawing.lines[doorway(0)].special = special
    built = zennode(drawing, "-nb")
    assert (listed(built), len(built.segs)) == (set(range(7)), 8)


def test_a_timed_door_and_a_hexen_trigger_are_kept(zennode):
    drawing = corridor(5)
    drawing.sectors[2].special = 10
    assert kept_doorways(zennode, drawing) == [1, 2]
    drawing = corridor(1, hexen=True)
    drawing.line((9, 9), (20, 20), 0, 0, special=80)
    drawing.line((30, 30), (40, 40), 0, 0)
    assert listed(zennode(drawing)) == {0, 1, 2, 3, 4}


def test_a_self_referencing_bridge_is_kept(zennode):
    drawing = corridor(1)
    bridge = drawing.sector(floor=64)
    drawing.loop(rectangle(9, 9, 30, 30), bridge, bridge)
    assert listed(zennode(drawing)) == set(range(8))


def stepped_walls(**more):
    drawing = corridor(2, **more)
    drawing.room([(128, 0), (128, 64), (160, 64), (192, 64), (224, 64), (224, 0)])
    return drawing


@pytest.mark.parametrize("hexen", [False, True])
@pytest.mark.parametrize(
    ("switch", "added"),
    [
        ("-gs=0", set()),
        ("-gs=1", {((128, 64), (224, 64))}),
        ("-bg=1", {((128, 64), (224, 64))}),
        ("-gs=2", {((0, 64), (224, 64)), ((224, 0), (0, 0))}),
    ],
)
def test_merged_lines_collide_and_the_old_ones_are_drawn(zennode, switch, added, hexen):
    drawing = stepped_walls(hexen=hexen)
    built, count = zennode(drawing, switch), len(drawing.lines)
    assert {built.ends(line) for line in built.lines[count:]} == added
    assert {line for line, _ in drawn(built)} == set(range(count))
    assert listed(built) >= set(range(count, len(built.lines)))
    assert (8 in listed(built), built.err) == (not added, "")
    assert zennode(built.wad, switch).wad == built.wad
    assert drawn(zennode(built.wad)) == drawn(built)


@pytest.mark.parametrize("changes", [{"special": 11}, {"flags": 3}, {"flags": 65}])
def test_a_line_that_differs_is_not_merged(zennode, changes):
    drawing = stepped_walls()
    vars(drawing.lines[8]).update(changes)
    built = zennode(drawing, "-gs=1")
    assert (len(built.lines), 8 in listed(built)) == (len(drawing.lines), True)


def test_packing_shares_all_but_animated_sides(forge):
    drawing = corridor(1)
    drawing.line((9, 9), (20, 20), 0, 0)
    drawing.lines[0].special = 48
    drawing.side(0)
    built = forge(drawing, pack_sidedefs=True)
    assert [line[5:] for line in built.lines] == [(0, 0xFFFF), *[(1, 0xFFFF)] * 3, (2, 3)]
    old = dict(drawing.lumps())["SIDEDEFS"]
    assert built.lumps["SIDEDEFS"] == old[:60] + old[120:180]
    assert (built.notices, forge(built.wad, pack_sidedefs=True).wad) == ({}, built.wad)


def test_packing_brings_a_map_under_the_limit(forge):
    drawing = corridor(1)
    drawing.sides *= 10_000
    drawing.lines[0].front = 39_999
    assert forge(drawing, pack_sidedefs=True).report.new.sidedefs == 1


@pytest.mark.parametrize("switch", ["-gs=1", "-gs=2"])
def test_merging_a_real_map_changes_neither_tree_nor_reject(zennode, switch):
    lumps = [("MAP15", b""), *maps_in(read_wad(iwad("freedoom2")))["MAP15"].items()]
    plain, merged = zennode(lumps), zennode(lumps, switch)
    assert (size(merged) < size(plain), merged.err) == (True, "")
    for again in (merged, zennode(merged.wad)):
        assert all(again.lumps[name] == plain.lumps[name] for name in ("NODES", "SEGS", "REJECT"))
    assert zennode(merged.wad, switch).wad == merged.wad


@pytest.mark.parametrize(
    ("hexen", "special", "tag", "kept"),
    [
        (True, 181, 1, [0, 1, 2]),  # Plane_Align
        (True, 118, 0, [0, 1, 2]),  # Plane_Copy
        (True, 20, 0, [0, 1, 2, 3]),  # Hexen lowers every untagged floor
        (True, 80, 1, [0, 1, 2, 3]),  # a script from a library
        (True, 70, 0, [1, 2]),
        *((False, special, 9, [0, 1, 2, 3]) for special in (270, 340, 381, 386, 567, 5000)),
        (False, 2082, 0, [1]),
    ],
)
def test_lines_beside_slopes_and_unknown_movers_are_kept(zennode, hexen, special, tag, kept):
    drawing = corridor(5, hexen=hexen)
    vars(drawing.lines[doorway(1)]).update(special=special, tag=tag)
    assert kept_doorways(zennode, drawing) == kept


@pytest.mark.parametrize("hexen", [False, True])
@pytest.mark.parametrize("thing", [1500, 1504, 9500, 9502, 9510])
def test_a_slope_thing_keeps_steps_and_shut_backs(zennode, hexen, thing):
    drawing = corridor(5, hexen=hexen)
    drawing.sectors[4].ceiling = 0
    drawing.things.append((30, 30, 0, thing))
    built = zennode(drawing, "-nb")
    assert (len(listed(built)), (doorway(3), 1) in drawn(built)) == (16, True)


def test_tagged_lines_and_the_edges_of_ice_are_kept(zennode):
    drawing = corridor(5)
    drawing.lines[doorway(0)].tag = 4
    drawing.sectors[4].special = 0x100
    assert kept_doorways(zennode, drawing) == [0, 3]


def test_the_grid_covers_a_thing_among_pruned_walls(zennode):
    drawing = corridor(1)
    drawing.room(rectangle(64, 0, 900, 64), ceiling=0)
    drawing.things += [(800, 30, 0, 2035), (5000, 30, 0, 2035)]
    (x, _), blocks = zennode(drawing).blocks()
    assert max(blocks)[0] == (800 - x) // 128


@pytest.mark.parametrize(
    ("form", "marks"),
    [({}, {"tag": 7}), ({}, {"special": 337}), ({"hexen": True}, {"special": 121, "tag": 7})],
)
def test_an_invisible_line_that_is_addressed_keeps_its_segs(forge, form, marks):
    drawing = corridor(1, **form)
    drawing.line((9, 9), (20, 20), 0, 0, texture="-", **marks)
    drawing.line((30, 30), (40, 50), 0, 0, texture="-")
    assert {line for line, _ in drawn(forge(drawing, skip_invisible=True))} == set(range(5))


@pytest.mark.parametrize(("key", "skipped"), [("", 2), ("id = -1;", 2), ("id = 7;", None)])
def test_so_does_one_with_an_id_in_udmf(forge, key, skipped):
    drawing = corridor(1, udmf=True)
    drawing.line((9, 9), (20, 20), 0, 0, texture="-")
    text = drawing.textmap().replace("twosided", f"{key} twosided")
    lumps = [("MAP01", b""), ("TEXTMAP", text.encode()), ("ENDMAP", b"")]
    effects = forge(lumps, skip_invisible=True).report.effects
    assert effects.get("invisible sides skipped") == skipped


@pytest.mark.parametrize(
    ("line", "changes"), [(8, {"tag": 4}), (0, {"special": 254, "tag": 998}), (7, {"special": 348})]
)
def test_lines_that_a_port_finds_or_moves_are_not_merged(forge, line, changes):
    drawing = stepped_walls()
    vars(drawing.lines[line]).update(changes)
    assert len(forge(drawing, merge_lines="same-sector").lines) == len(drawing.lines)


def test_a_merged_wall_does_not_reach_out_of_a_slope(forge):
    drawing = corridor(2, hexen=True)
    assert len(forge(drawing, merge_lines="walls").lines) == 9
    vars(drawing.lines[doorway(0)]).update(special=181, tag=1)
    assert len(forge(drawing, merge_lines="walls").lines) == 7


def test_nothing_is_packed_where_every_untagged_wall_scrolls(forge):
    drawing = corridor(1)
    drawing.lines[0].special = 254
    assert forge(drawing, pack_sidedefs=True).report.new.sidedefs == 4
