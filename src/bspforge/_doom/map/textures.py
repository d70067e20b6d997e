"""Wall textures: their definitions in TEXTURE1, TEXTURE2 and PNAMES, and composing one."""

import struct
from collections.abc import Callable
from typing import Any

from PIL import Image

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._doom.map.pictures import MAX_SIDE, Picture
from bspforge._doom.map.resources import Resources

MAX_COMPOSED_PIXELS = 100_000_000  # over all the patches of one texture

_COUNT = struct.Struct("<I")
_TEXTURE = struct.Struct("<8s4xHH4xH")
_PATCH = struct.Struct("<hhH4x")


def _name(stored: bytes) -> str:
    return stored.partition(b"\0")[0].upper().decode("latin-1")


def _table(data: bytes, record: str) -> list[Any]:
    """Read a 32-bit count, followed by that many records."""
    stop = _COUNT.size + int.from_bytes(data[: _COUNT.size], "little") * struct.calcsize(record)
    if stop > len(data):
        raise BspforgeError("it ends inside its list")
    return [value for (value,) in struct.iter_unpack(record, data[_COUNT.size : stop])]


class Textures:
    """The texture definitions. As in Doom, the last file's lump and a name's first entry count."""

    def __init__(self, resources: Resources) -> None:
        self._patches: list[str] = []
        self._entries: dict[str, tuple[str, memoryview]] = {}
        if pnames := resources.find("PNAMES"):
            with located(pnames.place):
                self._patches = [_name(name) for name in _table(bytes(pnames.read()), "8s")]
        for lump in filter(None, map(resources.find, ("TEXTURE1", "TEXTURE2"))):
            with located(lump.place):
                data = bytes(lump.read())
                for at in _table(data, "<I"):
                    entry = lump.place, memoryview(data)[at:]
                    self._entries.setdefault(_name(data[at : at + 8]), entry)

    def compose(self, name: str, patch: Callable[[str], Picture | None]) -> Picture | None:
        """Draw a texture from its patches; None if it is undefined or all of them are missing."""
        if name not in self._entries:
            return None
        place, data = self._entries[name]
        place = f"{place}: {printable(name)}"
        try:
            _, width, height, count = _TEXTURE.unpack_from(data)
            parts = [
                _PATCH.unpack_from(data, _TEXTURE.size + i * _PATCH.size) for i in range(count)
            ]
        except struct.error:
            raise BspforgeError(f"{place}: its definition runs past the lump's end") from None
        if not (0 < width <= MAX_SIDE and 0 < height <= MAX_SIDE):
            raise BspforgeError(
                f"{place}: it is {width:,} by {height:,} pixels; a side takes 1 to {MAX_SIDE:,}"
            )
        image, pixels = Image.new("RGBA", (width, height)), 0
        for x, y, number in parts:
            if number < len(self._patches) and (found := patch(self._patches[number])):
                if (
                    pixels := pixels + found.image.width * found.image.height
                ) > MAX_COMPOSED_PIXELS:
                    raise BspforgeError(
                        f"{place}: its patches pass the limit of {MAX_COMPOSED_PIXELS:,} pixels"
                    )
                image.alpha_composite(found.image, (x, y))
        return Picture(image, 0, 0) if pixels else None
