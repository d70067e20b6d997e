import numpy as np
import pytest

from bspforge import BspforgeError
from bspforge._doom.scene.scene import load_scene
from bspforge._scene.body import Body, Wish
from bspforge._scene.model import Pose
from kit.doom_scenes import facing
from kit.pictures import colour
from kit.programs import iwad
from mapkit import BLOCKING, Drawing, corridor, doorway, rectangle

FORMATS = [{}, {"hexen": True}, {"udmf": True}]


def doorway_parts(scene):
    """Bottom, top and the texture's row at the top, for each wall in a corridor's first doorway."""
    return [
        (*np.unique(v["position"][:, 2]).tolist(), round(100 * v["texture"][:, 1].min()) % 100)
        for _, v in facing(scene, (-1, 0, 0), 64)
    ]


def blocked(solids, point, reach=1):
    planes = solids.planes
    beyond = planes[:, :3] @ point - planes[:, 3] - reach * abs(planes[:, :3]).sum(1)
    return (np.maximum.reduceat(beyond, solids.starts[:-1]) < 0).any()


def leaf_at(visibility, point):
    node = 0
    while node >= 0:
        plane = visibility.planes[node]
        node = visibility.children[node, int(plane[:3] @ point < plane[3])]
    return ~node


@pytest.mark.parametrize("kind", FORMATS)
def test_a_room_is_closed_and_faces_inward(load, kind):
    drawing = Drawing(**kind, things=[(9, 9, 0, 11), (20, 20, 0, 1), (32, 40, 90, 1)])
    drawing.room([(0, 0), (0, 128), (64, 64), (128, 64), (128, 0)], floor=8, ceiling=108)
    scene = load(drawing)
    a, b, c = scene.vertices["position"][scene.indices.reshape(-1, 3)].transpose(1, 0, 2)
    assert (a * np.cross(b, c)).sum() / 6 == pytest.approx(-(128 * 64 + 64 * 32) * 100)
    assert scene.spawns == [Pose((32, 40, 8), 90), Pose((9, 9, 8), 0)]
    assert not scene.notices
    assert not any(blocked(scene.solids, p) for p in [(32, 40, 10), (30, 90, 106), (50, 110, 0)])
    assert all(blocked(scene.solids, p) for p in [(32, 40, 8), (32, 40, 108), (32, 96, 50)])


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (0, [(0, 16, 0), (16, 96, 0), (96, 128, 68)]),
        (8, [(0, 16, 0), (16, 96, 0), (96, 128, 0)]),
        (16, [(0, 16, 12), (16, 96, 20), (96, 128, 68)]),
    ],
)
def test_pegging(load, flags, expected):
    drawing = corridor(2)
    drawing.sectors[1].floor, drawing.sectors[1].ceiling = 16, 96
    line = drawing.lines[doorway(0)]
    line.flags |= flags
    drawing.sides[line.front].middle = "STARTAN3"
    scene = load(drawing)
    assert doorway_parts(scene) == expected
    tests = [material.stages[0].alpha_test for material, _ in facing(scene, (-1, 0, 0), 64)]
    assert tests == [None, "ge128", None]


def test_offsets_move_a_middle_texture_which_does_not_repeat(load):
    drawing = corridor(2, udmf=True)
    drawing.sides[drawing.lines[doorway(0)].front].middle = "STARTAN3"
    text = drawing.textmap().replace("sidedef\n{", "sidedef\n{offsetx=8;offsety=-10;")
    scene = load([("MAP01", b""), ("TEXTMAP", text.encode()), ("ENDMAP", b"")])
    assert doorway_parts(scene) == [(18, 118, 0)]
    ((_, wall),) = facing(scene, (-1, 0, 0), 64)
    columns = zip(wall["position"][:, 1], 32 * wall["texture"][:, 0], strict=True)
    assert set(columns) == {(64, 8), (0, 72)}


def test_walls_have_dooms_contrast(load):
    scene = load(corridor(1))
    north, floor, west = (
        facing(scene, normal)[0][1]["colour"][0, 0] for normal in [(0, -1, 0), (0, 0, 1), (1, 0, 0)]
    )
    assert north < floor < west


