"""The programs for skies, which colour a pixel by its direction from the eye."""

from collections.abc import Mapping

import numpy as np
from PIL import Image

from bspforge._scene.materials import FogVolume, Sky, Stage
from bspforge._viewer.glsl import ShaderSource
from bspforge._viewer.shading import ENVIRONMENT_BLOCK

# One triangle that covers the frame, behind everything.
_CORNER = "vec2(gl_VertexID == 1 ? 3.0 : -1.0, gl_VertexID == 2 ? 3.0 : -1.0)"
FAR_WALL = f"vec4({_CORNER}, 1.0, 1.0)"

# Haze at the horizon, blue above, slate below, and the glow of a sun.
_DEFAULT = """
vec3 way = normalize(ray);
float haze = 1.0 - abs(way.z), sun = max(dot(way, vec3(0.6, 0.48, 0.64)), 0.0);
haze *= haze;
pixel.rgb = way.z > 0.0 ? vec3(0.2, 0.4, 0.75) : vec3(0.16, 0.2, 0.27);
pixel.rgb = mix(pixel.rgb, vec3(0.72, 0.8, 0.88), haze * haze);
pixel.rgb += vec3(1.0, 0.85, 0.55) * 0.001 / (1.001 - sun);
"""
# As in Doom, a slope of 1 spans 160 rows of the image, and 28 rows lie below the horizon. Above the
# image's top it fades to a plain colour.
_PANORAMA = """
float row = 1.0 - (28.0 + 160.0 * ray.z / max(length(ray.xy), 1e-6)) / {cap}.w;
vec2 at = vec2(atan(ray.y, ray.x) * 4.0 / TURN, clamp(row, 0.005, 0.995));
pixel.rgb = mix({cap}.rgb, textureLod({image}, at, 0.0).rgb, smoothstep(-0.05, 0.1, row));
"""
# As in Quake 3's R_InitSkyTexCoords, clouds lie on a sphere around a world of radius 4096.
_CLOUDS = """
vec3 toward = normalize(ray);
float radius = 4096.0 + {height}.x, rise = 4096.0 * toward.z;
float reach = sqrt(max(rise * rise + radius * radius - 4096.0 * 4096.0, 0.0)) - rise;
vec2 cloud = acos(clamp(toward.xy * reach / radius, -1.0, 1.0));
"""
# Quake 3 draws clouds on a box with eight rows of squares a side, and fogs them at the corners.
_FOGGED = """
float side = max(max(abs(ray.x), abs(ray.y)), abs(ray.z)), row = 4.0 * ray.z / side;
vec3 low = eye + {distance}.x * vec3(ray.xy / side, floor(row) / 4.0);
vec3 high = low + vec3(0.0, 0.0, {distance}.x / 4.0);
float far = {depth} * {distance}.x / side;
vec2 path = mix(fog_path(low, far, {fog}), fog_path(high, far, {fog}), fract(row));
pixel.rgb = mix(pixel.rgb, {colour}.rgb, fog_density(path));
"""
# OZONE maps its sky by elevation, on a cube 700 metres away. Fog thickens toward the horizon.
_ELEVATION = """
vec3 way = normalize(ray), size = abs(way);
vec2 at = 0.5 - vec2(atan(way.y, way.x), 2.0 * asin(0.995 * way.z)) / TURN;
pixel = size.z > max(size.x, size.y) ? textureLod({cap}, at, 0.0) : textureLod({sides}, at, 0.0);
pixel.rgb = mix(pixel.rgb, fog.rgb, fog_at(700.0 * METRE) * clamp(1.0 - 10.0 * way.z, 0.0, 1.0));
"""


def sky_source(
    sky: Sky, clouds: list[Stage], images: Mapping[str, Image.Image], fog: FogVolume | None
) -> ShaderSource:
    """Its first sampler is for the box or the panorama, if there is one."""
    source = ShaderSource()
    source.add(f"vec3 ray = {source.varying('vec3', 'position - eye')};")
    if sky.box:
        source.add(f"pixel = texture({source.sampler('samplerCube')}, vec3(-ray.y, ray.zx));")
    elif sky.panorama:
        image = images[sky.panorama]
        top = np.asarray(image.convert("RGB"))[0].mean(axis=0) / 255
        cap = source.vector(*top, np.clip(image.height, 128, 240))
        source.add(_PANORAMA.format(cap=cap, image=source.sampler()))
    elif not clouds:
        source.add(_DEFAULT)
    if clouds:
        source.add(_CLOUDS.format(height=source.vector(sky.cloud_height)))
    for stage in clouds:
        source.add_stage(stage, first=False, clouds=True)
    if clouds and fog:
        depth, colour = source.varying("float", "gl_Position.w"), source.vector(*fog.colour)
        distance, numbers = source.vector(sky.distance), source.fog_numbers(fog)
        source.add(_FOGGED.format(depth=depth, distance=distance, fog=numbers, colour=colour))
    return source


def background_source(has_images: bool = False) -> ShaderSource:
    """A sky on one triangle that covers the frame: the default, or an Environment's images."""
    source = ShaderSource(position=FAR_WALL)
    lens = "transpose(mat3(matrix[0].xyw, matrix[1].xyw, matrix[2].xyw))"
    ray = source.varying("vec3", f"vec3({_CORNER}, 1.0) * inverse({lens})")
    source.add(f"vec3 ray = {ray};")
    if has_images:
        source.declare(ENVIRONMENT_BLOCK)
        source.add(_ELEVATION.format(cap=source.sampler(), sides=source.sampler()))
    else:
        source.add(_DEFAULT)
    return source
