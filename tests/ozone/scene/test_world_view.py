"""OZONE worlds in the viewer: pixels with known values, and a body that moves by the zones."""

import math
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bspforge._levels.opening import open_level
from bspforge._levels.sources import identify
from bspforge._scene.body import TICK, Body, Wish
from bspforge._scene.camera import Camera
from bspforge._scene.particles import ParticleSystem
from bspforge._viewer.shot import take_shots
from kit.worlds import GROUND, SAMPLE, TETRAHEDRON, write_world

pytestmark = pytest.mark.usefixtures("_opengl")

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
QUARTERS = Image.fromarray(
    np.array([[RED, GREEN], [BLUE, WHITE]], np.uint8).repeat(8, 0).repeat(8, 1)
)
FILES = {
    **{
        f"{name}.png": colour
        for name, colour in zip("rgbw", (RED, GREEN, BLUE, WHITE), strict=True)
    },
    "faint.png": (255, 0, 0, 100),
    "quarters.png": QUARTERS,
    "oztex/tileset/b.png": GREEN,
    "oztex/tileset/C.png": RED,
    "rock.obj": TETRAHEDRON,
}
BLUE_SKY = "levelinfo 0 0 0 0 0 0 0 b.png\n"
DARK = "light point 999 0 0 0 0 0 0 1\n"
WALL = "box 0 11 0 20 20 2 0"  # its near face fills a view north from the origin
AMBIENT = 0.01


def gamma(light):
    return 255 * min(light, 1) ** (1 / 2.2)


@pytest.fixture
def shoot(tmp_path):
    def shoot(text, view=(0, 0, 0, 180), carve=False, files=None, **options):
        scene = open_level(
            identify([write_world(tmp_path, text, FILES | (files or {}))]), carve=carve
        )
        camera = scene.axes.to_scene(Camera(view[:3], *view[3:]))
        return np.asarray(take_shots(scene, [camera], (65, 65), **options)[0]).astype(int)

    return shoot


def is_colour(pixel, colour):
    return pixel.tolist() == pytest.approx(colour, abs=2.5)


@pytest.mark.parametrize(
    ("keys", "colour"),
    [
        ("tex=w.png", [gamma(AMBIENT)] * 3),
        ("flags=2048 tex=g.png", GREEN),
        ("1 flags=2048", RED),  # capitals sort first
        ("flags=2048", GREEN),
        ("flags=2048 tex=gone.png", GREEN),
        ("flags=2048 tex=w.png facenz_texSlot=1", RED),
        ("flags=2048 tex=w.png facepz_texSlot=1", WHITE),
        ("flags=32", BLUE),
        ("flags=16 facenz_flags=2048", BLUE),
        ("flags=2048 facenz_flags=32", BLUE),
        ("flags=3072 tex=g.png facenz_flags=32", GREEN),
        ("flags=2048 tex=faint.png alpha=0.1", RED),
        ("flags=2112 tex=faint.png cutoff=0.5", BLUE),
        ("flags=2112 tex=faint.png cutoff=0.3", RED),
        ("flags=2176 tex=r.png alpha=0.25", (64, 0, 191)),
        ("flags=2304 tex=faint.png", (100, 0, 155)),
        ("flags=2560 tex=r.png", (0, 0, 0)),
        (
            "flags=16384 tex=r.png glow=0,0.05,0 glowScale=2",
            (2 * gamma(AMBIENT), 2 * gamma(0.1), 0),
        ),
        ("tex=r.png glow=0,1,0", (gamma(AMBIENT), 0, 0)),
        ("flags=8 tex=w.png", BLUE),  # outside any sky zone
        ("flags=8 tex=w.png\nzone sky -1 -1 -1 1 1 1", [gamma(0.55)] * 3),
        ("flags=8 tex=w.png\nzone sky -1 -1 -1 1 1 1\nbox 0 40 0 9 9 9 flags=2048", GREEN),
        ("flags=32768\nbox 0 40 0 9 9 9 flags=2048", BLUE),
        ("flags=32768\nbox 0 5 0 flags=2048", GREEN),
        (
            "flags=32768\nbox 0 40 0 9 9 9 flags=8 tex=r.png\nzone sky -1 -1 -1 1 1 1",
            (gamma(0.55), 0, 0),
        ),
        ("flags=32768\nskybox r.png 0 0 0 100", RED),
    ],
)
def test_each_flag(shoot, keys, colour):
    assert is_colour(shoot(f"{BLUE_SKY}{DARK}{WALL} {keys}")[32, 32], colour)


