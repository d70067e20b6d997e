"""ZenNode's command line, its node switches, and its .zen and .cfg files."""

import math
import re
import subprocess
import sys
from pathlib import Path

import pytest

import make_sample
from bspforge._doom.build.zennode.jobs import parse_jobs
from bspforge._doom.build.zennode.switches import Switches
from kit import judge
from kit.drawings import horseshoe, with_reject
from kit.editors import EXE, place_programs
from kit.judge import drawn, hidden_pairs
from kit.programs import iwad
from kit.random_maps import pillars
from mapkit import corridor, maps_in, pack_wad, read_wad


def names(path):
    return [name for name, _ in read_wad(Path(path))]


@pytest.mark.process
@pytest.mark.parametrize(
    "line",
    [
        "%FI -o %FI",
        "-n3 -nq -rz %FI -o %FI",
        "-ni -n2 -nu -rf -bc %FI -o %FI",
        "--format=auto -na=a -nq -bo=4 -rmf %FI -o %FI",
    ],
)
def test_the_lines_of_editors_and_makefiles(tmp_path, tmp_path_factory, line):
    path = tmp_path / "a+b map.tmp"
    path.write_bytes(pack_wad(corridor(3).lumps("TEMPMAP")))
    program = place_programs(tmp_path_factory.mktemp("bin")) / f"bspforge-zennode{EXE}"
    subprocess.run(
        [sys.executable, program, *(path if word == "%FI" else word for word in line.split())],
        check=True,
    )
    judge.check_segs(judge.Built(maps_in(read_wad(path))["TEMPMAP"]))
    assert list(tmp_path.iterdir()) == [path]


def test_udmf_is_built_unless_a_format_forbids_it(zennode):
    zennode(corridor(2, udmf=True), "", "map.wad -o built.wad")
    assert "ZNODES" in names("built.wad")
    assert "needs GL nodes" in zennode(None, "--format=xnod", status=1)


def test_jobs_levels_and_settings_that_carry_over(zennode):
    lumps = horseshoe().lumps("MAP01") + horseshoe().lumps("START") + horseshoe().lumps("MAP03")
    zennode(lumps, "-RZ", "map start+Map03 -o:one map MAP01 -O two -rz- map -o three")
    assert [names(f"{name}.wad").count("NODES") for name in ("one", "two", "three")] == [2, 1, 3]
    rejects = [dict(read_wad(Path(f"{name}.wad")))["REJECT"] for name in ("one", "two", "three")]
    assert list(map(any, rejects)) == [False, False, True]


def test_the_default_output_is_in_this_folder(zennode):
    Path("sub").mkdir()
    Path("sub/a.wad").write_bytes(data := pack_wad(corridor(1).lumps()))
    zennode(None, "", "sub/a")
    assert (Path("sub/a.wad").read_bytes(), "NODES" in names("a.wad")) == (data, True)


def test_merging_and_extracting(zennode):
    Path("b.wad").write_bytes(
        pack_wad([("MAPINFO", b"m"), *corridor(3).lumps(), *corridor(4).lumps("MAP09")])
    )
    first = [*corridor(1).lumps(), ("DEMO1", b"d"), *corridor(2).lumps("MAP02")]
    built = zennode(first, "", "map+b -o out.wad")
    assert [name for name in names("out.wad") if name[:3] in ("MAP", "DEM")] == [
        "MAP01",
        "DEMO1",
        "MAP02",
        "MAPINFO",
        "MAP09",
    ]
    assert built.sector_count == 3
    zennode(first, "-b- -n- -r-", "map+b map02 -x:part")
    assert read_wad(Path("part.wad")) == [*corridor(2).lumps("MAP02"), ("MAPINFO", b"m")]


@pytest.mark.parametrize(
    ("switch", "kept"),
    [
        ("-b-", {"BLOCKMAP"}),
        ("-r-", {"REJECT"}),
        ("-n-", {"SEGS", "SSECTORS", "NODES", "VERTEXES"}),
        ("-b-c", set()),
    ],
)
def test_stages_can_be_turned_off(zennode, switch, kept):
    built = zennode(make_sample.draw())
    stale = {"BLOCKMAP", "REJECT", "SEGS", "SSECTORS", "NODES", "VERTEXES"}
    old = [(name, data + bytes(84) * (name in stale)) for name, data in built.wad]
    assert {
        name for name, data in zennode(old, switch).wad if data != dict(built.wad)[name]
    } == kept


