"""Baking the sample level's light, with shadows from its boxes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._scene.camera import Vector
from bspforge._scene.materials import Rgb

Points = NDArray[np.float64]

_LUXEL = 16
_WIDTH = 256
_AMBIENT = 0.33, 0.34, 0.4


@dataclass(frozen=True)
class Lamp:
    """A point light that fades to nothing at the distance `reach`."""

    position: Vector
    colour: Rgb
    reach: float


def normals_of(grid: Points) -> Points:
    normals = np.cross(np.gradient(grid, axis=1), np.gradient(grid, axis=0))
    return np.asarray(normals / np.linalg.norm(normals, axis=2, keepdims=True))


def _luxels(grid: Points) -> Points:
    """The same surface, with a point about every luxel."""
    for axis in 0, 1:
        known = np.arange(grid.shape[axis])
        length = np.linalg.norm(np.diff(grid, axis=axis), axis=2).sum(axis=axis).max()
        wanted = np.linspace(0, known[-1], int(length / _LUXEL) + 2)
        weights = np.maximum(1 - np.abs(wanted[:, None] - known), 0)
        grid = np.moveaxis(np.tensordot(weights, grid, (1, axis)), 0, axis)
    return grid


def _blocked(points: Points, rays: Points, boxes: Points) -> NDArray[np.bool_]:
    blocked = np.zeros(len(points), bool)
    starts, scale = points.T.copy(), 1 / np.where(rays == 0, 1e-9, rays).T.copy()
    for low, high in boxes[..., None]:
        near, far = (low - starts) * scale, (high - starts) * scale
        enter, leave = np.minimum(near, far).max(axis=0), np.maximum(near, far).min(axis=0)
        blocked |= np.maximum(enter, 0) < np.minimum(leave, 1)
    return blocked


def _light(points: Points, normals: Points, boxes: Points, lamps: Sequence[Lamp]) -> Points:
    light = _AMBIENT * (1.15 + normals @ (0.1, -0.15, 0.2))[:, None]
    for lamp in lamps:
        rays = lamp.position - points
        distances = np.linalg.norm(rays, axis=1)
        facing = (rays * normals).sum(axis=1) / distances
        strength = np.sqrt(facing.clip(0)) * (1 - distances / lamp.reach).clip(0) ** 2
        reached = np.flatnonzero(strength)
        strength[reached[_blocked(points[reached], rays[reached], boxes)]] = 0
        light += strength[:, None] * lamp.colour
    return np.asarray(light)


def _softened(patch: Points) -> Points:
    """Blur the light. The last channel is a weight, so luxels in solids copy their neighbours."""
    patch = np.pad(patch, [(1, 1), (1, 1), (0, 0)], "edge")
    patch = patch[:-2] + 2 * patch[1:-1] + patch[2:]
    patch = patch[:, :-2] + 2 * patch[:, 1:-1] + patch[:, 2:]
    light = patch[..., :3] / patch[..., 3:]
    return np.asarray(255 * light / np.maximum(light.max(axis=2, keepdims=True), 1))


def bake(
    grids: Sequence[Points], boxes: Points, lamps: Sequence[Lamp]
) -> tuple[Image.Image, list[Points]]:
    """The lightmap, and the coordinates on it of each grid's points."""
    patches = [_luxels(grid) for grid in grids]
    normals = np.concatenate([normals_of(patch).reshape(-1, 3) for patch in patches])
    points = np.concatenate([patch.reshape(-1, 3) for patch in patches]) + normals / 2
    buried = _blocked(points, normals / 4, boxes + np.array([[-0.1], [0.1]]))
    weights = np.where(buried, 1e-4, 1)[:, None]
    light = np.c_[_light(points, normals, boxes, lamps) * weights, weights]
    parts = np.split(light, np.cumsum([patch.size // 3 for patch in patches]))

    tiles, places = [], []
    x = y = bottom = 0
    for grid, patch, part in zip(grids, patches, parts, strict=False):
        (height, width, _), (rows, columns, _) = patch.shape, grid.shape
        if x + width > _WIDTH:
            x, y = 0, bottom
        tiles.append((_softened(part.reshape(height, width, 4)).astype(np.uint8), (x, y)))
        across = np.linspace(x + 0.5, x + width - 0.5, columns)
        places.append(np.dstack(np.meshgrid(across, np.linspace(y + 0.5, y + height - 0.5, rows))))
        x, bottom = x + width, max(bottom, y + height)
    lightmap = Image.new("RGB", (_WIDTH, bottom))
    for tile, corner in tiles:
        lightmap.paste(Image.fromarray(tile), corner)
    return lightmap, [place / lightmap.size for place in places]
