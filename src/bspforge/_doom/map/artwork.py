"""The flats, wall textures and sprites of layered files, by name."""

from collections.abc import Callable, Sequence
from functools import cache, cached_property

from bspforge._base.errors import BspforgeError
from bspforge._base.findings import Notice
from bspforge._doom.games.built_in_art import switch_textures
from bspforge._doom.map.animations import BUILT_IN, Cycle, cycles, read_animated, read_switches
from bspforge._doom.map.pictures import Picture, read_flat, read_picture
from bspforge._doom.map.resources import Resource, Resources
from bspforge._doom.map.sprites import ROTATIONS, Rotations, sprite_lumps
from bspforge._doom.map.textures import Textures


class Artwork:
    """Decodes each picture once, for any number of maps. A damaged one leaves a notice."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._flats = dict(resources.namespace("flats"))
        self._patches = dict(resources.namespace("patches"))
        self._whole_textures = dict(resources.namespace("textures"))
        self._faults: dict[str, None] = {}
        self.picture, self._flat = cache(self._read_picture), cache(self._read_flat)
        self._texture = cache(self._read_texture)

    @cached_property
    def has_palette(self) -> bool:
        """Whether there is a palette. A damaged one raises one error, not a notice a picture."""
        if not self._resources.find("PLAYPAL"):
            return False
        _ = self._resources.palette
        return True

    @property
    def notices(self) -> list[Notice]:
        return [Notice(kind="art-damaged", message=text) for text in self._faults]

    def _attempt(self, read: Callable[[], Picture | None]) -> Picture | None:
        try:
            return read()
        except BspforgeError as error:
            self._faults[f"{error}; it is left out"] = None
            return None

    def _read_picture(self, lump: Resource | None) -> Picture | None:
        return self._attempt(lambda: read_picture(lump, self._resources)) if lump else None

    def _read_flat(self, name: str) -> Picture | None:
        lump = self._flats.get(name)
        return self._attempt(lambda: read_flat(lump, self._resources)) if lump else None

    def _patch(self, name: str) -> Picture | None:
        lump = self._resources.find(name)
        if lump and lump == self._flats.get(name):  # a flat may share a patch's name
            lump = self._patches.get(name)
        return self.picture(lump)

    @cached_property
    def _definitions(self) -> Textures | None:
        try:
            return Textures(self._resources)
        except BspforgeError as error:
            self._faults[f"{error}; wall textures are left out"] = None
            return None

    def _read_texture(self, name: str) -> Picture | None:
        if name in self._whole_textures:
            return self.picture(self._whole_textures[name])
        textures = self._definitions
        return self._attempt(lambda: textures.compose(name, self._patch)) if textures else None

    def flat(self, name: str) -> Picture | None:
        """The flat of this name, or else the wall texture: ports accept either for the other."""
        return self._flat(name) or self._texture(name)

    def texture(self, name: str) -> Picture | None:
        return self._texture(name) or self._flat(name)

    def _cycles(self, names: Sequence[str], *, of_textures: bool) -> list[Cycle]:
        """Those of the last ANIMATED, or else Doom's, which need not suit the files."""
        lump, animations = self._resources.find("ANIMATED"), BUILT_IN

        def complain(text: str) -> None:
            if lump and animations is not BUILT_IN:
                self._faults[f"{lump.place}: {text}; it is left out"] = None

        if lump:
            try:
                animations = read_animated(bytes(lump.read()))
            except BspforgeError as error:
                self._faults[f"{lump.place}: {error}; it is left out"] = None
        chosen = (each for each in animations if each.is_texture == of_textures)
        return list(cycles(chosen, names, complain))

    @cached_property
    def flat_cycles(self) -> list[Cycle]:
        names = [name for name, _ in self._resources.namespace("flats")]
        return self._cycles(names, of_textures=False)

    @cached_property
    def texture_cycles(self) -> list[Cycle]:
        names = list(self._definitions.names) if self._definitions else []
        return self._cycles(names, of_textures=True)

    @cached_property
    def switches(self) -> dict[str, str]:
        """For each texture of a switch, the other one."""
        names = switch_textures(sequel=True)
        if lump := self._resources.find("SWITCHES"):
            try:
                names = read_switches(bytes(lump.read()))
            except BspforgeError as error:
                self._faults[f"{lump.place}: {error}; it is left out"] = None
        return {name: names[i ^ 1] for i, name in reversed(list(enumerate(names)))}

    @cached_property
    def blank_texture(self) -> str:
        """The list's first, which engines take for none."""
        return next(iter(self._definitions.names if self._definitions else ()), "-")

    @cached_property
    def _sprites(self) -> dict[str, dict[str, Rotations]]:
        return sprite_lumps(self._resources)

    def sprite_letters(self, name: str) -> list[str]:
        """Those of the frames that a sprite has."""
        return sorted(self._sprites.get(name, ()))

    def sprite(self, name: str, letter: str) -> list[tuple[Picture, bool]]:
        """A frame's eight views, its only one, or none; each with whether it is mirrored."""
        rotations = self._sprites.get(name, {}).get(letter, {})
        views = [
            (picture, flip)
            for _, (lump, flip) in sorted(rotations.items())
            if (picture := self.picture(lump))
        ]
        rotates = len(views) == ROTATIONS and len(set(rotations.values())) > 1
        return views if rotates else views[:1]
