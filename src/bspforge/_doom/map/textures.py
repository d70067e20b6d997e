"""A game's wall textures, and composing one from its patches."""

from collections.abc import Callable

from PIL import Image

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._doom.map.pictures import MAX_SIDE, Picture
from bspforge._doom.map.resources import Resources
from bspforge._doom.map.texture_lists import (
    LISTS,
    Definition,
    patch_names,
    read_definition,
    stored_textures,
)

MAX_COMPOSED_PIXELS = 100_000_000  # over all the patches of one texture


class Textures:
    """The texture definitions. As in Doom, the last file's lump and a name's first entry count."""

    def __init__(self, resources: Resources, *, strife: bool = False) -> None:
        self._strife = strife
        self._patches: list[str] = []
        self._entries: dict[str, tuple[str, memoryview]] = {}
        if pnames := resources.find("PNAMES"):
            with located(pnames.place):
                self._patches = patch_names(bytes(pnames.read()))
        for lump in filter(None, map(resources.find, LISTS)):
            with located(lump.place):
                for name, stored in stored_textures(bytes(lump.read())):
                    self._entries.setdefault(name, (lump.place, stored))
        self.names = self._entries.keys()

    def _place(self, name: str) -> str:
        return f"{self._entries[name][0]}: {printable(name)}"

    def definition(self, name: str) -> Definition:
        with located(self._place(name)):
            return read_definition(self._entries[name][1], self._patches, strife=self._strife)

    def compose(self, name: str, patch: Callable[[str], Picture | None]) -> Picture | None:
        """Draw a texture from its patches; None if it is undefined or all of them are missing."""
        if name not in self._entries:
            return None
        place, (width, height, parts, _) = self._place(name), self.definition(name)
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise BspforgeError(
                f"{place}: it is {width:,} by {height:,} pixels; a side takes 1 to {MAX_SIDE:,}"
            )
        image, pixels = Image.new("RGBA", (width, height)), 0
        for x, y, part in parts:
            if part and (found := patch(part)):
                if (
                    pixels := pixels + found.image.width * found.image.height
                ) > MAX_COMPOSED_PIXELS:
                    raise BspforgeError(
                        f"{place}: its patches pass the limit of {MAX_COMPOSED_PIXELS:,} pixels"
                    )
                image.alpha_composite(found.image, (x, y))
        return Picture(image, 0, 0) if pixels else None
