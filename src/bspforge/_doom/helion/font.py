"""Loading a font, and drawing text or an atlas with it."""

import os
import re
from collections.abc import Iterable, Iterator

from PIL import Image

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._base.files import decode_text, open_file, read_text, same_file
from bspforge._doom.helion.font_glyphs import Glyph, make_glyphs
from bspforge._doom.helion.font_syntax import read_definition
from bspforge._doom.helion.syntax import Source
from bspforge._doom.map.resources import Resources

MAX_CHARACTERS = 200_000
MAX_PIXELS = 64_000_000

_PADDING = 1
_UNKNOWN_ID = -1  # BMFont's glyph for characters that a font lacks
_ARCHIVE_MAGIC = (b"IWAD", b"PWAD", b"PK\3\4", b"PK\5\6")

_Path = str | os.PathLike[str]


def _canvas(width: int, height: int) -> Image.Image:
    width = max(width, 1)  # no file format holds an image without pixels
    if width * height > MAX_PIXELS:
        raise BspforgeError(
            f"the image would be {width:,} by {height:,} pixels; the limit is {MAX_PIXELS:,} in all"
        )
    return Image.new("RGBA", (width, height))


class Font:
    """A font's `name`, the `height` of its lines, and its glyphs. `load_font` makes one."""

    def __init__(self, name: str, glyphs: dict[str, Glyph], default: str, height: int) -> None:
        self.name, self.height = name, height
        self._glyphs, self._default = glyphs, default

    def render(self, text: str) -> Image.Image:
        """An RGBA image of the lines, enlarged where a glyph reaches outside them."""
        if len(text) > MAX_CHARACTERS:
            raise BspforgeError(
                f"the text has {len(text):,} characters; the limit is {MAX_CHARACTERS:,}"
            )
        lines = re.split(r"\r\n?|\n", text)
        left, top, right, bottom = 0, 0, 0, len(lines) * self.height
        placed: list[tuple[Image.Image, int, int]] = []
        for number, line in enumerate(lines):
            pen = 0
            for character in line:
                image, x, y, advance = self._glyphs.get(character) or self._glyphs[self._default]
                if image.width:
                    x, y = x + pen, y + number * self.height
                    placed.append((image, x, y))
                    left, right = min(left, x), max(right, x + image.width)
                    top, bottom = min(top, y), max(bottom, y + image.height)
                pen += advance
            right = max(right, pen)
        canvas = _canvas(right - left, bottom - top)
        if sum(image.width * image.height for image, _, _ in placed) > MAX_PIXELS:
            raise BspforgeError(f"the text's glyphs pass the limit of {MAX_PIXELS:,} pixels")
        for image, x, y in placed:
            canvas.alpha_composite(image, (x - left, y - top))
        return canvas

    def _atlas_size(self) -> tuple[int, int]:
        widths, heights = zip(*(glyph.image.size for glyph in self._glyphs.values()), strict=True)
        return sum(widths) + 2 * _PADDING * len(widths), max(heights) + 2 * _PADDING

    def _atlas_row(self) -> Iterator[tuple[str, Glyph, int]]:
        x = _PADDING
        for character, glyph in self._glyphs.items():
            yield character, glyph, x
            x += glyph.image.width + 2 * _PADDING

    def atlas(self) -> Image.Image:
        """An RGBA image with every glyph, in one row."""
        sheet = _canvas(*self._atlas_size())
        for _, glyph, x in self._atlas_row():
            sheet.paste(glyph.image, (x, _PADDING))
        return sheet

    def metrics(self, page: str) -> str:
        """The atlas in BMFont's text format. `page` is the name of the atlas's file."""
        if '"' in page or not page.isprintable():
            raise BspforgeError(f"BMFont's format cannot hold the file name {printable(page)}")
        chars = {
            ord(character): f"x={x} y={_PADDING} width={glyph.image.width} "
            f"height={glyph.image.height} xoffset={glyph.x} yoffset={glyph.y} "
            f"xadvance={glyph.advance} page=0 chnl=15"
            for character, glyph, x in self._atlas_row()
        }
        chars = {_UNKNOWN_ID: chars[ord(self._default)]} | chars
        face = printable(self.name).replace('"', "'")
        width, height = self._atlas_size()
        lines = (
            f'info face="{face}" size={self.height} bold=0 italic=0 charset="" unicode=1 '
            f"stretchH=100 smooth=0 aa=1 padding=0,0,0,0 spacing={2 * _PADDING},{2 * _PADDING} "
            "outline=0",
            f"common lineHeight={self.height} base={self.height} scaleW={width} scaleH={height} "
            "pages=1 packed=0 alphaChnl=0 redChnl=0 greenChnl=0 blueChnl=0",
            f'page id=0 file="{page}"',
            f"chars count={len(chars)}",
            *(f"char id={number} {fields}" for number, fields in chars.items()),
        )
        return "\n".join(lines) + "\n"


def _is_archive(path: str) -> bool:
    with located(printable(path)), open_file(path) as (file, _):
        return file.read(4) in _ARCHIVE_MAGIC


def _read_lump(resources: Resources, name: str, missing: str) -> Source:
    if not (resource := resources.find(name)):
        raise BspforgeError(missing)
    with located(resource.place):
        return Source(resource.place, decode_text(resource.read()))


def load_font(fonts: _Path, wads: _Path | Iterable[_Path] = (), *, name: str | None = None) -> Font:
    """Load the font called `name`, or the only one, with its images from `wads`; later ones win.

    `fonts` is a text file, a WAD or PK3 with a FONTS lump, or the name of a lump in `wads`.
    """
    fonts = os.fspath(fonts)
    paths = [os.fspath(wad) for wad in ([wads] if isinstance(wads, str | os.PathLike) else wads)]
    place, source = printable(fonts), None
    if os.path.isfile(fonts):
        if _is_archive(fonts):
            with Resources([fonts]) as own:
                source = _read_lump(own, "FONTS", f"{place}: it has no FONTS lump")
            if not any(same_file(fonts, path) for path in paths):
                paths.append(fonts)
        else:
            with located(place):
                source = Source(fonts, read_text(fonts))
    with Resources(paths) as resources:
        source = source or _read_lump(resources, fonts, f"{place}: there is no such file or lump")
        definition = read_definition(source, name)
        glyphs, height = make_glyphs(definition, resources)
    return Font(definition.name, glyphs, definition.default, height)
