"""From a font's definition to its glyphs: their pixels, their places and their advances."""

from typing import NamedTuple

import numpy as np
from PIL import Image

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._doom.helion.font_syntax import Definition
from bspforge._doom.map.pictures import Picture, read_picture
from bspforge._doom.map.resources import Resources

MAX_FONT_PIXELS = 20_000_000

_NUMERALS = " +-0123456789"


class Glyph(NamedTuple):
    """`x` and `y` lead from the pen, which is at the top of the line, to the image's corner."""

    image: Image.Image
    x: int
    y: int
    advance: int


def _read_pictures(font: Definition, resources: Resources) -> dict[str, Picture]:
    by_name: dict[str, Picture] = {}
    pixels = 0
    for name, _, place in font.characters.values():
        with located(place):
            if name not in by_name:
                if not (resource := resources.find(name)):
                    raise BspforgeError(f"no WAD or PK3 given has the image {printable(name)}")
                by_name[name] = read_picture(resource, resources)
            width, height = by_name[name].image.size
            if 0 < font.fixed_height < height:
                raise BspforgeError(
                    f"{printable(name)} is {height} pixels tall, "
                    f"but fixedHeight is {font.fixed_height}"
                )
            if (pixels := pixels + width * height) > MAX_FONT_PIXELS:
                raise BspforgeError(f"the font passes the limit of {MAX_FONT_PIXELS:,} pixels")
    return {key: by_name[character.image] for key, character in font.characters.items()}


def _to_grey(image: Image.Image) -> Image.Image:
    """Helion truncates, where Pillow's own conversion rounds."""
    grey = np.asarray(image)[..., :3] @ np.array([299, 587, 114], np.int32) // 1000
    return Image.merge("LA", (Image.fromarray(grey.astype(np.uint8)), image.getchannel("A")))


def _normalized(images: dict[str, Image.Image]) -> dict[str, Image.Image]:
    counts = [image.getchannel("L").histogram(image.getchannel("A")) for image in images.values()]
    visible = np.flatnonzero(np.sum(counts, axis=0))
    if len(visible) < 2:
        return images
    low, high = int(visible[0]), int(visible[-1])
    greys = np.clip(low + (np.arange(256) - low) * (255 - low) // (high - low), 0, 255)
    return {key: image.point([*greys.tolist(), *range(256)]) for key, image in images.items()}


def _recoloured(font: Definition, images: dict[str, Image.Image]) -> dict[str, Image.Image]:
    if not font.grayscale:
        return images
    images = {key: _to_grey(image) for key, image in images.items()}
    if font.normalize:
        images = _normalized(images)
    return {key: image.convert("RGBA") for key, image in images.items()}


def _advancing(glyphs: dict[str, Glyph], advance: int) -> dict[str, Glyph]:
    return {key: glyph._replace(advance=advance) for key, glyph in glyphs.items()}


def _fix_widths(font: Definition, glyphs: dict[str, Glyph]) -> dict[str, Glyph]:
    if font.fixed_width:
        glyphs = _advancing(glyphs, font.fixed_width)
    elif model := glyphs.get(font.fixed_width_number):
        for key in glyphs.keys() & set(_NUMERALS):
            image, x, y, width = glyphs[key]
            glyphs[key] = Glyph(image, x + int((model.advance - width) / 2), y, model.advance)
    model = glyphs.get(font.fixed_width_char)
    return _advancing(glyphs, model.advance) if model else glyphs


def make_glyphs(font: Definition, resources: Resources) -> tuple[dict[str, Glyph], int]:
    """The glyph of each character, and the height of a line."""
    pictures = _read_pictures(font, resources)
    images = _recoloured(font, {key: picture.image for key, picture in pictures.items()})
    height = font.fixed_height or max(image.height for image in images.values())
    glyphs = {" ": Glyph(Image.new("RGBA", (0, 0)), 0, 0, font.space or images[font.default].width)}
    for key, image in images.items():
        rows = {
            "top": 0,
            "center": height // 2 - image.height // 2,
            "bottom": height - image.height,
        }
        row = rows[font.characters[key].align or font.align]
        left, top = (pictures[key].left, pictures[key].top) if font.use_offset else (0, 0)
        glyphs[key] = Glyph(image, -left, row - top, image.width)
    return _fix_widths(font, dict(sorted(glyphs.items()))), height
