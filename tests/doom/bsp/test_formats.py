"""The node formats of source ports, and the choice between them."""

import json
import math
import struct
import subprocess
import zlib

import pytest
from hypothesis import given, strategies

import bspforge
from kit import judge, port_judge
from kit.port_judge import PortMap
from kit.programs import iwad, program
from kit.random_maps import Patchwork, pillars, scribble, seeds, turned
from mapkit import Drawing, corridor, maps_in, pack_wad, read_wad, rectangle

GL = ["xgln", "zgln", "xgl2", "zgl2", "xgl3", "zgl3"]
PORTS = ["deep", "xnod", "znod", *GL]
efforts = strategies.sampled_from(["fast", "normal"])


@pytest.mark.parametrize("name", PORTS)
def test_each_format_holds_a_sound_tree_and_reports_it(forge, tmp_path, name):
    built = forge(pillars(), format=name)
    port_judge.check(built)
    assert built.format == built.report.new.node_format == name
    assert not built.notices
    assert any(x % 1 for x, _ in built.vertices) == (name != "deep")
    real = [(seg.line, seg.back) for seg in built.segs if seg.line is not None]
    new = built.report.new
    assert (new.segs, new.splits) == (len(built.segs), len(real) - len(set(real)))
    assert (new.subsectors, new.vertices) == (len(built.subsectors), len(built.vertices))

    (tmp_path / "a.wad").write_bytes(pack_wad(built.wad))
    (info,) = bspforge.info(tmp_path / "a.wad")
    assert (info.node_format, info.max_depth, info.splits) == (name, built.depth(), new.splits)
    again = forge(built.wad, format=name)
    assert (again.wad, again.report.old) == (built.wad, new)
    assert forge(built.wad).wad == forge(pillars()).wad


@given(seeds, efforts, strategies.sampled_from(PORTS))
def test_sound_maps_are_tiled_by_closed_subsectors(forge, rng, effort, name):
    patchwork = Patchwork(rng, size=rng.randint(1, 10), inner_lines=False)
    built = forge(patchwork.drawing, effort=effort, format=name)
    port_judge.check(built)
    for point, sector in patchwork.points(200, margin=2 if name == "deep" else 0):
        assert built.sector_at(point) == sector, point


@given(seeds, efforts)
def test_fractional_maps_are_too_and_keep_their_reject(forge, rng, effort):
    drawing = Patchwork(rng, size=rng.randint(1, 8), sectors=30, inner_lines=False).drawing
    whole = forge(drawing, reject="exact")
    built = forge(turned(drawing, rng.uniform(1, 89)), effort=effort, reject="exact")
    assert built.format == "xgl3"
    port_judge.check(built)
    # Rounding may open a gap of no width before, but closes none that had one.
    exact, rounded = (int.from_bytes(each.lumps["REJECT"]) for each in (whole, built))
    assert rounded & ~exact == 0


@given(seeds, efforts, strategies.sampled_from(["xnod", "xgln", "udmf"]))
def test_mistakes_leave_subsectors_closed(forge, rng, effort, name):
    if rng.random() < 0.5:
        drawing = scribble(rng)
    else:
        patchwork = Patchwork(rng)
        for _ in range(rng.randint(0, 3)):
            patchwork.spoil()
        drawing = patchwork.drawing
    if name == "udmf":
        drawing, name = turned(drawing, rng.uniform(0, 90)), "auto"
    port_judge.check(forge(drawing, effort=effort, format=name), sound=False)


@pytest.mark.parametrize("name", ["xnod", "xgl3"])
def test_the_longest_lines_make_partitions(forge, name):
    drawing = Drawing()
    drawing.room([(-32768, -32768), (-32768, 32767), (32767, 32765)])
    drawing.room([(-32768, -32768), (32767, 32765), (32767, -32768)])
    if name == "xgl3":
        drawing.udmf, drawing.vertices[0] = True, (-32767.25, -32768)
    built = forge(drawing, format=name)
    assert [built.sector_at(p) for p in [(30_000, 30_002), (30_000, 29_995)]] == [0, 1]


@pytest.fixture(scope="module")
def freedm(tmp_path_factory):
    def build(name):
        path = tmp_path_factory.mktemp("freedm") / f"{name}.wad"
        options = bspforge.BuildOptions(
            format=name, maps=[f"MAP0{n}" for n in range(1, 9)], extract=True
        )
        return path, bspforge.build(iwad("freedm"), path, options)

    return build


