"""The flats, textures, sprites and letters that a map needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache, cached_property

from bspforge._doom.pictures import Picture, read_flat, read_picture
from bspforge._doom.resources import Resource, Resources
from bspforge._doom.textures import Textures
from bspforge._errors import BspforgeError, located
from bspforge._notice import Notice
from bspforge._topdown.cast_rules import sprites_for
from bspforge._topdown.document import Document
from bspforge._topdown.sheet import Sheet

_FONT = range(33, 96)
_SPRITE = re.compile(r"(.{4})([A-^][0-8])([A-^][0-8])?")

# For each of the eight rotations, its lump and whether that is mirrored.
Rotations = dict[int, tuple[Resource, bool]]


class Gallery:
    """Decodes each picture once, for any number of maps. A damaged one leaves a notice."""

    def __init__(self, resources: Resources) -> None:
        self._resources = resources
        self._flats = dict(resources.namespace("flats"))
        self._patches = dict(resources.namespace("patches"))
        self._whole_textures = dict(resources.namespace("textures"))
        self._faults: dict[str, None] = {}
        self._picture, self._flat = cache(self._read_picture), cache(self._read_flat)
        self._texture = cache(self._read_texture)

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
        return self._picture(lump)

    @cached_property
    def _definitions(self) -> Textures | None:
        try:
            return Textures(self._resources)
        except BspforgeError as error:
            self._faults[f"{error}; wall textures are left out"] = None
            return None

    def _read_texture(self, name: str) -> Picture | None:
        if name in self._whole_textures:
            return self._picture(self._whole_textures[name])
        textures = self._definitions
        return self._attempt(lambda: textures.compose(name, self._patch)) if textures else None

    @cached_property
    def _sprites(self) -> dict[str, dict[str, Rotations]]:
        sprites: dict[str, dict[str, Rotations]] = defaultdict(lambda: defaultdict(dict))
        for name, lump in self._resources.namespace("sprites"):
            if match := _SPRITE.fullmatch(name):
                for view, flip in ((match[2], False), (match[3], True)):
                    if view:
                        turns = range(8) if view[1] == "0" else [int(view[1]) - 1]
                        frame = view[0].replace("^", "\\")  # as a PK3 spells it
                        sprites[match[1]][frame] |= dict.fromkeys(turns, (lump, flip))
        return sprites

    def _sprite(self, name: str, sheet: Sheet) -> dict[str, list[Document]]:
        frames = {}
        for letter, rotations in sorted(self._sprites[name].items()):
            views = [
                {"picture": sheet.add(picture), "flip": flip}
                for _, (lump, flip) in sorted(rotations.items())
                if (picture := self._picture(lump))
            ]
            if views:
                turns = len(views) == 8 and len(set(rotations.values())) > 1
                frames[letter] = views if turns else views[:1]
        return frames

    def illustrate(self, document: Document, address: str) -> bytes | None:
        """Give the document its art, and return the sheet. Without a palette there is none."""
        if not self._resources.find("PLAYPAL"):
            return None
        _ = self._resources.palette  # a damaged one is one error, not a notice for each picture
        sheet = Sheet()

        def placed(names: Iterable[str], find: Callable[[str], Picture | None]) -> Document:
            return {name: sheet.add(found) for name in sorted(names) if (found := find(name))}

        flats = {s[part] for s in document["sectors"] for part in ("floor_flat", "ceiling_flat")}
        walls = {s[part] for s in document["sides"] for part in ("upper", "lower", "middle")}
        sprites = sorted(sprites_for({thing["type"] for thing in document["things"]}))
        with located(document["name"]):
            document["art"] = {
                "sheet": address,
                # Ports let flats and textures stand in for each other.
                "flats": placed(flats, lambda name: self._flat(name) or self._texture(name)),
                "textures": placed(
                    walls - {None}, lambda name: self._texture(name) or self._flat(name)
                ),
                "sprites": {n: frames for n in sprites if (frames := self._sprite(n, sheet))},
                "font": placed(
                    map(chr, _FONT),
                    lambda letter: self._picture(self._resources.find(f"STCFN{ord(letter):03}")),
                ),
            }
        return sheet.pack()
