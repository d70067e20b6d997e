"""Fog, deforms, flares, portals and models, judged by small pictures of the kit's room."""

import random
import zipfile

import numpy as np
import pytest

from bspforge import BspforgeError
from bspforge._quake3.ibsp import FLARE
from bspforge._quake3.load import load_scene
from bspforge._quake3.md3 import read_md3
from bspforge._scene.camera import Camera
from bspforge._viewer.shot import take_shots
from kit import ibsp as kit
from kit.programs import require

SIZE = 64
EAST = Camera((0, 0, 128))
RED, GREEN, BLUE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (0, 0, 0)
ARMOUR = "models/powerups/armor/armor_red.md3"


def plain(colour, *lines):
    return f"{{ map $whiteimage\nrgbGen const ( {colour} )\n{chr(10).join(lines)} }}"


class Room:
    """The kit's room with blue walls, and the files that go with it."""

    def __init__(self, folder):
        self.level, self.folder, self.files = kit.room(), folder, {}
        self.script = f"textures/kit/wall {{ {plain('0 0 1')} }}\n"
        self.level["faces"]["fog"] = -1

    def shader(self, text, name=None):
        name = name or f"t/{len(self.level['shaders'])}"
        self.script += f"{name}\n{{\n{text}\n}}\n"
        return kit.add(self.level, "shaders", name=name.encode())

    def square(self, text, x, half=16, y=0, high=None, **fields):
        """Upright at the camera's height, and facing it."""
        way, high = np.sign(x), high or half
        corners = (1, 1), (-1, 1), (-1, -1), (1, -1)
        points = [(x, y + way * half * a, 128 + high * b) for a, b in corners]
        kit.add_face(self.level, points, self.shader(text), **{"fog": -1, **fields})
        self.level["vertices"]["normal"][-4:] = -way, 0, 0
        self.level["models"]["faces"][0] += 1

    def entity(self, kind, origin, **keys):
        pairs = {"classname": kind, "origin": origin, **keys}.items()
        self.level["entities"] += "{ " + " ".join(f'"{k}" "{v}"' for k, v in pairs) + " }\n"

    def scene(self):
        path = kit.write_pk3(self.folder / "room.pk3", "white", room=self.level)
        with zipfile.ZipFile(path, "a") as archive:
            for name, data in {"scripts/s.shader": self.script, **self.files}.items():
                archive.writestr(name, data)
        return load_scene(path)

    def picture(self, camera=EAST, seconds=0):
        scene = self.scene()
        assert not scene.notices
        try:
            (image,) = take_shots(scene, [camera], (SIZE, SIZE), seconds=seconds)
        except BspforgeError:
            require(False, "OpenGL")
        return np.asarray(image).astype(int)


@pytest.fixture
def room(tmp_path):
    return Room(tmp_path)


