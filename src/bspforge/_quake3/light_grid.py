"""The light that models get, as Quake 3's R_SetupEntityLighting samples it."""

from itertools import product
from typing import NamedTuple

import numpy as np

from bspforge._quake3.ibsp import Ibsp
from bspforge._quake3.light import brightened
from bspforge._quake3.md3 import directions
from bspforge._quake3.placement import world_entity
from bspforge._scene.effects import Reals

_CELL = 64, 64, 128
_AMBIENT_SCALE, _LEAST_AMBIENT = 0.6, 32
_UNLIT, _SUN = np.full(3, 150.0), np.array((0.45, 0.3, 0.9))  # for a level without a grid
_CORNERS = np.array(list(product((0, 1), repeat=3)))


class ModelLight(NamedTuple):
    """Two colours from 0 to 255, and the direction toward the second's source."""

    ambient: Reals
    directed: Reals
    toward: Reals

    def on(self, normals: Reals) -> Reals:
        directed = np.outer(normals @ self.toward, self.directed).clip(0)
        return np.asarray(np.minimum(self.ambient + directed, 255))


class LightGrid:
    def __init__(self, level: Ibsp) -> None:
        cell = np.array(world_entity(level).vector("gridsize"))
        self._cell = np.where(cell >= 1, cell, _CELL)
        low, high = level.models["box"][0] / self._cell
        self._first = np.ceil(low)
        self._size = (np.floor(high) - self._first + 1).astype(int)
        fits = self._size.min() > 0 and 8 * self._size.prod(dtype=float) == len(level.light_grid)
        self._points = level.light_grid.reshape(*self._size[::-1], 8) if fits else None

    def at(self, position: Reals) -> ModelLight:
        ambient, directed, toward = self._sample(position)
        toward = toward / max(float(np.linalg.norm(toward)), 1e-9)
        return ModelLight(np.minimum(ambient + _LEAST_AMBIENT, 255), directed, toward)

    def _sample(self, position: Reals) -> tuple[Reals, Reals, Reals]:
        if self._points is None:
            return _UNLIT, _UNLIT, _SUN
        cell, part = np.divmod(position / self._cell - self._first, 1)
        corners = cell.clip(0, self._size - 1).astype(int) + _CORNERS
        is_inside = (corners < self._size).all(1)
        x, y, z = corners[is_inside].T
        points = self._points[z, y, x]
        weights = np.where(_CORNERS[is_inside], part, 1 - part).prod(1)
        weights *= points[:, :3].any(1)  # those in walls are black
        weights /= weights.sum() or 1
        ambient, directed = np.split(
            weights @ brightened(points[:, :6].reshape(-1, 3)).reshape(-1, 6), 2
        )
        return ambient * _AMBIENT_SCALE, directed, weights @ directions(points[:, 6:])