@pytest.mark.parametrize(
    ("flags", "is_fogged"), [(0, True), (128, True), (256, False), (1 << 26, False)]
)
def test_fog(shoot, flags, is_fogged):
    zone = "zone reverb -1 -1 -1 1 1 1 1 0 255 0 0.1 2 3 0 0 0 0"
    haze = (1 - math.exp(-0.8)) * is_fogged
    pixel = shoot(f"{zone}\n{WALL} tex=r.png flags={2048 | flags}")[32, 32]
    assert is_colour(pixel, (255 * (1 - haze), 255 * haze, 0))


def falloff(far):
    return 1 / (1 + 0.09 * far + 0.032 * far**2)


@pytest.mark.parametrize(
    ("light", "flags", "share"),
    [
        ("directional 80 -60 0 255 0 0 0.5", 0, 0.5 * 0.6),
        ("directional 0 60 0 255 0 0 1", 0, 0),
        ("directional 80 -60 0 255 0 0 0.5", 4096, 0),
        ("point 8 4 0 255 0 0 2 11", 0, 2 * 0.6 * falloff(10)),
        ("point 8 4 0 255 0 0 2 9", 0, 0),
        ("spot 8 4 0 0 10 0 255 0 0 2 0 0.99 0.9", 0, 2 * 0.6 * falloff(10)),
        ("spot 8 4 0 8 10 0 255 0 0 2 0 0.99 0.9", 0, 0),
    ],
)
def test_lights(shoot, light, flags, share):
    pixel = shoot(f"light {light}\n{WALL} tex=w.png flags={flags}")[32, 32]
    assert is_colour(pixel, (gamma(AMBIENT + share), gamma(AMBIENT), gamma(AMBIENT)))


def test_a_definition_makes_a_light_flicker_and_flare(shoot):
    files = {"a.ozls": 'entity "a" : light { stats { effect = 3 flare = 1 } }'}
    text = f"{WALL} tex=w.png\nlight point 0 5 0 255 255 255 0.3 30"
    steady, first, second = (
        shoot(text + name, files=files, seconds=t)
        for name, t in (("", 0), (" name=a", 0), (" name=a", 0.4))
    )
    assert (steady == shoot(text, seconds=0.4)).all()
    assert abs(first - second)[5, 5].max() > 3
    assert first[5, 5, 0] > 1.3 * first[5, 5, 2]
    assert first[32, 32, 0] > steady[32, 32, 0] + 60


def test_a_texture_is_upright_and_east_is_on_the_left_as_in_the_engine(shoot):
    keys = "flags=526336 tex=quarters.png uvScaleU=0.0625 uvScaleV=0.0625"
    picture = shoot(f"{WALL} {keys}\nbox 5 5 0 flags=2048 tex=w.png")
    assert [tuple(picture[at]) for at in ((8, 16), (8, 48), (56, 16), (30, 3))] == [
        RED,
        GREEN,
        BLUE,
        WHITE,
    ]
    assert tuple(shoot(f"{WALL} {keys} uvOffsetU=0.5")[8, 16]) == GREEN
    fallen = shoot(f"{WALL} {keys} panV=-0.25 panU=0.5", seconds=1)
    assert [tuple(fallen[at]) for at in ((8, 16), (40, 16))] == [BLUE, RED]


