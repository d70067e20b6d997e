import numpy as np
import pytest

from bspforge._scene.body import Body, Wish
from bspforge._scene.camera import Camera
from bspforge._viewer.shot import take_shots
from kit.doom_scenes import ART, facing, outline, redrawn, shown
from kit.pictures import block, colour, patch
from mapkit import Drawing, corridor, doorway, rectangle, texture_lumps

WEST, UP, DOWN = (-1, 0, 0), (0, 0, 1), (0, 0, -1)
WALL = "textures/STARTAN3"
IMP_VIEWS = "A1", "A2A8", "A3A7", "A4A6", "A5", "B0"
SPRITES = [
    *ART,
    ("S_START", b""),
    *((f"TROO{name}", block(20, 50, i, 5, 50)) for i, name in enumerate(IMP_VIEWS, 1)),
    ("GOR2A0", block(8, 84, 7, 4, 84)),
    ("COLUA0", block(8, 40, 8, 4, 40)),
    ("STIMA0", block(8, 8, 9, 4, 8)),
    ("S_END", b""),
]


def control(drawing, special, tag, args=(), **sector):
    """A line of a sector far away, which runs 64 north."""
    first, x = len(drawing.lines), 1000 + 100 * len(drawing.sectors)
    drawing.room(rectangle(x, 0, x + 64, 64), "ROCK", **sector)
    line = drawing.lines[first]
    line.special, line.tag, line.args = special, tag, args
    return line


def edited(drawing, old, new):
    assert old in drawing.textmap()
    return [
        ("MAP01", b""),
        ("TEXTMAP", drawing.textmap().replace(old, new).encode()),
        ("ENDMAP", b""),
    ]


def greys(faces):
    return [int(vertices["colour"][0, 0]) for _, vertices in faces]


def sprite_of(scene, vertices):
    """The last thing's colour, and whether it is mirrored."""
    image = scene.images[scene.materials[scene.faces["material"][-1]].name]
    places = vertices["texture"][-4:]
    return image.getpixel(tuple(places.mean(0) * image.size)), places[0, 0] > places[1, 0]


def test_a_sprite_shows_the_side_that_the_eye_is_on(load):
    scene = load(corridor(1, things=[(32, 32, 90, 3001)]), SPRITES)
    action = scene.actions[0]()
    for (x, y, yaw), index, is_mirrored in [
        ((32, 60, 270), 1, False),
        ((0, 32, 0), 3, False),
        ((60, 32, 180), 3, True),
        ((32, 0, 90), 5, False),
    ]:
        vertices = redrawn(scene, action, Camera((x, y, 41), yaw))
        assert sprite_of(scene, vertices) == (colour(index), is_mirrored)
    assert vertices["position"][-4:].round().tolist() == [
        [27, 32, 0],
        [47, 32, 0],
        [47, 32, 50],
        [27, 32, 50],
    ]
    assert not action.changed_vertices(Camera((32, 0, 41), 90))
    action.advance(10.5 / 35, None)
    assert sprite_of(scene, redrawn(scene, action, Camera((32, 0, 41), 90)))[0] == colour(6)


def test_things_are_lit_hung_and_named(load):
    drawing = corridor(1, things=[(9, 9, 0, kind) for kind in (2011, 2028, 50, 14, 3004, 7777)])
    drawing.sectors[0].light = 128
    scene = load(drawing, SPRITES)
    assert greys(shown(scene))[-3:] == [128, 255, 128]
    assert [(part.kind, part.origin[2]) for part in scene.parts] == [
        ("item", 0),
        ("thing", 0),
        ("thing", 44),
    ]
    assert scene.undrawn == ["things without a sprite (type 3004 7777)"]


def test_dehacked_gives_a_type_its_sprite(load):
    text = b"Doom version = 21\nPatch format = 6\n\nThing 12\nID # = 7777\n"
    scene = load(corridor(1, things=[(32, 32, 0, 7777)]), [*SPRITES, ("DEHACKED", text)])
    assert sprite_of(scene, scene.vertices) == (colour(1), False)


def test_textures_cycle_in_the_order_of_their_list(load):
    drawing = Drawing()
    drawing.room(rectangle(0, 0, 64, 64), "MIDWAY")
    listed = dict.fromkeys(["BLANK", "FIREBLU1", "MIDWAY", "FIREBLU2"], (8, 8, [(0, 0, "SKY1")]))
    ((material, _),) = facing(load(drawing, ART + texture_lumps(listed)), WEST)
    assert material.stages[0].images == tuple(
        f"textures/{n}" for n in ("MIDWAY", "FIREBLU2", "FIREBLU1")
    )
    assert material.stages[0].frequency == 35 / 8


