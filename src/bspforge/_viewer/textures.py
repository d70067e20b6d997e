"""A scene's images as OpenGL textures, each uploaded once."""

from collections.abc import Iterator

import moderngl
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from bspforge._scene.materials import Material, Sky, Stage
from bspforge._scene.model import Scene

Texture = moderngl.Texture | moderngl.TextureCube
Pixels = NDArray[np.uint32]  # rows of RGBA

_CUBE_ORDER = (3, 1, 4, 5, 0, 2)  # for each side of an OpenGL cube map, its index in Sky.box


class Textures:
    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        self._context, self._images = context, scene.images
        self._largest = context.info["GL_MAX_TEXTURE_SIZE"]
        self._sent: dict[tuple[str, bool, bool, bool], Texture] = {}
        self._as_quake = scene.quake_mipmaps
        self._boxes: dict[tuple[str, ...], Texture] = {}
        self._lightmap = self._send(scene.lightmap or Image.new("RGB", (1, 1), "white"), True)

    def of_stage(self, stage: Stage, material: Material) -> list[Texture]:
        """The frames of its animation."""
        if stage.lightmap:
            return [self._lightmap]
        looks = stage.clamp, material.pixelated, material.mipmapped
        return [self.named(name, *looks) for name in stage.images]

    def of_sky(self, sky: Sky, pixelated: bool) -> list[Texture]:
        """Its box or its panorama, if it has one."""
        if sky.box:
            if sky.box not in self._boxes:
                self._boxes[sky.box] = self._cube([self._images[name] for name in sky.box])
            return [self._boxes[sky.box]]
        return [self.named(sky.panorama, False, pixelated)] if sky.panorama else []

    def named(
        self, name: str, clamp: bool = False, pixelated: bool = False, mipmapped: bool = True
    ) -> Texture:
        key = name, clamp, pixelated, mipmapped
        if key not in self._sent:
            self._sent[key] = texture = self._texture(self._images[name], clamp, mipmapped)
            if pixelated:
                texture.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
            elif mipmapped:
                texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return self._sent[key]

    def _texture(self, image: Image.Image, clamp: bool, mipmapped: bool) -> moderngl.Texture:
        if not self._as_quake:
            texture = self._send(image, clamp)
            texture.build_mipmaps()
            return texture
        width, height = (1 << min(side, self._largest).bit_length() - 1 for side in image.size)
        pixels = _resampled(image, width, height)
        texture = self._context.texture((width, height), 4, pixels)
        texture.repeat_x = texture.repeat_y = not clamp
        if mipmapped:
            texture.build_mipmaps()  # the only way to make room for them
            for level, smaller in enumerate(_mipmaps(pixels), 1):
                texture.write(smaller, level=level)
        return texture

    def _send(self, image: Image.Image, clamp: bool) -> moderngl.Texture:
        size = min(image.width, self._largest), min(image.height, self._largest)
        texture = self._context.texture(size, 4, _pixels(image, size))
        texture.repeat_x = texture.repeat_y = not clamp
        return texture

    def _cube(self, sides: list[Image.Image]) -> Texture:
        width = min(max(side.width for side in sides), self._largest)
        pixels = b"".join(_pixels(sides[side], (width, width)) for side in _CUBE_ORDER)
        cube = self._context.texture_cube((width, width), 4, pixels)
        cube.build_mipmaps()
        cube.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return cube


def _mean(*parts: Pixels) -> Pixels:
    """Of four arrays of pixels, rounded down. Two channels are added at a time."""
    even = np.uint32(0x00FF00FF)
    (a, b, c, d), (e, f, g, h) = ([part >> by & even for part in parts] for by in (0, 8))
    return np.ascontiguousarray((a + b + c + d >> 2 & even) | (e + f + g + h << 6 & ~even), "<u4")


def _resampled(image: Image.Image, width: int, height: int) -> Pixels:
    """As Quake 3's ResampleTexture, which takes four samples for each pixel."""
    pixels = np.frombuffer(_pixels(image, image.size), "<u4").reshape(image.height, image.width)
    if image.size == (width, height):
        return pixels
    rows, columns = (
        [((np.arange(new) + part) * old / new).astype(int) for part in (0.25, 0.75)]
        for new, old in ((height, image.height), (width, image.width))
    )
    return _mean(*(pixels[row][:, column] for row in rows for column in columns))


def _mipmaps(pixels: Pixels) -> Iterator[Pixels]:
    """As Quake 3's R_MipMap. Rounding down makes each a little darker than the last."""
    while pixels.size > 1:
        down, across = (min(side - 1, 1) for side in pixels.shape)
        pixels = _mean(*(pixels[y::2, x::2] for y in (0, down) for x in (0, across)))
        yield pixels


def _pixels(image: Image.Image, size: tuple[int, int]) -> bytes:
    return (image if image.size == size else image.resize(size)).convert("RGBA").tobytes()
