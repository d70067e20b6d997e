"""The five primitives as meshes, in the file's axes."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bspforge._ozone.statement import Statement
from bspforge._scene.grid import grid_triangles

Reals = NDArray[np.float64]
Numbers = NDArray[np.intp]
_Part = tuple[Reals, Reals, Reals, Numbers]  # a Mesh without its faces

PLANE_SIDE = 10
THINNEST, THICKENED = 0.02, 0.1  # a box thinner than THINNEST on an axis grows by THICKENED

_FACE_OF_AXIS = np.array([0, 4, 2])  # the file's y is the engine's z
_SQUARE = np.array([(0, 0), (1, 0), (1, 1), (0, 1)])
_QUAD = np.array([(0, 1, 2), (0, 2, 3)])


class Mesh(NamedTuple):
    """Triangles with a position, a normal and texture coordinates at each vertex.

    Attributes:
        texture: From an image's top left. Unmirrored once the engine has swapped y and z.
        triangles: Anticlockwise from outside.
        faces: For a brush, the index in FACES of each triangle's face.
    """

    positions: Reals
    normals: Reals
    texture: Reals
    triangles: Numbers
    faces: Numbers = np.zeros(0, np.intp)


def unit(vectors: Reals) -> Reals:
    return np.asarray(vectors / np.linalg.norm(vectors, axis=-1, keepdims=True).clip(1e-30))


def triangle_normals(positions: Reals, triangles: Numbers) -> Reals:
    """Normals that are twice as long as their triangle's area."""
    a, b, c = positions[triangles.T]
    return np.cross(b - a, c - a)


def _faces(normals: Reals) -> Numbers:
    axes = abs(normals).round(9).argmax(1)
    return np.asarray(_FACE_OF_AXIS[axes] + (normals[np.arange(len(axes)), axes] < 0))


def _joined(*parts: _Part) -> Mesh:
    """The parts as one Mesh, without triangles of no area, such as those at a cone's tip."""
    columns = list(zip(*parts, strict=True))
    positions, normals, texture = map(np.vstack, columns[:3])
    firsts = np.cumsum([0, *(len(part[0]) for part in parts)])
    triangles = np.vstack([part[3] + first for part, first in zip(parts, firsts, strict=False)])
    facing = triangle_normals(positions, triangles)
    kept = facing.any(1)
    return Mesh(positions, normals, texture, triangles[kept], _faces(unit(facing[kept])))


def _square(normal: Reals, distance: float) -> _Part:
    """A unit square. Its texture is upright, or on a level square has its top to the south."""
    is_level = abs(normal[2]) > 0.999999
    right = unit(np.cross(normal, (0, -1, 0) if is_level else (0, 0, 1)))
    positions = (_SQUARE - 0.5) @ [right, np.cross(normal, right)] + distance * normal
    return positions, np.tile(normal, (4, 1)), _SQUARE * 1.0, _QUAD


CUBE = _joined(*(_square(normal, 0.5) for normal in np.vstack([np.eye(3), -np.eye(3)])))


def _circle(slices: int) -> Reals:
    """Points on the unit circle. The last is exactly the first."""
    angles = np.arange(slices + 1) % slices * 2 * math.pi / slices
    return np.column_stack([np.cos(angles), np.sin(angles)]).round(15)


def _lathed(profile: Reals, slopes: Reals, slices: int) -> _Part:
    """A profile of radii and heights, rising, turned about z. `slopes` are its normals."""
    circle, rows = _circle(slices), len(profile)

    def turned(pairs: Reals) -> Reals:
        flat = (pairs[:, :1, None] * circle).reshape(-1, 2)
        return np.column_stack([flat, pairs[:, 1].repeat(slices + 1)])

    texture = np.stack(np.meshgrid(np.linspace(1, 0, slices + 1), np.linspace(1, 0, rows)), -1)
    return turned(profile), turned(slopes), texture.reshape(-1, 2), grid_triangles(rows, slices + 1)


def _disc(radius: float, z: float, up: int, slices: int) -> _Part:
    circle, fan = _circle(slices)[:-1], np.arange(1, slices - 1)
    positions = np.column_stack([circle * radius, np.full(slices, z)])
    triangles = np.column_stack([fan * 0, fan, fan + 1])[:, ::up]
    return positions, np.tile((0.0, 0.0, up), (slices, 1)), 0.5 + circle / 2, triangles