def test_real_maps_have_closed_subsectors(freedm):
    path, report = freedm("zgln")
    for built, lumps in zip(report.maps, maps_in(read_wad(path)).values(), strict=True):
        port_judge.check(PortMap(lumps), sound=not built.notices)


@pytest.mark.process
@pytest.mark.parametrize(("flag", "name"), [("-X", "xnod"), ("-Z", "znod"), ("-x", "xgln")])
def test_another_builders_tree_is_read(tmp_path, flag, name):
    (tmp_path / "a.wad").write_bytes(pack_wad(pillars().lumps()))
    command = [program("zdbsp"), flag, "-X" if flag == "-x" else "-R", "a.wad", "-o", "b.wad"]
    subprocess.run(command, cwd=tmp_path, capture_output=True, check=True)
    (lumps,) = maps_in(read_wad(tmp_path / "b.wad")).values()
    (info,) = bspforge.info(tmp_path / "b.wad")
    assert (info.node_format, info.max_depth) == (name, PortMap(lumps).depth())


def with_nodes(data):
    return pack_wad([*corridor(2).lumps(), ("NODES", data)])


@pytest.mark.parametrize(
    ("nodes", "message"),
    [
        (b"XNOD", "NODES ends inside its vertex table"),
        (b"XNOD" + struct.pack("<3I", 6, 0, 2**32 - 1), "NODES ends inside its subsector table"),
        (b"ZNOD" + b"rubbish", "NODES is damaged"),
        (b"ZNOD" + zlib.compress(bytes(20_000_000)), "NODES inflates to more than 8,"),
    ],
    ids=["empty", "count", "rubbish", "endless"],
)
def test_a_damaged_tree_is_named_by_info_and_replaced_by_build(tmp_path, nodes, message):
    (path := tmp_path / "a.wad").write_bytes(with_nodes(nodes))
    with pytest.raises(bspforge.BspforgeError, match=f"a.wad: MAP01: {message}"):
        bspforge.info(path)
    (kept,) = bspforge.build(path, options=bspforge.BuildOptions(nodes="keep")).maps
    assert any(message in notice.message for notice in kept.notices)
    (built,) = bspforge.build(path).maps
    assert (built.old.segs, built.new.segs) == (None, 8)


def test_diff_compares_trees_across_formats(forge, tmp_path):
    for name in ("vanilla", "deep"):
        (tmp_path / name).write_bytes(pack_wad(forge(pillars(), format=name).wad))
    (difference,) = bspforge.diff(tmp_path / "vanilla", tmp_path / "deep")
    assert difference.matches
    assert difference.lumps == ("SEGS", "SSECTORS", "NODES")


