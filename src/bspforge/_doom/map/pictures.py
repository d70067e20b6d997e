"""Doom's pictures and flats, and PNG, decoded to RGBA."""

import io
import math
import struct
from typing import NamedTuple

import numpy as np
from PIL import Image

from bspforge._base.errors import BspforgeError, located
from bspforge._doom.map.resources import Resource, Resources

MAX_SIDE = 4096
MAX_POSTS = 1_000_000  # columns may share bytes, so a lump's size does not bound the work

_HEADER = struct.Struct("<4h")
_FLAT_SIDE = 64
_END_OF_COLUMN = 255
_PNG_MAGIC = b"\x89PNG"
_PNG_SIZE = struct.Struct(">16xII")
_GRAB = struct.Struct(">ii")


class Picture(NamedTuple):
    """An image, drawn `left` and `top` pixels to the left of and above the place asked for."""

    image: Image.Image
    left: int
    top: int


def _check_size(width: int, height: int) -> None:
    if max(width, height) > MAX_SIDE:
        raise BspforgeError(
            f"the picture is {width:,} by {height:,} pixels; the limit is {MAX_SIDE:,} a side"
        )


def _read_header(data: bytes) -> tuple[int, int, int, int]:
    if len(data) >= _HEADER.size:
        width, height, left, top = _HEADER.unpack_from(data)
        if width > 0 and height > 0 and _HEADER.size + 4 * width < len(data):
            _check_size(width, height)
            return width, height, left, top
    raise BspforgeError("this is neither a Doom picture nor a PNG")


def _read_columns(data: bytes, width: int, height: int) -> tuple[bytearray, bytearray]:
    """Palette indices and alpha, column after column."""
    indices, alpha = bytearray(width * height), bytearray(width * height)
    opaque = b"\xff" * 255
    posts = 0
    for column, at in enumerate(struct.unpack_from(f"<{width}I", data, _HEADER.size)):
        if at < _HEADER.size + 4 * width:
            raise BspforgeError(f"the picture is damaged: column {column} starts in the header")
        row = -1
        while at + 4 < len(data) and (delta := data[at]) != _END_OF_COLUMN:
            # In a tall patch, a post that does not start lower counts from the last one.
            row = row + delta if delta <= row else delta
            length = data[at + 1]
            if pixels := data[at + 3 : at + 3 + max(0, min(length, height - row))]:
                start = column * height + row
                indices[start : start + len(pixels)] = pixels
                alpha[start : start + len(pixels)] = opaque[: len(pixels)]
            at += length + 4
            posts += 1
            if posts > MAX_POSTS:
                raise BspforgeError(f"the picture passes the limit of {MAX_POSTS:,} posts")
        if at >= len(data) or data[at] != _END_OF_COLUMN:
            raise BspforgeError(f"the picture is damaged: column {column} runs past its end")
    return indices, alpha


def _decode_patch(data: bytes, resources: Resources) -> Picture:
    width, height, left, top = _read_header(data)
    indices, alpha = _read_columns(data, width, height)
    colours = Image.frombytes("P", (height, width), indices)
    colours.putpalette(resources.palette)
    image = Image.new("RGBA", colours.size)
    image.paste(colours.convert("RGBA"), mask=Image.frombytes("L", colours.size, alpha))
    return Picture(image.transpose(Image.Transpose.TRANSPOSE), left, top)


def _to_rgba(png: Image.Image) -> Image.Image:
    if not png.mode.startswith("I"):
        return png.convert("RGBA")
    grey = np.asarray(png)  # of 16 bits, which Pillow would clip rather than scale
    alpha = np.where(grey == png.info.get("transparency", -1), 0, 255)
    return Image.fromarray(np.dstack([grey >> 8] * 3 + [alpha]).astype(np.uint8))


def _decode_png(data: bytes) -> Picture:
    try:
        _check_size(*_PNG_SIZE.unpack_from(data))
        with Image.open(io.BytesIO(data), formats=["PNG"]) as png:
            _check_size(*png.size)
            image = _to_rgba(png)
            chunks = {chunk[0]: chunk[1] for chunk in png.private_chunks}  # type: ignore[attr-defined]
        return Picture(image, *_GRAB.unpack(chunks.get(b"grAb", bytes(_GRAB.size))))
    except (OSError, SyntaxError, ValueError, struct.error, Image.DecompressionBombError) as error:
        raise BspforgeError("the PNG is truncated or damaged") from error


def read_picture(resource: Resource, resources: Resources) -> Picture:
    with located(resource.place):
        data = bytes(resource.read())
        return _decode_png(data) if data.startswith(_PNG_MAGIC) else _decode_patch(data, resources)


def read_flat(resource: Resource, resources: Resources) -> Picture:
    with located(resource.place):
        if (data := bytes(resource.read())).startswith(_PNG_MAGIC):
            return _decode_png(data)
        if len(data) < _FLAT_SIDE**2:
            raise BspforgeError(f"it has {len(data):,} bytes; a flat has {_FLAT_SIDE**2:,}")
        side = math.isqrt(len(data))
        if side**2 != len(data):  # Heretic's and Hexen's may have rows to spare
            side = _FLAT_SIDE
        _check_size(side, side)
        image = Image.frombytes("P", (side, side), data)
        image.putpalette(resources.palette)
        return Picture(image.convert("RGBA"), 0, 0)
