"""bspforge info and bspforge diff."""

import json
import struct

import pytest

import bspforge
from mapkit import corridor, pack_wad

LEAF = 0x8000


@pytest.fixture
def wad(tmp_path):
    def write(name, *nodes, reject=0, more=()):
        lumps = [
            *corridor(4).lumps(),
            ("SEGS", b"".join(struct.pack("<6H", 0, 0, 0, line, 0, 0) for line in (0, 1, 1, 2))),
            ("SSECTORS", bytes(4 * len(nodes) + 4)),
            ("NODES", b"".join(struct.pack("<4h16x2H", *node) for node in nodes)),
            ("REJECT", reject.to_bytes(2, "little")),
        ]
        (tmp_path / name).write_bytes(pack_wad([*lumps, *more]))
        return tmp_path / name

    return write


EVEN = (0, 0, 0, 1, LEAF, LEAF | 1), (9, 0, 1, 1, LEAF | 2, LEAF | 3), (5, 0, 0, 1, 0, 1)
CHAIN = (0, 0, 0, 1, LEAF, LEAF | 1), (9, 0, 1, 1, LEAF | 2, 0), (5, 0, 0, 1, LEAF | 3, 1)


def test_info(wad, cli):
    (even,), (chain,) = bspforge.info(wad("a.wad", *EVEN)), bspforge.info(wad("b.wad", *CHAIN))
    assert list(vars(even).values()) == ["MAP01", 2, 2, 1, 1, 1, 1, 3, 4, 4, "vanilla"]
    assert (chain.max_depth, chain.mean_depth, chain.merit, chain.balance) == (3, 2.25, 0, 0)
    assert json.loads(cli("info", "a.wad", "--json").stdout) == {"maps": [vars(even)]}
    assert cli("info", "a.wad").stdout.splitlines()[1].split()[:3] == ["MAP01", "2", "2.00"]
    outline = cli("info", "a.wad", "--tree").stdout.splitlines()
    assert outline[1:4] == [
        "node 2: (5, 0) along (0, 1)",
        "  node 0: (0, 0) along (0, 1)",
        "    subsector 0",
    ]


@pytest.mark.parametrize(
    ("child", "message"), [(0, "already has a place"), (LEAF | 7, "does not exist")]
)
def test_a_damaged_tree_is_named(wad, child, message):
    with pytest.raises(bspforge.BspforgeError, match=f"a.wad: MAP01: node 0 names .*{message}"):
        bspforge.info(wad("a.wad", (0, 0, 0, 1, LEAF, child)))


def test_partitions_are_compared_as_lines(wad, cli):
    wad("a.wad", *EVEN)
    wad("b.wad", *EVEN[:2], (5, 70, 0, -3, 1, 0))
    result = cli("diff", "a.wad", "b.wad")
    assert (result.returncode, "nodes match" in result.stdout) == (0, True)


def test_differences(wad, cli):
    first = wad("a.wad", *EVEN, reject=0b10)
    second = wad("b.wad", *CHAIN, reject=0b1100_0000, more=corridor(1).lumps("MAP02"))
    both, lonely = bspforge.diff(first, second)
    assert [(place.path, place.second) for place in both.nodes] == [
        ("R", None),
        ("LL", (0, 0, 0, 1)),
    ]
    assert (both.now_hidden, both.now_visible, lonely.only_in) == ({1: (2, 3)}, {0: (1,)}, "second")
    result = cli("diff", "a.wad", "b.wad")
    assert (result.returncode, "MAP01: sector 1 no longer sees 2 3" in result.stdout) == (1, True)
