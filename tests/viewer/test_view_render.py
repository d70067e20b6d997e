"""Tiny scenes, judged by their pixels. The camera looks along +x at squares that fill its view."""

import sys
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image

from bspforge import BspforgeError
from bspforge._scene.camera import Camera
from bspforge._scene.materials import SORT_BLENDED, Material, Movement, Sky, Stage, Wave
from bspforge._scene.model import FACE, VERTEX, Pose, Scene, Visibility
from bspforge._viewer.context import offscreen
from bspforge._viewer.culling import Culler
from bspforge._viewer.passes import ADD, FILTER, PREMULTIPLIED, plan_passes
from bspforge._viewer.shot import take_shots
from kit.programs import require

RED, GREEN, BLUE, WHITE, BLACK = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255,) * 3, (0, 0, 0)
YELLOW, GREY = (255, 255, 0), (128, 128, 128)
ALPHA = ("src_alpha", "one_minus_src_alpha")
SIZE = 32
AHEAD = Camera((0, 0, 0))


def picture(*rows, scale=16):
    image = Image.fromarray(np.array(rows, np.uint8))
    return image.resize((image.width * scale, image.height * scale), Image.Resampling.NEAREST)


IMAGES = {
    "quarters": picture([RED, GREEN], [BLUE, WHITE]),
    "tiny": picture([RED, GREEN], [BLUE, WHITE], scale=1),
    "fine": picture(*[[BLACK, WHITE] * 64] * 128, scale=1),
    "holed": picture([(*RED, 255), (*RED, 0)]),
    "red": picture([RED]),
    "green": picture([GREEN]),
}


def material(*stages, **fields):
    return Material("test", stages, **fields)


def squares(*materials, distances=None, images=IMAGES):
    count = len(materials)
    vertices = np.zeros((count, 4), VERTEX)
    corners = np.array([(1, 1, 1), (1, 1, -1), (1, -1, -1), (1, -1, 1)])
    vertices["position"] = np.reshape(distances or [100] * count, (-1, 1, 1)) * corners
    vertices["texture"] = (0, 0), (0, 1), (1, 1), (1, 0)
    vertices["lightmap"] = 0.25, 0.5
    vertices["normal"] = -1, 0, 0
    vertices["colour"] = 255, 128, 0, 64
    indices = (4 * np.arange(count)[:, None] + [0, 1, 2, 0, 2, 3]).astype(np.uint32).ravel()
    faces = np.array([(i, 6 * i, 6) for i in range(count)], FACE)
    lightmap = picture([GREY, BLACK])
    spawns = [Pose((0, 0, 0))]
    return Scene("test", vertices.ravel(), indices, faces, [*materials], images, spawns, lightmap)


@pytest.fixture(scope="module")
def context():
    try:
        made = offscreen()
    except BspforgeError:
        require(False, "OpenGL")
    yield made
    made.release()


@pytest.fixture
def draw(context):
    from bspforge._viewer.renderer import Renderer

    def frame(scene, seconds=0, camera=AHEAD, faces=None, caption=""):
        with context:
            target, renderer = context.simple_framebuffer((SIZE, SIZE)), Renderer(context, scene)
            frame.counts = renderer.draw(target, camera, seconds, faces)
            renderer.caption(target, caption)
            return np.frombuffer(target.read(), np.uint8).reshape(SIZE, SIZE, 3)[::-1].astype(int)

    return frame


def assert_quarters(frame, *colours):
    """The middle of each quarter, in reading order; or one colour for all."""
    assert np.allclose(frame[8::16, 8::16].reshape(4, 3), colours, atol=3), frame[8::16, 8::16]


def moved(kind, *numbers, wave=None, **fields):
    return Stage(("quarters",), movements=(Movement(kind, numbers, wave),), **fields)


def waved(shape):
    return Stage(colour=Wave(shape, 0.5, 0.5, 0.125, 0.25))


