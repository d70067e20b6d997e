"""Draws a Scene, a batch for each material."""

import math
from collections.abc import Collection
from functools import cached_property

import moderngl
import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import Camera
from bspforge._scene.materials import Group
from bspforge._scene.model import Scene
from bspforge._viewer.batches import Batches, Counts, Sent
from bspforge._viewer.caption import Caption
from bspforge._viewer.culling import Culler, Numbers, Window, frustum
from bspforge._viewer.flares import Flares
from bspforge._viewer.lights import LightBuffer
from bspforge._viewer.painter import Painter, Pass
from bspforge._viewer.portals import Portals, PortalView
from bspforge._viewer.sprites import Sprites
from bspforge._viewer.textures import Textures
from bspforge._viewer.viewpoint import Viewpoint


class Renderer:
    """Its buffers and textures are freed with the context."""

    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        self._context, self._scene = context, scene
        self._batches = Batches(context, scene)
        textures = Textures(context, scene)
        self._painter = Painter(context, scene, textures, self._batches.indices)
        self.update_vertices = self._painter.update_vertices
        self._lights = LightBuffer(context, scene.lights) if scene.environment else None
        self._sprites = Sprites(context, scene, textures) if scene.environment else None
        self._portals = Portals(scene)
        self._flares = [
            Flares(context, [flare for flare in scene.flares if flare.image == image], textures)
            for image in sorted({flare.image for flare in scene.flares})
        ]
        self._passes = [self._painter.prepare(material) for material in self._batches.materials]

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
        counts = self._draw_faces(self._batches.send(shown, hidden, seen.eye), background)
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
        shown = np.full(len(self._scene.faces), faces is None)
        if faces is not None:
            shown[faces] = True
        return shown

    def _draw_faces(self, sent: Sent, background: Pass | None) -> Counts:
        split = self._batches.before_background
        self._paint(sent.order[:split], sent.starts)
        if background:
            self._painter.paint(background, 0, 3)
        self._paint(sent.order[split:], sent.starts)
        return sent.counts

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
        self._draw_faces(self._batches.send(shown, hidden, seen.eye), background)
        for flares in self._flares:
            flares.draw(framebuffer, seen, shown)
        self._painter.clear_depth()
        framebuffer.scissor = scissor

    def _paint(self, batches: list[int], starts: list[int]) -> None:
        for batch in batches:
            if count := starts[batch + 1] - starts[batch]:
                for step in self._passes[batch]:
                    self._painter.paint(step, starts[batch], count)


def _pixels(window: Window, viewport: tuple[int, int, int, int]) -> tuple[int, int, int, int]:
    x, y, width, height = viewport
    left, bottom, right, top = np.add(window, 1) / 2 * (width, height, width, height)
    left, bottom = int(left), int(bottom)
    return x + left, y + bottom, math.ceil(right) - left, math.ceil(top) - bottom
