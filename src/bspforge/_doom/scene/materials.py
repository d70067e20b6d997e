"""The materials that a map's flats, wall textures and sky become."""

import colorsys
import re
import zlib
from dataclasses import replace
from typing import Literal, NamedTuple

from PIL import Image, ImageChops, ImageOps

from bspforge._base.errors import first_few, printable
from bspforge._base.findings import MOST_LISTED, Notice
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.pictures import Picture
from bspforge._doom.scene.finishes import Scroll, SkyPicture
from bspforge._doom.scene.plan import SKY_FLATS, TICS_PER_SECOND
from bspforge._doom.scene.skies import PANORAMA_COLUMNS, panorama, sky_box
from bspforge._scene.materials import (
    SORT_BLENDED,
    SORT_SEE_THROUGH,
    SORT_SKY,
    Material,
    Movement,
    Sky,
    Stage,
)

_STAND_IN_SIZE = 64  # pixels each way
_SKY_BLUE = 110, 150, 200
_MOST_SKY_BOXES = 16
_NOT_FOUND, _BARE = (255, 0, 255), (255, 96, 0)


class Paint(NamedTuple):
    """A picture, and how it is put on.

    Attributes:
        is_decal: It may lie on another wall.
    """

    folder: Literal["flats", "textures", "masked"]
    name: str
    scroll: Scroll = (0, 0)
    alpha: float = 1
    is_additive: bool = False
    is_decal: bool = False


def _sky_name(map_name: str) -> str:
    if episode := re.fullmatch(r"E(\d)M\d+", map_name):
        return f"SKY{episode[1]}"
    number = int(match[1]) if (match := re.fullmatch(r"MAP(\d\d)", map_name)) else 1
    return f"SKY{1 + (number > 11) + (number > 20)}"


def _checkerboard(colour: tuple[int, int, int]) -> Image.Image:
    squares = Image.new("RGB", (2, 2), (40, 40, 40))
    for place in ((0, 0), (1, 1)):
        squares.putpixel(place, colour)
    return squares.resize((_STAND_IN_SIZE, _STAND_IN_SIZE), Image.Resampling.NEAREST)


def _plain(name: str, see_through: bool) -> Image.Image:
    """A stand-in whose colour follows from the name. A see-through one is made of bars."""
    hue, value, *_ = zlib.crc32(name.encode()).to_bytes(4)
    colour = [round(255 * c) for c in colorsys.hsv_to_rgb(hue / 256, 0.3, 0.6 + value / 850)]
    image = Image.new("RGBA", (_STAND_IN_SIZE, _STAND_IN_SIZE), (*colour, 255))
    for x in range(0, _STAND_IN_SIZE * see_through, 16):
        image.paste((*colour, 0), (x + 4, 0, x + 16, _STAND_IN_SIZE))
    return image


def translucent(material: Material, alpha: float, *, is_additive: bool = False) -> Material:
    stage = replace(
        material.stages[0],
        blend=("src_alpha", "one" if is_additive else "one_minus_src_alpha"),
        alpha=alpha,
        alpha_test=None,
        depth_write=False,
    )
    return replace(material, stages=(stage,), sort=SORT_BLENDED)


