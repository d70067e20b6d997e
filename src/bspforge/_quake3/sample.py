"""The level that is shown when none is named: a courtyard, and a hall behind an arch."""

from collections.abc import Iterator, Sequence

import numpy as np

from bspforge._quake3.ibsp import Table, starts_of
from bspforge._quake3.placement import jump_velocity
from bspforge._quake3.sample_art import sample_images, sample_materials
from bspforge._quake3.sample_light import Lamp, Points, bake, normals_of
from bspforge._scene.camera import Vector
from bspforge._scene.grid import grid_triangles
from bspforge._scene.model import FACE, VERTEX, Physics, Pose, Scene, Solids, Trigger, box_planes

Box = tuple[Vector, Vector]
# A material's name, a grid of points as grid_triangles takes it, and their texture coordinates.
Surface = tuple[str, Points, Points]

_TEXTURE_SIZE = 128
_PAD: Box = (-256, -128, 0), (-128, 0, 4)
_PORTAL: Box = (-64, 1200, 16), (64, 1216, 176)
_SUN = Lamp((-5000, -6000, 8000), (0.76, 0.66, 0.46), 1e6)
_FLAMES: list[Vector] = [
    *((x, 500, 170) for x in (-200, 200)),
    *((x, y, 150) for x in (-148, 148) for y in (760, 1020)),
]


def _courtyard() -> Iterator[tuple[str, Box]]:
    yield "paving", ((-512, -512, -16), (512, 576, 0))
    for x in -528, 512:
        yield "brick", ((x, -512, 0), (x + 16, 512, 352))
        yield "sky", ((x, -512, 352), (x + 16, 512, 768))
    yield "brick", ((-512, -528, 0), (512, -512, 352))
    for y in -528, 512:
        yield "sky", ((-512, y, 352), (512, y + 16, 768))
    yield "sky", ((-512, -512, 768), (512, 512, 784))
    for x in -512, 496:
        yield "stone", ((x, -496, 328), (x + 16, 496, 352))
    for y in -512, 496:
        yield "stone", ((-512, y, 328), (512, y + 16, 352))
    for step in range(8):
        yield "stone", ((288, 32 * step - 192, 0), (512, 32 * step - 160, 16 * step + 16))
    yield "stone", ((288, 64, 0), (512, 512, 128))
    yield "stone", ((-512, 128, 200), (-288, 512, 224))
    for y in 136, 320:
        yield "stone", ((-328, y, 0), (-296, y + 32, 200))
    yield "pad", _PAD


def _hall() -> Iterator[tuple[str, Box]]:
    for x in -512, 128:
        yield "brick", ((x, 512, 0), (x + 384, 576, 352))
    yield "brick", ((-128, 512, 272), (128, 576, 352))
    yield "tiles", ((-320, 576, -16), (320, 1216, 0))
    yield "stone", ((-320, 576, 320), (320, 1216, 336))
    yield "brick", ((-320, 1216, 0), (320, 1232, 320))
    for x in -336, 320:
        yield "brick", ((x, 576, 0), (x + 16, 1216, 320))
    for x in -208, 160:
        for y in 736, 996:
            yield "stone", ((x, y, 0), (x + 48, y + 48, 320))
    yield "stone", ((-128, 1120, 0), (128, 1216, 16))
    for x in -88, 64:
        yield "stone", ((x, 1184, 16), (x + 24, 1216, 176))
    yield "stone", ((-96, 1176, 176), (96, 1216, 200))
    yield "portal", _PORTAL


def _flat(material: str, grid: Points, axis: int) -> Surface:
    return material, grid, np.delete(grid, axis, axis=2) * (1, -1)


def _sides(material: str, box: Box) -> Iterator[Surface]:
    for axis in range(3):
        for end in 0, 1:
            ends = [[np.roll((end, u, v), axis) for u in (1 - end, end)] for v in (0, 1)]
            yield _flat(material, np.array(box, float)[ends, range(3)], axis)