def cells(count):
    """Triangular rooms that share one sidedef."""
    drawing = Drawing()
    drawing.side(drawing.sector())
    for i in range(count):
        x, y = 12 * (i % 128), 12 * (i // 128)
        for line in drawing.loop([(x, y), (x, y + 8), (x + 8, y)], None):
            line.front, line.flags = 0, 1
    return drawing


def test_auto_stays_with_vanilla_to_its_last_seg(forge):
    drawing = cells(10_921)
    drawing.room([(-99, 0), (-99, 8), (-95, 10), (-91, 8), (-91, 0)])
    built = forge(drawing, effort="fast", reject="zero", goal="segs")
    assert (built.report.new.node_format, len(built.segs)) == ("vanilla", 32_768)


@pytest.mark.parametrize(
    ("count", "what"), [(10_923, "32,769 linedefs"), (14_000, "42,000 linedefs")]
)
def test_auto_leaves_it_then_and_says_who_reads_the_result(forge, count, what):
    built = forge(cells(count), effort="fast", reject="zero")
    port_judge.check(built)
    assert built.format == "xnod"
    assert what in built.notices["node-format"].message
    assert "dsda-doom" in built.notices["node-format"].message


def test_a_tree_that_outgrows_vanilla_is_grown_again_with_fractions(forge):
    drawing = cells(9000)
    for i in range(0, 70 * 24, 12):  # two combs, which cross
        for a, b in [((i, -2000), (i + 7, -100)), ((-50, -150 - i), (1800, -157 - i))]:
            drawing.line(a, b, 0)
    built = forge(drawing, effort="fast", reject="zero")
    assert built.format == "xnod"
    assert "segs" in built.notices["node-format"].message
    assert "deep-tree" not in built.notices
    port_judge.check(built)


def test_more_linedefs_than_16_bits_number_need_xgl2(forge):
    drawing = cells(21_900)
    for line in drawing.lines[65_000:]:  # vertices must still fit
        line.start, line.end = line.start % 3000, line.end % 3000
    del drawing.vertices[65_100:]
    assert forge(drawing, effort="fast", reject="zero").format == "xgl2"
    with pytest.raises(
        bspforge.BspforgeError, match="65,700 linedefs, but XNOD format holds 65,535"
    ):
        forge(drawing, format="xnod")


def test_zennode_stays_vanilla_unless_asked(zennode, tmp_path):
    assert "--format=auto" in zennode(cells(11_000), "-n3 -rz", status=1)
    out = zennode(None, "-n3 -rz --FORMAT=znod", tail="map.wad -o z.wad").out
    assert "ZNOD format" in out
    assert dict(read_wad(tmp_path / "z.wad"))["NODES"].startswith(b"ZNOD")
    assert "the formats are auto, vanilla" in zennode(None, "--format=gl", status=2)


def test_the_command_names_the_format(cli, tmp_path):
    (tmp_path / "a.wad").write_bytes(pack_wad(corridor(2).lumps()))
    assert "MAP01: nodes in ZGL2 format, which" in cli("build", "a.wad", "--format=zgl2").stdout
    (built,) = json.loads(cli("build", "a.wad", "--json").stdout)["maps"]
    assert (built["old"]["node_format"], built["new"]["node_format"]) == ("zgl2", "vanilla")


@pytest.mark.parametrize(("name", "turns"), [("deep", True), ("xnod", False), ("xgln", False)])
def test_a_turned_wall_needs_a_format_with_angles(forge, name, turns):
    drawing = corridor(2)
    drawing.lines[0].special, drawing.lines[0].tag = 1083, 1234
    built = forge(drawing, format=name)
    assert ("effect-ignored" in built.notices) != turns
    assert (1234 in [seg.angle for seg in built.segs]) == turns


@pytest.mark.parametrize("name", ["auto", "xgln"])
def test_a_round_wall_of_many_sectors_makes_no_chain(forge, name):
    drawing = Drawing()
    angles = [-math.tau * i / 200 for i in range(200)]
    corners = [(round(10_000 * math.cos(a)), round(10_000 * math.sin(a))) for a in angles]
    for line in drawing.loop(corners, drawing.sector()):
        drawing.sides[line.front].sector = drawing.sector()
    built = forge(drawing, format=name)
    port_judge.check(PortMap(built.lumps), sound=False)
    assert built.depth() <= 40


def test_a_heap_of_lines_that_would_make_one_is_refused(forge):
    drawing = corridor(1)
    for _ in range(700):
        drawing.line((0, 0), (0, 64), drawing.sector())
    with pytest.raises(bspforge.BspforgeError, match=r"more than 500 nodes deep, as near \(0, "):
        forge(drawing)


def test_a_blockmap_out_of_reach_is_left_empty(forge):
    drawing = corridor(1)
    drawing.room(rectangle(29_900, 29_900, 30_000, 30_000))
    built = forge(drawing)
    assert (built.lumps["BLOCKMAP"], built.report.new.node_format) == (b"", "vanilla")
    assert "--big-blockmap" in built.notices["empty-blockmap"].message


@pytest.mark.parametrize("zero", ["first", "last", "none"])
def test_one_just_out_of_reach_is_squeezed_without_loss(forge, zero):
    drawing = Drawing()
    drawing.room(rectangle(-100, -100, 16_000, 14_000 if zero != "none" else 19_000))
    for i in range(1400):
        x, y = 400 * (i % 39) + i * 7 % 128, 380 * (i // 39) + i * 11 % 128
        drawing.loop([(x, y), (x + 170, y + 30), (x + 60, y + 150)], 0)
    options = {"blockmap_zero": zero, "reject": "zero", "effort": "fast"}
    built = forge(drawing, **options)
    assert not built.notices
    origin, blocks = built.blocks()
    needed = {block: set() for block in blocks}
    for number, line in enumerate(built.lines):
        for block in judge.blocks_on(*built.ends(line), origin):
            needed[block].add(number)
    extra = set() if zero == "none" else {0}
    assert {block: set(lines) for block, lines in blocks.items()} == {
        block: lines | extra for block, lines in needed.items()
    }
    distinct = {frozenset(lines) for lines in needed.values()}
    unsqueezed = 4 + len(blocks) + sum(len(lines) + 1 + len(extra) for lines in distinct)
    assert unsqueezed > 32_800
