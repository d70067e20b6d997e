"""Many pictures packed into one PNG."""

import io
import math

import numpy as np
from PIL import Image

from bspforge._base.errors import BspforgeError
from bspforge._doom.map.pictures import Picture

MAX_PIXELS = 8192 * 8192

_GAP = 1  # keeps a scaled picture clear of its neighbours


def _indexed(image: Image.Image) -> Image.Image:
    """With a palette, if one holds every colour: that is smaller, and quicker to compress."""
    if not (counts := image.getcolors(256)):
        return image
    palette = np.sort(np.array([colour for _, colour in counts], np.uint8).view("<u4").ravel())
    rows = np.asarray(image).view("<u4")[:, :, 0]
    indexed = Image.fromarray(np.array([palette.searchsorted(r).astype(np.uint8) for r in rows]))
    indexed.putpalette(palette.tobytes(), "RGBA")
    return indexed


class Sheet:
    """Collects pictures, each once."""

    def __init__(self) -> None:
        self._parts: dict[int, tuple[Image.Image, dict[str, int]]] = {}
        self._pixels = 0

    def add(self, picture: Picture) -> dict[str, int]:
        """Its record in the document, whose place `pack` fills in."""
        image, left, top = picture
        if id(image) not in self._parts:
            width, height = image.size
            self._pixels += (width + _GAP) * (height + _GAP)
            if self._pixels > MAX_PIXELS:
                raise BspforgeError(f"its pictures pass the limit of {MAX_PIXELS:,} pixels")
            record = {"x": 0, "y": 0, "width": width, "height": height, "left": left, "top": top}
            self._parts[id(image)] = image, record
        return self._parts[id(image)][1]

    def pack(self) -> bytes:
        """In rows, from the tallest down."""
        parts = sorted(self._parts.values(), key=lambda part: -part[0].height)
        width = max([1, math.isqrt(self._pixels), *(image.width for image, _ in parts)])
        x = y = bottom = 0
        for image, record in parts:
            if x + image.width > width:
                x, y = 0, bottom + _GAP
            record.update(x=x, y=y)
            x, bottom = x + image.width + _GAP, max(bottom, y + image.height)
        sheet = Image.new("RGBA", (width, max(bottom, 1)))
        for image, record in parts:
            sheet.paste(image, (record["x"], record["y"]))
        _indexed(sheet).save(encoded := io.BytesIO(), "PNG", compress_level=3)
        return encoded.getvalue()
