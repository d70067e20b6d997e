"""Materials as OpenGL programs and state."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple

import moderngl
import numpy as np
from numpy.typing import NDArray

from bspforge._scene.effects import RIG
from bspforge._scene.materials import Material, Stage
from bspforge._scene.model import VERTEX, Scene
from bspforge._viewer.deforms import add_deforms
from bspforge._viewer.glsl import ShaderSource
from bspforge._viewer.passes import PREMULTIPLIED, blend_of, plan_passes
from bspforge._viewer.shading import add_shading
from bspforge._viewer.sky import FAR_WALL, background_source, sky_source
from bspforge._viewer.textures import Texture, Textures
from bspforge._viewer.viewpoint import Viewpoint

_ATTRIBUTES = {  # in the order of VERTEX
    "position": "3f",
    "surface": "2f",
    "lightmap": "2f",
    "normal": "3f",
    "colour": "4f1",
}
_RIG_ATTRIBUTES = {  # in the order of RIG
    "arm": "3f",
    "rates": "2f",
    "ambient_light": "4f1",
    "directed": "4f1",
    "toward_light": "3f",
    "spoke": "3f",
    "axis": "3f",
}
_FACTORS = {
    "zero": moderngl.ZERO,
    "one": moderngl.ONE,
    "src_color": moderngl.SRC_COLOR,
    "one_minus_src_color": moderngl.ONE_MINUS_SRC_COLOR,
    "dst_color": moderngl.DST_COLOR,
    "one_minus_dst_color": moderngl.ONE_MINUS_DST_COLOR,
    "src_alpha": moderngl.SRC_ALPHA,
    "one_minus_src_alpha": moderngl.ONE_MINUS_SRC_ALPHA,
}


class State(NamedTuple):
    blend: tuple[int, int] | None = None
    cull: str = "none"
    depth_write: bool = False
    depth_test: str = "<="
    polygon_offset: bool = False
    mode: int = moderngl.TRIANGLES


@dataclass(frozen=True)
class Pass:
    """One draw call of a material. `units` has each texture unit's frames and their frequency."""

    array: moderngl.VertexArray
    uniform: Any
    numbers: bytes
    units: list[tuple[list[Texture], float]]
    state: State


