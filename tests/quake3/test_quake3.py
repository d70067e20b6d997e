"""Quake 3 levels as Scenes."""

import random
import struct
from pathlib import Path

import numpy as np
import pytest

from bspforge import BspforgeError
from bspforge._quake3.config import read_config
from bspforge._quake3.ibsp import LUMPS
from bspforge._quake3.load import describe, load_scene
from bspforge._quake3.sample import sample_scene
from bspforge._scene.body import Body, Wish
from bspforge._scene.camera import Camera
from bspforge._scene.model import Pose
from bspforge._viewer.culling import Culler
from kit import ibsp as kit
from kit.programs import require


@pytest.fixture
def load(tmp_path):
    def load(level):
        path = tmp_path / "room.bsp"
        path.write_bytes(level if isinstance(level, bytes) else kit.encode(level))
        return load_scene(path)

    return load


def corners(scene, face=None):
    first, count = (0, len(scene.indices)) if face is None else scene.faces[face].tolist()[1:]
    return scene.vertices[scene.indices[first : first + count]].reshape(-1, 3)


def fronts(triangles):
    a, b, c = triangles["position"].swapaxes(0, 1)
    return np.cross(b - a, c - a)


def assert_sound(scene):
    assert (scene.indices < len(scene.vertices)).all()
    assert (scene.faces["first"] + scene.faces["count"] <= len(scene.indices)).all()
    assert (scene.faces["material"] < len(scene.materials)).all()
    for name in "position", "texture", "lightmap":
        assert np.isfinite(scene.vertices[name]).all()
    assert scene.solids.starts[-1] == len(scene.solids.planes)
    assert scene.spawns


@pytest.mark.parametrize("version", [46, 47])
def test_room(load, version):
    scene = load(kit.encode(kit.room(), version))
    assert_sound(scene)
    triangles = corners(scene)
    inward = (0, 0, 128) - triangles["position"][:12, 0]
    assert ((fronts(triangles[:12]) * inward).sum(axis=1) > 0).all()
    assert (fronts(triangles[12:])[:, 2] > 0).all()
    assert scene.spawns == [Pose((0, 0, 9), 90)]
    assert (len(scene.solids.starts), len(scene.solids.triangles)) == (7, 2 * 8)


def test_light_is_brightened_and_never_bleeds(load):
    level = kit.room()
    level["faces"]["lightmap"][1] = kit.extend(
        level, "lightmaps", np.full((1, 128, 128, 3), (200, 100, 0))
    )
    level["vertices"]["lightmap"][:8] = [(0, 0), (0, 1), (1, 1), (9, -9)] * 2
    scene = load(level)
    pixels = np.asarray(scene.lightmap)
    for face, colour in enumerate([(192, 192, 192), (255, 127, 0)]):
        places = corners(scene, face)["lightmap"].reshape(-1, 2) * scene.lightmap.size
        for x, y in places.round().astype(int):
            assert (pixels[y - 1 : y + 1, x - 1 : x + 1] == colour).all()
    assert (scene.vertices["colour"] == (128, 128, 128, 32)).all()


def test_leaves_list_and_hold_the_drawn_faces(load):
    level = kit.room()
    level["faces"]["shader"][0] = kit.NODRAW
    scene = load(level)
    seen = scene.visibility
    assert len(scene.faces) == 6
    assert (seen.starts.tolist(), seen.faces.tolist()) == ([0, 6, 11], [*range(6), *range(5)])
    assert (seen.bounds == [(-256, -256, 0), (256, 256, 256)]).all()


def test_faces_behind_the_eye_or_turned_away_are_culled(load):
    culler = Culler(load(kit.room()))
    assert culler.visible(Camera((10, 0, 128)), 1).tolist() == [1, 4, 5, 6]
    assert culler.visible(Camera((300, 0, 128), 180), 1).tolist() == [0, 2, 3, 4, 5, 6]


def test_patches_agree_along_a_shared_edge(load):
    level = kit.room()
    edge = np.array([(0.1, 0, 0), (3.3, 17.7, 9.1), (0.7, 40, 1.3), (0.7, 50, 1.3), (0.7, 60, 1.3)])
    wild = edge * (1, 1, 40) + (90, 0, 0)
    kit.add_face(level, [*edge, *(edge + wild) / 2, *wild], width=5, height=3)
    turned = [(x - out, y, z) for x, y, z in edge[::-1] for out in (0, 10, 20)]
    kit.add_face(level, turned, width=3, height=5)
    level["models"]["faces"] = 9
    scene = load(level)
    one, other = ({*map(tuple, corners(scene, i)["position"].reshape(-1, 3))} for i in (7, 8))
    # The wild side needs 8 steps, but the edge only 4, and 1 where it is straight.
    assert {p for p in one if p[0] < 5} == {p for p in other if p[0] > -5}
    assert len(one & other) == 4 + 1 + 1
    assert len({p for p in one if p[0] > 80}) > 8


