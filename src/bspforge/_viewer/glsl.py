"""Generating the GLSL program of a pass. Numbers are uniforms, so that similar passes share one.

Waves, texture movements and environment mapping follow Quake 3's tr_shade_calc.c.
"""

from bspforge._scene.materials import Movement, Stage, Wave

_HEAD = """#version 330 core
const float TURN = 6.2831853;
uniform vec3 eye;
uniform float seconds;
"""
_ATTRIBUTES = """uniform mat4 matrix;
in vec3 position, normal;
in vec2 surface, lightmap;
in vec4 colour;
invariant gl_Position;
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
_REFLECTION = "0.5 + vec2(0.5, -0.5) * reflect(normalize(position - eye), normal).yz"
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

    def __init__(self, position: str = "matrix * vec4(position, 1.0)") -> None:
        self.numbers: list[float] = []
        self._functions: dict[str, None] = {}
        self._varyings: list[str] = []
        self._samplers: list[str] = []
        self._vertex = [f"gl_Position = {position};"]
        self._fragment = ["vec4 source, pixel = vec4(0.0, 0.0, 0.0, 1.0);"]

    def shaders(self) -> tuple[str, str]:
        """The vertex shader and the fragment shader."""
        head = _HEAD + f"uniform vec4 numbers[{len(self.numbers) // 4 or 1}];\n"
        head += "".join(self._functions)
        vertex = [head, _ATTRIBUTES, *(f"out {varying};" for varying in self._varyings)]
        vertex += ["void main() {", *self._vertex, "}"]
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

    def displace(self, offset: str) -> None:
        self._vertex[0] = f"gl_Position = matrix * vec4(position + {offset}, 1.0);"

    def add_stage(self, stage: Stage, first: bool, clouds: bool = False) -> None:
        """OpenGL blends the first stage of a pass with the frame; the rest are blended here."""
        factors = []
        if stage.images or stage.lightmap:
            if clouds:
                at = self._moved("cloud", stage, "vec3(cloud, 0.0) * 1024.0")
            else:
                at = self.varying("vec2", self._moved(self._coordinates(stage), stage, "position"))
            factors.append(f"texture({self.sampler()}, {at})")
        if stage.colour != (1, 1, 1) or stage.alpha != 1:
            factors.append(self.varying("vec4", self._tint(stage)))
        self.add(f"source = {' * '.join(factors) or 'vec4(1.0)'};")
        test = stage.alpha_test and _ALPHA_TESTS[stage.alpha_test]
        if first:
            self.add(f"if (!({test})) discard; pixel = source;" if test else "pixel = source;")
            return
        blended = "source.rgb"
        if stage.blend:
            source, destination = (_FACTORS[factor] for factor in stage.blend)
            blended = f"min(source.rgb * {source} + pixel.rgb * {destination}, 1.0)"
        self.add(f"if ({test or 'true'}) pixel.rgb = {blended};")

    def _call(self, function: str, call: str) -> str:
        self.declare(function)
        return call

    def _wave_numbers(self, wave: Wave) -> str:
        return self.vector(wave.base, wave.amplitude, wave.phase, wave.frequency)

    def _wave(self, wave: Wave) -> str:
        function = _WAVE.format(name=wave.shape, shape=_SHAPES[wave.shape])
        return self._call(function, f"wave_{wave.shape}({self._wave_numbers(wave)})")

    def _tint(self, stage: Stage) -> str:
        colour, alpha = self._channels(stage.colour, "rgb"), self._channels(stage.alpha, "a")
        return f"clamp(vec4(vec3({colour}), {alpha}), 0.0, 1.0)"

    def _channels(self, value: tuple[float, ...] | float | Wave | str, channels: str) -> str:
        if isinstance(value, Wave):
            return self._wave(value)
        if isinstance(value, str):
            return f"colour.{channels}" if value == "vertex" else f"1.0 - colour.{channels}"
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
                return "lightmap" if stage.lightmap else "surface"
        s, t = (f"dot(position, {self.vector(*axis)}.xyz)" for axis in stage.coordinates)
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
                return f"(({at} - 0.5) / {self._wave(wave)} + 0.5)" if wave else at
            case "turb":
                vector = self._wave_numbers(wave) if wave else self.vector(*numbers)
                return self._call(_TURBULENCE, f"({at} + turbulence({place}, {vector}))")


def surface_source(stages: list[Stage]) -> ShaderSource:
    source = ShaderSource()
    for number, stage in enumerate(stages):
        source.add_stage(stage, first=number == 0)
    return source
