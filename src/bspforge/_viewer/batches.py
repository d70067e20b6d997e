"""A frame's triangles, gathered by material and put in the order of drawing."""

from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from bspforge._scene.effects import Reals
from bspforge._scene.materials import SORT_OPAQUE, SORT_PORTAL, Material
from bspforge._scene.model import Scene
from bspforge._viewer.culling import Numbers, spans
from bspforge._viewer.passes import plan_passes

# The order of drawing. Sky pixels cost the most, so skies and the background come after the solid
# faces that hide them; but in a scene with distant faces the background has to come first. A portal
# keeps the view that is drawn behind it by being first to write depth.
_DISTANT, _PORTAL, _SOLID, _SKY, _OVER = range(5)


class Counts(NamedTuple):
    """How much a frame drew."""

    faces: int
    triangles: int
    batches: int

    def __str__(self) -> str:
        return "  ".join(f"{count:,} {name}" for name, count in self._asdict().items())


class Sent(NamedTuple):
    """Batch i has the indices from starts[i] to starts[i + 1]. `order` has every batch's number."""

    starts: list[int]
    order: list[int]
    counts: Counts


class Batches:
    """One for each material that shows.

    Attributes:
        before_background: How many are drawn before the background.
    """

    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        materials, faces = scene.materials, scene.faces
        used = [m for m in np.unique(faces["material"]) if plan_passes(materials[m])]
        used.sort(key=lambda number: (_layer(materials[number]), materials[number].sort))
        self.materials: list[Material] = [materials[number] for number in used]
        layers = [_layer(material) for material in self.materials]
        self.before_background = 0 if _DISTANT in layers else len(layers) - layers.count(_OVER)
        ranks = np.full(len(materials), len(used))
        ranks[used] = range(len(used))
        ranks = ranks[faces["material"]]
        self._faces = np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < len(used))]
        self._batches = ranks[self._faces]
        self._sizes = faces["count"][self._faces].astype(np.intp) // 3
        self._firsts = np.cumsum(self._sizes) - self._sizes
        corners = spans(faces["first"][self._faces].astype(np.intp), 3 * self._sizes)
        self._triangles = scene.indices[corners].astype(np.uint32).reshape(-1, 3)
        self.indices = context.buffer(reserve=self._triangles.nbytes or 4, dynamic=True)
        bounds = scene.visibility.face_bounds if scene.visibility else None
        self._sorter = None if bounds is None else _NearFirst(bounds[self._faces], self.materials)
        # A level that is not culled needs its indices sent again only when other groups are hidden.
        self._kept: tuple[set[str], Sent] | None = None

    def send(self, shown: NDArray[np.bool_], hidden: set[str], eye: Reals) -> Sent:
        """Upload the indices of the faces that are flagged, but for some groups."""
        is_whole = shown.all()
        if is_whole and self._kept and self._kept[0] == hidden:
            return self._kept[1]
        is_shown = np.array([material.group not in hidden for material in self.materials], bool)
        chosen = np.flatnonzero(shown[self._faces] & is_shown[self._batches])
        batches, order = self._batches[chosen], np.arange(len(self.materials))
        if self._sorter:
            chosen = self._sorter.sort(chosen, batches, order, eye)
        sizes = self._sizes[chosen]
        triangles = self._triangles.take(spans(self._firsts[chosen], sizes), axis=0)
        self.indices.orphan()
        self.indices.write(triangles)
        starts = 3 * np.append(0, np.cumsum(sizes))[batches.searchsorted(np.arange(len(order) + 1))]
        counts = Counts(len(chosen), len(triangles), int(np.count_nonzero(np.diff(starts))))
        sent = Sent(starts.tolist(), order.tolist(), counts)
        self._kept = (hidden, sent) if is_whole else None
        return sent


class _NearFirst:
    """Puts solid faces and their batches roughly from near to far, so that less is painted over."""

    def __init__(self, bounds: NDArray[np.float32], materials: list[Material]) -> None:
        self._middles = bounds.mean(1)
        self._areas = np.sort(bounds[:, 1] - bounds[:, 0])[:, 1:].prod(1)
        self._is_free = np.array([_is_free(material) for material in materials], bool)
        self._free = np.flatnonzero(self._is_free)

    def sort(self, faces: Numbers, batches: Numbers, order: Numbers, eye: Reals) -> Numbers:
        """Rearranges `order`, and returns the faces, each still within its batch."""
        ways = self._middles.take(faces, 0) - eye
        squares = np.einsum("ij,ij->i", ways, ways) + 1
        shares, far = np.minimum(self._areas[faces] / squares, 1), np.log(squares)
        sums, weights = (np.bincount(batches, each, len(order)) for each in (shares * far, shares))
        order[self._free] = self._free[(sums / (weights + 1e-9))[self._free].argsort()]
        return faces[np.lexsort((far * self._is_free[batches], batches))]


def _layer(material: Material) -> int:
    if material.is_distant:
        return _DISTANT
    if material.sky:
        return _SKY
    if material.sort == SORT_PORTAL:
        return _PORTAL
    first = plan_passes(material)[0][0]
    solid = material.sort <= SORT_OPAQUE and first.depth_write and not first.blend
    return _SOLID if solid else _OVER


def _is_free(material: Material) -> bool:
    """Whether it looks the same whenever among the solid ones it is drawn."""
    passes = plan_passes(material)
    is_plain = len(passes) == 1 and material.sort == SORT_OPAQUE and _layer(material) == _SOLID
    return is_plain and not passes[0][0].depth_equal