def test_skies(shoot):
    text = "levelinfo 0 0 0 0 0 0 0 r.png g.png\nzone sky 5 5 5 9 9 9"
    files = {"a.ozls": 'entity "any" : skyzone { skybox = "w.png" }'}
    views = (0, 0, 0, 0), (0, 0, 0, 0, 80), (6, 6, 6, 0)
    assert [tuple(shoot(text, v, files=files)[32, 32]) for v in views] == [GREEN, RED, WHITE]
    boxed = [shoot("skybox g.png 0 0 0 50 topTex=r.png", view)[32, 32] for view in views[:2]]
    assert list(map(tuple, boxed)) == [GREEN, RED]


def test_a_sub_is_drawn_unless_it_carves(shoot):
    text = f"{BLUE_SKY}{WALL} flags=2048 tex=g.png\nsub box 0 11 0 8 8 6 flags=2048 tex=r.png"
    assert tuple(shoot(text)[32, 32]) == RED
    carved = shoot(text, carve=True)
    assert [tuple(carved[32, x]) for x in (32, 20, 5)] == [BLUE, RED, GREEN]


def test_things_always_show_and_aids_on_request(shoot):
    text = f"{BLUE_SKY}pickup A 0 3 0\nlight point 3 5 0 255 0 0 1\nbox -3 5 0 flags=16"
    plain, aided = shoot(text), shoot(text, overlays=["markers", "collision"])
    assert [tuple(plain[32, x]) == BLUE for x in (32, 13, 52)] == [False, True, True]
    assert aided[32, 13, 0] > 100
    assert aided[32, 52, 1] > 20


def test_a_model_is_placed_textured_and_swayed(shoot):
    text = f"{BLUE_SKY}Mesh.Static rock.obj 0 10 -4 0 tex=r.png wind=1\n"
    still = shoot(text)[..., 2] < 100
    assert still[40, 28]
    assert not still[40, 36]
    assert (shoot(text.replace("-4 0", "-4 180"))[..., 2] < 100)[40, 36]
    blown = shoot(text + "WindZone -9 0 -9 9 20 9 1 0 0 5")[..., 2] < 100
    assert (blown[44] == still[44]).all()
    assert np.nonzero(blown[:26])[1].mean() < np.nonzero(still[:26])[1].mean() - 4


def test_particles_follow_their_numbers_and_the_wind(tmp_path, shoot):
    text = "ParticleEmitter a 0 5 0 200 1 2 20 1 1 255 0 0 255 0 0 0 0 0 0 1\n"

    def places(text):
        emitters = open_level(identify([write_world(tmp_path, text)])).emitters
        return ParticleSystem(emitters).at(3.3)[:, :3] / (32, -32, 32) - (0, 5, 0)

    calm = places(text)
    angles = np.degrees(np.arctan2(np.hypot(*calm.T[:2]), calm[:, 2]))
    assert (len(calm), round(angles.max())) == (200, 20)
    assert (places(f"{text}WindZone -1 0 -1 1 9 1 1 0 0 4") - calm).mean(0) == pytest.approx(
        (1.4, 0, 0), abs=0.4
    )
    assert places(text.replace("\n", " gravity=-20"))[:, 2].min() < -6
    assert shoot(BLUE_SKY + text)[28, 32, 0] > 200
    assert shoot(f"{BLUE_SKY}particles snow 300 1 255 0 0")[..., 0].max() > 50


class Player:
    def __init__(self, folder, text):
        self.body = Body(open_level(identify([write_world(folder, text)])))

    def go(self, seconds, **wish):
        """The feet after each tick, in the world's units."""
        track = []
        for _ in range(round(seconds / TICK)):
            self.body.advance(TICK, Wish(**wish))
            track.append(self.body.position)
        return np.array(track) / (32, -32, 32)


EAST = GROUND.replace("-40 -40 0 0", "0 0 0 90")
AROUND = "-9 -9 -9 9 9 99"


@pytest.mark.parametrize(("zone", "rise"), [("", 2.25), (f"zone sky {AROUND} gravity=9 jump=6", 2)])
def test_a_jump(tmp_path, zone, rise):
    player = Player(tmp_path, EAST + zone)
    player.go(0.2)
    assert player.go(1, up=1)[:, 2].max() == pytest.approx(rise, abs=0.02)


