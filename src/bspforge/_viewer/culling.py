"""Which faces may show: those of the potentially visible leaves that are in the frustum."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Camera, Vector
from bspforge._scene.effects import Reals
from bspforge._scene.model import Floats, Scene, Visibility

Numbers = NDArray[np.intp]

_CLUSTERS_KEPT = 64
_MARGIN = 1  # the bounds of leaves are rounded


def spans(firsts: Numbers, counts: Numbers) -> Numbers:
    """Each range(first, first + count), end to end."""
    starts: Numbers = np.repeat(firsts + counts - np.cumsum(counts), counts)
    return starts + np.arange(len(starts))


class Window(NamedTuple):
    """A part of the frame, which spans -1 to 1 both ways."""

    left: float
    bottom: float
    right: float
    top: float


WHOLE_FRAME = Window(-1, -1, 1, 1)


class _Leaves(NamedTuple):
    boxes: Floats  # a column each: the centre, then half the size
    counts: Numbers
    faces: Numbers


def _boxes(bounds: Floats) -> Floats:
    low, high = bounds.reshape(-1, 2, 3).transpose(1, 2, 0)
    return np.vstack([(low + high) / 2, (high - low) / 2 + _MARGIN])


class Culler:
    def __init__(self, scene: Scene) -> None:
        self._tree = tree = scene.visibility
        self._unlisted = np.ones(len(scene.faces), bool)
        self._leaves = lru_cache(_CLUSTERS_KEPT)(self._leaves_seen_from)
        if tree:
            self._unlisted[tree.faces] = False
            self._face_boxes = None if tree.face_bounds is None else _boxes(tree.face_bounds)
            self._planes, self._children = tree.planes.tolist(), tree.children.tolist()

    def cluster(self, position: Vector) -> int:
        """The cluster at a position; -1 in a solid, or if the scene has no tree."""
        if not self._tree:
            return -1
        x, y, z = position
        node = 0
        for _ in self._planes:  # no path is longer, unless a damaged tree loops
            a, b, c, distance = self._planes[node]
            node = self._children[node][0 if a * x + b * y + c * z >= distance else 1]
            if node < 0:
                return int(self._tree.clusters[~node])
        return -1

    def visible(self, camera: Camera, aspect: float) -> Numbers:
        """The numbers of the faces to draw, sorted and without repeats."""
        return self.within(camera.position, camera.position, frustum(camera.matrix(aspect)))

    def within(self, position: Vector, eye: Vector | Reals, planes: Reals) -> Numbers:
        """The faces of a position's set that face the eye and reach the front of every plane."""
        if not (tree := self._tree):
            return np.flatnonzero(self._unlisted)
        shown, leaves = np.zeros_like(self._unlisted), self._leaves(self.cluster(position))
        shown[leaves.faces[np.repeat(_reach(leaves.boxes, planes), leaves.counts)]] = True
        if self._face_boxes is not None and tree.face_planes is not None:
            faces = np.flatnonzero(shown)
            is_facing = tree.face_planes.take(faces, 0) @ np.array([*eye, -1], np.float32) > 0
            shown[faces] = is_facing & _reach(self._face_boxes.take(faces, 1), planes)
        return np.flatnonzero(shown | self._unlisted)

    def _leaves_seen_from(self, cluster: int) -> _Leaves:
        tree = self._tree
        assert tree
        counts = np.diff(tree.starts).astype(np.intp)
        leaves = np.flatnonzero(_potentially_visible(tree, cluster) & (counts > 0))
        faces = tree.faces[spans(tree.starts[leaves].astype(np.intp), counts[leaves])]
        return _Leaves(_boxes(tree.bounds[leaves]), counts[leaves], faces.astype(np.intp))


def _potentially_visible(tree: Visibility, cluster: int) -> NDArray[np.bool_]:
    if cluster < 0 or tree.seen is None:
        return np.ones(len(tree.clusters), bool)
    seen = np.unpackbits(tree.seen[cluster], bitorder="little").astype(bool)
    leaves: NDArray[np.bool_] = seen[tree.clusters]
    return leaves & (tree.clusters >= 0)


def frustum(matrix: Reals, window: Window = WHOLE_FRAME) -> Reals:
    """Its four sides, facing inward."""
    x, y, _, w = matrix
    left, bottom, right, top = window
    return np.array([x - left * w, right * w - x, y - bottom * w, top * w - y])


def _reach(boxes: Floats, planes: Reals) -> NDArray[np.bool_]:
    sides = planes.astype(np.float32)
    reach = np.hstack([sides[:, :3], abs(sides[:, :3])]) @ boxes
    return np.asarray((reach >= -sides[:, 3:]).all(axis=0))
