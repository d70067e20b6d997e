import itertools
import re
from pathlib import Path

import pytest
from hypothesis import given

from kit.drawings import horseshoe
from kit.judge import hidden_pairs, visible_pairs
from kit.random_maps import Patchwork, seeds
from mapkit import corridor, doorway, pack_wad

# In a corridor of six, the distance between sectors a and b is abs(a - b).
L1, L3 = doorway(1), doorway(3)
CASES = {
    "BLIND 0 1": lambda a, b: a == 1,
    "blind 2 0, 5  # comment": lambda a, b: a in (0, 5) and abs(a - b) >= 2,
    "S 1 (2)": lambda a, b: b == 2 != a,
    "INV BLIND 2 3": lambda a, b: a == 3 and abs(a - b) < 2,
    "INVERT SAFE 1 3": lambda a, b: a == b == 3,
    "BAND BLIND 2 4 0": lambda a, b: a == 0 and b in (2, 3),
    "BAND SAFE 2 4 0": lambda a, b: b == 0 and a in (2, 3),
    "INVERT BAND SAFE 2 4 0": lambda a, b: b == 0 and a not in (2, 3),
    "BAND BLIND 2 4 0\nBLIND 0 0": lambda a, b: a == 0 and b in (2, 3),
    "BLIND 2 0\nINV BLIND 4 0": lambda a, b: a == 0 and b in (2, 3),
    "SAFE 4 0\nINV SAFE 2 0": lambda a, b: b == 0 and a not in (2, 3),
    "BLIND 0 0 1\nBLIND 5 0": lambda a, b: a == 1 or (a, b) == (0, 5),
    "LENGTH 3": lambda a, b: abs(a - b) > 3,
    "LENGTH 1\nMAP02\nLENGTH 0\nmap01\nLENGTH 4": lambda a, b: abs(a - b) > 4,
    "DISTANCE 128": lambda a, b: abs(a - b) > 2,
    "DISTANCE 129": lambda a, b: abs(a - b) > 3,
    "EXC (0 1) 4 5": lambda a, b: a < 2 and b > 3,
    "EXCLUDE 0 5\nINC 0 4 5\nLENGTH 3": lambda a, b: abs(a - b) > 3 and (a, b) != (0, 4),
    f"LINE {L1}": lambda a, b: min(a, b) <= 1 < max(a, b),
    f"LEFT {L1}": lambda a, b: a <= 1 < b,
    f"RIGHT {L1}": lambda a, b: b <= 1 < a,
    f"BLOCK {L1} {L3}": lambda a, b: min(a, b) <= 1 and max(a, b) > 3,
    f"ONE {L3} {L1}": lambda a, b: b <= 1 and a > 3,
    "DOOR 1": lambda a, b: min(a, b) == 0 and max(a, b) > 3,
    "DOOR 0\nNODOOR 1": lambda a, b: min(a, b) < 3 < max(a, b),
    "GROUP 0 1\nBLIND 2 0": lambda a, b: a < 2 and b > 2,
    f"GROUP 1 2\nLINE {L1}": lambda a, b: min(a, b) == 0 and max(a, b) > 2,
    "BLIND 0 0 1\nVORTEX 0 5": lambda a, b: a == 1,
}


@pytest.mark.parametrize("text", CASES)
def test_option(zennode, text):
    drawing = corridor(6)
    drawing.sectors[1].ceiling = drawing.sectors[3].ceiling = 0
    built = zennode(drawing, "-rm", rej=text)
    pairs = itertools.product(range(6), repeat=2)
    assert hidden_pairs(built) == {pair for pair in pairs if CASES[text](*pair)}
    assert built.err == ""
    assert zennode(built.wad, "-rmbf").wad == built.wad


def test_the_file_is_read_only_when_asked_for(zennode):
    assert not hidden_pairs(zennode(corridor(2), rej="BLIND 0 0"))
    Path("map.rej").unlink()
    assert "no .rej file" in zennode(corridor(2), "-rm").err


def test_include_beats_walls(zennode):
    assert hidden_pairs(zennode(horseshoe(), "-rm", rej="INCLUDE 0 4")) == {(4, 0)}


@given(seeds)
def test_rules_that_forbid_nothing_change_nothing_and_a_line_is_a_wall(
    forge, tmp_path_factory, rng
):
    drawing = Patchwork(rng, size=5, void=0.2, sectors=30).drawing
    sides = drawing.sides
    borders = [
        i
        for i, n in enumerate(drawing.lines)
        if n.flags == 4 and sides[n.front].sector != sides[n.back].sector
    ]
    drawing.sectors[0].ceiling = 0
    chosen = rng.sample(borders, 3)
    path = tmp_path_factory.getbasetemp() / "random.rej"
    path.write_text("DOOR 99\n" + "".join(f"LINE {i}\n" for i in chosen))
    ruled = forge(drawing, rej=path)
    assert (ruled.hidden() == ~visible_pairs(ruled, chosen)).all()


def test_noprocess(zennode):
    old = [*corridor(2).lumps(), ("REJECT", b"\x02")]
    built = zennode(old, "-rm", rej="NOPROCESS\nEXCLUDE 1 1\nLENGTH 0\nASSERT 0 1 1")
    assert hidden_pairs(built) == {(0, 1), (1, 1)}
    assert "map.rej:3: LENGTH has no effect" in built.err
    built = zennode(old, "-rmf", rej="NOPROCESS\nASSERT 0 1 0")
    assert (hidden_pairs(built), "map.rej:2: ASSERT fails" in built.err) == (set(), True)
    assert "wrong size" in zennode(corridor(2), "-rm", rej="NOPROCESS").err
    Path("other.wad").write_bytes(pack_wad([("E1M1", b""), *old[1:]]))
    assert hidden_pairs(zennode(corridor(2), "-rm", rej="NOPROCESS OTHER e1m1")) == {(0, 1)}


def test_report(zennode):
    zennode(corridor(3), "-rm", rej="REPORT 1\nBLIND 0 2")
    assert Path("out.rpt").read_text() == "MAP01: sector 0 sees sector 2, 2 borders away\n"


def test_options_without_effect_say_so(zennode):
    built = zennode(corridor(2), "-rm", rej="PERFECT\nPROCESS 1\nPRE 4\nNOMAP\nTRACE 0")
    assert re.findall(r"map.rej:(\d): \w+ has no effect", built.err) == list("12345")


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("BLINK 0 1", "did you mean BLIND"),
        ("IN 0 1", "could be INCLUDE or INVERT"),
        ("INVERT LENGTH 1", "BAND or BLIND or SAFE"),
        ("BLIND 0", "needs another number"),
        ("BLIND 0 (1", "closing bracket"),
        ("LENGTH -1", "needs a whole number"),
        ("LENGTH 1 2", "complete before '2'"),
        ("SAFE 0 2", "no sector 2"),
        ("LINE 0", "linedef 0 is no two-sided line"),
    ],
)
def test_errors_give_file_and_line(zennode, line, message):
    assert re.search(
        f"map.rej:3: .*{message}", zennode(corridor(2), "-rm", status=1, rej=f"#\n\n{line}")
    )
