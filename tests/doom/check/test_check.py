"""The sweep of a map's views, and the command around it."""

import json
import random
import struct
from itertools import product

import pytest

import bspforge
from kit import view_maps
from kit.view_maps import add_door, with_start
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

RESOURCES = ("visplanes", "drawsegs", "solid_segs", "openings")
LEAF = 0x8000


@pytest.fixture
def wad(tmp_path):
    """Builds a Drawing as map.wad, and then replaces any lumps that are given."""

    def build(drawing, **lumps):
        (path := tmp_path / "map.wad").write_bytes(pack_wad(drawing.lumps()))
        bspforge.build(path)
        path.write_bytes(pack_wad([(name, lumps.get(name, old)) for name, old in read_wad(path)]))
        return path

    return build


def check(path, **options):
    (checked,) = bspforge.check(path, bspforge.CheckOptions(**options)).maps
    return checked


def counts(view):
    return tuple(getattr(view, name) for name in RESOURCES)


def look(path, x, y, angle, **options):
    return check(path, views=[(x, y, angle)], step=1024, **options).asked[0]


def limits(checked):
    return {limit.name: limit for limit in checked.limits}


def kinds(checked):
    return {finding.kind for finding in checked.findings}


def box(**properties):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256), **properties)
    return with_start(drawing)


def two_rooms(west=(), **east):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 256, 256), **dict(west))
    drawing.room(rectangle(256, 0, 512, 256), **east)
    return with_start(drawing)


def add_stripes(drawing, left, count=80, **properties):
    """A hall eastward, in which each stripe has a floor and a ceiling of its own."""
    for i in range(count):
        x = left + 16 * i
        drawing.room(rectangle(x, 0, x + 16, 256), light=100 + i, **properties)
    return drawing


def stripes(count=80):
    return with_start(add_stripes(Drawing(), 0, count))


@pytest.mark.parametrize(
    ("view", "walls"), [((192, 128, 0), 1), ((128, 128, 45), 2), ((32, 128, 0), 3)]
)
def test_a_box_takes_two_planes_and_a_drawseg_for_each_wall_in_sight(wad, view, walls):
    seen = look(wad(box()), *view)
    assert (seen.visplanes, seen.drawsegs, seen.openings) == (2, walls, 0)
    assert (seen.x, seen.y, seen.angle, seen.eye, seen.doors) == (*view, 41, "shut")


# From here the border fills the screen, and three walls show beyond it.
BEFORE_THE_BORDER = 200, 128, 0


@pytest.mark.parametrize(
    ("east", "visplanes", "drawsegs", "openings"),
    [
        ({}, 2, 3, 0),
        ({"floor_flat": "FLAT1"}, 3, 4, 0),
        ({"light": 128}, 4, 4, 0),
        ({"floor": 8}, 3, 4, 0),
        ({"floor": -8}, 3, 4, 320),
        ({"floor": -8, "ceiling": 136}, 4, 4, 640),
        ({"floor": 48}, 2, 4, 320),  # above the eye
    ],
)
def test_what_a_border_costs(wad, east, visplanes, drawsegs, openings):
    seen = look(wad(two_rooms(**east)), *BEFORE_THE_BORDER)
    assert (seen.visplanes, seen.drawsegs, seen.openings) == (visplanes, drawsegs, openings)


def test_a_grille_takes_three_openings_a_column(wad):
    drawing = two_rooms()
    drawing.sides[drawing.lines[2].front].middle = "MIDGRATE"
    assert look(wad(drawing), *BEFORE_THE_BORDER).openings == 3 * 320


@pytest.mark.parametrize(
    ("game", "sky"), [("doom", "F_SKY1"), ("hexen", "F_SKY"), ("strife", "F_SKY001")]
)
def test_skies_share_a_plane_whatever_their_height(wad, game, sky):
    for flat, visplanes in (sky, 2), ("FLAT1", 3):
        path = wad(two_rooms({"ceiling_flat": flat}, ceiling_flat=flat, ceiling=160))
        assert look(path, *BEFORE_THE_BORDER, game=game).visplanes == visplanes


def test_a_pillar_takes_a_solid_seg_beside_the_two_edges_of_the_screen(wad):
    drawing = box()
    drawing.loop(rectangle(120, 120, 136, 136)[::-1], 0)
    assert look(wad(drawing), 32, 128, 0).solid_segs == 3


def test_a_low_ceiling_lowers_the_eye(wad):
    assert look(wad(box(floor=100, ceiling=130)), 128, 128, 0).eye == 126