def test_test_mode_version_and_help(zennode):
    assert "nothing written" in zennode(corridor(1), "-tb-").out
    assert zennode(None, "-v", "").out.startswith("bspforge-zennode 0.")
    assert zennode(None, "", "", status=255) == ""
    assert "-o NAME" in zennode(None, "--help", "").out


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("-bx map", "unknown switch -bx; did you mean -b"),
        ("-b-n- map", "write -n- as a separate switch"),
        ("-na=z map", "did you mean -na=s or"),
        ("-bo=5 map", "-bo=X,Y"),
        ("-bo=1,128 map", "0 to 127"),
        ("-s=e map", "did you mean -se"),
        ("map -o one -z map", "unknown switch -z"),
        ("-o out map", "-o must follow"),
        ("map -rz -o out", "-o must follow"),
        ("map -o", "needs a file name"),
        ("map -rz", "no file follows"),
    ],
)
def test_wrong_usage_touches_no_file(zennode, line, message):
    assert message in zennode(corridor(1), "", line, status=2)


def test_statistics_and_colours(zennode):
    def rows(switches):
        return re.findall(r"^ *(\w+) {2}", zennode(corridor(2), switches).out, re.MULTILINE)

    usual = ["MAP01", "Segs", "Subsectors", "Blockmap", "Reject"]
    assert rows("") == usual
    extra = dict(
        zip("elpvnt", ["Sectors", "Linedefs", "Splits", "Vertices", "Nodes", "Things"], strict=True)
    )
    for letter, label in extra.items():
        assert set(rows(f"-s{letter}")) == {*usual, label}
    assert set(rows("-sa")) == {*usual, *extra.values()}
    assert rows("-sm") == [*usual, "Total", *usual[1:]]
    wide = corridor(164)
    assert [re.search(r"Segs .* (\S+%)", zennode(wide, s).out)[1] for s in ("", "-sx")] == [
        "2.0%",
        "1.0%",
    ]
    plain, few, many = (zennode(corridor(1), switch).out for switch in ("-nq", "-c", "-cc"))
    assert ("\x1b" in plain, "\x1b[" in few, "48;2;" in few, "48;2;" in many) == (
        False,
        True,
        False,
        True,
    )


def test_reject_switches(zennode):
    effect = with_reject(horseshoe(), (1, 2))
    assert hidden_pairs(zennode(effect, "-rz")) == {(1, 2)}
    assert hidden_pairs(zennode(effect, "-rzf")) == set()
    assert (
        hidden_pairs(zennode(effect, "-rf"))
        == hidden_pairs(zennode(effect, "-rfg-"))
        == {(0, 4), (4, 0)}
    )


def test_node_algorithms_trade_as_they_say(zennode):
    def measure(switches):
        built = zennode(pillars(), f"-r- {switches}")
        return {
            "segs": len(built.segs),
            "subsectors": len(built.subsectors),
            "depth": built.depth(),
            "wad": built.wad,
        }

    splits, usual, fast = measure("-na=s"), measure("-na=d"), measure("-na=q")
    assert [measure(switch) for switch in ("-n1", "-n2", "-n3", "-na=f", "-np=s")] == [
        splits,
        usual,
        fast,
        fast,
        splits,
    ]
    assert measure("-na=a")["segs"] <= splits["segs"] < usual["segs"] < fast["segs"]
    assert measure("-np=z")["depth"] < usual["depth"] < splits["depth"]
    assert measure("-np=u")["subsectors"] < splits["subsectors"]
    assert measure("-nt=x")["segs"] < measure("-nt=100")["segs"] < measure("-nt=5")["segs"]
    tried = measure("-np=m")
    assert tried["segs"] + tried["subsectors"] <= usual["segs"] + usual["subsectors"]


def test_splits_prefer_whole_coordinates_unless_that_is_off(zennode):
    def off_line(switch):
        built = zennode(read_wad(iwad("freedm")), switch, "map MAP24 -x out.wad")
        ends = ((built.ends(built.lines[seg.line]), built.ends(seg)[0]) for seg in built.segs)
        return sum(judge.cross(judge.minus(b, a), judge.minus(p, a)) != 0 for (a, b), p in ends)

    assert off_line("-ns=a") == off_line("-ns=r") < off_line("-ns=z")


def test_seg_angles(zennode):
    judge.check_segs(zennode(pillars(), "-nc-"))
    built = zennode(pillars(), "-nc")
    for seg in built.segs:
        dx, dy = judge.minus(*built.ends(seg)[::-1])
        assert seg.angle == round(math.atan2(dy, dx) / math.tau * 65536) % 65536 or dx == dy == 0