STAGES = {  # after a second
    "texture": ([Stage(("quarters",))], RED, GREEN, BLUE, WHITE),
    "lightmap": ([Stage(lightmap=True), Stage(("red",), blend=FILTER)], (128, 0, 0)),
    "added": ([Stage(("red",)), Stage(("green",), blend=ADD)], YELLOW),
    "opaque frame": ([Stage(("red",)), Stage(blend=("zero", "dst_alpha"))], RED),
    "animated": ([Stage(("red", "green"), frequency=3)], GREEN),
    "vertex": ([Stage(colour="vertex")], (255, 128, 0)),
    "inverse": ([Stage(colour="one_minus_vertex")], (0, 127, 255)),
    "vertex alpha": ([Stage(("red",)), Stage(alpha="vertex", blend=ALPHA)], (255, 64, 64)),
    "alpha wave": (
        [Stage(("red",)), Stage(alpha=Wave("sawtooth", 0, 1, 0, 0.5), blend=ALPHA)],
        (255, 128, 128),
    ),
    "sin": ([waved("sin")], (218,) * 3),
    "triangle": ([waved("triangle")], (191,) * 3),
    "square": ([waved("square")], WHITE),
    "sawtooth": ([waved("sawtooth")], (175,) * 3),
    "inversesawtooth": ([waved("inversesawtooth")], (207,) * 3),
    "scroll": ([moved("scroll", 0.5, 0)], GREEN, RED, WHITE, BLUE),
    "clamp": ([moved("scroll", 0.5, 0, clamp=True)], GREEN, GREEN, WHITE, WHITE),
    "scale": ([moved("scale", 0.5, 1)], RED, RED, BLUE, BLUE),
    "rotate": ([moved("rotate", 90)], BLUE, RED, WHITE, GREEN),
    "transform": ([moved("transform", 0, 1, 1, 0, 0.5, 0)], GREEN, WHITE, RED, BLUE),
    "stretch": ([moved("stretch", wave=Wave("sin", -1, 0, 0, 0))], WHITE, BLUE, GREEN, RED),
    "turb": ([moved("turb", wave=Wave("sin", 0, 0.6, 0, 0.2))], WHITE, BLUE, GREEN, RED),
    "environment": ([Stage(("quarters",), coordinates="environment")], GREEN, RED, WHITE, BLUE),
    "cast": ([Stage(("quarters",), coordinates=((0.0075, 0, 0), (0.0025, 0, 0)))], GREEN),
    "later test": (
        [Stage(("green",)), Stage(("holed",), alpha_test="ge128")],
        *(RED, GREEN) * 2,
    ),
}


@pytest.mark.process
class TestDrawing:
    @pytest.mark.parametrize("name", STAGES)
    def test_stages(self, draw, name):
        stages, *colours = STAGES[name]
        assert_quarters(draw(squares(material(*stages)), 1), *colours)

    def test_noise_wanders(self, draw):
        scene = squares(material(waved("noise")))
        assert len({draw(scene, seconds)[0, 0, 0] for seconds in (1, 5, 9)}) == 3

    @pytest.mark.parametrize("blend", [ADD, FILTER, ALPHA, ("one_minus_dst_color", "src_color")])
    def test_one_pass_matches_two(self, draw, blend):
        under = Stage(("quarters",), colour=(0.8, 0.6, 0.4))
        over = Stage(colour=(0.2, 0.5, 0.7), alpha=0.3, blend=blend)
        apart = draw(squares(material(under), material(over)))
        assert np.allclose(draw(squares(material(under, over))), apart, atol=2)

    @pytest.mark.parametrize("blends", [(ALPHA, ADD), (ADD, ALPHA), (ALPHA, PREMULTIPLIED)])
    def test_blended_layers_in_one_pass_match_two(self, draw, blends):
        wall = material(Stage(("quarters",), colour=(0.5, 0.5, 0.5)))
        layers = [Stage(colour=(0.2, 0.3, 0.1), alpha=0.4, blend=blend) for blend in blends]
        assert len(plan_passes(material(*layers))) == 1
        apart = draw(squares(wall, *map(material, layers)))
        assert np.allclose(draw(squares(wall, material(*layers))), apart, atol=2)

    def test_quakes_mipmaps_round_down(self, draw):
        images = {"dim": picture(*[[(9, 9, 9), (10, 10, 10)] * 64] * 128, scale=1)}
        scene = squares(material(Stage(("dim",))), images=images)
        assert (draw(replace(scene, quake_mipmaps=True)) == 9).all()

    @pytest.mark.parametrize(
        ("test", "row"), [("gt0", (RED, BLUE)), ("ge128", (RED, BLUE)), ("lt128", (BLUE, RED))]
    )
    def test_alpha_test(self, draw, test, row):
        grate = material(Stage(("holed",), alpha_test=test))
        scene = squares(grate, material(Stage(colour=(0, 0, 1))), distances=[100, 200])
        assert_quarters(draw(scene), *row * 2)

    def test_depth_rules_and_sort(self, draw):
        red, green = material(Stage(("red",))), Stage(("green",), blend=ADD, depth_write=False)
        glass = material(green, sort=SORT_BLENDED)
        assert_quarters(draw(squares(glass, red, distances=[100, 200])), YELLOW)
        assert_quarters(draw(squares(glass, red, distances=[200, 100])), RED)
        assert_quarters(draw(squares(glass, replace(red, sort=10), distances=[100, 200])), RED)
        equal = material(replace(green, depth_equal=True))
        assert_quarters(draw(squares(equal, red, distances=[100, 200])), RED)
        assert_quarters(draw(squares(equal, red)), YELLOW)

    def test_polygon_offset(self, draw):
        decal = material(Stage(("green",)), polygon_offset=True)
        assert_quarters(draw(squares(decal, material(Stage(("red",))))), GREEN)

    @pytest.mark.parametrize(("cull", "sides"), [("back", [1, 0]), ("front", [0, 1]), ("none", 1)])
    def test_sides(self, draw, cull, sides):
        scene = squares(material(Stage(("red",)), cull=cull))
        cameras = AHEAD, Camera((200, 0, 0), 180)
        assert np.all(np.equal([(draw(scene, 0, c) == RED).all() for c in cameras], sides))

    def test_filters(self, draw):
        def shades(image, **fields):
            return np.unique(draw(squares(material(Stage((image,)), **fields))))

        assert list(shades("tiny", pixelated=True)) == [0, 255]
        assert len(shades("tiny")) > 10
        assert np.allclose(shades("fine", pixelated=True), 128, atol=2)

    def test_box_hides_what_is_behind(self, draw):
        images = IMAGES | {str(i): picture([(40 * i, 0, 0)]) for i in range(1, 6)}
        sky = material(sky=Sky(("quarters", *"12345")), cull="none")
        glass = material(Stage(blend=ADD), sort=SORT_BLENDED)
        scene = squares(sky, glass, material(Stage()), distances=[100, 200, 300], images=images)
        assert_quarters(draw(scene), RED, GREEN, BLUE, WHITE)
        for side, (yaw, pitch) in enumerate([(90, 0), (180, 0), (270, 0), (0, 90), (0, -90)], 1):
            camera, turned = Camera((0, 0, 0), yaw, pitch), squares(sky, images=images)
            right, up, forward = camera.axes()
            turned.vertices["position"] = turned.vertices["position"] @ [forward, -right, up]
            assert_quarters(draw(turned, 0, camera), (40 * side, 0, 0))

    def test_clouds_and_panorama_lie_at_infinity(self, draw):
        clouds = material(moved("scale", 4, 4), Stage(("red",), blend=ADD), sky=Sky())
        for sky in clouds, material(sky=Sky(panorama="quarters")):
            frame = draw(squares(sky))
            assert frame[..., 1].min() < 50 < 200 < frame[..., 1].max()
            assert abs(frame - draw(squares(sky), 0, Camera((50, 10, 0)))).mean() < 2

    def test_default_sky_is_the_background(self, draw):
        camera = Camera((50, 0, 0), 10, 10)
        frame = draw(squares(material(sky=Sky())), 0, camera)
        assert frame[0, 0, 2] > frame[0, 0, 0] + 50
        assert np.allclose(draw(squares(material()), 0, camera), frame, atol=2)
        assert np.allclose(draw(squares(), 0, camera), frame, atol=2)

    def test_only_the_given_faces(self, draw):
        scene = squares(material(Stage(("red",))), material(Stage(("green",))), distances=[9, 99])
        assert_quarters(draw(scene, faces=np.array([1])), GREEN)
        assert draw.counts == (1, 2, 1)

    def test_caption(self, draw):
        frame = draw(squares(material(Stage(("red",)))), caption="H")
        assert frame[:16, :16, 1].max() > 200
        assert (frame[-1] == RED).all()

    def test_shots(self, context):
        scene = squares(material(moved("scroll", 0.3, 0.3)))
        first, second = take_shots(scene, [AHEAD, AHEAD], (SIZE, SIZE))
        assert first == second
        assert_quarters(np.asarray(first), RED, GREEN, BLUE, WHITE)
        with pytest.raises(BspforgeError, match="width and height"):
            take_shots(scene, [AHEAD], (10**6, 1))