@pytest.mark.parametrize(
    ("kind", "special", "tag", "args", "normal", "texels"),
    [
        ({}, 48, 0, (), (1, 0, 0), (1, 0)),
        ({}, 251, 3, (), UP, (0, 2)),
        ({}, 250, 3, (), DOWN, (0, 2)),
        ({"hexen": True}, 103, 32, (), (1, 0, 0), (0, -0.5)),
        ({"udmf": True}, 223, 3, (0, 0, 160, 128), UP, (-1, 0)),
    ],
)
def test_scrollers(load, kind, special, tag, args, normal, texels):
    drawing = corridor(1, **kind)
    line, drawing.sectors[0].tag = drawing.lines[0], 3
    line.special, line.tag, line.args = special, tag, args
    ((material, _),) = facing(load(drawing), normal)
    (movement,) = material.stages[0].movements
    assert np.multiply(movement.numbers, (32, 100)) / 35 == pytest.approx(texels)


def test_deep_water_from_above_and_below(load):
    drawing = corridor(2)
    pool = drawing.sectors[1]
    pool.floor, pool.floor_flat, pool.tag = -100, "WATER", 3
    control(drawing, 242, 3, floor=-8, floor_flat="ROCK", ceiling_flat="WATER", light=128)
    scene = load(drawing)
    assert outline(facing(scene, UP, 64)) == [("flats/WATER", -8, -8)]
    under = redrawn(scene, scene.actions[0](), Camera((96, 32, -59)))
    faces = facing(scene, UP, 64, under) + facing(scene, DOWN, 64, under)
    assert outline(faces) == [("flats/ROCK", -100, -100), ("flats/WATER", -8, -8)]
    assert greys(faces) == [128, 128]


