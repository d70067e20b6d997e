"""The flats and wall textures that each target finds in a project."""

import re
from functools import cache, cached_property

from bspforge._base.errors import BspforgeError
from bspforge._doom.check.project.columns import (
    Columns,
    PatchColumn,
    composed_bytes,
    patch_columns,
    texture_columns,
)
from bspforge._doom.map.actors import scripts
from bspforge._doom.map.resources import Resource, Resources
from bspforge._doom.map.texture_lists import Definition, texture_names
from bspforge._doom.map.textures import Textures

_MOST_COMPOSED_BYTES = 0x10000  # vanilla finds a column by an offset of 16 bits

# What TEXTURES defines, and what ANIMDEFS does.
_DEFINITION = re.compile(
    r"\b(?:texture|walltexture|flat|graphic|sprite|define|cameratexture|canvastexture|firetexture)"
    r'\s+(?:optional\s+)?(?:"([^"\n]+)"|([^\s,"]+))'
)


def _read(lump: Resource) -> bytes:
    try:
        return bytes(lump.read())
    except BspforgeError:
        return b""  # the names that it would define are then reported


class Art:
    """Names are in upper case.

    Attributes:
        textures: What TEXTURE1 and TEXTURE2 define; nothing if they are damaged, as `damage` says.
        blank: The name of the first texture, which engines take for none.
        columns: Gives those of a texture, or None if it cannot be read.
    """

    def __init__(self, resources: Resources, *, strife: bool) -> None:
        self.resources, self.damage = resources, ""
        self.textures: dict[str, Definition] = {}
        try:
            lumps = Textures(resources, strife=strife)
            self.textures = {name: lumps.definition(name) for name in lumps.names}
        except BspforgeError as error:
            self.damage = str(error)
        self.blank = next(iter(self.textures), "-")
        self._patch, self.columns = cache(self._read_patch), cache(self._read_columns)

    @cached_property
    def flats(self) -> frozenset[str]:
        """Those between any markers, which ports gather from all files."""
        return frozenset(name for name, _ in self.resources.namespace("flats"))

    @cached_property
    def whole_textures(self) -> frozenset[str]:
        """Those between TX_START and TX_END."""
        return frozenset(name for name, _ in self.resources.namespace("textures"))

    @cached_property
    def sprites(self) -> frozenset[str]:
        """The four letters of each."""
        return frozenset(name[:4] for name, _ in self.resources.namespace("sprites"))

    @cached_property
    def has_own_textures(self) -> bool:
        """Whether some file replaces an earlier one's list."""
        lists = (list(self.resources.find_all(name)) for name in ("TEXTURE1", "TEXTURE2"))
        return any(len(lumps) > 1 for lumps in lists)

    @cached_property
    def lump_places(self) -> dict[str, int]:
        """The number of the last lump of each name, over all the WADs."""
        return {name: i for i, name in enumerate(self.resources.lump_names())}

    @cached_property
    def outside_flats(self) -> frozenset[str]:
        """The names whose last lump lies outside the last F_START and F_END.

        Vanilla finds a flat among all lumps, but has tables only for those inside.
        """
        places = self.lump_places
        if "F_START" not in places or "F_END" not in places:
            return frozenset()
        inside = range(places["F_START"] + 1, places["F_END"])
        return frozenset(name for name, i in places.items() if i not in inside)

    @cached_property
    def _zdoom_definitions(self) -> frozenset[str]:
        """ZDoom adds up every file's TEXTURE1 and TEXTURE2."""
        lumps = (*self.resources.find_all("TEXTURE1"), *self.resources.find_all("TEXTURE2"))
        names = {name for lump in lumps for name in texture_names(_read(lump))}
        for text in scripts(self.resources, _read, "TEXTURES", "ANIMDEFS", "HIRESTEX"):
            names |= {(quoted or bare).upper() for quoted, bare in _DEFINITION.findall(text)}
        return frozenset(names | {name[:8] for name in names})

    def _zdoom_has(self, name: str) -> bool:
        """It takes any picture for a flat or a texture."""
        return name in self._zdoom_definitions or bool(self.resources.find(name))

    def has_flat(self, name: str, target: str) -> bool:
        if target == "zdoom":
            return self._zdoom_has(name)
        return name in self.flats or (target == "vanilla" and bool(self.resources.find(name)))

    def has_texture(self, name: str, target: str) -> bool:
        if target == "zdoom":
            return self._zdoom_has(name)
        return bool(self.damage) or name in self.textures

    @cached_property
    def missing_patches(self) -> dict[str, str]:
        """For each texture that lacks a patch, the first such."""
        lacking = {}
        for name, texture in self.textures.items():
            for *_, patch in reversed(texture.patches):
                if not (patch and self.resources.find(patch)):
                    lacking[name] = patch
        return lacking

    @cached_property
    def oversized_textures(self) -> list[str]:
        return [
            name
            for name, texture in self.textures.items()
            if texture.width * texture.height > _MOST_COMPOSED_BYTES
            and composed_bytes(texture, self._patch) > _MOST_COMPOSED_BYTES
        ]

    def _read_patch(self, name: str) -> list[PatchColumn] | None:
        lump = self.resources.find(name)
        return patch_columns(_read(lump)) if lump else None

    def _read_columns(self, name: str) -> Columns | None:
        texture = self.textures.get(name)
        return texture_columns(texture, self._patch) if texture else None
