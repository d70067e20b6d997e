"""The part of a program that moves vertices, as Quake 3's deformVertexes and its items do."""

from bspforge._scene.materials import Deform, Wave
from bspforge._viewer.glsl import ShaderSource

# A model is shaded in its own space, so the eye and the light are turned the other way.
_SPIN = """float yaw = TURN * fract(rates.x * seconds / TURN);
mat3 turned = mat3(cos(yaw), sin(yaw), 0.0, -sin(yaw), cos(yaw), 0.0, 0.0, 0.0, 1.0);
vec3 pivot = position - arm + vec3(0.0, 0.0, {height}.x * cos(rates.y * (seconds + 1.0)));
place = arm;
viewer = (eye - pivot) * turned;
view = transpose(turned) * axes;
tone = vec4(ambient_light.rgb + directed.rgb * max(dot(turned * normal, toward_light), 0.0), 1.0);
"""
_AUTOSPRITE = """if (axis.z > 0.0) {
    at = axis.xy;
    place += view * vec3(2.0 * at.x - 1.0, 1.0 - 2.0 * at.y, 0.0) * axis.z - spoke;
    facing = -view[2];
}
"""
_AUTOSPRITE2 = """vec3 across = cross(axis, view[2]);
place += across * length(spoke) / max(length(across), 1e-6) - spoke;
"""


def add_deforms(source: ShaderSource, deforms: tuple[Deform, ...]) -> None:
    for deform in deforms:
        numbers = source.vector(*deform.numbers)
        if deform.kind == "spin":
            source.shape(_SPIN.format(height=numbers), then="pivot + turned * place")
        else:
            source.shape(f"{{ {_statement(source, deform, numbers)} }}")


def _statement(source: ShaderSource, deform: Deform, numbers: str) -> str:
    wave = deform.wave or Wave("sin", 0, 0, 0, 0)
    match deform.kind:
        case "wave":
            phase = f"(place.x + place.y + place.z) * {numbers}.x" if wave.frequency else None
            return f"place += facing * {source.wave(wave, phase)};"
        case "move":
            return f"place += {numbers}.xyz * {source.wave(wave)};"
        case "bulge":
            return (
                f"place += facing * {numbers}.y * sin(at.x * {numbers}.x + seconds * {numbers}.z);"
            )
        case "normal":
            start = "dot(place, vec3(0.98, 1.31, 1.73))"
            noise = ", ".join(source.wave(wave, f"{start} + {shift}.0") for shift in (0, 85, 170))
            return f"facing = normalize(facing + vec3({noise}));"
        case "autosprite":
            return _AUTOSPRITE
    return _AUTOSPRITE2
