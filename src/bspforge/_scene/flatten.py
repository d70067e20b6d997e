"""A material's stages reduced to one image times a colour at each vertex."""

from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from bspforge._scene.materials import Material, Stage, Wave
from bspforge._scene.model import Scene

_MULTIPLYING = (("dst_color", "zero"), ("zero", "src_color"))


class Flattened(NamedTuple):
    """A material reduced to one image and an optional lightmap.

    Attributes:
        stage: The stage that gives the material most of its look.
        key: Identifies the image, so that it is stored once.
    """

    stage: Stage
    key: str
    image: Image.Image | None
    lightmap: Image.Image | None
    alpha_mode: Literal["OPAQUE", "MASK", "BLEND"]


def _prominence(stage: Stage) -> tuple[bool, ...]:
    adds = stage.blend is not None and stage.blend[1] == "one"
    still = all(movement.kind in ("scale", "transform") for movement in stage.movements)
    return bool(stage.images), not stage.lightmap, stage.coordinates == "texture", not adds, still


def _as_alpha_blend(stage: Stage, image: Image.Image) -> tuple[str, Image.Image]:
    """A suffix for the key, and an image whose alpha approximates the stage's blend."""
    if stage.blend in _MULTIPLYING:
        shade = ImageOps.invert(image.convert("L"))
    elif stage.blend == ("zero", "one_minus_src_color"):
        shade = image.convert("L")
    elif stage.blend and (stage.blend[1] == "one" or (image.mode == "RGB" and stage.alpha == 1)):
        glow = image.convert("RGB")
        glow.putalpha(image.convert("RGB").convert("HSV").getchannel("V"))
        return " (glow)", glow
    else:
        return "", image
    dark = Image.new("RGBA", image.size)
    dark.putalpha(shade)
    return f" ({stage.blend[1]} shade)", dark


def flatten(scene: Scene, material: Material) -> Flattened:
    stages = material.stages
    stage = max(stages, key=_prominence)
    key = stage.images[0] if stage.images else ""
    image = scene.images[key] if stage.images else None
    lightmap = scene.lightmap if any(each.lightmap for each in stages) else None
    covering = [each for each in stages if each.blend in (None, ("one", "zero"))]
    if any(not each.alpha_test for each in covering):
        return Flattened(stage, key, image, lightmap, "OPAQUE")
    if covering or stages[0].alpha_test in ("ge128", "lt128"):
        if image and image.mode == "RGBA" and stage.alpha_test == "lt128":
            key, image = f"{key} (inverted)", image.copy()
            image.putalpha(ImageOps.invert(image.getchannel("A")))
        return Flattened(stage, key, image, lightmap, "MASK")
    if image:
        change, image = _as_alpha_blend(stage, image)
        key += change
    return Flattened(stage, key, image, lightmap, "BLEND")


def texture_places(stage: Stage, vertices: NDArray[np.void]) -> NDArray[np.float32]:
    """The texture coordinates, after those of the stage's changes that time plays no part in."""
    places = vertices["texture"]
    if isinstance(stage.coordinates, tuple):
        places = vertices["position"] @ np.transpose(stage.coordinates)
    for movement in stage.movements:
        if movement.kind == "scale":
            places = places * movement.numbers
        elif movement.kind == "transform":
            places = places @ np.reshape(movement.numbers[:4], (2, 2)) + movement.numbers[4:]
    return np.nan_to_num(places.astype(np.float32))


def _baked(
    lightmap: Image.Image, places: NDArray[np.float32], triangles: NDArray[np.intp]
) -> NDArray[np.float64]:
    """The light at each vertex, sampled halfway to its triangles' middles, as corners are dark."""
    corners = np.nan_to_num(places).clip(0, 1)[triangles]
    inside = (corners + corners.mean(1, keepdims=True)).reshape(-1, 2) / 2
    pixels = np.minimum(inside * lightmap.size, np.subtract(lightmap.size, 1)).astype(int)
    samples = np.asarray(lightmap)[pixels[:, 1], pixels[:, 0], :3] / 255
    sums = np.zeros((len(places), 3))
    np.add.at(sums, triangles.ravel(), samples)
    return sums / np.bincount(triangles.ravel())[:, None]


def vertex_colours(
    flat: Flattened, vertices: NDArray[np.void], triangles: NDArray[np.intp]
) -> NDArray[np.float64]:
    """Red, green, blue and alpha from 0 to 1, with the lightmap baked in."""
    colours: NDArray[np.float64] = vertices["colour"] / 255
    for part, source in ((colours[:, :3], flat.stage.colour), (colours[:, 3:], flat.stage.alpha)):
        if isinstance(source, Wave):
            part[:] = max(source.base, abs(source.amplitude) / 2)
        elif source == "one_minus_vertex":
            part[:] = 1 - part
        elif source != "vertex":
            part[:] = source
    if flat.lightmap:
        colours[:, :3] *= _baked(flat.lightmap, vertices["lightmap"], triangles)
    return colours.clip(0, 1)