def test_models_and_triggers(load):
    level, box = kit.room(), ((-8, -8, -8), (8, 8, 8))
    kit.add_model(level, '"classname" "func_static" "origin" "100 0 50"', *box)
    kit.add_model(level, '"classname" "func_door"', *box)
    kit.add_model(level, '"classname" "trigger_push" "target" "top"', *box)
    kit.add_model(level, '"classname" "trigger_teleport" "target" "TOP"', *box, kit.TRIGGER)
    level["entities"] += '{ "targetname" "top" "origin" "50 0 100" "angle" "45" }'
    scene = load(level)
    assert len(scene.faces) == 9
    assert corners(scene, 7)["position"].max(axis=(0, 1)).tolist() == [108, 8, 58]
    assert scene.solids.planes[36:, 3].tolist() == [-92, 108, 8, 8, -42, 58]
    assert [trigger.effect for trigger in scene.triggers] == [(100, 0, 400), Pose((50, 0, 77), 45)]


def test_a_lethal_trigger_leads_back_to_the_start(load):
    level, box = kit.room(), ((-8, -8, -8), (8, 8, 8))
    for keys in ('"dmg" "9999"', '"dmg" "5"', '"dmg" "9999" "spawnflags" "1"'):
        kit.add_model(level, f'"classname" "trigger_hurt" {keys}', *box, kit.TRIGGER)
    scene = load(level)
    assert [trigger.effect for trigger in scene.triggers] == scene.spawns[:1]


def test_level_without_a_spawn_starts_in_its_middle(load):
    scene = load(kit.room() | {"entities": ""})
    assert scene.spawns == [Pose((0, 0, 128))]
    assert "no-spawn" in [notice.kind for notice in scene.notices]


def test_choosing_a_map(tmp_path):
    path = kit.write_pk3(tmp_path / "two.pk3", One=kit.room(), two=kit.room())
    assert load_scene(path, "MAPS/one.BSP").name == "one"
    for name in None, "three":
        with pytest.raises(BspforgeError, match=r"two\.pk3: .* one, two$"):
            load_scene(path, name)
    one, two = describe(path)
    assert (one.name, two.name, one.message, one.triangles) == ("one", "two", "Small room", 28)
    assert one.faces == {"polygon": 6, "patch": 1, "mesh": 0, "flare": 0}


def test_where_textures_come_from(tmp_path):
    def colour(*arguments):
        (image,) = load_scene(*arguments).images.values()
        return image.getpixel((0, 0))[:3]

    own = kit.write_pk3(tmp_path / "a.pk3", "red", room=kit.room())
    bare = kit.write_pk3(tmp_path / "b.pk3", None, room=kit.room())
    kit.write_pk3(tmp_path / "z.pk3", "blue")
    (tmp_path / "maps").mkdir()
    (loose := tmp_path / "maps/room.bsp").write_bytes(kit.encode(kit.room()))
    assert colour(own) == colour(bare, None, [own]) == (255, 0, 0)
    assert colour(bare) == colour(loose) == (0, 0, 255)


@pytest.mark.parametrize("lump", LUMPS)
def test_lump_outside_the_file(load, lump):
    data = bytearray(kit.encode(kit.room()))
    struct.pack_into("<2i", data, 8 + 8 * list(LUMPS).index(lump), len(data), 8)
    with pytest.raises(BspforgeError, match=rf"room\.bsp: the {lump} lump: it lies outside"):
        load(bytes(data))


@pytest.mark.parametrize("value", [-9, 2**31 - 1])
@pytest.mark.parametrize(
    ("lump", "field"),
    [
        (lump, field)
        for lump, fields in {
            "planes": [...],
            "nodes": ["plane", "children"],
            "leaves": ["cluster", "first_face", "faces", "first_brush", "brushes"],
            "leaf faces": [...],
            "leaf brushes": [...],
            "models": ["first_face", "faces", "first_brush", "brushes"],
            "brushes": ["first_side", "sides", "shader"],
            "brush sides": ["plane", "shader"],
            "vertices": ["position"],
            "indices": [...],
            "faces": ["shader", "kind", "first_vertex", "vertices", "first_index", "width"],
        }.items()
        for field in fields
    ],
)
def test_damaged_record(load, lump, field, value):
    level = kit.room()
    values = level[lump][field]
    values[...] = np.nan if value < 0 and values.dtype.kind == "f" else value
    with pytest.raises(BspforgeError, match=f"the {lump} lump: record"):
        load(level)