def test_no_wall_stands_between_two_skies(load):
    drawing = corridor(2)
    drawing.sectors[1].ceiling = 64
    for sector in drawing.sectors:
        sector.ceiling_flat = "F_SKY1"
    scene = load(drawing, name="MAP12")
    assert doorway_parts(scene) == []
    _, (above, vertices) = facing(scene, (-1, 0, 0), 128)
    assert set(vertices["position"][:, 2]) == {64, 128}
    assert scene.images[above.sky.panorama].getpixel((255, 0)) == colour(2)[:3]


def test_a_shut_sector_and_an_impassable_line_block(load):
    drawing = corridor(3)
    drawing.sectors[1].ceiling = 0
    assert blocked(load(drawing).solids, (96, 32, 50))
    drawing.sectors[1].ceiling = 128
    drawing.lines[doorway(1)].flags |= BLOCKING
    solids = load(drawing).solids
    assert [blocked(solids, (x, 32, 50)) for x in (64, 96, 128)] == [False, False, True]


@pytest.mark.parametrize("udmf", [False, True])
def test_a_teleport_line_works_from_its_front(load, udmf):
    drawing = corridor(4, udmf=udmf, things=[(160, 32, 0, 14), (224, 32, 180, 14)])
    line = drawing.lines[doorway(0)]
    line.special, line.tag = 70 if udmf else 97, 5
    drawing.sectors[3].tag, drawing.sectors[3].floor = 0 if udmf else 5, 8
    lumps = drawing.lumps()
    lumps = [(name, data.replace(b"angle = 180;", b"angle = 180; id = 5;")) for name, data in lumps]
    (trigger,) = load(lumps).triggers
    assert (trigger.effect, trigger.inward) == (Pose((224, 32, 8), 180), (1, 0, 0))
    touched = [blocked(trigger.solids, (x, 32, 28), 16) for x in (48, 64, 96)]
    assert touched == [False, True, False]  # the last is where a body lands on a pad


def test_missing_textures_get_a_checkerboard_and_one_warning(load):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64), texture="GONE", floor_flat="LOST")
    scene = load(drawing)
    (notice,) = scene.notices
    assert notice.message.endswith("GONE, LOST")
    assert len(scene.images["textures/GONE"].getcolors()) == 2
    assert scene.spawns == [Pose((32, 32, 0))]


def test_plain_colours_stand_in_without_an_iwad(load):
    scene = load(corridor(1), art=[("NOTHING", b"")])
    (notice,) = scene.notices
    assert "add the IWAD" in notice.message
    assert len({colour for i in scene.images.values() for colour in i.getcolors()}) == 3


def test_a_map_that_is_all_shut_has_no_faces(load):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64), ceiling=0)
    assert len(load(drawing).faces) == 0


def test_a_broken_map_is_named(load):
    drawing = corridor(1)
    drawing.lines[0].end = 99
    with pytest.raises(BspforgeError, match=r"map\.wad: MAP01: linedef 0"):
        load(drawing)


@pytest.mark.process
def test_freedooms_starts_are_free_and_in_the_leaf_of_their_floor():
    scene = load_scene([str(iwad("freedoom2"))], "map01", None)
    assert not scene.notices
    assert sorted(scene.visibility.faces) == list(range(len(scene.faces)))
    for x, y, z in (spawn.position for spawn in scene.spawns):
        low, high = scene.visibility.bounds[leaf_at(scene.visibility, (x, y, z))]
        assert (low <= (x, y, z)).all()
        assert (high >= (x, y, z)).all()
        assert blocked(scene.solids, (x, y, z))
        assert not blocked(scene.solids, (x, y, z + 28), 15)


def test_the_body_passes_under_56_and_walks_off_a_teleporter(load):
    drawing = corridor(4, things=[(96, 32, 180, 1), (224, 32, 0, 14)])
    drawing.sectors[0].ceiling, drawing.sectors[3].tag = 56, 5
    drawing.lines[doorway(0)].special, drawing.lines[doorway(0)].tag = 97, 5
    body = Body(load(drawing.lumps()))
    for _ in range(20):
        body.advance(0.1, Wish(1, 0, 0))
    assert body.position[0] < 17
