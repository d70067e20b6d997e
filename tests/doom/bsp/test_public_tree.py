"""The tree that scripts get, and `info --tree --json`, against the judge's own reading."""

import json
import math
import struct
import typing

import pytest

import bspforge
from bspforge._doom.bsp.node_formats import FORMATS
from bspforge._doom.bsp.public_tree import public_tree
from bspforge._doom.bsp.reject import can_see
from bspforge._doom.bsp.tree import point_on_side
from bspforge._doom.map.entries import load_maps
from bspforge._doom.map.model import Map
from kit.port_judge import SUBSECTOR, PortMap
from kit.random_maps import pillars
from mapkit import corridor, pack_wad

LEAF = 0x8000


@pytest.fixture
def tree_of(tmp_path):
    def read(lumps, **replaced):
        path = tmp_path / "a.wad"
        path.write_bytes(pack_wad([(name, replaced.get(name, data)) for name, data in lumps]))
        (entry,) = load_maps(path, None)
        return public_tree(entry, Map(entry))

    return read


def stored(child):
    return child.index | SUBSECTOR * isinstance(child, bspforge.Subsector)


@pytest.mark.parametrize("name", FORMATS)
def test_every_format_reads_as_the_judge_reads_it(forge, tree_of, name):
    built = forge(pillars(), format=name)
    tree, judged = tree_of(built.wad), PortMap(built.lumps)
    assert (tree.format, stored(tree.root)) == (name, judged.root)
    assert list(tree.vertices) == judged.vertices
    assert [
        (n.x, n.y, n.dx, n.dy, *n.right_box, *n.left_box, stored(n.right), stored(n.left))
        for n in tree.nodes
    ] == judged.nodes
    for subsector, segs in zip(tree.subsectors, judged.subsectors, strict=True):
        assert [(s.start, s.end, s.linedef, s.side) for s in subsector.segs] == [
            seg[:4] for seg in segs
        ]
        assert subsector.sector == judged.sector_of(segs[0].line, segs[0].back)
    points = [(x + 3.25, y - 7.625) for x, y in tree.vertices]
    # Close to a partition the engine rounds, and the judge does not.
    around = (0.5, 0), (-0.5, 0), (0, 0.5), (0, -0.5)
    points = [
        (x, y)
        for x, y in points
        if len({judged.subsector_at((x + dx, y + dy)) for dx, dy in around}) == 1
    ]
    assert len(points) > len(tree.vertices) / 2
    assert [tree.subsector_at(*p).index for p in points] == list(map(judged.subsector_at, points))


def test_maps_without_nodes_and_without_partitions(forge, tree_of):
    assert tree_of(corridor(1).lumps()) is None
    tree = tree_of(forge(corridor(1)).wad, NODES=b"")
    assert tree.nodes == ()
    assert tree.subsector_at(-9000, 5) is tree.root is tree.subsectors[0]
    with pytest.raises(ValueError, match="not a point"):
        tree.subsector_at(math.inf, 0)
    with pytest.raises(AttributeError):
        tree.root.sector = 1


def test_damage_is_an_error(forge, tree_of):
    wad = forge(corridor(4)).wad
    with pytest.raises(bspforge.BspforgeError, match="subsector 0 runs past the last seg"):
        tree_of(wad, SEGS=bytes(12))
    children = (0, LEAF), (LEAF | 1, LEAF | 2)
    nodes = b"".join(struct.pack("<24x2H", *pair) for pair in children)
    with pytest.raises(bspforge.BspforgeError, match="node 0 hangs from a loop"):
        tree_of(wad, NODES=nodes)


def test_a_point_on_a_partition_falls_as_in_the_engine():
    unit = 1 << 16
    assert [point_on_side(0, unit, 0, dy) for dy in (unit, -unit)] == [1, 0]
    assert [point_on_side(unit, 0, dx, 0) for dx in (unit, -unit)] == [0, 1]
    assert point_on_side(unit, unit, unit, unit) == 1
    # FixedMul loses a step this small to the right of the line, but not a whole unit.
    assert [point_on_side(unit + step, unit, unit, unit) for step in (1, unit)] == [1, 0]


def test_the_types_can_be_inspected():
    assert typing.get_type_hints(bspforge.BspTree)["root"] == bspforge.Node | bspforge.Subsector


def test_reject_is_read_by_monster_and_then_player():
    assert [can_see(b"\x02", 3, *pair) for pair in ((0, 1), (1, 0), (2, 2))] == [False, True, True]


def test_info_prints_the_tree_as_json(forge, tree_of, cli):
    tree = tree_of(forge(corridor(2), format="xgl3").wad)
    document = json.loads(cli("info", "a.wad", "--tree", "--json").stdout)
    (record,) = document.pop("maps")
    assert document == {"format": "bspforge-tree", "version": 1}
    assert (record["name"], record["node_format"], record["root"]) == ("MAP01", "xgl3", {"node": 0})
    assert record["nodes"][0]["left"] == {"subsector": tree.root.left.index}
    assert record["subsectors"][0] == {"sector": tree.subsectors[0].sector, "segs": [0, 1, 2, 3]}
    assert [seg["linedef"] for seg in record["segs"]] == [seg.linedef for seg in tree.segs]
    assert record["vertices"] == list(map(list, tree.vertices))

    tree_of(corridor(1).lumps())
    result = cli("info", "a.wad", "--tree", "--json")
    assert (result.returncode, result.stdout) == (1, "")
    assert "a.wad: MAP01: it has no nodes" in result.stderr
