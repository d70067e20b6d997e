"""A world's images, each decoded once."""

from functools import cache

from PIL import Image

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Fault
from bspforge._ozone.assets import Assets
from bspforge._ozone.faults import make_fault, quoted
from bspforge._scene.images import DECODE_ERRORS, MAX_SIDE, MAX_TOTAL_PIXELS, open_image

_FORMATS = "PNG", "JPEG", "BMP", "GIF", "DDS", "TGA"
_DAMAGED = "it is truncated or damaged"


class Art:
    """Finds and decodes images, within the limits on their size.

    Attributes:
        images: The decoded images by key, for Scene.images.
        faults: What is wrong with each unusable file, by its name.
    """

    def __init__(self, assets: Assets) -> None:
        self._assets, self._pixels = assets, 0
        self.images: dict[str, Image.Image] = {}
        self.faults: dict[str, Fault] = {}
        self.key = cache(self._key)

    def of_slot(self, slot: int) -> str | None:
        tileset = self._assets.tileset
        return self.key(tileset[slot - 1]) if 0 < slot <= len(tileset) else None

    def add_image(self, name: str, image: Image.Image) -> str | None:
        """Decode an open image. Returns its key, or None if it is too large or damaged."""
        if name not in self.images and name not in self.faults:
            self._pixels += image.width * image.height
            if self._pixels > MAX_TOTAL_PIXELS or max(image.size) > MAX_SIDE:
                limits = f"{MAX_SIDE:,} pixels a side and {MAX_TOTAL_PIXELS:,} in all"
                return self._refuse(name, f"images may have {limits}")
            try:
                if image.mode.startswith("I"):  # 16 bits, which convert would clip
                    image = image.convert("I").point(lambda value: value / 257 + 0.5)
                self.images[name] = image.convert("RGBA" if image.has_transparency_data else "RGB")
            except DECODE_ERRORS:
                return self._refuse(name, _DAMAGED)
        return name if name in self.images else None

    def inspect(self, name: str) -> Fault | None:
        """Check an image without decoding it. Only a PNG is checked beyond its header."""
        try:
            if image := self._open(name):
                image.verify()
        except (*DECODE_ERRORS, IndexError):
            self._refuse(name, _DAMAGED)
        return self.faults.get(name)

    def _key(self, name: str) -> str | None:
        """The key of the named image, or None if it is missing or unusable."""
        return self.add_image(name, image) if (image := self._open(name)) else None

    def _open(self, name: str) -> Image.Image | None:
        try:
            found = self._assets.find(name) if name else None
            return open_image(self._assets.read(found.path), _FORMATS) if found else None
        except BspforgeError as error:
            self._refuse(name, str(error))
            return None

    def _refuse(self, name: str, reason: str) -> str | None:
        text = f"{quoted(name)} cannot be shown: {reason}"
        self.faults[name] = make_fault("damaged-asset", text, "Save the image again.")
        return None