class Painter:
    def __init__(
        self, context: moderngl.Context, scene: Scene, textures: Textures, indices: moderngl.Buffer
    ) -> None:
        self._context, self._images, self._indices = context, scene.images, indices
        self._vertices = context.buffer(scene.vertices.tobytes() or bytes(VERTEX.itemsize))
        self._tables = [(self._vertices, VERTEX, _ATTRIBUTES)]
        if scene.rig is not None and len(scene.rig):
            self._tables.append((context.buffer(scene.rig.view(np.uint8)), RIG, _RIG_ATTRIBUTES))
        self._textures = textures
        self._arrays: dict[tuple[str, str], moderngl.VertexArray] = {}
        self._uniforms: dict[str, list[Any]] = {"matrix": [], "eye": [], "axes": [], "seconds": []}
        self._state: State | None = None
        self.background = cache(self._background)
        unseen = State((moderngl.ZERO, moderngl.ONE), depth_write=True, depth_test="1")
        self._far_wall = self._pass(ShaderSource(position=FAR_WALL), [], unseen)

    def prepare(self, material: Material) -> list[Pass]:
        return [self._prepare(material, stages) for stages in plan_passes(material)]

    def update_vertices(self, first: int, vertices: NDArray[np.void]) -> None:
        self._vertices.write(vertices.tobytes(), first * VERTEX.itemsize)

    def begin(self, framebuffer: moderngl.Framebuffer, seen: Viewpoint, seconds: float) -> None:
        self._framebuffer, self._seconds, self._state = framebuffer, seconds, None
        # A mirror turns every triangle over, so sprites are turned back to face it.
        self._context.front_face = "cw" if seen.is_mirrored else "ccw"
        axes = seen.axes * [[-1], [1], [1]] if seen.is_mirrored else seen.axes
        values = {"matrix": seen.matrix.T, "eye": seen.eye, "axes": axes, "seconds": seconds}
        for name, value in values.items():
            data = np.asarray(value, np.float32).tobytes()
            for uniform in self._uniforms[name]:
                uniform.write(data)

    def paint(self, step: Pass, first: int, count: int) -> None:
        """Draw some of the indices."""
        if step.state != self._state:
            self._enter(step.state)
        if step.uniform:
            step.uniform.write(step.numbers)
        for unit, (frames, frequency) in enumerate(step.units):
            frames[int(self._seconds * frequency) % len(frames)].use(unit)
        step.array.render(step.state.mode, count, first)

    def clear_depth(self) -> None:
        """Within the scissor. It is painted, as ModernGL clears only along with the colours."""
        self.paint(self._far_wall, 0, 3)

    def _background(self, sky: tuple[str, ...] | None) -> Pass:
        units = [([self._textures.named(name)], 0.0) for name in sky or ()]
        return self._pass(background_source(bool(sky)), units, State())

    def _enter(self, state: State) -> None:
        self._state, context = state, self._context
        flags = moderngl.DEPTH_TEST
        if state.blend:
            flags |= moderngl.BLEND
            context.blend_func = state.blend
        if state.cull != "none":
            flags |= moderngl.CULL_FACE
            context.cull_face = state.cull
        context.enable_only(flags)
        context.depth_func = state.depth_test
        context.polygon_offset = (-1, -2) if state.polygon_offset else (0, 0)
        self._framebuffer.depth_mask = state.depth_write

    def _prepare(self, material: Material, stages: list[Stage]) -> Pass:
        units = [(self._textures.of_stage(s, material), s.frequency) for s in stages]
        if material.sky:
            source = sky_source(material.sky, stages, self._images, material.fog)
            units.insert(0, (self._textures.of_sky(material.sky, material.pixelated), 0))
            first = Stage()
        else:
            source, first = (
                _surface_source(material, stages),
                replace(stages[0], blend=blend_of(stages)),
            )
        blend = first.blend and (_FACTORS[first.blend[0]], _FACTORS[first.blend[1]])
        test = "==" if first.depth_equal else "<="
        state = State(blend, material.cull, first.depth_write, test, material.polygon_offset)
        if material.is_wire:
            state = state._replace(mode=moderngl.LINES)
        return self._pass(source, [unit for unit in units if unit[0]], state)

    def _pass(
        self, source: ShaderSource, units: list[tuple[list[Texture], float]], state: State
    ) -> Pass:
        shaders = source.shaders()
        if shaders not in self._arrays:
            self._arrays[shaders] = self._link(shaders, len(units))
        array = self._arrays[shaders]
        uniform: Any = array.program.get("numbers", None)
        # The compiler drops those at the end that nothing reads.
        numbers = source.numbers[: 4 * uniform.array_length] if uniform else []
        return Pass(array, uniform, np.array(numbers, np.float32).tobytes(), units, state)

    def _link(self, shaders: tuple[str, str], units: int) -> moderngl.VertexArray:
        program: Any = self._context.program(*shaders)
        used = set(program)
        for name in used & self._uniforms.keys():
            self._uniforms[name].append(program[name])
        for unit in range(units):
            if f"image{unit}" in used:
                program[f"image{unit}"].value = unit
        if "position" not in used:
            return self._context.vertex_array(program, [])
        content = []
        for buffer, record, attributes in self._tables:
            layout = " ".join(
                kind if name in used else f"{record[field].itemsize}x"
                for field, (name, kind) in enumerate(attributes.items())
            )
            if names := [name for name in attributes if name in used]:
                content.append((buffer, layout, *names))
        return self._context.vertex_array(program, content, self._indices)


def _surface_source(material: Material, stages: list[Stage]) -> ShaderSource:
    source = ShaderSource()
    add_deforms(source, material.deforms)
    if material.fog:
        source.enter_fog(material.fog, fades=any(stage.blend for stage in material.stages[:1]))
    for number, stage in enumerate(stages):
        source.add_stage(stage, first=number == 0, layered=blend_of(stages) == PREMULTIPLIED)
    if material.shading:
        add_shading(source, material.shading)
    return source
