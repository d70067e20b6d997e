"""Bezier patches as triangles.

Every curved span is cut into the same number of steps, so patches that share an edge agree on it.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3.ibsp import Numbers, Table, check_total
from bspforge._scene.model import VERTEX

STEPS = 8
MAX_PATCHES = 20_000
MAX_SIDE = 129  # control points
MAX_POINTS = 1_000_000  # of all patches, once cut

_STRAIGHT = 0.01  # how far a middle control point may be from half way


@lru_cache(256)
def _weights(curved: tuple[bool, ...]) -> NDArray[np.float64]:
    """For each point along a row of spans, how much each control point counts."""
    rows = []
    for span, is_curved in enumerate(curved):
        t = np.arange(STEPS if is_curved else 1) / STEPS
        rows.append(np.zeros((len(t), 2 * len(curved) + 1)))
        rows[-1][:, 2 * span : 2 * span + 3] = np.c_[(1 - t) ** 2, 2 * t * (1 - t), t**2]
    return np.vstack([*rows, np.eye(2 * len(curved) + 1)[-1]])


def _weights_along(points: NDArray[np.float64]) -> NDArray[np.float64]:
    bulge = np.abs(points[1::2] - (points[:-1:2] + points[2::2]) / 2).max(axis=(1, 2))
    return _weights(tuple((bulge > _STRAIGHT).tolist()))


@lru_cache(64)
def grid_triangles(height: int, width: int) -> Numbers:
    """Over rows of points that run rightward and upward, seen from the front."""
    corners = np.arange(height * width).reshape(height, width)[:-1, :-1].reshape(-1, 1)
    return np.asarray(corners + np.array([0, 1, width, 1, width + 1, width])).ravel()


def tessellate(controls: Table) -> tuple[Table, Numbers]:
    """From rows of control vertices to vertices and anticlockwise triangles."""
    check_total("faces", max(controls.shape), "points along a patch", MAX_SIDE)
    values = np.concatenate([controls[name] for name in VERTEX.names or ()], 2, dtype=np.float64)
    down, across = _weights_along(values[..., :3]), _weights_along(values[..., :3].swapaxes(0, 1))
    rows = (down @ values.reshape(len(values), -1)).reshape(len(down), -1, values.shape[2])
    points = (across @ rows).reshape(-1, values.shape[2])
    vertices = np.empty(len(points), VERTEX)
    vertices["position"], vertices["texture"] = points[:, :3], points[:, 3:5]
    vertices["lightmap"], normals = points[:, 5:7], points[:, 7:10]
    vertices["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    vertices["colour"] = points[:, 10:].round()
    return vertices, grid_triangles(len(down), len(across))
