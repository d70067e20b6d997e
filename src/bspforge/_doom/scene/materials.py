"""The materials that a map's flats, wall textures and sky become."""

import colorsys
import re
import zlib

from PIL import Image

from bspforge._base.errors import printable
from bspforge._base.findings import MOST_LISTED, Notice
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.pictures import Picture
from bspforge._doom.map.resources import Resources
from bspforge._doom.scene.plan import SKY_FLATS
from bspforge._scene.materials import SORT_SEE_THROUGH, SORT_SKY, Material, Sky, Stage

_STAND_IN_SIZE = 64  # pixels each way
_SKY_BLUE = 110, 150, 200


def _sky_name(map_name: str) -> str:
    if episode := re.fullmatch(r"E(\d)M\d+", map_name):
        return f"SKY{episode[1]}"
    number = int(match[1]) if (match := re.fullmatch(r"MAP(\d\d)", map_name)) else 1
    return f"SKY{1 + (number > 11) + (number > 20)}"


def _checkerboard() -> Image.Image:
    squares = Image.new("RGB", (2, 2), (40, 40, 40))
    for place in ((0, 0), (1, 1)):
        squares.putpixel(place, (255, 0, 255))
    return squares.resize((_STAND_IN_SIZE, _STAND_IN_SIZE), Image.Resampling.NEAREST)


def _plain(name: str, see_through: bool) -> Image.Image:
    """A stand-in whose colour follows from the name. A see-through one is made of bars."""
    hue, value, *_ = zlib.crc32(name.encode()).to_bytes(4)
    colour = [round(255 * c) for c in colorsys.hsv_to_rgb(hue / 256, 0.3, 0.6 + value / 850)]
    image = Image.new("RGBA", (_STAND_IN_SIZE, _STAND_IN_SIZE), (*colour, 255))
    for x in range(0, _STAND_IN_SIZE * see_through, 16):
        image.paste((*colour, 0), (x + 4, 0, x + 16, _STAND_IN_SIZE))
    return image


class MaterialSet:
    """Hands out the numbers of materials, and makes each when it is first asked for.

    Attributes:
        made: The materials so far, by number.
        sizes: For each, the width and height of its image.
    """

    def __init__(self, resources: Resources, map_name: str) -> None:
        self.made: list[Material] = []
        self.images: dict[str, Image.Image] = {}
        self.sizes: list[tuple[int, int]] = []
        self._artwork, self._map_name = Artwork(resources), map_name
        self._numbers: dict[str, int] = {}
        self._missing: set[str] = set()

    @property
    def notices(self) -> list[Notice]:
        if not self._artwork.has_palette:
            text = "no file has a palette, so plain colours stand in for textures; add the IWAD"
            return [Notice(kind="art-missing", message=text)]
        if not self._missing:
            return self._artwork.notices
        listed = ", ".join(map(printable, sorted(self._missing)[:MOST_LISTED]))
        rest = len(self._missing) - MOST_LISTED
        text = f"a checkerboard stands in for missing textures: {listed}"
        text += f" and {rest:,} more" * (rest > 0)
        return [*self._artwork.notices, Notice(kind="art-missing", message=text)]

    def _add(self, material: Material, image: Image.Image) -> None:
        self._numbers[material.name] = len(self.made)
        self.made.append(material)
        self.images[material.name] = image
        self.sizes.append(image.size)

    def _picture(self, name: str, is_flat: bool) -> Picture | None:
        find = self._artwork.flat if is_flat else self._artwork.texture
        return find(name) if self._artwork.has_palette else None

    def _surface(self, folder: str, name: str) -> int:
        if (key := f"{folder}/{name}") not in self._numbers:
            see_through = folder == "masked"
            if picture := self._picture(name, folder == "flats"):
                image = picture.image
            else:
                self._missing.add(name)
                image = _checkerboard() if self._artwork.has_palette else _plain(name, see_through)
            stage = Stage((key,), colour="vertex", alpha_test="ge128" if see_through else None)
            if see_through:
                self._add(Material(key, (stage,), sort=SORT_SEE_THROUGH, pixelated=True), image)
            else:
                self._add(Material(key, (stage,), pixelated=True), image.convert("RGB"))
        return self._numbers[key]

    def sky(self) -> int:
        if "sky" not in self._numbers:
            found = self._picture(_sky_name(self._map_name), False) or self._picture("SKY1", False)
            image = found.image.convert("RGB") if found else Image.new("RGB", (256, 128), _SKY_BLUE)
            material = Material("sky", sort=SORT_SKY, pixelated=True, sky=Sky(panorama="sky"))
            self._add(material, image)
        return self._numbers["sky"]

    def flat(self, name: str) -> int:
        return self.sky() if name in SKY_FLATS else self._surface("flats", name)

    def wall(self, name: str) -> int:
        return self._surface("textures", name)

    def masked(self, name: str) -> int:
        return self._surface("masked", name)