@pytest.mark.parametrize("text", ['{ "a" "b"', '{ "a" }', "a", '{ "model" "*7" }', "{}" * 20_000])
def test_damaged_entities(load, text):
    with pytest.raises(BspforgeError, match="the entities lump"):
        load(kit.room() | {"entities": text})


def test_tree_with_a_loop(load):
    level = kit.room()
    level["nodes"]["children"] = 0, -1
    with pytest.raises(BspforgeError, match=r"the nodes lump: .* not a tree"):
        load(level)


def test_small_file_cannot_list_without_end(load):
    level = kit.room()
    level["leaf faces"] = np.zeros(10_000, np.int32)
    level["leaves"]["faces"] = 10_000
    level["leaves"] = level["leaves"].repeat(1000)
    with pytest.raises(BspforgeError, match=r"the leaves lump: .* the limit is"):
        load(level)


def test_mutations_load_or_give_an_error(load):
    clean, rng, refused = kit.encode(kit.room()), random.Random(1), 0
    light, size = struct.unpack_from("<2i", clean, 8 + 8 * list(LUMPS).index("lightmaps"))
    places = [*range(0, light, 4), *range(light + size, len(clean), 4)]
    for _ in range(200):
        data = bytearray(clean)
        for place in rng.sample(places, 3):
            value = rng.choice([0, 1, 3, -1, 2**31 - 1, -(2**31), rng.getrandbits(31)])
            struct.pack_into("<i", data, place, value)
        try:
            assert_sound(load(bytes(data)))
        except BspforgeError:
            refused += 1
    assert 0 < refused < 200


@pytest.mark.parametrize(
    "text",
    [
        "## Comment\n#map: old\npk3: my maps/a#1.pk3\nmap: maps/dm1.bsp",
        '\ufeffDataFile = "my maps\\a#1.pk3"  # mine\r\n\tMAP\tmaps\\dm1.bsp // this\r\n',
    ],
)
def test_config(tmp_path, text):
    (path := tmp_path / "bsp.cfg").write_bytes(text.encode())
    config = read_config(path)
    assert (Path(config.file), config.map) == (tmp_path / "my maps/a#1.pk3", "maps/dm1.bsp")


def test_config_names_a_bad_line(tmp_path):
    (path := tmp_path / "bsp.cfg").write_text("\nmaps: dm1")
    with pytest.raises(BspforgeError, match=r"bsp\.cfg: line 2"):
        read_config(path)


@pytest.fixture(scope="module")
def sample():
    return sample_scene()


def test_sample(sample):
    assert_sound(sample)
    stages = [stage for material in sample.materials for stage in material.stages]
    assert {name for stage in stages for name in stage.images} == sample.images.keys()


@pytest.mark.process
def test_real_map():
    path = Path("/usr/share/games/openarena/baseoa/pak1-maps.pk3")
    require(path.exists(), "OpenArena")
    scene = load_scene(path, "WrackDM17")
    assert_sound(scene)
    triangles = corners(scene)
    assert ((fronts(triangles) * triangles["normal"].sum(axis=1)).sum(axis=1) > -1).mean() > 0.99
    assert (len(scene.spawns), len(scene.triggers)) == (25, 17)


@pytest.mark.parametrize(
    ("start", "steps", "height"),
    [
        (Pose((400, -260, 1), 90), 15, 128),
        (Pose((-192, -120, 5), 90), 2, 224),
        (Pose((0, 1000, 1), 90), 8, 128),
    ],
    ids=["stairs", "jump pad", "teleporter"],
)
def test_ways_up_in_the_sample(sample, start, steps, height):
    body = Body(sample)
    body.mode = "walk"
    body.place(start)
    for step in range(40):
        body.advance(0.1, Wish(step < steps, 0, 0))
    assert body.position[2] == pytest.approx(height, abs=1)


def test_a_damaged_pk3_that_nobody_named_is_left_out(tmp_path):
    (tmp_path / "download.pk3").write_bytes(b"PK")
    scene = load_scene(kit.write_pk3(tmp_path / "level.pk3", one=kit.room()))
    assert "download.pk3" in scene.notices[0].message
