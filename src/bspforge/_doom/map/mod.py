"""The lumps by which a mod changes the game's rules."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Notice
from bspforge._base.record import changed
from bspforge._doom.map.actors import Actors, read_actors, scripts
from bspforge._doom.map.dehacked import Patch, joined, read_patch
from bspforge._doom.map.patched_things import PatchedThings
from bspforge._doom.map.resources import Resource, Resources
from bspforge._doom.map.umapinfo import MapInfo, default_info, read_umapinfo

T = TypeVar("T")

# A patch for Plutonia or TNT sets only that game's titles.
_TITLE_STRINGS = "HUSTR", "PHUSTR", "THUSTR"


class Mod:
    """Each part is read when it is first asked for. A damaged lump is left out, with a notice."""

    def __init__(self, resources: Resources, loose: Sequence[Patch] = ()) -> None:
        self._resources, self._loose = resources, loose
        self._damage: dict[str, None] = {}
        self._texts: dict[str, str] = {}

    @property
    def notices(self) -> list[Notice]:
        return [Notice(kind="data-damaged", message=text) for text in self._damage]

    def _parse(self, lump: Resource, parse: Callable[[bytes], T]) -> T:
        try:
            return parse(bytes(lump.read()))
        except BspforgeError as error:
            self._damage[f"{lump.place}: {error}; it is left out"] = None
            return parse(b"")

    def _read(self, lump: Resource) -> bytes:
        return self._parse(lump, bytes)

    def _each(self, name: str, parse: Callable[[bytes], T]) -> Iterator[T]:
        return (self._parse(lump, parse) for lump in self._resources.find_all(name))

    @cached_property
    def patch(self) -> Patch:
        """The DEHACKED lumps, and then the loose patches."""
        return joined([*self._each("DEHACKED", read_patch), *self._loose])

    @cached_property
    def things(self) -> PatchedThings:
        return PatchedThings(self.patch)

    @cached_property
    def actors(self) -> Actors:
        """What only ZDoom reads."""
        return read_actors(self._resources, self._read)

    def text_of(self, name: str) -> str:
        """All of ZDoom's text lumps of this name, in lower case and without comments."""
        if name not in self._texts:
            self._texts[name] = "\n".join(scripts(self._resources, self._read, name))
        return self._texts[name]

    @cached_property
    def umapinfo(self) -> dict[str, MapInfo]:
        lumps = self._each("UMAPINFO", read_umapinfo)
        return {name: info for maps in lumps for name, info in maps.items()}

    def info(self, map_name: str) -> MapInfo:
        """UMAPINFO's entry, with DEHACKED's title if it has none."""
        name = map_name.upper()
        info, strings = self.umapinfo.get(name) or default_info(name), self.patch.strings
        keys = (f"{prefix}_{re.sub('^MAP0?', '', name)}" for prefix in _TITLE_STRINGS)
        title = info.title or next((strings[key] for key in keys if key in strings), "")
        return changed(info, title=" ".join(title.split()) or None)
