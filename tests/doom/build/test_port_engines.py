"""Source ports draw each node format as they draw vanilla's, and from the nodes they are given."""

import itertools
import math
import random
import struct
import zlib

import pytest

import bspforge
from kit import port_judge
from kit.engines import film_dsda, film_vizdoom
from mapkit import Drawing, maps_in, pack_wad, read_wad, rectangle

pytestmark = pytest.mark.process

GL_FORMATS = ["xgln", "zgln", "xgl2", "zgl2", "xgl3", "zgl3"]
ENGINES = {"dsda": film_dsda, "vizdoom": film_vizdoom}
READS = {"dsda": ["deep", "xnod", "znod"], "vizdoom": ["deep", "xnod", "znod", *GL_FORMATS]}
OWN_NODES = "BSP generation took"  # ZDoom builds its own on any doubt

# Look round, run, look round again, and run in a curve.
TOUR = [(0, 32)] * 8 + [(50, 0)] * 24 + [(0, 32)] * 8 + [(50, 4)] * 16

START_LINE, ANCHOR, START_SPOT = 1, 9300, 9301
HALL = 2000
WALLS = ["STARTAN3", "BROWN1", "STONE2", "TEKWALL4", "MARBLE1"]
FLATS = ["FLOOR4_8", "FLAT14", "FLOOR7_1", "FLAT5_4", "FLOOR1_6", "CEIL5_2", "FLAT1"]


def draw_hall(drawing, west=0, south=0):
    """Crooked platforms under crooked canopies, each unlike its neighbours, and low to run over."""
    rng = random.Random(5)
    hall = drawing.room(rectangle(west, south, west + HALL, south + HALL), ceiling=192)
    for x, y in itertools.product(range(200, HALL, 200), repeat=2):
        turn, height = rng.random(), rng.randint(50, 90)
        corners = [
            (west + x + int(90 * math.cos(a)), south + y + int(height * math.sin(a)))
            for a in (turn - math.tau * k / 7 for k in range(7))
        ]
        heights = {"floor": rng.choice([-16, 8, 24]), "ceiling": rng.choice([112, 144, 256])}
        flats = {"floor_flat": rng.choice(FLATS), "ceiling_flat": rng.choice(FLATS)}
        sector = drawing.sector(**heights, **flats, light=rng.choice([160, 208, 255]))
        first, *others = drawing.loop(corners, sector, hall, texture=rng.choice(WALLS))
        for line in others:  # shared sidedefs let a binary map have over 65,535 sides
            line.front, line.back = first.front, first.back
        del drawing.sides[first.back + 1 :]
    return drawing


def hall(**kind):
    return draw_hall(Drawing(things=[(700, 500, 45, 1)], **kind))


def with_tiny_boxes(built):
    """The lumps, spoiled so that no loader notices, though a renderer then skips far subtrees."""
    name = "ZNODES" if "ZNODES" in built.lumps else "SSECTORS" if built.gl else "NODES"
    data, packed = built.lumps[name], built.format.startswith("z")
    body = bytearray(zlib.decompress(data[4:]) if packed else data[4:])
    size = 40 if built.format.endswith("3") else 32
    for end in range(len(body), len(body) - size * len(built.nodes), -size):
        body[end - 24 : end - 8] = struct.pack("<4h", 1, 0, 0, 1) * 2
    return {name: data[:4] + (zlib.compress(body) if packed else body)}


def unlike(film, other):
    """For each frame, the share of its pixels that differ."""
    pairs = zip(film.frames, other.frames, strict=False)
    return [(a != b).any(axis=2).mean() for a, b in pairs]


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    """Returns the map as the judge reads it, with the `path` of its WAD."""

    def run(drawing, **options):
        path = tmp_path_factory.mktemp("port") / "map.wad"
        path.write_bytes(pack_wad(drawing.lumps()))
        bspforge.build(path, options=bspforge.BuildOptions(**options))
        built = port_judge.PortMap(maps_in(read_wad(path))["MAP01"])
        port_judge.check_tree(built)  # an engine may hang on a broken one
        built.path = path
        return built

    return run


@pytest.fixture(scope="module")
def vanilla(build):
    """Each engine's film of the hall with vanilla's nodes."""
    films = {}

    def film(engine):
        if engine not in films:
            films[engine] = ENGINES[engine](build(hall(), format="vanilla").path, TOUR)
            assert OWN_NODES not in films[engine].log
        return films[engine]

    return film


