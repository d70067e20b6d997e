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


class Culler:
    def __init__(self, scene: Scene) -> None:
        self._tree = tree = scene.visibility
        self._unlisted = np.ones(len(scene.faces), bool)
        self._leaves = lru_cache(_CLUSTERS_KEPT)(self._leaves_seen_from)
        if tree:
            self._unlisted[tree.faces] = False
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
        return self.within(camera.position, frustum(camera.matrix(aspect)))

    def within(self, position: Vector, planes: Reals) -> Numbers:
        """The faces that may be seen from a position, and that reach the front of every plane."""
        shown = self._unlisted.copy()
        if self._tree:
            leaves = self._leaves(self.cluster(position))
            shown[leaves.faces[np.repeat(_reach(leaves, planes), leaves.counts)]] = 1
        return np.flatnonzero(shown)

    def _leaves_seen_from(self, cluster: int) -> _Leaves:
        tree = self._tree
        assert tree
        counts = np.diff(tree.starts).astype(np.intp)
        leaves = np.flatnonzero(_potentially_visible(tree, cluster) & (counts > 0))
        low, high = tree.bounds.reshape(-1, 2, 3)[leaves].transpose(1, 2, 0)
        boxes = np.vstack([(low + high) / 2, (high - low) / 2 + _MARGIN])
        faces = tree.faces[spans(tree.starts[leaves].astype(np.intp), counts[leaves])]
        return _Leaves(boxes, counts[leaves], faces.astype(np.intp))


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


def _reach(leaves: _Leaves, planes: Reals) -> NDArray[np.bool_]:
    sides = planes.astype(np.float32)
    reach = np.hstack([sides[:, :3], abs(sides[:, :3])]) @ leaves.boxes
    return np.asarray((reach >= -sides[:, 3:]).all(axis=0))
