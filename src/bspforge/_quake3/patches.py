"""Bezier patches as triangles.

A span is cut into as many steps as its sharpest curve needs. On a patch's edge only the steps that
the edge itself needs are kept, so patches that share an edge agree on it.
"""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from bspforge._quake3.ibsp import Numbers, Table, check_total
from bspforge._scene.grid import grid_triangles
from bspforge._scene.model import VERTEX

STEPS = 16  # at most
MAX_PATCHES = 20_000
MAX_SIDE = 129  # control points
MAX_POINTS = 1_000_000  # of all patches, once cut

_TOLERANCE = 1  # how far a step may lie from its curve
_STRAIGHT = 0.1

Reals = NDArray[np.float64]
Steps = tuple[int, ...]  # of each span


@lru_cache(256)
def _weights(steps: Steps) -> Reals:
    """For each point along a row of spans, how much each control point counts."""
    rows = []
    for span, count in enumerate(steps):
        t = np.arange(count) / count
        rows.append(np.zeros((count, 2 * len(steps) + 1)))
        rows[-1][:, 2 * span : 2 * span + 3] = np.c_[(1 - t) ** 2, 2 * t * (1 - t), t**2]
    return np.vstack([*rows, np.eye(2 * len(steps) + 1)[-1]])


def _steps_along(points: Reals) -> tuple[Steps, Steps, Steps]:
    """The steps of each span: for the whole patch, and for each of its two edges.

    They are powers of two, so that an edge's points are among the patch's.
    """
    # A curve strays from its chord by half of this, and halving the steps quarters that. As in the
    # engine, a control point that only lies unevenly along the chord does not count.
    chords, arms = points[2::2] - points[:-1:2], points[1::2] - points[:-1:2]
    along = (arms * chords).sum(2) / np.maximum(np.square(chords).sum(2), 1e-9)
    bulges = np.linalg.norm(arms - chords * along.clip(0, 1)[..., None], axis=2)
    halvings = np.searchsorted(
        [2 * _TOLERANCE * 4**n for n in range(STEPS.bit_length() - 1)], bulges
    )
    steps = 2**halvings
    # A straight edge opens no gap wherever it is cut. An uneven one, as on the cap of an arch,
    # needs all the cuts, or the triangles beside it would fold over.
    is_uneven = np.linalg.norm(arms - chords / 2, axis=2) > _STRAIGHT
    steps = np.where((bulges < _STRAIGHT) & is_uneven, steps.max(1, keepdims=True), steps)
    return tuple(steps.max(1).tolist()), tuple(steps[:, 0].tolist()), tuple(steps[:, -1].tolist())


def _kept(steps: Steps, fewer: Steps) -> list[int]:
    """For each point of an edge cut into `steps`, the nearest one that `fewer` steps also have."""
    kept: list[int] = []
    for count, left in zip(steps, fewer, strict=True):
        stride, first = count // left, len(kept)
        kept += [first + (point + stride // 2) // stride * stride for point in range(count)]
    return [*kept, len(kept)]


@lru_cache(256)
def _triangles(down: tuple[Steps, Steps, Steps], across: tuple[Steps, Steps, Steps]) -> Numbers:
    height, width = sum(down[0]) + 1, sum(across[0]) + 1
    points = np.arange(height * width).reshape(height, width)
    moved = points.copy()
    for edge, end in (1, 0), (2, -1):
        moved[1:-1, end] = points[_kept(down[0], down[edge])[1:-1], end]
        moved[end, 1:-1] = points[end, _kept(across[0], across[edge])[1:-1]]
    triangles = moved.ravel()[grid_triangles(height, width)]
    return np.asarray(triangles[(triangles != np.roll(triangles, 1, 1)).all(1)].ravel())


def tessellate(controls: Table) -> tuple[Table, Numbers]:
    """From rows of control vertices to vertices and anticlockwise triangles."""
    check_total("faces", max(controls.shape), "points along a patch", MAX_SIDE)
    values = np.concatenate([controls[name] for name in VERTEX.names or ()], 2, dtype=np.float64)
    steps = _steps_along(values[..., :3]), _steps_along(values[..., :3].swapaxes(0, 1))
    down, across = (_weights(each[0]) for each in steps)
    rows = (down @ values.reshape(len(values), -1)).reshape(len(down), -1, values.shape[2])
    points = (across @ rows).reshape(-1, values.shape[2])
    vertices = np.empty(len(points), VERTEX)
    vertices["position"], vertices["texture"] = points[:, :3], points[:, 3:5]
    vertices["lightmap"], normals = points[:, 5:7], points[:, 7:10]
    vertices["normal"] = normals / np.maximum(np.linalg.norm(normals, axis=1, keepdims=True), 1e-9)
    vertices["colour"] = points[:, 10:].round()
    return vertices, _triangles(*steps)
