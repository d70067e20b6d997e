"""Wall textures: their definitions in TEXTURE1, TEXTURE2 and PNAMES, and composing one."""

import struct
from collections.abc import Callable
from typing import Any, NamedTuple

from PIL import Image

from bspforge._base.errors import BspforgeError, located, printable
from bspforge._doom.map.pictures import MAX_SIDE, Picture
from bspforge._doom.map.resources import Resources

MAX_COMPOSED_PIXELS = 100_000_000  # over all the patches of one texture

_COUNT = struct.Struct("<I")
# The layouts of a texture and of each of its patches. Strife drops the fields that nothing uses.
_DOOM_LAYOUTS = struct.Struct("<12xHH4xH"), struct.Struct("<hhH4x")
_STRIFE_LAYOUTS = struct.Struct("<12xHHH"), struct.Struct("<hhH")


class Definition(NamedTuple):
    """A texture. Each patch is its x, its y and its name, which is empty if PNAMES is too short."""

    width: int
    height: int
    patches: list[tuple[int, int, str]]


def _name(stored: bytes) -> str:
    return stored.partition(b"\0")[0].upper().decode("latin-1")


def _table(data: bytes, record: str) -> list[Any]:
    """Read a 32-bit count, followed by that many records."""
    stop = _COUNT.size + int.from_bytes(data[: _COUNT.size], "little") * struct.calcsize(record)
    if stop > len(data):
        raise BspforgeError("it ends inside its list")
    return [value for (value,) in struct.iter_unpack(record, data[_COUNT.size : stop])]


def texture_names(data: bytes) -> list[str]:
    """Those that a TEXTURE1 or TEXTURE2 lump defines; none if it is damaged."""
    try:
        return [_name(data[at : at + 8]) for at in _table(data, "<I")]
    except BspforgeError:
        return []


class Textures:
    """The texture definitions. As in Doom, the last file's lump and a name's first entry count."""

    def __init__(self, resources: Resources, *, strife: bool = False) -> None:
        self._layouts = _STRIFE_LAYOUTS if strife else _DOOM_LAYOUTS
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
        self.names = self._entries.keys()

    def _place(self, name: str) -> str:
        return f"{self._entries[name][0]}: {printable(name)}"

    def definition(self, name: str) -> Definition:
        (head, part), data = self._layouts, self._entries[name][1]
        try:
            width, height, count = head.unpack_from(data)
            parts = [part.unpack_from(data, head.size + i * part.size) for i in range(count)]
        except struct.error:
            raise BspforgeError(
                f"{self._place(name)}: its definition runs past the lump's end"
            ) from None
        known = self._patches
        patches = [(x, y, known[n] if n < len(known) else "") for x, y, n in parts]
        return Definition(width, height, patches)

    def compose(self, name: str, patch: Callable[[str], Picture | None]) -> Picture | None:
        """Draw a texture from its patches; None if it is undefined or all of them are missing."""
        if name not in self._entries:
            return None
        place, (width, height, parts) = self._place(name), self.definition(name)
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
