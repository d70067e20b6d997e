"""The materials of a map."""

from PIL import Image

from bspforge._notice import Notice
from bspforge._quake3.files import GameFiles
from bspforge._quake3.images import Images
from bspforge._scene.materials import Material, Stage


class Materials:
    def __init__(self, files: GameFiles) -> None:
        self._notices: list[Notice] = []
        self._images = Images(files, self._notices)

    @property
    def images(self) -> dict[str, Image.Image]:
        return self._images.finish()

    @property
    def notices(self) -> list[Notice]:
        self._images.finish()
        return self._notices

    def material(self, name: str, lightmapped: bool) -> Material:
        images = (self._images.key(name),)
        if not lightmapped:
            return Material(name, (Stage(images, colour="vertex"),))
        light = Stage(lightmap=True, coordinates="lightmap")
        return Material(
            name, (light, Stage(images, blend=("dst_color", "zero"), depth_write=False))
        )
