"""Draws a Scene, a batch for each material."""

import math
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Camera
from bspforge._scene.materials import SORT_OPAQUE, SORT_PORTAL, Group, Material
from bspforge._scene.model import Scene
from bspforge._viewer.caption import Caption
from bspforge._viewer.culling import Culler, Numbers, Window, frustum, spans
from bspforge._viewer.flares import Flares
from bspforge._viewer.lights import LightBuffer
from bspforge._viewer.painter import Painter, Pass
from bspforge._viewer.passes import plan_passes
from bspforge._viewer.portals import Portals, PortalView
from bspforge._viewer.sprites import Sprites
from bspforge._viewer.textures import Textures
from bspforge._viewer.viewpoint import Viewpoint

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


class Renderer:
    """Its buffers and textures are freed with the context."""

    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        self._context, self._scene = context, scene
        materials, faces = scene.materials, scene.faces
        used = [m for m in np.unique(faces["material"]) if plan_passes(materials[m])]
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
        self._portals = Portals(scene)
        self._flares = [
            Flares(context, [flare for flare in scene.flares if flare.image == image], textures)
            for image in sorted({flare.image for flare in scene.flares})
        ]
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
        width, height = framebuffer.viewport[2:]
        aspect = max(width, 1) / max(height, 1)
        if self._lights:
            self._lights.send(environment, camera, seconds)
        background = None  # it has to be linked before `begin` sets the uniforms
        if not self._scene.is_sealed or self._culler.cluster(camera.position) < 0:
            background = self._painter.background(environment.sky)
        seen, shown = Viewpoint.of(camera, aspect), self._flags(faces)
        framebuffer.use()
        framebuffer.depth_mask = True
        framebuffer.clear(0, 0, 0, 1)
        if beyond := self._portals.view(seen, seconds, shown):
            self._draw_beyond(framebuffer, beyond, seconds, hidden, background)
        self._painter.begin(framebuffer, seen, seconds)
        counts = self._draw_faces(shown, hidden, background)
        for flares in self._flares:
            flares.draw(framebuffer, seen, shown, seconds)
        if self._sprites:
            self._sprites.draw(framebuffer, camera, seconds, aspect)
        return counts

    def caption(self, framebuffer: moderngl.Framebuffer, text: str) -> None:
        self._caption.draw(framebuffer, text)

    @cached_property
    def _caption(self) -> Caption:
        return Caption(self._context)

    @cached_property
    def _culler(self) -> Culler:
        return Culler(self._scene)

    def _flags(self, faces: Numbers | None) -> NDArray[np.bool_]:
        shown = np.full(self._face_count, faces is None)
        if faces is not None:
            shown[faces] = True
        return shown

    def _draw_faces(
        self, shown: NDArray[np.bool_], hidden: set[str], background: Pass | None
    ) -> Counts:
        starts, counts = self._send_indices(shown, hidden)
        self._paint(range(self._before_background), starts)
        if background:
            self._painter.paint(background, 0, 3)
        self._paint(range(self._before_background, len(self._passes)), starts)
        return counts

    def _draw_beyond(
        self,
        framebuffer: moderngl.Framebuffer,
        beyond: PortalView,
        seconds: float,
        hidden: set[str],
        background: Pass | None,
    ) -> None:
        """Draw what a portal shows, in its part of the frame, and leave no depth."""
        portal, seen, window = beyond
        planes = np.vstack([frustum(seen.matrix, window), seen.matrix[2] + seen.matrix[3]])
        shown = self._flags(self._culler.within(portal.seen_from, seen.eye, planes))
        shown[list(portal.faces)] = False
        scissor, framebuffer.scissor = framebuffer.scissor, _pixels(window, framebuffer.viewport)
        self._painter.begin(framebuffer, seen, seconds)
        self._draw_faces(shown, hidden, background)
        for flares in self._flares:
            flares.draw(framebuffer, seen, shown)
        self._painter.clear_depth()
        framebuffer.scissor = scissor

    def _send_indices(self, shown: NDArray[np.bool_], hidden: set[str]) -> tuple[list[int], Counts]:
        """Upload the indices to draw. Returns where each batch starts, and the counts."""
        is_whole = shown.all()
        if is_whole and self._sent and self._sent[0] == hidden:
            return self._sent[1:]
        is_shown = np.array([group not in hidden for group in self._groups], bool)
        wanted = shown[self._order] & is_shown.repeat(np.diff(self._batch_starts))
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


def _pixels(window: Window, viewport: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    x, y, width, height = viewport
    left, bottom, right, top = np.add(window, 1) / 2 * (width, height, width, height)
    left, bottom = int(left), int(bottom)
    return x + left, y + bottom, math.ceil(right) - left, math.ceil(top) - bottom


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