class MaterialSet:
    """Hands out the numbers of materials, and makes each when it is first asked for.

    Attributes:
        made: The materials so far, by number.
        sizes: For each, the width and height of its image.
        squeezes_skies: There are so many wide ones that some are drawn in a quarter of a turn.
    """

    def __init__(self, artwork: Artwork, map_name: str) -> None:
        self.made: list[Material] = []
        self.images: dict[str, Image.Image] = {}
        self.sizes: list[tuple[int, int]] = []
        self.squeezes_skies, self._sky_boxes = False, 0
        self._artwork, self._map_name = artwork, map_name
        self._numbers: dict[Paint | SkyPicture | str | None, int] = {}
        self._missing: set[str] = set()
        self._cycles = {
            (is_flat, name): (cycle.frames[i:] + cycle.frames[:i], TICS_PER_SECOND / cycle.tics)
            for is_flat, cycles in ((True, artwork.flat_cycles), (False, artwork.texture_cycles))
            for cycle in cycles
            for i, name in enumerate(cycle.frames)
        }

    @property
    def notices(self) -> list[Notice]:
        if not self._artwork.has_palette:
            text = "no file has a palette, so plain colours stand in for textures; add the IWAD"
            return [Notice(kind="art-missing", message=text)]
        if not self._missing:
            return self._artwork.notices
        listed = printable(first_few(sorted(self._missing), MOST_LISTED))
        text = f"a checkerboard stands in for missing textures: {listed}"
        return [*self._artwork.notices, Notice(kind="art-missing", message=text)]

    def add(self, material: Material, size: tuple[int, int]) -> int:
        self.made.append(material)
        self.sizes.append(size)
        return len(self.made) - 1

    def picture(self, name: str, is_flat: bool = False) -> Picture | None:
        find = self._artwork.flat if is_flat else self._artwork.texture
        return find(name) if self._artwork.has_palette else None

    def _image(self, folder: str, name: str) -> str:
        if (key := f"{folder}/{name}") not in self.images:
            see_through = folder == "masked"
            if picture := self.picture(name, folder == "flats"):
                image = picture.image
            else:
                self._missing.add(name)
                has_art = self._artwork.has_palette
                image = _checkerboard(_NOT_FOUND) if has_art else _plain(name, see_through)
            self.images[key] = image if see_through else image.convert("RGB")
        return key

    def painted(self, paint: Paint) -> int:
        if paint in self._numbers:
            return self._numbers[paint]
        frames, rate = self._cycles.get((paint.folder == "flats", paint.name), ((paint.name,), 0))
        keys = tuple(self._image(paint.folder, frame) for frame in frames)
        size = self.images[keys[0]].size
        stage = Stage(keys, rate, colour="vertex", dims=True)
        if any(paint.scroll):
            speeds = (
                n * TICS_PER_SECOND / side for n, side in zip(paint.scroll, size, strict=True)
            )
            stage = replace(stage, movements=(Movement("scroll", tuple(speeds)),))
        material = Material(keys[0], (stage,), pixelated=True, polygon_offset=paint.is_decal)
        if paint.alpha < 1 or paint.is_additive:
            material = translucent(material, paint.alpha, is_additive=paint.is_additive)
        elif paint.folder == "masked":
            stage = replace(stage, alpha_test="ge128")
            material = replace(material, stages=(stage,), sort=SORT_SEE_THROUGH)
        self._numbers[paint] = self.add(material, size)
        return self._numbers[paint]

    def bare(self) -> int:
        """For a wall that has no texture and needs one. It shows in the dark too."""
        if (key := "no texture") not in self._numbers:
            self.images[key] = image = _checkerboard(_BARE)
            self._numbers[key] = self.add(
                Material(key, (Stage((key,)),), pixelated=True), image.size
            )
        return self._numbers[key]

    def _wrapped(self, key: str, image: Image.Image) -> Sky:
        is_wide = image.width > PANORAMA_COLUMNS
        if is_wide and self._sky_boxes < _MOST_SKY_BOXES:
            self._sky_boxes += 1
            sides = {f"{key}/{i}": side for i, side in enumerate(sky_box(image))}
            self.images |= sides
            return Sky(box=tuple(sides))
        self.squeezes_skies |= is_wide
        self.images[key] = panorama(image)
        return Sky(panorama=key)

    def sky(self, given: SkyPicture | None = None) -> int:
        """By default, the one that goes with the map's name."""
        if given in self._numbers:
            return self._numbers[given]
        key = f"sky {len(self.made)}" if given else "sky"
        if given:
            image = self.images[self._image("textures", given.name)]
            image = ImageChops.offset(
                ImageOps.mirror(image) if given.is_mirrored else image, -given.x, -given.y
            )
        else:
            found = self.picture(_sky_name(self._map_name)) or self.picture("SKY1")
            image = found.image.convert("RGB") if found else Image.new("RGB", (256, 128), _SKY_BLUE)
        material = Material(key, sort=SORT_SKY, pixelated=True, sky=self._wrapped(key, image))
        self._numbers[given] = self.add(material, image.size)
        return self._numbers[given]

    def flat(self, paint: Paint, sky: SkyPicture | None) -> int:
        return self.sky(sky) if paint.name in SKY_FLATS else self.painted(paint)