def test_transfers_of_light_and_sky_and_translucency(load):
    drawing = corridor(2)
    drawing.sectors[1].tag, drawing.sectors[1].ceiling_flat = 3, "F_SKY1"
    control(drawing, 213, 3, light=255)
    drawing.sides[control(drawing, 272, 3).front].upper = "WIDE"
    glass = drawing.lines[doorway(0)]
    glass.special, drawing.sides[glass.front].middle = 260, "ROCK"
    wide = patch(128, [[(0, [x // 256] * 128)] for x in range(1024)])
    scene = load(drawing, [*ART[:-1], ("WIDE", wide), ART[-1]])
    assert greys(facing(scene, UP, 64)) == [255]
    ((sky, _),), ((pane, _),) = facing(scene, DOWN, 64), facing(scene, WEST, 64)
    left_halves = [scene.images[side].getpixel((99, 192)) for side in sky.sky.box[:4]]
    assert left_halves == [colour(quarter)[:3] for quarter in range(4)]
    assert (pane.stages[0].alpha, pane.stages[0].depth_write) == (0.66, False)


@pytest.mark.parametrize(
    ("beyond", "middle", "expected"),
    [
        ({"ceiling": 64}, "-", ["no texture"]),
        ({"floor": 16}, "-", ["no texture"]),
        ({"ceiling": 64, "ceiling_flat": "F_SKY1"}, "-", ["sky"]),
        ({"ceiling": 0}, "ROCK", ["masked/ROCK"]),
    ],
)
def test_a_bare_wall_is_a_fault_unless_it_is_a_trick(load, beyond, middle, expected):
    drawing = corridor(2)
    vars(drawing.sectors[1]).update(beyond)
    line = drawing.lines[doorway(0)]
    line.flags |= 16
    vars(drawing.sides[line.front]).update(upper="-", lower="-", middle=middle)
    assert [name for name, *_ in outline(facing(load(drawing), WEST, 64))] == expected


@pytest.mark.parametrize(
    ("depth", "refers_to_itself", "is_sound"),
    [(24, False, True), (64, False, False), (64, True, True)],
)
def test_the_floor_around_vanillas_deep_water_covers_it(load, depth, refers_to_itself, is_sound):
    drawing = Drawing()
    room = drawing.room(rectangle(0, 0, 192, 192), floor_flat="WATER")
    pit = drawing.sector(floor=-depth)
    drawing.loop(rectangle(64, 64, 128, 128), pit, pit if refers_to_itself else room, texture="-")
    scene = load(drawing)
    water = [v["position"] for m, v in facing(scene, UP) if m.name == "flats/WATER"]
    assert sum(np.ptp(each[:, :2], axis=0).prod() for each in water) == 192**2 - 64**2 * (
        not is_sound
    )
    assert ("no texture" not in scene.images) == is_sound


def ramp(way):
    """The middle of three rooms rises by 32, eastward."""
    drawing = corridor(3, udmf=True, things=[(32, 32, 0, 1)])
    drawing.sectors[2].floor = 32
    if way == "line":
        drawing.lines[doorway(1)].special, drawing.lines[doorway(1)].tag = 181, 1
        return drawing
    drawing.sectors[1].tag = 77
    if way == "equation":
        keys = zip("abcd", (-1, 0, 2, 64 / 5**0.5), strict=True)
        return edited(
            drawing,
            "id = 77;",
            "".join(f"FloorPlane_{k}={v};" for k, v in keys) + "//floorplane_a=9;",
        )
    drawing.lines[doorway(0)].keys = {"id": 5}
    drawing.things.append((96, 32, 0, 9500))
    return edited(drawing, "type = 9500;", "type = 9500; arg0 = 5; height = 16;")


@pytest.mark.parametrize("way", ["line", "equation", "thing"])
def test_a_slope_is_drawn_and_walked_up(load, way):
    scene = load(ramp(way))
    ((_, floor),) = [face for face in shown(scene) if 0 < face[1]["normal"][0, 2] < 1]
    assert floor["position"][:, 2] == pytest.approx((floor["position"][:, 0] - 64) / 2, abs=1e-4)
    ((_, wall),) = facing(scene, (0, 1, 0), 64)
    assert sorted(wall["position"][:, 2].round()) == [0, 32, 128, 128]
    body = Body(scene)
    for _ in range(10):
        body.advance(0.1, Wish(1))
        x, _, z = body.position
        assert z == pytest.approx(np.clip((x + 16 - 64) / 2, 0, 32), abs=0.3)
    assert x > 170


def test_a_triangle_takes_the_heights_of_its_vertices(load):
    drawing = Drawing(udmf=True)
    drawing.room([(0, 0), (0, 64), (64, 0)], floor=8)
    scene = load(edited(drawing, "x = 64.0;", "x = 64.0; zfloor = 0;"))
    floor = next(v for m, v in shown(scene) if m.name == "flats/FLOOR4_8")
    assert sorted(floor["position"].tolist()) == [[0, 0, 8], [0, 64, 8], [64, 0, 0]]


@pytest.mark.parametrize(("kind", "height"), [(1, 20), (3, 0)])
def test_a_3d_floor_has_sides_and_a_shadow_and_bears_the_player_if_solid(load, kind, height):
    drawing = corridor(2, udmf=True, things=[(32, 32, 0, 1)])
    drawing.sectors[1].tag = 3
    control(drawing, 160, 3, (kind, 0, 255), floor=8, ceiling=20, ceiling_flat="WATER", light=128)
    scene = load(drawing)
    assert outline(facing(scene, WEST, 64)) == [("masked/ROCK", 8, 20)]
    assert outline(facing(scene, UP, 64)) == [("flats/FLOOR4_8", 0, 0), ("flats/WATER", 20, 20)]
    assert greys(facing(scene, UP, 64)) == [128, 192]
    assert outline(facing(scene, WEST, 128)) == [(WALL, 0, 20), (WALL, 20, 128)]
    body = Body(scene)
    for _ in range(10):
        body.advance(0.1, Wish(1))
    assert body.position == pytest.approx((112, 32, height), abs=0.2)


@pytest.mark.usefixtures("_opengl")
def test_light_dims_with_distance_as_in_doom(load):
    drawing = Drawing(things=[(32, 32, 0, 1)])
    drawing.room(rectangle(0, 0, 1024, 64), light=128)  # its end wall is a level brighter
    scene = load(drawing)
    for image in scene.images.values():
        image.paste((255, 255, 255), (0, 0, *image.size))
    cameras = [Camera((1024 - far, 32, 64)) for far in (80, 160, 640)]
    seen = [image.getpixel((32, 32))[0] for image in take_shots(scene, cameras, (64, 64))]
    assert seen == pytest.approx([255 * (1 - shade / 32) for shade in (8, 16, 22)], abs=2)
