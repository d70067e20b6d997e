"""A scene's images as OpenGL textures, each uploaded once."""

import moderngl
from PIL import Image

from bspforge._scene.materials import Sky, Stage
from bspforge._scene.model import Scene

Texture = moderngl.Texture | moderngl.TextureCube

_CUBE_ORDER = (3, 1, 4, 5, 0, 2)  # for each side of an OpenGL cube map, its index in Sky.box


class Textures:
    def __init__(self, context: moderngl.Context, scene: Scene) -> None:
        self._context, self._images = context, scene.images
        self._largest = context.info["GL_MAX_TEXTURE_SIZE"]
        self._sent: dict[tuple[str, bool, bool], Texture] = {}
        self._boxes: dict[tuple[str, ...], Texture] = {}
        self._lightmap = self._send(scene.lightmap or Image.new("RGB", (1, 1), "white"), True)

    def of_stage(self, stage: Stage, pixelated: bool) -> list[Texture]:
        """The frames of its animation."""
        if stage.lightmap:
            return [self._lightmap]
        return [self.named(name, stage.clamp, pixelated) for name in stage.images]

    def of_sky(self, sky: Sky, pixelated: bool) -> list[Texture]:
        """Its box or its panorama, if it has one."""
        if sky.box:
            if sky.box not in self._boxes:
                self._boxes[sky.box] = self._cube([self._images[name] for name in sky.box])
            return [self._boxes[sky.box]]
        return [self.named(sky.panorama, False, pixelated)] if sky.panorama else []

    def named(self, name: str, clamp: bool = False, pixelated: bool = False) -> Texture:
        key = name, clamp, pixelated
        if key not in self._sent:
            self._sent[key] = texture = self._send(self._images[name], clamp)
            texture.build_mipmaps()
            if pixelated:
                texture.filter = moderngl.NEAREST_MIPMAP_NEAREST, moderngl.NEAREST
            else:
                texture.filter = moderngl.LINEAR_MIPMAP_NEAREST, moderngl.LINEAR
        return self._sent[key]

    def _send(self, image: Image.Image, clamp: bool) -> moderngl.Texture:
        size = min(image.width, self._largest), min(image.height, self._largest)
        texture = self._context.texture(size, 4, _pixels(image, size))
        texture.repeat_x = texture.repeat_y = not clamp
        return texture

    def _cube(self, sides: list[Image.Image]) -> Texture:
        width = min(max(side.width for side in sides), self._largest)
        pixels = b"".join(_pixels(sides[side], (width, width)) for side in _CUBE_ORDER)
        return self._context.texture_cube((width, width), 4, pixels)


def _pixels(image: Image.Image, size: tuple[int, int]) -> bytes:
    return (image if image.size == size else image.resize(size)).convert("RGBA").tobytes()
