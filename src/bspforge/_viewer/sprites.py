"""Squares that face the camera: particles, weather, and the glare around lights."""

from collections import defaultdict

import moderngl
import numpy as np

from bspforge._scene.camera import Camera
from bspforge._scene.model import Scene
from bspforge._scene.particles import MOST_PARTICLES, ParticleSystem, Rows, weather_particles
from bspforge._viewer.textures import Textures

_VERTEX = """#version 330 core
uniform mat4 matrix;
uniform mat3 axes;
in vec4 place, colour;
out vec2 at;
out vec4 tint;
void main() {
    at = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    tint = colour;
    vec3 corner = axes * vec3(at.x - 0.5, 0.5 - at.y, 0.0) * place.w;
    gl_Position = matrix * vec4(place.xyz + corner, 1.0);
}
"""
_FRAGMENT = """#version 330 core
uniform sampler2D image;
uniform bool has_image;
in vec2 at;
in vec4 tint;
out vec4 result;
void main() {
    float soft = max(1.0 - 2.0 * distance(at, vec2(0.5)), 0.0);
    result = tint * (has_image ? texture(image, at) : vec4(1.0, 1.0, 1.0, soft * soft));
}
"""


def _glares(scene: Scene) -> Rows:
    lamps = (light for light in scene.lights if light.reach is not None)
    rows = [
        (*light.position, width, *np.divide(light.colour, max(*light.colour, 1e-6)), 0.8)
        for light in lamps
        for width in light.halos
    ]
    return np.reshape(rows, (-1, 8))


class Sprites:
    def __init__(self, context: moderngl.Context, scene: Scene, textures: Textures) -> None:
        self._context, self._textures, self._weather = context, textures, scene.weather
        self._buffer = context.buffer(reserve=32, dynamic=True)
        self._array = context.vertex_array(
            context.program(_VERTEX, _FRAGMENT), [(self._buffer, "4f 4f/i", "place", "colour")]
        )
        self._glares = _glares(scene)
        alike = defaultdict(list)
        for emitter in scene.emitters:
            alike[emitter.image].append(emitter)
        share = MOST_PARTICLES / max(MOST_PARTICLES, sum(e.rate * e.life for e in scene.emitters))
        self._particles = {
            image: ParticleSystem(emitters, share) for image, emitters in alike.items()
        }

    def draw(
        self, framebuffer: moderngl.Framebuffer, camera: Camera, seconds: float, aspect: float
    ) -> None:
        program, context = self._array.program, self._context
        program["matrix"] = camera.matrix(aspect).T.ravel()
        program["axes"] = camera.axes().ravel()
        context.enable_only(moderngl.DEPTH_TEST | moderngl.BLEND)
        context.depth_func, framebuffer.depth_mask = "<=", False
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE_MINUS_SRC_ALPHA
        for image, particles in self._particles.items():
            self._draw(particles.at(seconds), image)
        if self._weather:
            self._draw(weather_particles(self._weather, camera.position, seconds), None)
        context.blend_func = moderngl.SRC_ALPHA, moderngl.ONE
        self._draw(self._glares, None)

    def _draw(self, rows: Rows, image: str | None) -> None:
        if not len(rows):
            return
        self._array.program["has_image"] = image is not None
        if image is not None:
            self._textures.named(image, clamp=True).use(0)
        self._buffer.orphan(4 * rows.size)
        self._buffer.write(rows.astype(np.float32))
        self._array.render(moderngl.TRIANGLE_STRIP, 4, instances=len(rows))