def test_invisible_lines(zennode):
    drawing = corridor(1)
    for y, textures in enumerate([{}, {"middle": "MIDBARS3"}, {"lower": "BRICK1"}], 10):
        line = drawing.line((9, y), (20, y), 0, 0, texture="-")
        vars(drawing.sides[line.front]).update(textures)
    assert len(drawn(zennode(drawing))) == 10
    assert {side for side in drawn(zennode(drawing, "-ni")) if side[0] > 3} == {(5, 0), (6, 0)}


def transparent_door():
    drawing = corridor(2)  # a convex map would be parted whatever its sectors
    drawing.sides[1].sector = drawing.sector(ceiling=0)
    return drawing


@pytest.mark.parametrize(
    ("switch", "zen", "subsectors"),
    [("", "", 3), ("-nu-", "", 2), ("", "!0,2", 2), ("-nu-", "2", 3), ("-nu-", "all\n!0 - 9", 2)],
)
def test_unique_sectors(zennode, switch, zen, subsectors):
    built = zennode(transparent_door(), switch, zen=f"[MAP01]\n[Unique-Sectors]\n{zen}")
    assert (len(built.subsectors), built.sector_at((30, 30))) == (subsectors, 0)


def test_a_zen_file_as_windows_saves_it(zennode):
    text = "\ufeff# x\n[MAP02]\n[ignore-linedefs]\nall\n[map01] # 1, 2\n\n"
    text += "[other-kind]\n?\n[ignore-linedefs]\n0-1,\t5-999 # ,3\n!6"
    Path("MAP.ZEN").write_text(text, newline="\r\n", encoding="utf-8")
    built = zennode(corridor(2))
    assert {line for line, _ in drawn(built)} == {2, 3, 4, 6}
    assert "MAP.ZEN:7: [other-kind]" in built.err


def test_sectors_that_are_not_to_be_split(zennode):
    drawing = pillars()

    def split(built):
        sides = [seg[3:5] for seg in built.segs]
        return [built.sector_of(*side) for side in sides if sides.count(side) > 1]

    sector = max(split(zennode(drawing)))
    assert sector not in split(zennode(drawing, zen=f"[MAP01]\n[dont-split-sectors]\n{sector}"))


@pytest.mark.parametrize(
    "text",
    ["\n\n5", "[MAP01]\n[ignore-linedefs]\n1,x", "\n\n[MAP01", "[MAP01]\n[ignore-linedefs]\n9-1"],
)
def test_zen_errors_give_file_and_line(zennode, text):
    assert "map.zen:3: " in zennode(corridor(1), status=1, zen=text)


@pytest.mark.parametrize("name", ["zokumbsp.cfg", "ZenNode.cfg"])
def test_config_files(zennode, name):
    Path(name).write_bytes(b"/rz\r\n\r\n  BO=1\r\n-nq2")
    built = zennode(horseshoe())
    assert (hidden_pairs(built), built.blocks()[0]) == (set(), (-8, -8))
    assert hidden_pairs(zennode(horseshoe(), "-rz-"))
    Path(name).write_text("b-\nbogus")
    assert f"{name}:2: unknown switch bogus" in zennode(horseshoe(), status=2)


@pytest.mark.parametrize("line", ["map out.wad", "map map01 map02 -o out", "map -o a none -o b"])
def test_a_mistyped_later_job_stops_the_earlier_ones(zennode, line):
    assert "cannot read" in zennode(corridor(1), "", line, status=1)


def test_keeping_a_lump_that_is_not_there_warns(zennode):
    assert "BLOCKMAP is empty" in zennode(corridor(1), "-b-").err


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("-bo=1s=0g=2", "-bo=1s- -gs=2"), ("-bs=1c=0r=0", "-bsc-r-"), ("-nu=0i=1", "-nu-i")],
)
def test_a_letter_takes_0_and_1(typed, meant):
    first, second = (parse_jobs([*line.split(), "a"], Switches())[0] for line in (typed, meant))
    assert first.switches.options() == second.switches.options()


@pytest.mark.parametrize("odd", "\f\v\x1c\x85\u2028\u2029")
def test_only_cr_and_lf_end_a_comment(zennode, odd):
    for name in ("map.zen", "ZenNode.cfg"):
        Path(name).write_bytes(f"# a{odd}nonsense\r#\r\n".encode())
    Path("map.rej").write_bytes(f"# a{odd}nonsense\r#\r\nwrong".encode())
    assert "map.rej:3: 'wrong'" in zennode(corridor(2), "-rm", status=1)