def extent(picture, colour=RED):
    """The left, right, top and bottom of a colour, in pixels from the middle."""
    rows, columns = np.nonzero((picture == colour).all(2))
    ends = (columns.min(), columns.max() + 1, rows.min(), rows.max() + 1) if len(rows) else ()
    return tuple(int(end) - SIZE // 2 for end in ends)


def middle(picture):
    return pytest.approx(picture[SIZE // 2, SIZE // 2].tolist(), abs=4)


@pytest.mark.parametrize(("start", "density"), [(-256, 0.5), (192, 0.25)])
def test_fog_thickens_with_the_way_through_it(room, start, density):
    room.shader("surfaceparm fog\nfogParms ( 1 0 0 ) 1024", "t/fog")
    brush = kit.add_brush(room.level, (start, -256, 0), (256, 256, 256))
    room.level["faces"]["fog"] = kit.add(room.level, "fogs", name=b"t/fog", brush=brush, side=0)
    assert middle(room.picture()) == [255 * density, 0, 255 * (1 - density)]


def test_fog_dims_what_is_added(room):
    room.shader("surfaceparm fog\nfogParms ( 1 0 0 ) 512", "t/fog")
    fog = kit.add(room.level, "fogs", name=b"t/fog", brush=-1, side=-1)
    room.square(plain("0 1 0", "blendFunc add"), 128, fog=fog)
    assert middle(room.picture()) == [0, 128, 255]


@pytest.mark.parametrize(
    ("deform", "wanted"),
    [
        ("move 0 0 32 sawtooth 0 1 0 0.5", (-4, 4, -8, 0)),
        ("wave 1e9 sawtooth 0 128 0 0.5", (-8, 8, -8, 8)),
        ("bulge 0 64 1.5708", (-8, 8, -8, 8)),
    ],
)
def test_deforms(room, deform, wanted):
    room.square(f"deformVertexes {deform}\n{plain('1 0 0')}", 128)
    assert extent(room.picture(seconds=1)) == wanted


def test_wobbling_normals_move_a_reflection(room):
    room.square("deformVertexes normal 0.5 1\n{ map t/gone\ntcGen environment }", 32)
    first, second = (take_shots(room.scene(), [EAST], (8, 8), seconds=s) for s in (0, 0.5))
    assert first != second


@pytest.mark.parametrize(("kind", "high"), [("autosprite", 16), ("autosprite2", 48)])
def test_sprites_turn_to_the_eye(room, kind, high):
    room.square(f"deformVertexes {kind}\n{plain('1 0 0')}", 128, high=high)
    room.level["indices"][-6:] = 2, 0, 1, 3, 0, 2  # in some orders the engine twists a beam
    from_the_side = Camera((128, 128, 128), 270)
    assert extent(room.picture(from_the_side)) == (-4, 4, -high // 4, high // 4)
    assert (room.scene().vertices["position"][-4:, 0] == 128).all()


@pytest.mark.parametrize(("wall", "shows"), [(None, True), (110, True), (90, False)])
def test_a_flare_shows_unless_it_is_well_behind_something(room, wall, shows):
    room.shader("{ map textures/kit/wall\nblendFunc add\nrgbGen vertex }", "flareShader")
    if wall:
        room.square(plain("0 0 1"), wall)
    vectors = (1, 0, 0), (0, 0, 0), (-1, 0, 0)
    flare = kit.add(room.level, "faces", kind=FLARE, fog=-1, origin=(128, 0, 128), vectors=vectors)
    kit.extend(room.level, "leaf faces", [flare])
    size = SIZE * (40 / 640 + 8 / 128)
    strength = 150 * (size / (128 + size * 150**0.5)) ** 2
    assert middle(room.picture()) == [255 * strength * shows, 0, 255]
    assert middle(room.picture(Camera((200, 0, 128), 180))) == list(BLUE)


CLEAR = "portal\n" + plain("0 0 0", "blendFunc add", "depthWrite", "alphaGen portal 200")


def test_a_mirror_shows_what_is_before_it_and_not_behind(room):
    room.square(CLEAR, 64, half=48)
    room.square(plain("1 0 0"), -128, half=32, y=64)
    room.square("cull none\n" + plain("0 1 0"), 96)
    assert room.scene().undrawn == ["views in portals that lack their entities (1)"]
    room.entity("misc_portal_surface", "60 0 128")
    picture = room.picture()
    assert (extent(picture), extent(picture, GREEN)) == ((-12, -4, -4, 4), ())
    assert not extent(picture, BLACK)


def test_a_portal_shows_its_cameras_view_from_nearby(room):
    room.square(CLEAR, 64, half=48)
    room.square(plain("1 0 0"), -192, y=32)
    room.entity("misc_portal_surface", "60 0 128", target="there")
    keys = {"targetname": "there", "angle": 180, "roll": 180, "spawnflags": 4}
    room.entity("misc_portal_camera", "-128 0 112", **keys)
    assert extent(room.picture()) == (4, 12, -8, 0)
    assert middle(room.picture(Camera((-180, 0, 128)))) == list(BLACK)


def test_an_item_drops_turns_and_bobs(room):
    room.files[ARMOUR] = kit.md3()
    room.shader(plain("1 0 0"), "models/kit")
    room.entity("item_armor_body", "128 0 200")
    scene = room.scene()
    (part,) = scene.parts
    assert (part.kind, part.origin) == ("item", pytest.approx((128, 0, 15), abs=0.2))
    assert scene.vertices["position"][-4:].mean(0) == pytest.approx((128, 0, 19), abs=0.2)
    low = Camera((64, 0, 19))
    heights = {extent(room.picture(low, turns * 2.048))[2:] for turns in (0, 1)}
    assert heights == {(-10, 6), (-8, 8)}
    assert extent(room.picture(low, 1.024)) == ()


def test_models_are_lit_by_the_grid(room):
    room.files[ARMOUR] = kit.md3("textures/kit/white")
    room.shader("{ map $whiteimage\nrgbGen lightingDiffuse }", "textures/kit/white")
    room.entity("item_armor_body", "128 0 128", spawnflags=1)
    from_the_west = [20, 0, 0, 0, 25, 0, 64, 128]
    kit.extend(room.level, "light grid", from_the_west * 9 * 9 * 3)
    wanted = [32 + 0.6 * 80, 32 + 100, 32]
    assert middle(room.picture()) == wanted
    assert room.scene().vertices["colour"][-1, :3].tolist() == pytest.approx(wanted, abs=1)


def test_what_the_game_does_not_show_is_named(room):
    room.files |= {ARMOUR: kit.md3(), "models/powerups/armor/shard.md3": kit.md3()[:200]}
    room.shader(plain("1 0 0"), "models/kit")
    for keys in {"team": "a"}, {"team": "a"}, {"targetname": "b"}, {"notfree": 1}:
        room.entity("item_armor_body", "0 0 64", **keys)
    room.entity("item_armor_body", "0 0 8")
    room.entity("item_armor_shard", "0 0 64")
    scene = room.scene()
    assert len(scene.parts) == 1
    assert scene.undrawn == [
        "items of other kinds of game (1)",
        "items that wait for a trigger or their turn (2)",
        "items without a model (1)",
        "items that start in a solid (item_armor_body at 0,0,8)",
    ]
    (notice,) = scene.notices
    assert "shard.md3: its surfaces lie outside the file" in notice.message.lower()


def test_a_movers_model_goes_with_it(room):
    room.files["models/fan.md3"] = kit.md3()
    room.shader(plain("1 0 0"), "models/kit")
    keys = '"classname" "func_rotating" "origin" "128 0 128" "speed" 60 "model2" "/models/fan.md3"'
    kit.add_model(room.level, keys, (-1, -1, -1), (1, 1, 1), kit.NODRAW)
    assert extent(room.picture()) == (-4, 4, -4, 4)
    assert extent(room.picture(seconds=1))[:2] == (-2, 2)
    assert room.scene().undrawn == []


def test_damaged_models_load_or_give_an_error():
    chance, outcomes = random.Random(0), set()
    for _ in range(300):
        data = bytearray(kit.md3())
        data[chance.randrange(len(data))] = chance.choice([0, 1, 127, 255])
        try:
            meshes = read_md3(bytes(data)).meshes
            outcomes.add(all(mesh.indices.max() < len(mesh.vertices) for mesh in meshes))
        except BspforgeError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}


def test_missing_textures_share_one_warning(room):
    room.square("{ map t/b } { map t/a }", 64)
    (notice,) = room.scene().notices
    assert notice.message == "2 textures are missing; --data says where to look: t/a, t/b"


def test_the_cap_of_an_arch_does_not_fold_over(room):
    curve, corner = [(0, 0, 9), (0, 200, 9), (200, 200, 9)], (0, 200, 9)
    kit.add_face(room.level, [*curve, *[curve[0], corner, corner] * 2], width=3, height=3)
    room.level["models"]["faces"] += 1
    scene = room.scene()
    points = scene.vertices["position"][scene.indices[scene.faces["first"][-1] :]]
    areas = np.cross(points[1::3] - points[::3], points[2::3] - points[::3])[:, 2] / 2
    assert abs(areas).sum() == pytest.approx(200 * 200 / 6, rel=0.05)


def test_a_straight_patch_is_not_divided(room):
    uneven = [(x, y, 9) for y in (0, 10, 200) for x in (0, 190, 200)]
    kit.add_face(room.level, uneven, width=3, height=3)
    room.level["models"]["faces"] += 1
    assert room.scene().faces["count"][-1] == 6
