"""The flats, textures, sprites and letters that a map needs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager

from PIL import Image

from bspforge._base.errors import located
from bspforge._base.findings import Notice
from bspforge._doom.map.artwork import Artwork
from bspforge._doom.map.dehacked import Patch, is_loose_patch, read_loose_patch
from bspforge._doom.map.mod import Mod
from bspforge._doom.map.pictures import Picture
from bspforge._doom.map.resources import Resources
from bspforge._doom.play.cast_rules import reachable
from bspforge._doom.play.document import Document
from bspforge._doom.play.mod_rules import ModRules
from bspforge._doom.play.patched_kinds import BLANK
from bspforge._doom.play.sheet import Sheet

_FONT = range(33, 96)  # the characters that the STCFN lumps have
_NOTHING = Picture(Image.new("RGBA", (1, 1)), 0, 0)


class GameArt(Artwork):
    """Completes a map's document from the other lumps of its files."""

    def __init__(self, resources: Resources, patches: Sequence[Patch] = ()) -> None:
        """`patches` are loose DEHACKED files, which apply after the lumps."""
        super().__init__(resources)
        self._mod = Mod(resources, patches)
        self._rules = ModRules(self._mod)

    @property
    def notices(self) -> list[Notice]:
        return [*self._mod.notices, *super().notices]

    def _views(self, sprite: str, frame: str, sheet: Sheet) -> list[Document]:
        """A frame is a letter, or another sprite's name and a letter."""
        found = self.sprite(frame[:-1] or sprite, frame[-1])
        return [
            {"picture": sheet.add(picture), "flip": flip}
            for picture, flip in ([(_NOTHING, False)] if frame == BLANK else found)
        ]

    def _sprites_of(self, document: Document, sheet: Sheet) -> Document:
        kinds = document["rules"]["cast"]["kinds"]
        frames: dict[str, set[str]] = {}
        for key in reachable(kinds, (str(thing["type"]) for thing in document["things"])):
            if sprite := kinds[key]["sprite"]:
                shown = frames.setdefault(sprite, set(self.sprite_letters(sprite)))
                shown |= {s["frame"] for steps in kinds[key]["states"].values() for s in steps}
        sprites = {
            name: {f: views for f in sorted(shown) if (views := self._views(name, f, sheet))}
            for name, shown in sorted(frames.items())
        }
        return {name: found for name, found in sprites.items() if found}

    def add_to(self, document: Document, address: str) -> bytes | None:
        """Give the document its mod's rules and its art, and return the sheet.

        Without a palette there is no art and no sheet.
        """
        self._rules.add_to(document)
        if not self.has_palette:
            return None
        sheet = Sheet()

        def placed(names: Iterable[str], find: Callable[[str], Picture | None]) -> Document:
            return {name: sheet.add(found) for name in sorted(names) if (found := find(name))}

        flats = {s[part] for s in document["sectors"] for part in ("floor_flat", "ceiling_flat")}
        walls = {s[part] for s in document["sides"] for part in ("upper", "lower", "middle")}
        cycles = [
            cycle
            for cycle in self.flat_cycles
            if not flats.isdisjoint(cycle.frames) and all(map(self.flat, cycle.frames))
        ]
        with located(document["name"]):
            document["art"] = {
                "sheet": address,
                "flats": placed(flats.union(*(cycle.frames for cycle in cycles)), self.flat),
                "flat_cycles": [{"frames": list(c.frames), "tics": c.tics} for c in cycles],
                "textures": placed(walls - {None}, self.texture),
                "sprites": self._sprites_of(document, sheet),
                "font": placed(
                    map(chr, _FONT),
                    lambda letter: self.picture(self._resources.find(f"STCFN{ord(letter):03}")),
                ),
            }
        return sheet.pack()


def archives_among(paths: Sequence[str]) -> list[str]:
    """All but the loose DEHACKED patches."""
    return [path for path in paths if not is_loose_patch(path)]


@contextmanager
def open_art(paths: Sequence[str]) -> Iterator[GameArt]:
    patches = [read_loose_patch(path) for path in paths if is_loose_patch(path)]
    with Resources(archives_among(paths)) as resources:
        yield GameArt(resources, patches)
