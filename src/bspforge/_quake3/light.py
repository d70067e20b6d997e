"""Baked light as the game shows it, and the atlas of lightmaps."""

import math

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._quake3.ibsp import LIGHTMAP_SIZE

OVERBRIGHT = 4

_BORDER = 2  # copies of a lightmap's edge, so that smoothing never reaches its neighbour
_TILE = LIGHTMAP_SIZE + 2 * _BORDER


def brightened(colours: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Multiply by OVERBRIGHT, as Quake 3's R_ColorShiftLightingBytes does.

    A colour that would overflow is scaled down as a whole, so that it keeps its hue.
    """
    bright = colours.astype(np.uint32) * OVERBRIGHT
    most = np.maximum(np.maximum(bright[..., 0], bright[..., 1]), bright[..., 2])
    return (bright * 255 // np.maximum(most, 255)[..., None]).astype(np.uint8)


def _columns(count: int) -> int:
    return math.isqrt(max(count - 1, 0)) + 1


def atlas(lightmaps: NDArray[np.uint8]) -> Image.Image | None:
    if not len(lightmaps):
        return None
    columns = _columns(len(lightmaps))
    image = Image.new("RGB", (columns * _TILE,) * 2)
    for i, lightmap in enumerate(lightmaps):
        tile = np.pad(brightened(lightmap), [(_BORDER,) * 2] * 2 + [(0, 0)], "edge")
        image.paste(Image.fromarray(tile), (i % columns * _TILE, i // columns * _TILE))
    return image


def in_atlas(
    coordinates: NDArray[np.float32], lightmaps: NDArray[np.int32], count: int
) -> NDArray[np.float64]:
    """Convert coordinates on separate lightmaps, each numbered in `lightmaps`, to the atlas."""
    columns = _columns(count)
    corners = np.c_[lightmaps % columns, lightmaps // columns] * _TILE + _BORDER
    return np.asarray((corners + coordinates.clip(0, 1) * LIGHTMAP_SIZE) / (columns * _TILE))
