"""The flats, textures, sprites and letters that a map needs."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property

from bspforge._base.errors import located
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.pictures import Picture
from bspforge._doom.map.resources import Resource
from bspforge._doom.play.cast_rules import sprites_for
from bspforge._doom.play.document import Document
from bspforge._doom.play.sheet import Sheet

_FONT = range(33, 96)  # the characters that the STCFN lumps have
_SPRITE = re.compile(r"(.{4})([A-^][0-8])([A-^][0-8])?")

# For each of the eight rotations, its lump and whether that is mirrored.
Rotations = dict[int, tuple[Resource, bool]]


class GameArt(Artwork):
    """Adds sprites and the font to the flats and textures, and packs them for a map."""

    @cached_property
    def _sprites(self) -> dict[str, dict[str, Rotations]]:
        sprites: dict[str, dict[str, Rotations]] = defaultdict(lambda: defaultdict(dict))
        for name, lump in self._resources.namespace("sprites"):
            if match := _SPRITE.fullmatch(name):
                for view, flip in ((match[2], False), (match[3], True)):
                    if view:
                        directions = range(8) if view[1] == "0" else [int(view[1]) - 1]
                        frame = view[0].replace("^", "\\")  # as a PK3 spells it
                        sprites[match[1]][frame] |= dict.fromkeys(directions, (lump, flip))
        return sprites

    def _sprite(self, name: str, sheet: Sheet) -> dict[str, list[Document]]:
        frames = {}
        for letter, rotations in sorted(self._sprites[name].items()):
            views = [
                {"picture": sheet.add(picture), "flip": flip}
                for _, (lump, flip) in sorted(rotations.items())
                if (picture := self.picture(lump))
            ]
            if views:
                rotates = len(views) == 8 and len(set(rotations.values())) > 1
                frames[letter] = views if rotates else views[:1]
        return frames

    def add_to(self, document: Document, address: str) -> bytes | None:
        """Give the document its art, and return the sheet. Without a palette there is none."""
        if not self.has_palette:
            return None
        sheet = Sheet()

        def placed(names: Iterable[str], find: Callable[[str], Picture | None]) -> Document:
            return {name: sheet.add(found) for name in sorted(names) if (found := find(name))}

        flats = {s[part] for s in document["sectors"] for part in ("floor_flat", "ceiling_flat")}
        walls = {s[part] for s in document["sides"] for part in ("upper", "lower", "middle")}
        sprites = sorted(sprites_for({thing["type"] for thing in document["things"]}))
        with located(document["name"]):
            document["art"] = {
                "sheet": address,
                "flats": placed(flats, self.flat),
                "textures": placed(walls - {None}, self.texture),
                "sprites": {n: frames for n in sprites if (frames := self._sprite(n, sheet))},
                "font": placed(
                    map(chr, _FONT),
                    lambda letter: self.picture(self._resources.find(f"STCFN{ord(letter):03}")),
                ),
            }
        return sheet.pack()
