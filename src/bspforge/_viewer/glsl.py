"""Generating the GLSL program of a pass. Numbers are uniforms, so that similar passes share one.

Waves, texture movements and environment mapping follow Quake 3's tr_shade_calc.c.
"""

from bspforge._scene.materials import FogVolume, Movement, Stage, Wave

_HEAD = """#version 330 core
const float TURN = 6.2831853;
uniform vec3 eye;
uniform float seconds;
"""
_ATTRIBUTES = """uniform mat4 matrix;
uniform mat3 axes;
in vec3 position, normal, arm, toward_light, spoke, axis;
in vec2 surface, lightmap, rates;
in vec4 colour, ambient_light, directed;
invariant gl_Position;
"""
# What deforms may change, and stages then read.
_VERTEX = """vec3 place = position, facing = normal, viewer = eye;
vec2 at = surface;
vec4 tone = colour;
mat3 view = axes;
"""
_SHAPES = {
    "sin": "sin(TURN * fract(x))",
    "triangle": "abs(4.0 * fract(x - 0.25) - 2.0) - 1.0",
    "square": "fract(x) < 0.5 ? 1.0 : -1.0",
    "sawtooth": "fract(x)",
    "inversesawtooth": "1.0 - fract(x)",
    "noise": "mix(sin(mod(floor(x), 256.0) * 78.233 + 3.0 * sin(mod(floor(x), 256.0))),"
    " sin(mod(ceil(x), 256.0) * 78.233 + 3.0 * sin(mod(ceil(x), 256.0))), fract(x))",
}
_WAVE = """float wave_{name}(vec4 wave) {{
    float x = wave.z + wave.w * seconds;
    return wave.x + wave.y * ({shape});
}}
"""
_ROTATE = """vec2 rotate(vec2 at, float degrees) {
    float angle = -TURN * fract(degrees / 360.0 * seconds), c = cos(angle), s = sin(angle);
    return mat2(c, s, -s, c) * (at - 0.5) + 0.5;
}
"""
_TURBULENCE = """vec2 turbulence(vec3 place, vec4 wave) {
    vec2 x = vec2(place.x + place.z, place.y) / 1024.0 + fract(wave.z + wave.w * seconds);
    return wave.y * sin(TURN * x);
}
"""
_REFLECTION = "0.5 + vec2(0.5, -0.5) * reflect(normalize(place - viewer), facing).yz"
# The engine's highlights all come from one fixed place.
_SPECULAR = """pow(max(dot(reflect(normalize(place - vec3(-960.0, 1980.0, 96.0)), facing),
    normalize(viewer - place)), 0.0), 4.0)"""
# The distance in units of the opaque one, and the share of it that lies in the fog.
_FOG = """vec2 fog_path(vec3 point, float far, vec4 plane, float thickness) {
    float depth = dot(plane, vec4(point, 1.0)), eye_depth = dot(plane, vec4(eye, 1.0));
    float from_outside = depth < 1.0 ? 0.0 : depth / (depth - eye_depth);
    return vec2(far * thickness, eye_depth < 0.0 ? from_outside : step(0.0, depth));
}
float fog_density(vec2 path) { return sqrt(clamp(path.x * path.y, 0.0, 1.0)); }
"""
# Doom's 16 levels of light start 4 of its 32 shades apart, and each brightens toward the eye.
_DIMMED = """vec4 dimmed(vec4 light, float far) {
    float shade = 60.0 - 4.0 * floor((light.r * 255.0 + 0.5) / 16.0) - min(1280.0 / far, 23.5);
    return vec4(vec3(1.0 - clamp(shade, 0.0, 31.0) / 32.0), light.a);
}
"""
# A blended stage cannot be painted over with fog, so it fades to what changes nothing.
_FADED_BY_FOG = {
    ("one", "one"): "1.0, 1.0, 1.0, 0.0",
    ("zero", "one_minus_src_color"): "1.0, 1.0, 1.0, 0.0",
    ("src_alpha", "one_minus_src_alpha"): "0.0, 0.0, 0.0, 1.0",
    ("one", "one_minus_src_alpha"): "1.0",
}
_FACTORS = {
    "zero": "0.0",
    "one": "1.0",
    "src_color": "source.rgb",
    "one_minus_src_color": "(1.0 - source.rgb)",
    "dst_color": "pixel.rgb",
    "one_minus_dst_color": "(1.0 - pixel.rgb)",
    "src_alpha": "source.a",
    "one_minus_src_alpha": "(1.0 - source.a)",
}
_ALPHA_TESTS = {"gt0": "source.a > 0.0", "lt128": "source.a < 0.5", "ge128": "source.a >= 0.5"}