def check_drawn(engine, built, expected):
    """It looks as expected, and it is these nodes that make it so."""
    film = ENGINES[engine](built.path, TOUR)
    assert OWN_NODES not in film.log
    assert max(unlike(film, expected)) < 0.03

    spoiled, path = with_tiny_boxes(built), built.path.with_name("spoiled.wad")
    path.write_bytes(pack_wad([(n, spoiled.get(n, data)) for n, data in read_wad(built.path)]))
    assert max(unlike(ENGINES[engine](path, TOUR[:4]), film)) > 0.5


def test_vizdoom_says_when_it_builds_its_own_nodes(tmp_path):
    (tmp_path / "map.wad").write_bytes(pack_wad(hall(udmf=True).lumps()))
    assert OWN_NODES in film_vizdoom(tmp_path / "map.wad", TOUR[:1]).log


@pytest.mark.parametrize("engine", ENGINES)
def test_the_tour_keeps_changing_its_view(vanilla, engine):
    film = vanilla(engine)
    assert min(unlike(film, film._replace(frames=film.frames[4:]))) > 0.5


@pytest.mark.parametrize(("engine", "name"), [(e, name) for e in READS for name in READS[e]])
def test_a_format_is_drawn_like_vanilla(build, vanilla, engine, name):
    built = build(hall(), format=name)
    assert built.format == name
    check_drawn(engine, built, vanilla(engine))


@pytest.mark.parametrize("name", ["auto", "xgln", "zgl2", "xgl3"])
def test_udmf_is_drawn_like_the_binary_map(build, vanilla, name):
    built = build(hall(udmf=True), format=name)
    assert name in ("auto", built.format)
    check_drawn("vizdoom", built, vanilla("vizdoom"))


def test_fractional_udmf_is_drawn_as_with_the_engine_s_own_nodes(build, tmp_path):
    drawing, rng = hall(udmf=True), random.Random(1)
    drawing.vertices = [(x + rng.random(), y + rng.random()) for x, y in drawing.vertices]
    (tmp_path / "bare.wad").write_bytes(pack_wad(drawing.lumps()))
    built = build(drawing)
    assert built.format in ("xgl3", "zgl3")
    check_drawn("vizdoom", built, film_vizdoom(tmp_path / "bare.wad", TOUR))


@pytest.fixture(scope="module")
def too_big(build):
    """Closed halls by the dozen. The player's comes last, so its records have high numbers."""
    drawing = Drawing(things=hall().things)
    for i, j in itertools.product(range(7, -1, -1), repeat=2):
        draw_hall(drawing, i * (HALL + 48), j * (HALL + 48))
    return build(drawing)


@pytest.mark.parametrize("engine", ENGINES)
def test_a_map_too_big_for_vanilla_is_drawn_by_default(too_big, vanilla, engine):
    assert len(too_big.segs) > 0xFFFF
    check_drawn(engine, too_big, vanilla(engine))


def draw_block(drawing, x, y, sector):
    return drawing.loop(rectangle(x - 24, y - 24, x + 24, y + 24)[::-1], sector, texture="FIREBLU1")


@pytest.mark.parametrize(
    ("engine", "kind", "name"),
    [("dsda", "hexen", "xnod"), ("vizdoom", "hexen", "xnod"), ("vizdoom", "udmf", "auto")],
)
def test_a_polyobject_is_drawn_like_a_pillar_in_its_place(build, vanilla, engine, kind, name):
    """dsda-doom draws it only with its subsector, so the boxes above that must hold it."""
    fixed, moved = hall(), hall(**{kind: True})
    draw_block(fixed, 700, 700, sector=0)
    expected = ENGINES[engine](build(fixed, format="vanilla").path, TOUR)
    assert max(unlike(expected, vanilla(engine))[:8]) > 0.05

    closet = moved.room(rectangle(-400, 0, -200, 200), ceiling=192)
    first, *_ = draw_block(moved, -300, 100, closet)
    first.special, first.tag = START_LINE, 1
    moved.things += [(-300, 100, 1, ANCHOR), (700, 700, 1, START_SPOT)]  # the angle is its number
    check_drawn(engine, build(moved, format=name), expected)