def test_an_overflow_is_an_error_at_the_worst_view(wad):
    checked = check(wad(stripes()))
    worst = checked.worst["visplanes"][0]
    assert not checked.passed
    assert 0 < checked.overflowing < checked.views
    assert limits(checked)["visplanes"].used == worst.visplanes > 128
    finding = next(f for f in checked.findings if f.kind == "visplanes-overflow")
    assert (finding.severity, finding.position) == ("error", (worst.x, worst.y))


@pytest.mark.parametrize("works", [True, False])
def test_an_overflow_through_a_door_is_found_if_the_door_can_open(wad, works):
    drawing = add_stripes(add_stripes(Drawing(), 0, 40), 656, 40, ceiling=136, floor=8)
    add_door(drawing, rectangle(640, 0, 656, 256))
    for line in drawing.lines:
        line.special *= works
    checked = check(wad(with_start(drawing)))
    worst = checked.worst["visplanes"][0]
    assert ("visplanes-overflow" in kinds(checked)) == works
    assert worst.doors == ("open" if works else "shut")


def overflows(checked, kind="visplanes-overflow"):
    return [finding for finding in checked.findings if finding.kind == kind]


def test_each_overflowing_area_has_one_finding(wad):
    drawing = Drawing()
    for i in range(7):
        for n in range(4 + i):
            drawing.room(rectangle(512 * i + 32 * n, 0, 512 * i + 32 * n + 32, 256), light=100 + n)
    checked = check(wad(drawing), limits={"visplanes": 1})
    found = overflows(checked)
    assert [f.position[0] // 512 for f in found] == [6, 5, 4, 3, 2, 1, 0]
    assert found[0].amount == limits(checked)["visplanes"].used
    assert [f.boxes for f in found[::6]] == [((3072, 0, 3392, 256),), ((0, 0, 128, 256),)]


def test_a_peak_between_the_swept_views_counts_as_an_overflowing_view(wad):
    path = wad(view_maps.courtyard())
    peak = limits(check(path, step=256))["drawsegs"].used
    roomy = {"visplanes": 999, "solid_segs": 99, "openings": 65_535}
    checked = check(path, step=256, limits=roomy | {"drawsegs": peak * 19 // 20})
    assert 0 < len(overflows(checked, "drawsegs-overflow")) <= checked.overflowing


def test_a_view_that_was_asked_for_has_its_own_finding(wad):
    checked = check(wad(stripes()), step=128, views=[(40, 100, 0)])
    first = overflows(checked)[0]
    assert (first.position, first.amount) == ((40, 100), checked.asked[0].visplanes)
    assert "in the view asked for" in first.message


def test_an_overflow_after_floors_move_names_the_line_and_the_sectors(wad):
    path = wad(view_maps.sinking_tiles())
    checked = check(path, step=64)
    worst, finding = checked.worst["visplanes"][0], overflows(checked)[0]
    assert (worst.doors, worst.state) == ("shut", "after linedef 0 moves a floor")
    assert finding.amount == worst.visplanes > 250
    assert worst.state in finding.message
    assert finding.linedefs == (0,)
    assert set(range(1, 393, 2)) >= set(finding.sectors) != set()
    assert check(path, step=64, threads=1) == checked


def test_a_special_that_vanilla_lacks_moves_nothing(wad):
    checked = check(wad(view_maps.sinking_tiles(special=221)), step=128, target="vanilla")
    assert limits(checked)["visplanes"].used < 5


def test_a_vast_open_hall_gets_fewer_views_for_its_area(wad):
    def views_per_pillar(side):
        drawing = Drawing()
        drawing.room(rectangle(0, 0, 160 * side, 160 * side))
        for x, y in product(range(64, 160 * side, 160), repeat=2):
            drawing.loop(rectangle(x, y, x + 32, y + 32)[::-1], 0)
        return check(wad(with_start(drawing)), step=160).views / side**2

    assert views_per_pillar(8) == 8
    assert 1 <= views_per_pillar(48) < 6


def test_a_place_out_of_reach_is_swept_only_on_request(wad):
    path = wad(add_stripes(box(), 512))
    assert limits(check(path))["visplanes"].used == 2
    assert "visplanes-overflow" in kinds(check(path, everywhere=True))


def test_a_teleporter_brings_it_within_reach(wad):
    drawing = add_stripes(box(), 512)
    drawing.things.append((600, 128, 0, 14))
    assert "visplanes-overflow" in kinds(check(wad(drawing)))


@pytest.mark.parametrize("south", range(96, 128, 5))
@pytest.mark.parametrize(("width", "swept"), [(40, True), (30, False)])
def test_a_corridor_is_swept_if_a_player_fits(wad, south, width, swept):
    def views(length):
        drawing, north, end = Drawing(), south + width, 256 + length
        passage = [(256, north), (end, north), (end, south), (256, south)]
        drawing.room([(0, 0), (0, 256), (256, 256), *passage, (256, 0)])
        return check(wad(with_start(drawing))).views

    assert (views(1024) > views(64)) == swept


def test_each_worst_view_can_be_asked_for_again(wad):
    path = wad(view_maps.gatehouse())
    worst = check(path, step=128).worst
    assert tuple(worst) == RESOURCES
    for name, views in worst.items():
        used = [getattr(view, name) for view in views]
        assert len(used) > 1
        assert used == sorted(used, reverse=True)
        asked = check(path, step=1024, views=[(v.x, v.y, v.angle) for v in views]).asked
        assert all(view in asked for view in views)


def test_a_limit_may_be_reached_but_not_passed(wad):
    path = wad(two_rooms(light=128))
    assert check(path, limits={"visplanes": 4}).passed
    tight = check(path, limits={"visplanes": 3})
    assert not tight.passed
    assert limits(tight)["visplanes"].percent == pytest.approx(400 / 3)
    assert limits(tight)["drawsegs"].limit == 256


@pytest.mark.parametrize(
    ("game", "visplanes", "eye"),
    [("doom", 128, 41), ("heretic", 128, 41), ("hexen", 160, 48), ("strife", 200, 41)],
)
def test_each_game_has_its_limit_and_its_eye(wad, game, visplanes, eye):
    checked = check(wad(stripes(70)), game=game)
    assert (checked.game, checked.worst["visplanes"][0].eye) == (game, eye)
    assert limits(checked)["visplanes"].limit == visplanes
    assert ("visplanes-overflow" in kinds(checked)) == (visplanes < 140)


def test_half_the_step_is_four_times_the_views(wad):
    path = wad(box())
    assert [check(path, step=step).views for step in (128, 64)] == [8 * 4, 8 * 16]


def test_no_limits_sweeps_nothing(wad):
    checked = check(wad(stripes()), no_limits=True)
    assert (checked.passed, checked.views, checked.worst) == (True, 0, {})


def test_threads_do_not_change_the_result(wad):
    path = wad(view_maps.gatehouse())
    one, two, many = (check(path, step=48, threads=n) for n in (1, 2, 7))
    assert one == two == many


@pytest.mark.process
@pytest.mark.parametrize(
    ("flags", "status"),
    [
        ("", 1),
        ("--no-limits", 0),
        ("--game STRIFE", 0),
        ("--limits visplanes=200,solid-segs=40", 0),
        ("--game strife --limits drawsegs=10", 1),
    ],
)
def test_the_exit_status_says_whether_it_passed(wad, cli, flags, status):
    result = cli("check", wad(stripes()), *flags.split())
    assert result.returncode == status
    assert ("failed: MAP01" in result.stdout) == bool(status)


@pytest.mark.process
def test_json_has_what_the_library_returns(wad, cli):
    path = wad(stripes())
    result = cli("check", path, "--json", "--step", 64, "--view", "32,128,90")
    report, expected = json.loads(result.stdout), check(path, step=64, views=[(32, 128, 90)])
    (printed,) = report["maps"]
    assert (result.returncode, report["passed"], printed["views"]) == (1, False, expected.views)
    assert bspforge.View(**printed["worst"]["visplanes"][0]) == expected.worst["visplanes"][0]
    assert tuple(bspforge.View(**view) for view in printed["asked"]) == expected.asked


@pytest.mark.process
def test_a_view_may_be_west_of_the_origin(wad, cli):
    drawing = Drawing()
    drawing.room(rectangle(-256, -256, 256, 256))
    result = cli("check", wad(with_start(drawing)), "--view", "-64,-32,90")
    assert "(-64, -32) facing 90.0" in result.stdout


@pytest.mark.process
@pytest.mark.parametrize(
    "flags",
    [
        "--step 0",
        "--threads 0",
        "--game quake",
        "--limits visplanes",
        "--limits visplanes=0",
        "--limits sprites=5",
        "--view 1,2",
        "--view 40000,0,0",
        "--view 0,0,nan",
    ],
)
def test_a_bad_argument_is_named(cli, flags):
    result = cli("check", "map.wad", *flags.split())
    assert result.returncode == 2
    assert flags.split()[0] in result.stderr.splitlines()[-1].replace(":", " ").split()


@pytest.mark.process
@pytest.mark.parametrize("arguments", [["absent.wad"], ["map.wad", "--maps", "MAP09"]])
def test_what_is_not_there_is_named(wad, cli, arguments):
    wad(box())
    result = cli("check", *arguments)
    assert result.returncode == 1
    assert arguments[-1] in result.stderr


def node(right, left):
    """The box is on its right, and either child may show from anywhere."""
    return struct.pack("<12h2H", -8, 0, 0, 1, *(999, -999, -999, 999) * 2, right, left)


def test_a_chain_of_30_000_nodes_is_walked(wad):
    depth = 30_000
    lumps = maps_in(read_wad(wad(box())))["MAP01"]
    path = wad(
        box(),
        NODES=b"".join(node(i - 1 if i else LEAF, LEAF + i + 1) for i in range(depth)),
        SEGS=lumps["SEGS"] + lumps["SEGS"][:12] * depth,
        SSECTORS=struct.pack("<2H", 4, 0)
        + b"".join(struct.pack("<2H", 1, 4 + i) for i in range(depth)),
    )
    assert counts(look(path, 192, 128, 0)) == counts(look(wad(box()), 192, 128, 0))


@pytest.mark.parametrize(
    "nodes",
    [
        node(0, 0),
        node(LEAF, 5),
        node(LEAF, LEAF + 9),
        b"".join(node(i - 1, i - 1) if i else node(LEAF, LEAF) for i in range(99)),
    ],
    ids=["loop", "absent node", "absent subsector", "2**99 paths"],
)
def test_what_is_no_tree_is_not_walked(wad, nodes):
    checked = check(wad(box(), NODES=nodes))
    assert (checked.passed, checked.views) == (False, 0)
    assert "broken-nodes" in kinds(checked)


@pytest.mark.parametrize("lump", ["NODES", "SEGS", "SSECTORS", "VERTEXES"])
def test_spoiled_bytes_are_swept_or_reported(wad, lump):
    drawing, chance = two_rooms(floor=8), random.Random(0)
    for x in 64, 160:
        drawing.loop([(x, 100), (x + 30, 110), (x + 10, 150)], 0)
    path = wad(drawing)
    lumps = read_wad(path)
    for _ in range(30):
        data = bytearray(dict(lumps)[lump])
        for _ in range(chance.randint(1, 3)):
            data[chance.randrange(len(data))] = chance.choice((0, 1, 0x7F, 0x80, 0xFF))
        path.write_bytes(pack_wad([(n, bytes(data) if n == lump else old) for n, old in lumps]))
        checked = check(path, step=256, views=[(32, 32, 45)])
        assert checked.asked or "broken-nodes" in kinds(checked)


@pytest.mark.parametrize("low", [-32768, 32767 - 256])
def test_a_box_in_a_corner_of_the_range_counts_like_any_other(wad, low):
    drawing = Drawing()
    drawing.room(rectangle(low, low, low + 256, low + 256))
    path = wad(with_start(drawing, low + 32, low + 32))
    assert limits(check(path))["visplanes"].used == 2
    assert counts(look(path, low + 32, low + 128, 0)) == counts(look(wad(box()), 32, 128, 0))


def test_a_map_as_wide_as_the_range_is_swept(wad):
    drawing = Drawing()
    for low in -32768, 32767 - 1024:
        drawing.room(rectangle(low, low, low + 1024, low + 1024))
    path = wad(with_start(drawing, 32000, 32000))
    corners = [(x, y, 45) for x in (-32768, 32767) for y in (-32768, 32767)]
    checked = check(path, step=4, everywhere=True, views=corners)
    assert checked.views > 0
    assert len(checked.asked) == 8


@pytest.mark.parametrize("floor", [-32768, 0, 32767])
@pytest.mark.parametrize("ceiling", [-32768, 0, 32767])
def test_any_heights_are_swept(wad, floor, ceiling):
    drawing = two_rooms(floor=floor, ceiling=ceiling, tag=1)
    checked = check(wad(drawing), step=128, everywhere=True, views=[(400, 128, 180)])
    assert checked.views > 0
    assert all(-32768 <= view.eye <= 32767 for view in checked.asked)