def _arch() -> Iterator[Surface]:
    angles = np.linspace(0, np.pi, 25)

    def curve(y: float, radius: float) -> Points:
        return np.column_stack(
            [-radius * np.cos(angles), np.full(25, y), 128 + radius * np.sin(angles)]
        )

    def band(first: Points, second: Points) -> Surface:
        texels = np.dstack(np.meshgrid(angles / np.pi * 448, (0, 128)))[..., ::-1]
        return "stone", np.array([first, second]), texels

    yield band(curve(584, 128), curve(504, 128))
    yield band(curve(504, 156), curve(584, 156))
    for y, proud, way in (512, 504, 1), (576, 584, -1):
        arc = curve(y, 128)[::way]
        yield _flat("brick", np.array([arc, arc * (1, 1, 0) + (0, 0, 272)]), 1)
        yield band(curve(proud, 128)[::way], curve(proud, 156)[::way])


def _jambs() -> Iterator[tuple[str, Box]]:
    for x in -164, 120:
        yield "stone", ((x, 496, 0), (x + 44, 592, 128))


def _solids(boxes: Sequence[Box]) -> Solids:
    planes = box_planes(np.array(boxes, float).reshape(-1, 6)).astype(np.float32)
    return Solids(planes, np.arange(len(boxes) + 1, dtype=np.int32) * 6)


def _triggers() -> list[Trigger]:
    jump = jump_velocity((-192, -64, 0), (-340, 150, 340), Physics.gravity)
    assert jump
    return [
        Trigger(_solids([((-224, -96, 4), (-160, -32, 12))]), jump),
        Trigger(_solids([((-64, 1184, 16), (64, 1216, 176))]), Pose((400, 400, 129), 225)),
    ]


def sample_scene() -> Scene:
    blocks = [*_courtyard(), *_hall(), *_jambs()]
    shadows = np.array([box for material, box in blocks if material != "sky"], float)
    blocks += [("lamp", ((x - 12, y - 12, z), (x + 12, y + 12, z + 28))) for x, y, z in _FLAMES]
    lamps = [Lamp((x, y - 16, z + 14), (1.0, 0.66, 0.3), 420) for x, y, z in _FLAMES]
    lamps += (
        _SUN,
        Lamp((0, 1150, 96), (0.3, 0.6, 1.3), 480),
        Lamp((-192, -64, 40), (0, 1, 0.5), 200),
    )
    arch = list(_arch())
    surfaces = [side for block in blocks for side in _sides(*block)] + arch
    lightmap, places = bake([grid for _, grid, _ in surfaces], shadows, lamps)

    materials = sample_materials()
    names = [material.name for material in materials]
    parts: list[Table] = []
    triangles = []
    for (_, grid, texels), place in zip(surfaces, places, strict=True):
        part = np.empty(grid.shape[:2], VERTEX)
        part["position"], part["normal"], part["colour"] = grid, normals_of(grid), 255
        part["texture"], part["lightmap"] = texels / _TEXTURE_SIZE, place
        triangles.append(grid_triangles(*part.shape).ravel() + sum(map(len, parts)))
        parts.append(part.ravel())
    vertices = np.concatenate(parts)
    faces = np.empty(len(surfaces), FACE)
    faces["material"] = [names.index(name) for name, _, _ in surfaces]
    faces["count"] = [len(some) for some in triangles]
    faces["first"] = starts_of(faces["count"])[:-1]
    solids = _solids([box for _, box in blocks])
    curved = np.concatenate(triangles[-len(arch) :])
    solids.triangles = vertices["position"][curved].reshape(-1, 3, 3)
    return Scene(
        name="sample",
        vertices=vertices,
        indices=np.concatenate(triangles).astype(np.uint32),
        faces=faces,
        materials=materials,
        images=sample_images(),
        spawns=[Pose((0, -440, 1), 90), Pose((0, 640, 1), 90), Pose((-400, 400, 225), 315)],
        lightmap=lightmap,
        solids=solids,
        triggers=_triggers(),
    )