def test_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "moderngl", None)
    with pytest.raises(BspforgeError, match="the `view` extra"):
        take_shots(squares(), [AHEAD], (SIZE, SIZE))


@pytest.mark.parametrize(
    ("stages", "sizes"),
    [
        ([Stage(), Stage(blend=FILTER), Stage(blend=ALPHA)], [3]),
        ([Stage(blend=ADD), Stage(blend=ADD), Stage(blend=FILTER)], [2, 1]),
        ([Stage(alpha_test="gt0"), Stage(blend=FILTER)], [1, 1]),
        ([Stage(alpha_test="gt0"), Stage(blend=FILTER, depth_equal=True)], [2]),
    ],
)
def test_stages_share_a_pass_where_they_can(stages, sizes):
    assert [len(each) for each in plan_passes(material(*stages))] == sizes


@pytest.mark.parametrize(
    ("x", "yaw", "faces"),
    [(50, 0, [0, 1, 2, 4]), (50, 180, [0, 1, 4]), (250, 180, [1, 2, 3, 4]), (-50, 0, range(5))],
)
def test_culling(x, yaw, faces):
    """Three rooms in a row, after a solid. Each sees its neighbours; no leaf lists face 4."""
    scene = squares(*[material()] * 5)
    scene.visibility = Visibility(
        planes=np.array([(1, 0, 0, 0), (1, 0, 0, 100), (1, 0, 0, 200)], np.float32),
        children=np.array([(1, ~3), (2, ~0), (~2, ~1)]),
        clusters=np.array([0, 1, 2, -1]),
        bounds=np.array([[(x, -9, -9), (x + 100, 9, 9)] for x in (0, 100, 200, -100)], np.float32),
        starts=np.array([0, 2, 4, 5, 5]),
        faces=np.array([0, 1, 1, 2, 3]),
        seen=np.array([[0b011], [0b111], [0b110]], np.uint8),
    )
    assert list(Culler(scene).visible(Camera((x, 0, 0), yaw), 1)) == list(faces)