@pytest.mark.parametrize(
    ("brush", "is_passed"),
    [
        ("box 5 0 0.5 4 1 9", True),
        ("box 5 0 0.52 4 1.04 9", False),
        ("box 5 0 3.55 4 1 9", True),
        ("box 5 0 3.45 4 1 9", False),
        ("box 5 0 4 1 8 9\nsub box 5 0 2 2 4 3", True),
        ("box 5 0 4 1 8 9 flags=32", False),
        ("box 5 0 4 1 8 9 flags=268435456", True),
    ],
)
def test_the_player_is_3_tall_with_a_step_of_1(tmp_path, brush, is_passed):
    assert (Player(tmp_path, EAST + brush).go(1.5, forward=1)[-1, 0] > 8) == is_passed


def test_falling_swimming_and_climbing(tmp_path):
    def speed(zone, **wish):
        track = Player(tmp_path, f"playerstart 0 0 50\nbox 0 0 -90\nzone {zone}").go(2, **wish)
        return (track[-1, 2] - track[-2, 2]) / TICK

    tall = "-99 -99 0 99 99 99"
    assert speed(f"sky {tall} terminal=5") == pytest.approx(-5, abs=0.2)
    assert speed(f"water {tall}") == pytest.approx(-8 * TICK * 0.95 / 0.05, abs=0.02)
    assert speed(f"water {tall} water_gravity=6 water_drag=0.9") == pytest.approx(-0.9, abs=0.01)
    assert speed(
        f"water {tall} swim_up=4\nzone sky -999 -999 0 999 999 99 swim_up=1", up=1
    ) == pytest.approx(4)
    assert [speed(f"ladder {tall} ladder_speed=8", forward=f) for f in (1, 0, -1)] == pytest.approx(
        [8, 0, -8]
    )


@pytest.mark.parametrize(("start", "height"), [("20 20 0 270", 9), ("5 2 -4 90", 0)])
def test_the_samples_ladder_and_pool_can_be_left(tmp_path, start, height):
    text = f"playerstart {start}\n" + (SAMPLE / "World.ozone").read_text()
    player = Player(tmp_path, text)
    player.go(2.8 if height else 1.6, forward=1, up=not height)
    assert player.go(1.2)[-1, 2] == pytest.approx(height, abs=0.02)


@pytest.mark.parametrize("depth", [np.uint8, np.uint16])
def test_terrain_is_walked(tmp_path, depth):
    ramp = np.linspace([0] * 9, np.iinfo(depth).max, 9)
    Image.fromarray(ramp.astype(depth)).save(tmp_path / "h.png")
    track = Player(tmp_path, "heightmap h.png h.png 0 0 0 2 50 5 50\nplayerstart 0 0 0 180").go(
        3, forward=1
    )
    assert track[-1, 1] > 25
    assert track[-1, 2] == pytest.approx(5 + (track[-1, 1] + 1) / 10, abs=0.4)


def test_the_shot_flags(run, tmp_path, monkeypatch):
    monkeypatch.chdir(SAMPLE)

    def shot(flags=""):
        result = run(f"view World.ozone --shot {tmp_path}/a.png --shot-res 160x90 {flags}")
        assert (result.status, result.err) == (0, "")
        return Path(tmp_path, "a.png").read_bytes()

    assert shot() == shot("--shot-cam 0,-18,2,180 --shot-delay 0")
    assert len({shot(flags) for flags in ("", "--shot-delay 30", "--shot-hud", "--collision")}) == 4
    for words, message in [
        ("view World.ozone --map A", "--map is not for an OZONE world"),
        ("view World.ozone Traps.ozone", "without other files"),
        ("view ../sample.wad --carve", "only for an OZONE world"),
        (f"view ../sample.wad --collision --shot {tmp_path}/a.png", "only for an OZONE world"),
        (f"export World.ozone -o {tmp_path}/a.json", "must end in .ozone or .glb"),
        (f"export World.ozone -o {tmp_path}/a.ozone --carve", "must end in .glb"),
    ]:
        result = run(words)
        assert result.status == 1
        assert message in result.err
