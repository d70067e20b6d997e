"""The part of a program that lights a surface and fogs it, as OZONE's engine does."""

from bspforge._scene.materials import Shading
from bspforge._scene.model import UNITS_PER_METRE
from bspforge._viewer.glsl import ShaderSource

MOST_LIGHTS = 32

# A light is three vec4s: position and range, colour and inner cosine, direction and outer cosine.
ENVIRONMENT_BLOCK = f"""const float METRE = {UNITS_PER_METRE}.0;
layout(std140) uniform Environment {{
    vec4 ambient, fog;
    float fog_start, fog_end, light_count;
    vec4 lights[{3 * MOST_LIGHTS}];
}};
float fog_at(float far) {{
    float depth = max(far - fog_start, 0.0);
    return min(1.0 - exp(-depth * fog.a), depth / max(fog_end - fog_start, 0.001));
}}
"""
_LIGHT = """vec3 light_at(vec3 place, vec3 facing) {
    vec3 diffuse = vec3(0.0), gloss = vec3(0.0), toward_eye = normalize(eye - place);
    for (int i = 0; i < 3 * int(light_count); i += 3) {
        vec3 way = lights[i].xyz, colour = lights[i + 1].rgb;
        if (lights[i].w >= 0.0) {
            float far = distance(way, place), metres = far / METRE;
            if (far > lights[i].w) continue;
            way = (way - place) / max(far, 0.001);
            colour *= smoothstep(lights[i + 2].w, lights[i + 1].w, dot(-way, lights[i + 2].xyz));
            colour /= 1.0 + metres * (0.09 + 0.032 * metres);
        }
        float share = dot(facing, way);
        if (share <= 0.0) continue;
        diffuse += colour * share;
        gloss += colour * pow(max(dot(facing, normalize(way + toward_eye)), 0.0), 32.0);
    }
    return ambient.rgb + diffuse * (1.0 + gloss);
}
"""


def add_shading(source: ShaderSource, shading: Shading) -> None:
    source.declare(ENVIRONMENT_BLOCK)
    place = source.varying("vec3", "position")
    if shading.sway is not None:
        phase = (
            f"{source.vector(shading.sway)}.x * seconds + (position.x + position.y) * 0.15 / METRE"
        )
        source.displace(f"vec3(lightmap, 0.0) * (0.7 + 0.3 * sin({phase}))")
    if shading.cutoff:
        source.add(f"if (pixel.a < {source.vector(shading.cutoff)}.x) discard;")
    if shading.light == "all":
        source.declare(_LIGHT)
        light = f"light_at({place}, normalize({source.varying('vec3', 'normal')}))"
    else:
        light = "ambient.rgb" if shading.light == "ambient" else f"{source.vector(shading.gain)}.x"
    glow = source.vector(*shading.glow or ())
    source.add(f"pixel.rgb = pow(max(pixel.rgb * {light} + {glow}.rgb, 0.0), vec3(1.0 / 2.2));")
    if shading.fog:
        source.add(f"pixel.rgb = mix(pixel.rgb, fog.rgb, fog_at(distance(eye, {place})));")
    if shading.glow:
        source.add("pixel.rgb *= 2.0;")
