"""A texture as the sky. Doom shows 1,024 columns in a turn, whatever the texture's width."""

import math

import numpy as np
from PIL import Image

PANORAMA_COLUMNS = 256  # a Scene's panorama goes round four times

_COLUMNS_PER_TURN, _ROWS_PER_SLOPE, _ROWS_BELOW_HORIZON = 1024, 160, 28
_BOX_SIDE = 384  # pixels; no column is lost
# For each side of Sky.box: forward, right and down.
_SIDES = np.array(
    [
        [(1, 0, 0), (0, -1, 0), (0, 0, -1)],
        [(0, 1, 0), (1, 0, 0), (0, 0, -1)],
        [(-1, 0, 0), (0, 1, 0), (0, 0, -1)],
        [(0, -1, 0), (-1, 0, 0), (0, 0, -1)],
        [(0, 0, 1), (0, -1, 0), (1, 0, 0)],
        [(0, 0, -1), (0, -1, 0), (-1, 0, 0)],
    ],
    np.float32,
)


def panorama(image: Image.Image) -> Image.Image:
    """A narrow texture repeats."""
    if image.width >= PANORAMA_COLUMNS:
        return image
    return Image.fromarray(np.asarray(image).take(range(PANORAMA_COLUMNS), 1, mode="wrap"))


def sky_box(image: Image.Image) -> list[Image.Image]:
    """For a texture too wide for a panorama. Above its top is the mean colour of its first row."""
    pixels = np.asarray(image)
    top = np.broadcast_to(pixels[0].mean(0).astype(np.uint8), pixels[:1].shape)
    pixels = np.vstack([top, pixels])
    steps = (np.arange(_BOX_SIDE, dtype=np.float32) + 0.5) * 2 / _BOX_SIDE - 1
    sides = []
    for forward, right, down in _SIDES[..., None, None]:
        x, y, z = forward + right * steps + down * steps[:, None]
        columns = np.floor(np.arctan2(y, x) * _COLUMNS_PER_TURN / math.tau).astype(int)
        rows = len(pixels) - _ROWS_BELOW_HORIZON - _ROWS_PER_SLOPE * z / np.hypot(x, y)
        chosen = rows.clip(0, image.height).astype(int), columns % _COLUMNS_PER_TURN % image.width
        sides.append(Image.fromarray(pixels[chosen]))
    return sides