@lru_cache(256)
def _cylinder(top: float, bottom: float, height: float, slices: int) -> Mesh:
    slope = unit(np.array([(height, bottom - top)] * 2))
    side = _lathed(np.array([(bottom, -height), (top, 0)]), slope, slices)
    return _joined(side, _disc(top, 0, 1, slices), _disc(bottom, -height, -1, slices))


@lru_cache(128)
def _ball(segments: int) -> Mesh:
    angles = np.linspace(0, math.pi, segments + 1)
    profile = np.column_stack([np.sin(angles), -np.cos(angles)]).round(15)
    return _joined(_lathed(profile, profile, segments))


@lru_cache(256)
def _pyramid(size_x: float, size_y: float, height: float) -> Mesh:
    base, down, texture, quad = _square(np.array([0.0, 0.0, -1.0]), 1)
    base = base * (size_x, size_y, height)
    parts = [(base, down, texture, quad)]
    for side in range(4):
        corners, triangle = np.array([base[side], base[side - 1], (0, 0, 0)]), _QUAD[:1]
        normals = unit(triangle_normals(corners, triangle)).repeat(3, 0)
        parts.append((corners, normals, np.array([(1, 1), (0, 1), (0.5, 0)]), triangle))
    return _joined(*parts)


def _plane(brush: Statement, thickness: float) -> Mesh:
    normal = np.array([brush["nx"], brush["ny"], brush["nz"]])
    normal = unit(normal) if abs(normal).max() > 1e-9 else np.array([0.0, 1.0, 0.0])
    corners, normals, texture, quad = _square(normal, 0)
    if not thickness:
        return _joined((corners * PLANE_SIDE + normal * brush["dist"], normals, texture, quad))
    axes = np.array([corners[1] - corners[0], corners[3] - corners[0], normal])
    positions = CUBE.positions * (PLANE_SIDE, PLANE_SIDE, thickness) @ axes
    return _joined(
        (positions + normal * brush["dist"], CUBE.normals @ axes, CUBE.texture, CUBE.triangles)
    )


def yaw_matrix(degrees: float) -> Reals:
    """A rotation about z, for row vectors. A positive angle turns +x toward -y."""
    cos, sin = (round(f(math.radians(degrees)), 15) for f in (math.cos, math.sin))
    return np.array([(cos, -sin, 0), (sin, cos, 0), (0, 0, 1)])


def position(statement: Statement) -> tuple[float, float, float]:
    return statement["x"], statement["y"], statement["z"]


def rotation(brush: Statement) -> float:
    return float(brush["rot"]) if brush.kind in ("box", "cyl") else 0


def mesh_of(brush: Statement, closed: bool = False) -> Mesh:
    """A brush's mesh. If `closed`, a plane becomes a slab as thick as its collision box."""
    match brush.kind:
        case "box":
            size = brush["sizeX"], brush["sizeY"], brush["height"]
            repeats = 8 if brush["height"] < 1 else 16
            mesh = CUBE._replace(positions=CUBE.positions * size, texture=CUBE.texture * repeats)
        case "cyl":
            mesh = _cylinder(brush["rTop"], brush["rBot"], brush["height"], brush["slices"])
        case "sph":
            mesh = _ball(brush["segments"])
            mesh = mesh._replace(positions=mesh.positions * brush["radius"])
        case "pyr":
            mesh = _pyramid(brush["sizeX"], brush["sizeY"], brush["height"])
        case _:
            mesh = _plane(brush, THICKENED * closed)
    if degrees := rotation(brush):
        turn = yaw_matrix(degrees)
        mesh = mesh._replace(positions=mesh.positions @ turn, normals=mesh.normals @ turn)
    return mesh._replace(positions=mesh.positions + position(brush))


def bounds_of(brush: Statement) -> Reals:
    """The box that it collides as: the lowest corner, then the highest."""
    positions = mesh_of(brush).positions
    low, high = positions.min(0), positions.max(0)
    growth = (high - low < THINNEST - 1e-9) * (THICKENED / 2)
    return np.concatenate([low - growth, high + growth])
