"""Flares, sized, dimmed and hidden as in Quake 3's tr_flares.c."""

import math

import moderngl
import numpy as np
from numpy.typing import NDArray

from bspforge._scene.camera import NEAR
from bspforge._scene.effects import Flare, Reals
from bspforge._viewer.culling import Numbers
from bspforge._viewer.textures import Textures
from bspforge._viewer.viewpoint import Viewpoint

MOST_FLARES = 256  # in a frame, as in the engine
_SIZE, _FALLOFF = 40 / 640, 150  # r_flareSize as a share of the frame's width, and r_flareCoeff
_FADE_SECONDS = 1 / 7
_SUNK = 24  # how far behind what is drawn a flare still shows

_VERTEX = """#version 330 core
in vec4 square;
in vec3 colour;
out vec2 at;
flat out vec3 tint;
void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    tint = colour;
    gl_Position = vec4(square.xy + square.zw * (2.0 * at - 1.0), 0.0, 1.0);
}
"""
_FRAGMENT = """#version 330 core
uniform sampler2D image;
in vec2 at;
flat in vec3 tint;
out vec4 result;
void main() { result = vec4(tint, 1.0) * texture(image, at); }
"""


class Flares:
    """Some flares that share an image."""

    def __init__(self, context: moderngl.Context, flares: list[Flare], textures: Textures) -> None:
        self._context, self._texture = context, textures.named(flares[0].image, clamp=True)
        self._buffer = context.buffer(reserve=28, dynamic=True)
        self._array = context.vertex_array(
            context.program(_VERTEX, _FRAGMENT), [(self._buffer, "4f 3f/i", "square", "colour")]
        )
        self._faces = np.array([flare.face for flare in flares])
        self._places = np.array([(*flare.position, 1) for flare in flares], float)
        self._normals = np.array([flare.normal for flare in flares], float)
        self._colours = np.array([flare.colour for flare in flares], float)
        self._fogs = np.array(
            [(*f.fog.surface, 1 / f.fog.distance) if f.fog else (0, 0, 0, 1, 0) for f in flares]
        )
        self._strengths, self._seconds = np.zeros(len(flares)), -math.inf

    def draw(
        self,
        framebuffer: moderngl.Framebuffer,
        seen: Viewpoint,
        shown: NDArray[np.bool_],
        seconds: float | None = None,
    ) -> None:
        """`shown` has a flag for each face. Given the time, they fade in and out between frames."""
        chosen = np.flatnonzero(shown[self._faces])
        clip = self._places[chosen] @ seen.matrix.T
        facing = self._facing(chosen, seen)
        kept = np.flatnonzero((abs(clip[:, :3]).max(1) < clip[:, 3]) & (facing > 0))[:MOST_FLARES]
        chosen, clip = chosen[kept], clip[kept]
        strengths = _unhidden(framebuffer, seen, clip)
        if seconds is not None:
            strengths = self._faded(chosen, strengths, seconds)
        if not strengths.any():
            return
        width, height = framebuffer.viewport[2:]
        depths = np.maximum(clip[:, 3], 1)
        sizes = width * (_SIZE + 8 / depths)
        strengths *= facing[kept] * _FALLOFF * (sizes / (depths + sizes * math.sqrt(_FALLOFF))) ** 2
        strengths *= 1 - self._fog(chosen, seen, depths)
        colours = np.floor(255 * self._colours[chosen] * strengths[:, None]) / 255
        rows = np.c_[clip[:, :2] / clip[:, 3:], 2 * sizes / width, 2 * sizes / height, colours]
        self._paint(rows[colours.any(1)])

    def _facing(self, chosen: Numbers, seen: Viewpoint) -> Reals:
        normals, ways = self._normals[chosen], seen.eye - self._places[chosen, :3]
        cosines = (normals * ways).sum(1) / np.maximum(np.linalg.norm(ways, axis=1), 1e-6)
        return np.where(normals.any(1), cosines, 1)

    def _fog(self, chosen: Numbers, seen: Viewpoint, depths: Reals) -> Reals:
        surfaces, thickness = self._fogs[chosen, :4], self._fogs[chosen, 4]
        inside = (surfaces * self._places[chosen]).sum(1).clip(0)
        outside = (-surfaces @ np.append(seen.eye, 1)).clip(0)
        share = inside / np.maximum(inside + outside, 1e-6)
        return np.asarray(np.sqrt(np.minimum(depths * thickness * share, 1)))

    def _faded(self, chosen: Numbers, wanted: Reals, seconds: float) -> Reals:
        """A picture on its own has no frame before it, and gets them at full strength."""
        step = (seconds - self._seconds) / _FADE_SECONDS
        before = self._strengths[chosen]
        strengths = before + np.clip(wanted - before, -step, step) if step > 0 else wanted
        self._strengths[:], self._seconds = 0, seconds
        self._strengths[chosen] = strengths
        return strengths

    def _paint(self, rows: Reals) -> None:
        if not len(rows):
            return
        self._context.enable_only(moderngl.BLEND)
        self._context.blend_func = moderngl.ONE, moderngl.ONE
        self._texture.use(0)
        self._buffer.orphan(4 * rows.size)
        self._buffer.write(rows.astype(np.float32))
        self._array.render(moderngl.TRIANGLE_STRIP, 4, instances=len(rows))


def _unhidden(framebuffer: moderngl.Framebuffer, seen: Viewpoint, clip: Reals) -> Reals:
    """1 for each place that the depth buffer does not hide, and 0 for the others."""
    left, bottom, width, height = framebuffer.viewport
    pixels = ((clip[:, :2] / clip[:, 3:] + 1) * (width / 2, height / 2)).astype(int)
    pixels = np.minimum(pixels, (width - 1, height - 1))  # rounding may put one on the edge
    read = (
        framebuffer.read((left + x, bottom + y, 1, 1), 1, attachment=-1, dtype="f4")
        for x, y in pixels.tolist()
    )
    drawn = 2 * np.frombuffer(b"".join(read), np.float32).astype(float) - 1
    nearer = np.maximum(clip[:, 3] - _SUNK, NEAR)
    at_eye = seen.matrix[2] @ np.append(seen.eye, 1)
    return np.asarray((clip[:, 2] - at_eye) / clip[:, 3] + at_eye / nearer <= drawn, float)
