"""Draws a Scene, a batch for each material."""

from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np

from bspforge._scene.camera import Camera
from bspforge._scene.materials import SORT_OPAQUE, Group, Material
from bspforge._scene.model import Scene
from bspforge._viewer.caption import Caption
from bspforge._viewer.culling import Numbers, spans
from bspforge._viewer.lights import LightBuffer
from bspforge._viewer.painter import Painter
from bspforge._viewer.passes import plan_passes
from bspforge._viewer.sprites import Sprites
from bspforge._viewer.textures import Textures

# The order of drawing. Sky pixels cost the most, so skies and the background come after the solid
# faces that hide them; but in a scene with distant faces the background has to come first.
_DISTANT, _SOLID, _SKY, _OVER = range(4)


class Counts(NamedTuple):
    """How much a frame drew."""

    faces: int
    triangles: int
    batches: int

    def __str__(self) -> str:
        return "  ".join(f"{count:,} {name}" for name, count in self._asdict().items())


class Renderer:
    """Its buffers and textures are freed with the context."""

    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        self._context, self._scene = context, scene
        materials, faces = scene.materials, scene.faces
        used = [m for m in np.unique(faces["material"]) if materials[m].stages or materials[m].sky]
        used.sort(key=lambda number: (_layer(materials[number]), materials[number].sort))
        ranks = np.full(len(materials), len(used))
        ranks[used] = range(len(used))
        ranks = ranks[faces["material"]]
        # A fixed order, so that culling cannot change which of two coplanar faces shows.
        self._order = np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < len(used))]
        self._batch_starts = np.searchsorted(ranks[self._order], np.arange(len(used) + 1))
        self._face_count = len(faces)
        self._sizes = faces["count"][self._order].astype(np.intp) // 3
        self._firsts = np.cumsum(self._sizes) - self._sizes
        corners = spans(faces["first"][self._order].astype(np.intp), 3 * self._sizes)
        self._triangles = scene.indices[corners].astype(np.uint32).reshape(-1, 3)
        self._indices = context.buffer(reserve=self._triangles.nbytes or 4, dynamic=True)
        textures = Textures(context, scene)
        self._painter = Painter(context, scene, textures, self._indices)
        self.update_vertices = self._painter.update_vertices
        self._lights = LightBuffer(context, scene.lights) if scene.environment else None
        self._sprites = Sprites(context, scene, textures) if scene.environment else None
        self._groups = [materials[number].group for number in used]
        # A level that is not culled needs its indices sent again only when other groups are hidden.
        self._sent: tuple[set[str], list[int], Counts] | None = None
        self._passes = [self._painter.prepare(materials[number]) for number in used]
        layers = [_layer(materials[number]) for number in used]
        self._before_background = 0 if _DISTANT in layers else len(layers) - layers.count(_OVER)

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        camera: Camera,
        seconds: float = 0,
        faces: Numbers | None = None,
        overlays: Collection[Group] = (),
    ) -> Counts:
        """Draw these faces, or all, to the framebuffer's viewport, with the overlays asked for."""
        environment = self._scene.environment_at(camera)
        hidden = {"markers", "collision", *["backdrop"] * (not environment.shows_backdrops)} - {
            *overlays
        }
        starts, counts = self._send_indices(faces, hidden)
        width, height = framebuffer.viewport[2:]
        aspect = max(width, 1) / max(height, 1)
        if self._lights:
            self._lights.send(environment, camera, seconds)
        background = self._painter.background(
            environment.sky
        )  # linked before `begin` sets uniforms
        self._painter.begin(framebuffer, camera, seconds, aspect)
        self._paint(range(self._before_background), starts)
        self._painter.paint(background, 0, 3)
        self._paint(range(self._before_background, len(self._passes)), starts)
        if self._sprites:
            self._sprites.draw(framebuffer, camera, seconds, aspect)
        return counts

    def caption(self, framebuffer: moderngl.Framebuffer, text: str) -> None:
        self._caption.draw(framebuffer, text)

    @cached_property
    def _caption(self) -> Caption:
        return Caption(self._context)

    def _send_indices(self, faces: Numbers | None, hidden: set[str]) -> tuple[list[int], Counts]:
        """Upload the indices to draw. Returns where each batch starts, and the counts."""
        is_whole = faces is None or len(faces) == self._face_count
        if is_whole and self._sent and self._sent[0] == hidden:
            return self._sent[1:]
        wanted = np.full(self._face_count, faces is None)
        if faces is not None:
            wanted[faces] = True
        is_shown = np.array([group not in hidden for group in self._groups], bool)
        wanted = wanted[self._order] & is_shown.repeat(np.diff(self._batch_starts))
        chosen = np.flatnonzero(wanted)
        sizes = self._sizes[chosen]
        triangles = self._triangles.take(spans(self._firsts[chosen], sizes), axis=0)
        self._indices.orphan()
        self._indices.write(triangles)
        starts = 3 * np.append(0, np.cumsum(sizes))[np.searchsorted(chosen, self._batch_starts)]
        batches = int(np.count_nonzero(np.diff(starts)))
        sent = starts.tolist(), Counts(len(chosen), len(triangles), batches)
        self._sent = (hidden, *sent) if is_whole else None
        return sent

    def _paint(self, batches: range, starts: list[int]) -> None:
        for batch in batches:
            if count := starts[batch + 1] - starts[batch]:
                for step in self._passes[batch]:
                    self._painter.paint(step, starts[batch], count)


def _layer(material: Material) -> int:
    if material.is_distant:
        return _DISTANT
    if material.sky:
        return _SKY
    first = plan_passes(material)[0][0]
    solid = material.sort <= SORT_OPAQUE and first.depth_write and not first.blend
    return _SOLID if solid else _OVER
