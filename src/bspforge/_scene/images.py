"""Opening a level's image files, within limits."""

import io
import struct
import warnings

from PIL import Image

from bspforge._base.errors import BspforgeError

MAX_SIDE = 8192
MAX_FILE_BYTES = 300_000_000
MAX_TOTAL_PIXELS = 400_000_000

# What Pillow may raise for a damaged file.
DECODE_ERRORS = (
    MemoryError,
    OSError,
    ValueError,
    SyntaxError,
    EOFError,
    NotImplementedError,
    struct.error,
)


def open_image(data: bytes, formats: tuple[str, ...]) -> Image.Image:
    """Reads only the header. TGA has no signature, so it is tried last."""
    too_large = f"the limit is {MAX_SIDE:,} pixels a side"
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(data), formats=sorted(formats, key="TGA".__eq__))
    except Image.DecompressionBombError as error:
        raise BspforgeError(f"it is too large; {too_large}") from error
    except DECODE_ERRORS as error:
        raise BspforgeError(
            f"it is not a {', '.join(formats[:-1])} or {formats[-1]} image"
        ) from error
    if max(image.size) > MAX_SIDE:
        raise BspforgeError(f"it is {image.width:,} by {image.height:,}; {too_large}")
    return image