class ShaderSource:
    """The text of a program, built a stage at a time. Stage i reads the sampler `image{i}`."""

    def __init__(self, position: str = "matrix * vec4(world, 1.0)") -> None:
        self.numbers: list[float] = []
        self._functions: dict[str, None] = {}
        self._varyings: list[str] = []
        self._samplers: list[str] = []
        self._shaping, self._world = [_VERTEX], "place"
        self._vertex = [f"gl_Position = {position};"]
        self._fog, self._fades = "", False
        self._fragment = ["vec4 source, pixel = vec4(0.0, 0.0, 0.0, 1.0);"]

    def shaders(self) -> tuple[str, str]:
        """The vertex shader and the fragment shader."""
        head = _HEAD + f"uniform vec4 numbers[{len(self.numbers) // 4 or 1}];\n"
        head += "".join(self._functions)
        vertex = [head, _ATTRIBUTES, *(f"out {varying};" for varying in self._varyings)]
        vertex += ["void main() {", *self._shaping, f"vec3 world = {self._world};"]
        vertex += [*self._vertex, "}"]
        fragment = [head, *self._samplers, *(f"in {varying};" for varying in self._varyings)]
        fragment += ["out vec4 result;", "void main() {", *self._fragment, "result = pixel;", "}"]
        return "\n".join(vertex), "\n".join(fragment)

    def vector(self, *numbers: float) -> str:
        """Store up to four numbers in a uniform vec4, and return its expression."""
        self.numbers += (*numbers, 0, 0, 0, 0)[:4]
        return f"numbers[{len(self.numbers) // 4 - 1}]"

    def varying(self, kind: str, value: str) -> str:
        """Compute a value for each vertex, and return the name that a fragment reads it by."""
        name = f"varying{len(self._varyings)}"
        self._varyings.append(f"{kind} {name}")
        self._vertex.append(f"{name} = {value};")
        return name

    def sampler(self, kind: str = "sampler2D") -> str:
        """Declare a sampler for the next texture unit, and return its name."""
        name = f"image{len(self._samplers)}"
        self._samplers.append(f"uniform {kind} {name};")
        return name

    def add(self, code: str) -> None:
        """Append statements to the fragment shader."""
        self._fragment.append(code)

    def declare(self, code: str) -> None:
        """Add functions or uniforms to both shaders."""
        self._functions[code] = None

    def shape(self, code: str, then: str | None = None) -> None:
        """Add statements that change the vertex. `then` takes its last `place` to the world."""
        self._shaping.append(code)
        self._world = then or self._world

    def displace(self, offset: str) -> None:
        self.shape(f"place += {offset};")

    def enter_fog(self, fog: FogVolume, fades: bool) -> None:
        """Put the stages that follow in a fog. If `fades`, it dims those that are blended."""
        self._fog, self._fades = f"fog_path(world, gl_Position.w, {self.fog_numbers(fog)})", fades

    def fog_numbers(self, fog: FogVolume) -> str:
        """Declare `fog_path` and `fog_density`, and return the last arguments of the first."""
        return self._call(_FOG, f"{self.vector(*fog.surface)}, {self.vector(1 / fog.distance)}.x")

    def wave(self, wave: Wave, phase: str | None = None) -> str:
        """The expression of a wave's value, with another for what to add to its phase."""
        function = _WAVE.format(name=wave.shape, shape=_SHAPES[wave.shape])
        shift = f" + vec4(0.0, 0.0, {phase}, 0.0)" if phase else ""
        return self._call(function, f"wave_{wave.shape}({self._wave_numbers(wave)}{shift})")

    def add_stage(
        self, stage: Stage, first: bool, clouds: bool = False, layered: bool = False
    ) -> None:
        """OpenGL blends the first stage of a pass with the frame; the rest are blended here.

        If `layered`, all are blended here, and the alpha is how much of the frame they cover.
        """
        factors = []
        if stage.images or stage.lightmap:
            if clouds:
                at = self._moved("cloud", stage, "vec3(cloud, 0.0) * 1024.0")
            else:
                at = self.varying("vec2", self._moved(self._coordinates(stage), stage, "place"))
            factors.append(f"texture({self.sampler()}, {at})")
        fade = self._fades and stage.blend and _FADED_BY_FOG.get(stage.blend)
        if stage.alpha_by_view == "fog":
            density = f"fog_density({self.varying('vec2', self._fog)})"
            factors.append(f"vec4({self._channels(stage.colour, 'rgb')}, {density})")
        elif fade:
            faded = f"{self._tint(stage)} * (1.0 - vec4({fade}) * fog_density({self._fog}))"
            factors.append(self.varying("vec4", faded))
        elif stage.colour != (1, 1, 1) or stage.alpha != 1 or stage.alpha_by_view:
            tint = self.varying("vec4", self._tint(stage))
            dimmed = f"dimmed({tint}, 1.0 / gl_FragCoord.w)"
            factors.append(self._call(_DIMMED, dimmed) if stage.dims else tint)
        self.add(f"source = {' * '.join(factors) or 'vec4(1.0)'};")
        test = stage.alpha_test and _ALPHA_TESTS[stage.alpha_test]
        if first:
            self.add(f"if (!({test})) discard;" if test else "")
            self.add("pixel = vec4(0.0);" if layered else "pixel = source;")
            if not layered:
                return
        blended = "source.rgb"
        if stage.blend:
            source, destination = (_FACTORS[factor] for factor in stage.blend)
            blended = f"min(source.rgb * {source} + pixel.rgb * {destination}, 1.0)"
        self.add(f"if ({test or 'true'}) pixel.rgb = {blended};")
        if layered and stage.blend and stage.blend[1] != "one":
            self.add(f"if ({test or 'true'}) pixel.a = mix(pixel.a, 1.0, source.a);")

    def _call(self, function: str, call: str) -> str:
        self.declare(function)
        return call

    def _wave_numbers(self, wave: Wave) -> str:
        return self.vector(wave.base, wave.amplitude, wave.phase, wave.frequency)

    def _tint(self, stage: Stage) -> str:
        colour, alpha = self._channels(stage.colour, "rgb"), self._channels(stage.alpha, "a")
        if stage.alpha_by_view == "specular":
            alpha = _SPECULAR
        elif stage.alpha_by_view == "distance":
            alpha = f"distance(place, viewer) / {self.vector(max(stage.reach, 1e-3))}.x"
        return f"clamp(vec4(vec3({colour}), {alpha}), 0.0, 1.0)"

    def _channels(self, value: tuple[float, ...] | float | Wave | str, channels: str) -> str:
        if isinstance(value, Wave):
            return self.wave(value)
        if isinstance(value, str):
            return f"tone.{channels}" if value == "vertex" else f"1.0 - tone.{channels}"
        if isinstance(value, tuple):
            return f"{self.vector(*value)}.rgb"
        return f"{self.vector(value)}.x"

    def _coordinates(self, stage: Stage) -> str:
        match stage.coordinates:
            case "environment":
                return f"({_REFLECTION})"
            case "lightmap":
                return "lightmap"
            case "texture":
                return "lightmap" if stage.lightmap else "at"
        s, t = (f"dot(place, {self.vector(*axis)}.xyz)" for axis in stage.coordinates)
        return f"vec2({s}, {t})"

    def _moved(self, at: str, stage: Stage, place: str) -> str:
        for movement in stage.movements:
            at = self._move(at, movement, place)
        return at

    def _move(self, at: str, movement: Movement, place: str) -> str:
        numbers, wave = movement.numbers, movement.wave
        match movement.kind:
            case "scroll":
                return f"({at} + fract({self.vector(*numbers)}.xy * seconds))"
            case "scale":
                return f"({at} * {self.vector(*numbers)}.xy)"
            case "rotate":
                return self._call(_ROTATE, f"rotate({at}, {self.vector(*numbers)}.x)")
            case "transform":
                matrix, shift = self.vector(*numbers[:4]), self.vector(*numbers[4:])
                return f"(mat2({matrix}) * {at} + {shift}.xy)"
            case "stretch":
                return f"(({at} - 0.5) / {self.wave(wave)} + 0.5)" if wave else at
            case "turb":
                vector = self._wave_numbers(wave) if wave else self.vector(*numbers)
                return self._call(_TURBULENCE, f"({at} + turbulence({place}, {vector}))")
