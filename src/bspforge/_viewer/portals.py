"""Which mirror or portal shows, and from where. As in Quake 3, a frame has one at most."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.effects import Portal, Reals
from bspforge._scene.model import Scene
from bspforge._viewer.culling import WHOLE_FRAME, Numbers, Window, spans
from bspforge._viewer.viewpoint import Viewpoint

_LEAST_DEPTH = 0.01  # in front of the eye


class PortalView(NamedTuple):
    portal: Portal
    viewpoint: Viewpoint
    window: Window


class Portals:
    def __init__(self, scene: Scene) -> None:
        self._portals = [(portal, *_triangles(scene, portal)) for portal in scene.portals]

    def view(self, seen: Viewpoint, seconds: float, shown: NDArray[np.bool_]) -> PortalView | None:
        """Through the one that takes most of the frame. `shown` has a flag for each face."""
        found = []
        for portal, faces, triangles in self._portals:
            triangles = triangles[shown[faces]]
            is_before = (seen.eye - portal.entrance.origin) @ portal.entrance.axes[0] > 0
            if not len(triangles) or not is_before:
                continue
            is_near = np.linalg.norm(triangles - seen.eye, axis=2).min() <= portal.reach
            if is_near and (window := _window(triangles, seen.matrix)):
                found.append((portal, window))
        if not found:
            return None
        portal, window = max(found, key=lambda pair: _area(pair[1]))
        return PortalView(portal, _through(portal, seen, seconds), window)


def _area(window: Window) -> float:
    return (window.right - window.left) * (window.top - window.bottom)


def _triangles(scene: Scene, portal: Portal) -> tuple[Numbers, Reals]:
    """Each triangle's face, and its corners; at both ends of its swing if a wave moves it."""
    faces = scene.faces[list(portal.faces)]
    corners = scene.indices[spans(faces["first"].astype(np.intp), faces["count"].astype(np.intp))]
    triangles = scene.vertices["position"][corners].reshape(-1, 3, 3).astype(float)
    owners = np.repeat(portal.faces, faces["count"] // 3)
    waves = [d.wave for m in faces["material"] for d in scene.materials[m].deforms if d.wave]
    if not waves:
        return owners, triangles
    swing = portal.entrance.axes[0] * max(abs(wave.base) + abs(wave.amplitude) for wave in waves)
    return np.tile(owners, 2), np.vstack([triangles - swing, triangles + swing])


def _window(triangles: Reals, matrix: Reals) -> Window | None:
    """The part of the frame that the triangles may cover."""
    starts = (triangles @ matrix[:, :3].T + matrix[:, 3])[..., [0, 1, 3]]
    ends = starts[:, [1, 2, 0]]
    is_ahead = starts[..., 2] > _LEAST_DEPTH
    crosses = is_ahead != (ends[..., 2] > _LEAST_DEPTH)
    start, end = starts[crosses], ends[crosses]
    cuts = start + (end - start) * (_LEAST_DEPTH - start[:, 2:]) / (end - start)[:, 2:]
    points = np.vstack([starts[is_ahead], cuts])
    if not len(points):
        return None
    points = points[:, :2] / points[:, 2:]
    low, high = np.maximum(points.min(0), WHOLE_FRAME[:2]), np.minimum(points.max(0), 1)
    return Window(*low.tolist(), *high.tolist()) if (low < high).all() else None


def _through(portal: Portal, seen: Viewpoint, seconds: float) -> Viewpoint:
    transform = portal.transform(seconds)
    turn = transform[:3, :3]
    matrix = seen.matrix @ np.linalg.inv(transform)
    # The exit's plane becomes the near one, which cuts off what stands between it and the eye.
    # It is scaled so that nothing within the frame is ever beyond the far one.
    normal = -portal.exit.axes[0]
    longest_ray = np.sqrt(1 + (1 / np.square(matrix[:2, :3]).sum(1)).sum())
    matrix[2] = np.append(normal, -normal @ portal.exit.origin) * 1.99 / longest_ray - matrix[3]
    eye = turn @ seen.eye + transform[:3, 3]
    return Viewpoint(matrix, eye, seen.axes @ turn.T, bool(np.linalg.det(turn) < 0))
